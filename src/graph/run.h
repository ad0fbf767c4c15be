// The edges or the nodes of one batch, once they are collected.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "pr_gpu/edges.h"

namespace pr_gpu {

// A batch's position in the input. The runs keep that order: the layout samples them by position, and the
// builder is spared a sort.
struct Place {
  std::uint32_t input;
  std::uint32_t member;  // of an archive
  std::uint64_t batch;

  auto operator<=>(const Place&) const = default;  // NOLINT(modernize-use-nullptr): a false alarm
};

struct Run {
  Place place;
  std::span<Edge> edges;
  bool by_value;  // its ends are label values, not dictionary ids
  bool declares;  // it is a NodeBatch's
  Labels names;
  Buffer<double> weights;
};

struct RunPiece {
  std::vector<Run> runs;
  std::vector<Buffer<Edge>> storage;  // what they point into
};

}  // namespace pr_gpu
