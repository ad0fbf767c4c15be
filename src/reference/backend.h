#pragma once

#include <memory>

#include "backend/backend.h"

namespace pr_gpu::reference {

// The serial oracle. It keeps its own copy of the edges.
std::unique_ptr<Backend> make_backend(const EdgeList& edges);

}  // namespace pr_gpu::reference
