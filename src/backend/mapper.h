// What a blocked solve needs from a device: Map and Combine. The nodes are cut into k *bands*, and block (a,
// b) has the edges from band b into band a. A block lies on disk in *parcels*, which are remote slices
// (slices.h) whose rows and sources count from the starts of their bands.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "backend/slicing.h"
#include "support/file.h"

namespace pr_gpu {

// Its bytes are the slices' entries, then the slices, which hold their entries' offsets, then the hubs.
struct Parcel {
  std::uint64_t at;  // in the file
  std::uint32_t entry_bytes;
  std::uint32_t slices;
  std::uint32_t hubs;
  std::uint32_t pieces;
  std::uint16_t to;  // bands
  std::uint16_t from;
  bool is_part_of_row;  // it has one row, which other parcels of the block may have too

  std::size_t hubs_offset() const { return entry_bytes + slices * sizeof(Slice); }
  std::size_t bytes() const { return hubs_offset() + hubs * sizeof(Hub); }
};

// Makes a slice of a parcel that lies at `base` point to its entries.
PR_GPU_HOST_DEVICE inline void relocate(Slice& slice, const std::byte* base) {
  slice.entries = base + reinterpret_cast<std::uintptr_t>(slice.entries);
}

struct Blocks {
  std::vector<NodeId> band_starts;  // and the number of nodes
  bool is_weighted;
  std::shared_ptr<File> file;
  Buffer<Parcel> parcels{};      // by `to`, then `from`, then their rows
  std::uint64_t most_terms = 0;  // the parcels that one row may be in

  std::size_t bands() const { return band_starts.size() - 1; }
  NodeId band_size(std::size_t band) const { return band_starts[band + 1] - band_starts[band]; }
};

// The CPU's. Each block of a stripe is a read of its own, so more bands need larger stripes.
inline EdgeIndex least_stripe_size(std::size_t bands) {
  return std::clamp<EdgeIndex>(bands << 14, 1 << 17, 1 << 19);
}

class Mapper {
 public:
  Mapper() = default;
  Mapper(const Mapper&) = delete;
  Mapper& operator=(const Mapper&) = delete;
  virtual ~Mapper() = default;

  // The layout that it reads: a slice's lanes, the most edges and rows to slice at once, and slice_edges().
  virtual std::uint32_t lanes() const = 0;
  virtual EdgeIndex stripe_size(std::size_t bands) const = 0;
  virtual HostSlices slice(const TileGrid& grid, const RowParts& parts) const = 0;

  // The most nodes that a band may have on the device.
  virtual std::uint64_t most_band_nodes() const { return kMaxNodes; }

  // Once, before the rest. The blocks must last. Returns how many of their bytes stay on a card.
  virtual std::uint64_t open(const Blocks& blocks) = 0;

  // Sums into one band: begin(), add() for each of its blocks that has edges, and finish(). `shares` are
  // those of the block's sources, and a zero. The order of every sum is fixed.
  virtual void begin(NodeId rows) = 0;
  virtual void add(std::span<const Parcel> block, std::span<const double> shares) = 0;
  virtual Buffer<double> finish() = 0;
};

}  // namespace pr_gpu
