// pr_gpu._core. It only converts: the package's Python shapes the interface, and the library does the work.
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/string.h>
#include <omp.h>
#include <pthread.h>

#include <algorithm>

#include "gpu.h"
#include "inputs.h"
#include "pr_gpu/error.h"
#include "pr_gpu/resources.h"
#include "solver.h"

namespace pr_gpu::python {
namespace {

// The library's messages name the command line's options: --max-iter is max_iter here.
void raise_as(const char* kind, std::string message) {
  for (std::size_t at = 0; (at = message.find("--", at)) != std::string::npos;) {
    const std::size_t end =
        std::min(message.find_first_not_of("-abcdefghijklmnopqrstuvwxyz", at), message.size());
    if (end == at + 2 || (at > 0 && message[at - 1] != ' ')) {
      at = end;
      continue;
    }
    std::replace(&message[at], &message[end], '-', '_');
    message.erase(at, 2);
  }
  const nb::object text =
      nb::steal(PyUnicode_DecodeUTF8(message.data(), std::ssize(message), "backslashreplace"));
  PyErr_SetObject(nb::object(nb::module_::import_("pr_gpu._errors").attr(kind)).ptr(), text.ptr());
}

void translate(const std::exception_ptr& failure, void* /*payload*/) {
  try {
    std::rethrow_exception(failure);
  } catch (const UsageError& error) {
    raise_as("UsageError", error.what());
  } catch (const CheckError& error) {
    raise_as("CheckError", error.what());
  } catch (const Error& error) {
    raise_as("Error", error.what());
  }
}

}  // namespace
}  // namespace pr_gpu::python

NB_MODULE(_core, module) {
  using namespace pr_gpu;
  // A child of fork() would wait for OpenMP's threads, which it does not have.
  pthread_atfork([] { omp_pause_resource_all(omp_pause_hard); }, nullptr, nullptr);
  nanobind::set_leak_warnings(false);
  nanobind::register_exception_translator(python::translate);
  python::bind_inputs(module);
  python::bind_solver(module);
  module.attr("VERSION") = PR_GPU_VERSION;
  module.attr("LEAST_MEMORY") = kLeastMemory;
  module.def("describe_build", gpu::describe_build);
  module.def("set_memory_limit", set_memory_limit);
  module.def("set_scratch_folder", [](const std::filesystem::path& path) { set_scratch_folder(path); });
}
