// The backend for a graph that is spread over a team. Each process has one of the other backends for its
// part.
#pragma once

#include <memory>

#include "backend/backend.h"
#include "cluster/team.h"

namespace pr_gpu::cluster {

// On the leader, once. `placement` must last, and is kept up to date.
std::unique_ptr<Backend> make_backend(Team& team, const StoredGraph& graph, const DeviceOptions& options,
                                      Placement& placement);

// On all others. It calls prepare() if the leader has work for them, and ends by throwing Disbanded.
[[noreturn]] void serve(Team& team, const std::function<void()>& prepare);

}  // namespace pr_gpu::cluster
