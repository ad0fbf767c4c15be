#include "cli/process.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <malloc.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <new>

#include "io/bytes/output_file.h"

namespace pr_gpu::cli {
namespace {

std::string_view program_name;

void discard_and_die(int signal) {
  OutputFile::discard_all();
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

Status report_failure() {
  const auto [status, sentence] = failure_in_flight();
  if (status != Status::kDone)
    std::fprintf(stderr, "%.*s: %s\n", static_cast<int>(program_name.size()), program_name.data(), sentence);
  return status;
}

void prepare_process() {
  // A file that took the number of a closed standard stream would get what is meant for the stream.
  for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; ++stream) {
    if (fcntl(stream, F_GETFD) < 0) open("/dev/null", stream == STDIN_FILENO ? O_WRONLY : O_RDONLY);
  }
  // Blocks too small for huge pages stay with the heap, and are reused too.
  mallopt(M_MMAP_THRESHOLD, 2 << 20);
  mallopt(M_TRIM_THRESHOLD, 16 << 20);
  // Both then show as errors of write().
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  for (const int signal : {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGXCPU}) {
    if (std::signal(signal, discard_and_die) == SIG_IGN) std::signal(signal, SIG_IGN);  // as under nohup
  }
  // OpenMP exits if it cannot start a thread, and a parallel sort that runs out of memory terminates.
  std::atexit(OutputFile::discard_all);
  std::set_terminate([] {
    OutputFile::discard_all();
    if (!std::current_exception()) std::abort();
    std::_Exit(static_cast<int>(report_failure()));
  });
}

}  // namespace

Failure failure_in_flight() {
  try {
    throw;
  } catch (const ClosedPipe& error) {
    return {Status::kDone, error.what()};
  } catch (const UsageError& error) {
    return {Status::kWrongUsage, error.what()};
  } catch (const CheckError& error) {
    return {Status::kCheckFailed, error.what()};
  } catch (const std::bad_alloc&) {
    return {
        Status::kFailed,
        "there is not enough memory for this graph; raise --memory or the limit, or use a larger machine"};
  } catch (const std::exception& error) {
    return {Status::kFailed, error.what()};
  }
}

int run_program(std::string_view name, Program program, int argc, const char* const* argv) {
  program_name = name;
  prepare_process();
  try {
    return static_cast<int>(program(argc, argv));
  } catch (...) {
    return static_cast<int>(report_failure());
  }
}

void print_result(std::string_view text) {
  OutputFile output("-");
  output.write(text);
  output.commit();
}

void print_notice(std::string_view text) { std::fwrite(text.data(), 1, text.size(), stderr); }

}  // namespace pr_gpu::cli
