// Writing a graph in another format.
#pragma once

#include "pr_gpu/edges.h"
#include "pr_gpu/ranks.h"

namespace pr_gpu {

struct StoredGraph;

enum class GraphFormat { kEdges, kCsv, kAdjacency, kHadoop, kMatrixMarket };

struct GraphValues {
  std::span<const double> ranks{};  // for Hadoop records; 1/n if empty
  bool weights = false;             // for edge lists, CSV and Matrix Market, as a third column
};

// Sorted, and so that read_graph() gives the same nodes, labels and edges back. Repeats are merged unless the
// edges have weights. Returns the number of edges. Throws Error, before it writes, for a label that the
// format cannot hold.
EdgeIndex write_graph(LabelledEdges graph, GraphFormat format, const TextSink& sink,
                      const GraphValues& values = {});

// As a .prg file.
void save_graph(const StoredGraph& graph, const TextSink& sink);

}  // namespace pr_gpu
