#include "graph/value_set.h"

#include <charconv>

#include "support/dispatch.h"

namespace pr_gpu {
namespace {

PR_GPU_FOR_EACH_CPU void renumber_by(const ValueSet& values, std::span<Edge> edges) {
  for (Edge& edge : edges) edge = {values.position(edge.source), values.position(edge.target)};
}

}  // namespace

ValueSet::ValueSet(Bitmap bits) : bits_(std::move(bits)), set_before_(bits_.words().size()) {
  for (std::size_t word = 0; word < set_before_.size(); ++word) {
    set_before_[word] = static_cast<NodeId>(size_);
    size_ += std::popcount(bits_.words()[word]);
  }
}

Buffer<std::uint32_t> ValueSet::members() const {
  Buffer<std::uint32_t> values(size_);
  parallel_ranges(set_before_.size(), [&](std::size_t begin, std::size_t end) {
    std::size_t next = set_before_[begin];
    for (std::size_t word = begin; word < end; ++word) {
      for (std::uint64_t bits = bits_.words()[word]; bits != 0; bits &= bits - 1)
        values[next++] = static_cast<std::uint32_t>(64 * word + std::countr_zero(bits));
    }
  });
  return values;
}

void ValueSet::renumber(std::span<Edge> edges) const { renumber_by(*this, edges); }

std::uint64_t ValueSet::count_below(std::uint64_t value) const {
  return value / 64 < set_before_.size() ? position(static_cast<std::uint32_t>(value)) : size_;
}

// In decimal: a digit each, and one more for each power of ten that they reach.
std::uint64_t ValueSet::text_below(std::uint64_t value) const {
  const std::uint64_t count = count_below(value);
  std::uint64_t bytes = count;
  for (std::uint64_t power = 10; power < value; power *= 10) bytes += count - count_below(power);
  return bytes;
}

Labels ValueSet::spell(std::uint64_t begin, std::uint64_t end) const {
  const std::uint64_t first_node = count_below(begin);
  const std::uint64_t first_byte = text_below(begin);
  Labels labels;
  labels.starts.resize(count_below(end) - first_node + 1);
  labels.text.resize(text_below(end) - first_byte);
  char* const text = labels.text.data();
  parallel_ranges(end - begin, [&](std::size_t from, std::size_t to) {
    std::size_t node = count_below(begin + from) - first_node;
    char* at = text + (text_below(begin + from) - first_byte);
    for (std::size_t value = begin + from; value < begin + to; ++value) {
      if (!bits_.contains(static_cast<std::uint32_t>(value))) continue;
      at = std::to_chars(at, text + labels.text.size(), value).ptr;
      labels.starts[++node] = at - text;
    }
  });
  return labels;
}

}  // namespace pr_gpu
