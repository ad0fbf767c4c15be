#include "graph/batches.h"

#include "graph/numbering.h"

namespace pr_gpu {

void EdgeBatch::add(std::string_view source, std::string_view target) {
  const auto small_value = [](std::string_view label) {
    return label.size() > 10 ? UINT64_MAX : whole_number(label).value_or(UINT64_MAX);
  };
  const std::uint64_t from = small_value(source);
  const std::uint64_t to = from > UINT32_MAX ? from : small_value(target);
  if (to > UINT32_MAX) return add_text(source, target);
  add({static_cast<std::uint32_t>(from), static_cast<std::uint32_t>(to)});
}

std::string_view EdgeBatch::keep(std::string_view label) {
  auto* const copy = static_cast<char*>(kept_.allocate(label.size(), 1));
  return {copy, label.copy(copy, label.size())};
}

std::pair<std::string, std::string> EdgeBatch::first() const {
  if (text_came_first_) return {std::string(labels_[0]), std::string(labels_[1])};
  return {std::to_string(by_value_[0].source), std::to_string(by_value_[0].target)};
}

void EdgeBatch::add_text(std::string_view source, std::string_view target) {
  if (by_label_.empty()) text_came_first_ = by_value_.empty();
  const bool same_source = !by_label_.empty() && labels_[by_label_.back().source] == source;
  const auto from = same_source ? by_label_.back().source : static_cast<NodeId>(labels_.size());
  if (!same_source) labels_.push_back(source);
  by_label_.push_back({from, static_cast<NodeId>(labels_.size())});
  labels_.push_back(target);
}

void EdgeBatch::intern(Dictionary& dictionary, std::span<Edge> edges) {
  Buffer<NodeId> ids(labels_.size());
  dictionary.intern(labels_, ids);
  std::ranges::transform(by_label_, edges.begin(), [&](Edge edge) {
    return Edge{ids[edge.source], ids[edge.target]};
  });
  labels_.clear();
  by_label_.clear();
  text_came_first_ = false;
}

void NodeBatch::add(std::string_view label, std::string_view name) {
  const std::size_t values = loops_.by_value_.size();
  label = loops_.keep(label);
  loops_.add(label, label);
  if (name.empty()) return;
  const bool by_value = loops_.by_value_.size() > values;
  Labels& names = names_[by_value ? 1 : 0];
  while (names.size() + 1 < (by_value ? loops_.by_value_.size() : loops_.by_label_.size()))
    names.push_back({});
  names.push_back(name);
}

}  // namespace pr_gpu
