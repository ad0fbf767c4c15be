#include "graph/numbering.h"

#include <algorithm>
#include <bit>
#include <charconv>

#include "graph/bitmap.h"
#include "pr_gpu/error.h"
#include "support/dispatch.h"
#include "support/parallel.h"
#include "support/text.h"

namespace pr_gpu {
namespace {

// A node's number is the count of values below its own.
class ValueSet {
 public:
  explicit ValueSet(Bitmap bits) : bits_(std::move(bits)), set_before_(bits_.words().size()) {
    for (std::size_t word = 0; word < set_before_.size(); ++word) {
      set_before_[word] = static_cast<NodeId>(size_);
      size_ += std::popcount(bits_.words()[word]);
    }
  }

  std::uint64_t size() const { return size_; }

  // How many members are smaller.
  NodeId position(std::uint32_t value) const {
    return set_before_[value / 64] + std::popcount(bits_.words()[value / 64] & (Bitmap::bit(value) - 1));
  }

  bool contains(std::uint32_t value) const { return bits_.contains(value); }

 private:
  Bitmap bits_;
  Buffer<NodeId> set_before_;
  std::uint64_t size_ = 0;
};

PR_GPU_FOR_EACH_CPU void renumber(std::span<Edge> edges, const ValueSet& values) {
  for (Edge& edge : edges) edge = {values.position(edge.source), values.position(edge.target)};
}

// The bytes that the members below the value at `position` take in decimal: a digit each, and one more for
// each power of ten that they reach.
std::uint64_t text_before(const ValueSet& values, std::uint64_t position, std::uint64_t value) {
  std::uint64_t bytes = position;
  for (std::uint64_t power = 10; power < value; power *= 10) {
    bytes += position - values.position(static_cast<std::uint32_t>(power));
  }
  return bytes;
}

Labels spell(const ValueSet& values, std::uint64_t past_largest) {
  Labels labels;
  labels.starts.resize(values.size() + 1);
  labels.text.resize(text_before(values, values.size(), past_largest));
  char* const text = labels.text.data();
  parallel_ranges(past_largest, [&](std::size_t begin, std::size_t end) {
    std::size_t node = values.position(static_cast<std::uint32_t>(begin));
    char* at = text + text_before(values, node, begin);
    for (std::size_t value = begin; value < end; ++value) {
      if (!values.contains(static_cast<std::uint32_t>(value))) continue;
      at = std::to_chars(at, text + labels.text.size(), value).ptr;
      labels.starts[++node] = at - text;
    }
  });
  return labels;
}

}  // namespace

std::optional<std::uint64_t> whole_number(std::string_view label) {
  if (label.empty() || label.size() > 19 || (label.size() > 1 && label[0] == '0')) return std::nullopt;
  std::uint64_t value = 0;
  for (const char digit : label) {
    if (digit < '0' || digit > '9') return std::nullopt;
    value = 10 * value + (digit - '0');
  }
  return value;
}

std::optional<NodeId> find_node(const Labels& labels, std::string_view label) {
  const auto key = [](std::string_view text) {
    return std::pair(whole_number(text).value_or(UINT64_MAX), text);
  };
  std::size_t low = 0;
  for (std::size_t high = labels.size(); low < high;) {
    const std::size_t middle = (low + high) / 2;
    if (key(labels[middle]) < key(label)) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low < labels.size() && labels[low] == label ? std::optional<NodeId>(low) : std::nullopt;
}

void check_node_count(std::uint64_t nodes) {
  if (nodes > kMaxNodes) throw Error("the graph has more than the limit of " + counted(kMaxNodes, "node"));
}

Labels number_by_value(EdgeList& edges, std::uint32_t largest) {
  Replicas<Bitmap> seen = Bitmap::replicas(largest, edges.size());
  parallel_for(edges.runs.size(), [&](std::size_t run) {
    seen.local().insert<&Edge::source>(edges.runs[run]);
    seen.local().insert<&Edge::target>(edges.runs[run]);
  });
  const ValueSet values(Bitmap::union_of(std::move(seen)));
  const std::uint64_t past_largest = std::uint64_t{largest} + 1;
  check_node_count(values.size());
  edges.nodes = static_cast<NodeId>(values.size());
  if (values.size() < past_largest) {
    parallel_for(edges.runs.size(), [&](std::size_t run) { renumber(edges.runs[run], values); });
  }
  return spell(values, past_largest);
}

}  // namespace pr_gpu
