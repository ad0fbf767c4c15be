// A graph whose nodes are numbered, and whose edges are still as the files listed them.
#pragma once

#include <functional>
#include <memory>

#include "graph/spill.h"

namespace pr_gpu {

struct Collected {
  Labels held_labels;
  RunPiece held;
  std::unique_ptr<Spill> spill;  // in place of those two

  LabelTable labels() const { return spill ? LabelTable(spill->labels()) : LabelTable(held_labels); }

  void for_each_run(const std::function<void(const Run&)>& visit) const {
    const auto visit_all = [&](const RunPiece& piece) { std::ranges::for_each(piece.runs, visit); };
    spill ? spill->for_each_piece(false, visit_all) : visit_all(held);
  }
};

}  // namespace pr_gpu
