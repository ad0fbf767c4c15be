// Rows such as "#cats bob", which have the shape of data and start as comments do. The labels of the other
// rows tell which they are, so they wait until every file has been read.
#pragma once

#include <cstdint>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "graph/collector.h"

namespace pr_gpu {

class Reading;

struct MarkedRow {
  std::uint64_t chunk;
  std::vector<std::string> labels;  // the source, then the targets
  bool tabular;                     // it is cut at tabs, commas or the like, as a comment seldom would be
  bool at_top;                      // above all other rows, where a header may be commented out
  std::optional<double> weight{};
};

class MarkedRows {
 public:
  // Thread-safe. It empties `rows`.
  void add(std::vector<MarkedRow>& rows);

  // Returns those that are data. Throws Error for one that could be either.
  std::vector<MarkedRow> settle(Reading& reading, const EdgeCollector& collector);

 private:
  std::mutex mutex_;
  std::vector<MarkedRow> rows_;
};

}  // namespace pr_gpu
