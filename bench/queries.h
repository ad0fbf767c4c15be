// Timing personalised queries in batches against the same ones solved one by one.
#pragma once

#include <cstddef>
#include <string>

#include "pr_gpu/graph.h"

namespace pr_gpu::bench {

struct QueryResult {
  std::string graph;
  std::string device;
  std::size_t queries = 0;
  double together = 0;  // median seconds, with each query's top ten
  double apart = 0;
};

// Each query is one node with out-links. Throws CheckError unless both ways agree within their bounds.
QueryResult measure_queries(const std::string& name, EdgeList edges, const DeviceOptions& device,
                            const SolveOptions& options, std::size_t queries, std::size_t runs);

std::string query_table_head();
std::string query_table_row(const QueryResult& result);

}  // namespace pr_gpu::bench
