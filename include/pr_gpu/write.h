// Writing a graph in another format.
#pragma once

#include "pr_gpu/edges.h"
#include "pr_gpu/ranks.h"

namespace pr_gpu {

enum class GraphFormat { kEdges, kCsv, kAdjacency, kHadoop, kMatrixMarket };

// Sorted, with repeats merged, and so that read_graph() gives the same nodes, labels and edges back. Returns
// the number of edges. Throws Error, before it writes, for a label that the format cannot hold.
EdgeIndex write_graph(LabelledEdges graph, GraphFormat format, const TextSink& sink);

}  // namespace pr_gpu
