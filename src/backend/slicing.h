// Makes slices on the host: a whole graph's for the CPU, and a block's for either device.
#pragma once

#include <algorithm>
#include <array>
#include <functional>
#include <numeric>
#include <span>
#include <vector>

#include "backend/slice_writer.h"
#include "support/parallel.h"

namespace pr_gpu {

inline constexpr std::uint32_t kMostHostTileRows = 8192;

// How far ahead of a remote gather the CPU fetches its source. That many zeros follow the last slice.
inline constexpr std::size_t kPrefetchBytes = 256;

struct HostSlices {
  Buffer<std::byte> bytes;
  Buffer<Slice> slices;
  Buffer<Hub> hubs;
  std::vector<SliceCounts> starts;  // by segment, and one more
};

// Deals the slices of segments [begin, end) out to the threads, in runs of about equal work.
void parallel_slices(const HostSlices& edges, std::size_t begin, std::size_t end,
                     const std::function<void(std::span<const Slice>)>& body);

// A stable counting sort of the segment's rows.
template <class Writer>
void sort_segment(const Writer& writer, std::uint32_t segment, std::uint16_t* order) {
  const NodeId begin = writer.first_row(segment);
  const NodeId end = writer.first_row(segment + 1);
  std::array<std::uint16_t, kMostHostTileRows> keys;
  std::array<NodeId, Writer::kAlone + 1> starts{};
  for (NodeId row = begin; row < end; ++row) ++starts[keys[row - begin] = writer.sort_key(row)];
  std::exclusive_scan(starts.begin(), starts.end(), starts.begin(), begin);
  for (NodeId row = begin; row < end; ++row)
    order[starts[keys[row - begin]]++] = row & (writer.grid.tile_rows - 1);
}

// nvcc would not let cut() call a lambda of the host's.
template <class Writer>
struct LengthsOf {
  const Writer& writer;

  PR_GPU_HOST_DEVICE std::uint32_t operator()(NodeId position) const { return writer.length_at(position); }
};

template <class Shape, Part kPart>
HostSlices slice_edges(const TileGrid& grid, const RowParts& parts) {
  Buffer<std::uint16_t> order(grid.nodes);
  SliceWriter<Shape, kPart> writer{grid, parts, order.data()};
  const auto for_each_segment = [&](auto visit) {
    parallel_for(grid.tiles(), [&](std::size_t tile) {
      for (std::uint32_t i = 0; i < writer.segments_per_tile(); ++i)
        visit(tile * writer.segments_per_tile() + i);
    });
  };
  const LengthsOf<SliceWriter<Shape, kPart>> lengths{writer};

  HostSlices sliced;
  sliced.starts.resize(std::size_t{grid.tiles()} * writer.segments_per_tile() + 1);
  for_each_segment([&](std::uint32_t segment) {
    sort_segment(writer, segment, order.data());
    sliced.starts[segment + 1] = writer.cut(segment, {}, lengths);
  });
  std::inclusive_scan(sliced.starts.begin(), sliced.starts.end(), sliced.starts.begin());

  const SliceCounts total = sliced.starts.back();
  sliced.bytes.resize(total.bytes + kPrefetchBytes);
  sliced.slices.resize(total.slices);
  sliced.hubs.resize(total.hubs);
  Buffer<Cut> cuts(total.slices);
  writer.bytes = sliced.bytes.data();
  writer.slices = sliced.slices.data();
  writer.hubs = sliced.hubs.data();
  writer.cuts = cuts.data();
  for_each_segment([&](std::uint32_t segment) { writer.cut(segment, sliced.starts[segment], lengths); });
  std::fill_n(sliced.bytes.data() + total.bytes, kPrefetchBytes, std::byte{});
  parallel_slices(sliced, 0, sliced.starts.size() - 1, [&](std::span<const Slice> slices) {
    for (const Slice& slice : slices) {
      for (std::uint32_t lane = 0; lane < Shape::kLanes; ++lane) writer.fill(&slice - writer.slices, lane);
    }
  });
  return sliced;
}

}  // namespace pr_gpu
