// Each thread reads a parcel from the disk, and sums it while it is in the cache.
#include "backend/mapper.h"

#include "cpu/backend.h"
#include "cpu/gather.h"

namespace pr_gpu::cpu {
namespace {

struct ParcelJob {
  std::span<const Slice> slices;
  const double* shares;
  double* sums;
  double* pieces;
  std::size_t row_mask;  // 0 sends every row to the first sum
};

template <Gather kGather>
void add_slices_with(const ParcelJob& job) {
  for (const Slice& slice : job.slices) {
    double* const to = slice.is_piece ? job.pieces : job.sums;
    const std::size_t mask = slice.is_piece ? SIZE_MAX : job.row_mask;
    sum_slice<Part::kRemote, kGather, double>(
        slice, job.shares, [=](std::size_t destination, double sum) { to[destination & mask] += sum; });
  }
}

PR_GPU_FOR_EACH_CPU void add_slices(const ParcelJob& job, Gather gather) {
  if (gather == Gather::kWeighted) return add_slices_with<Gather::kWeighted>(job);
  if (gather == Gather::kPrefetching) return add_slices_with<Gather::kPrefetching>(job);
  add_slices_with<Gather::kPlain>(job);
}

class CpuMapper final : public Mapper {
 public:
  std::uint32_t lanes() const override { return Shape::kLanes; }
  EdgeIndex stripe_size(std::size_t bands) const override { return least_stripe_size(bands); }
  HostSlices slice(const TileGrid& grid, const RowParts& parts) const override {
    return slice_edges<Shape, Part::kRemote>(grid, parts);
  }

  std::uint64_t open(const Blocks& blocks) override {
    blocks_ = &blocks;
    return 0;
  }

  void begin(NodeId rows) override {
    sums_.resize(rows);
    parallel_ranges(rows,
                    [&](std::size_t first, std::size_t end) { std::fill_n(&sums_[first], end - first, 0); });
  }

  void add(std::span<const Parcel> block, std::span<const double> shares) override {
    const Gather gather = remote_gather(blocks_->is_weighted, shares.size_bytes());
    std::vector<RowPart> parts(block.size());
    PerThread<Buffer<std::byte>> rooms;
    parallel_for(block.size(), [&](std::size_t index) {
      parts[index] = add_parcel(block[index], shares.data(), gather, rooms.local());
    });
    for (const RowPart& part : parts) sums_[part.row] += part.sum;
  }

  Buffer<double> finish() override { return std::exchange(sums_, {}); }

 private:
  // It is added after all threads are done, since they would race for its row.
  struct RowPart {
    NodeId row = 0;
    double sum = 0;
  };

  RowPart add_parcel(const Parcel& parcel, const double* shares, Gather gather, Buffer<std::byte>& room) {
    room.clear();
    room.resize(parcel.bytes() + kPrefetchBytes);
    blocks_->file->read(parcel.at, std::span(room).first(parcel.bytes()));
    const std::span slices(reinterpret_cast<Slice*>(room.data() + parcel.entry_bytes), parcel.slices);
    const std::span hubs(reinterpret_cast<const Hub*>(room.data() + parcel.hubs_offset()), parcel.hubs);
    for (Slice& slice : slices) relocate(slice, room.data());

    RowPart part;
    if (parcel.is_part_of_row)
      part.row = hubs.empty() ? *static_cast<const NodeId*>(slices[0].entries) : hubs[0].row;
    std::vector<double> pieces(parcel.pieces);
    const ParcelJob job{slices, shares, parcel.is_part_of_row ? &part.sum : sums_.data(), pieces.data(),
                        parcel.is_part_of_row ? 0 : SIZE_MAX};
    add_slices(job, gather);
    for (const Hub& hub : hubs) job.sums[hub.row & job.row_mask] += sum_of_hub(hub, pieces.data(), 1);
    return part;
  }

  const Blocks* blocks_ = nullptr;
  Buffer<double> sums_;
};

}  // namespace

std::unique_ptr<Mapper> make_mapper() { return std::make_unique<CpuMapper>(); }

}  // namespace pr_gpu::cpu
