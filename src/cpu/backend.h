#pragma once

#include <memory>

#include "backend/backend.h"
#include "backend/mapper.h"

namespace pr_gpu::cpu {

// The threaded backend. Its results do not depend on the number of threads.
// Any weights must be with_even_weights().
std::unique_ptr<Backend> make_backend(EdgeList edges);
std::unique_ptr<Backend> make_backend(const StoredGraph& graph);

std::unique_ptr<Mapper> make_mapper();

}  // namespace pr_gpu::cpu
