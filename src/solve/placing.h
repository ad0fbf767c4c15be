// Chooses the device for a graph, and the backend on it.
#pragma once

#include <memory>

#include "backend/backend.h"

namespace pr_gpu {

// Starts CUDA if it takes the GPU.
Placement choose_device(const DeviceOptions& options, EdgeIndex edges);

// On the device of `placement`, which they tell of any blocks.
std::unique_ptr<Backend> build_backend(EdgeList edges, const DeviceOptions& options, Placement& placement);
std::unique_ptr<Backend> build_backend(const StoredGraph& graph, const DeviceOptions& options,
                                       Placement& placement);

}  // namespace pr_gpu
