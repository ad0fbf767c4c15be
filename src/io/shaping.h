// What is done once all files are in: from the edges as they were listed to the graph that was asked for.
#pragma once

#include <functional>

#include "io/reading.h"

namespace pr_gpu {

// `is_mirrored` tells of a run's file. The reports' first edges get their nodes' names.
void shape_graph(Collected collected, const std::function<bool(Place)>& is_mirrored, EdgeIndex most_edges,
                 const ReadOptions& options, Input& input);

// Throws UsageError for an option that a saved graph cannot obey.
void shape_saved_graph(StoredGraph saved, const ReadOptions& options, Input& input);

}  // namespace pr_gpu
