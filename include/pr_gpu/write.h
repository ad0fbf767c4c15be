// Writing a graph in another format.
#pragma once

#include "pr_gpu/edges.h"
#include "pr_gpu/ranks.h"

namespace pr_gpu {

enum class GraphFormat { kEdges, kCsv, kAdjacency, kHadoop, kMatrixMarket };

// Sorted, and so that read_graph() gives the same nodes, labels and edges back. Repeats are merged unless the
// edges have weights, which are not written. Hadoop records get the `ranks`, or else 1/n. Returns the number
// of edges. Throws Error, before it writes, for a label that the format cannot hold.
EdgeIndex write_graph(LabelledEdges graph, GraphFormat format, const TextSink& sink,
                      std::span<const double> ranks = {});

}  // namespace pr_gpu
