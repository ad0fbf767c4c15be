#include "graph/stored_labels.h"

#include <algorithm>

#include "support/limits.h"

namespace pr_gpu {

StoredLabels StoredLabels::scratch() {
  StoredLabels labels{DiskArray<std::uint64_t>::scratch(), DiskArray<char>::scratch()};
  labels.starts.append(Labels().starts);
  return labels;
}

std::uint64_t StoredLabels::piece_bytes() {
  return std::clamp<std::uint64_t>(memory_left() / 8, 1 << 16, 1 << 28);
}

Labels StoredLabels::load(std::uint64_t first, std::uint64_t end, std::uint64_t most_bytes) const {
  Labels labels{{}, starts.load(first, std::min(end - first, most_bytes / 16 + 1) + 1)};
  if (!std::ranges::is_sorted(labels.starts) || labels.starts.back() > text.size())
    refuse_damaged(text.file());
  const std::uint64_t base = labels.starts[0];
  if (base > 0) {
    for (std::uint64_t& start : labels.starts) start -= base;
  }
  labels.starts.erase(std::upper_bound(labels.starts.begin() + 2, labels.starts.end(), most_bytes / 2),
                      labels.starts.end());
  labels.text = text.load(base, labels.starts.back());
  return labels;
}

void StoredLabels::for_each_piece(std::uint64_t first, std::uint64_t end,
                                  const LabelTable::PieceVisitor& visit) const {
  for (const std::uint64_t bytes = piece_bytes(); first < end;) {
    const Labels piece = load(first, end, bytes);
    visit(static_cast<NodeId>(first), piece);
    first += piece.size();
  }
}

std::uint64_t StoredLabels::append(const Labels& labels) {
  const std::uint64_t first = size();
  const std::uint64_t base = text.append(labels.text);
  Appender<std::uint64_t> ends(starts);
  for (const std::uint64_t end : std::span(labels.starts).subspan(1)) ends.push_back(base + end);
  ends.flush();
  return first;
}

std::size_t LabelTable::size() const { return held_ != nullptr ? held_->size() : stored_->size(); }

std::string LabelTable::operator[](std::size_t node) const {
  return held_ != nullptr ? std::string((*held_)[node]) : (*stored_)[node];
}

void LabelTable::for_each_piece(const PieceVisitor& visit) const {
  held_ != nullptr ? visit(0, *held_) : stored_->for_each_piece(0, size(), visit);
}

}  // namespace pr_gpu
