// A view of a graph's labels, which may be too many for memory.
#pragma once

#include <cstdint>
#include <functional>
#include <string>

#include "pr_gpu/edges.h"

namespace pr_gpu {

class StoredLabels;

class LabelTable {
 public:
  using PieceVisitor = std::function<void(NodeId first, const Labels&)>;

  // NOLINTBEGIN(google-explicit-constructor): a view, like a span
  LabelTable(const Labels& labels) : held_(&labels) {}
  LabelTable(const StoredLabels& labels) : stored_(&labels) {}
  // NOLINTEND(google-explicit-constructor)

  std::size_t size() const;
  std::string operator[](std::size_t node) const;

  // Null if they are on disk.
  const Labels* held() const { return held_; }

  // In order. Labels in memory are one piece; others take an eighth of the memory that is left.
  void for_each_piece(const PieceVisitor& visit) const;

 private:
  const Labels* held_ = nullptr;
  const StoredLabels* stored_ = nullptr;
};

}  // namespace pr_gpu
