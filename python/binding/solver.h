#pragma once

#include <nanobind/nanobind.h>

namespace pr_gpu::python {

void bind_solver(nanobind::module_& module);

}  // namespace pr_gpu::python
