// Map and Combine on the card. As many parcels as fit stay there. The others pass through a ring of slots:
// one stream copies them from pinned memory while another sums those that have arrived.
#include <algorithm>
#include <bit>

#include "accumulate.cuh"
#include "ferry.cuh"
#include "gpu.h"
#include "support/limits.h"
#include "tuning.cuh"

namespace pr_gpu::gpu {
namespace {

constexpr std::size_t kSlots = 3;

std::size_t aligned(std::size_t bytes) { return ceil_div(bytes, 256) * 256; }

__global__ __launch_bounds__(Tuning::kThreads) void relocate_slices(std::byte* parcel, unsigned entry_bytes,
                                                                    unsigned count) {
  const unsigned index = blockIdx.x * Tuning::kThreads + threadIdx.x;
  if (index < count) relocate(reinterpret_cast<Slice*>(parcel + entry_bytes)[index], parcel);
}

// Unlike cudaMallocHost's, it counts towards the memory limit.
class PinnedBuffer {
 public:
  PinnedBuffer() = default;
  explicit PinnedBuffer(std::size_t bytes) : bytes_(bytes) {
    check(cudaHostRegister(bytes_.data(), bytes, cudaHostRegisterDefault), "pinning host memory");
    pin_.reset(bytes_.data());
  }
  std::byte* data() { return bytes_.data(); }

 private:
  Buffer<std::byte> bytes_;
  std::unique_ptr<void, ReleaseWith<cudaHostUnregister>> pin_;
};

class GpuMapper final : public Mapper {
 public:
  explicit GpuMapper(const Card& card) : card_(card.index) {
    check(cudaMemGetInfo(&free_, &total_), "measuring its memory");
  }
  ~GpuMapper() override { cudaStreamSynchronize(copies_); }

  std::uint32_t lanes() const override { return kLanes; }
  // Large enough to fill the bus and the card, and a small part of its memory.
  EdgeIndex stripe_size(std::size_t /*bands*/) const override {
    return std::clamp<EdgeIndex>(std::bit_floor(total_ / 1024), 1 << 12, 1 << 22);
  }
  HostSlices slice(const TileGrid& grid, const RowParts& parts) const override {
    return slice_edges<Shape, Part::kRemote>(grid, parts);
  }
  std::uint64_t most_band_nodes() const override { return free_ / 2 / (2 * sizeof(double)); }

  std::uint64_t open(const Blocks& blocks) override {
    use_card(card_);
    blocks_ = &blocks;
    std::size_t rows = 0;
    std::size_t pieces = 0;
    for (std::size_t band = 0; band < blocks.bands(); ++band)
      rows = std::max<std::size_t>(rows, blocks.band_size(band));
    for (const Parcel& parcel : blocks.parcels) {
      slot_bytes_ = std::max(slot_bytes_, aligned(parcel.bytes()));
      pieces = std::max<std::size_t>(pieces, parcel.pieces);
    }
    ferry_ = std::make_unique<Ferry>(rows * sizeof(double));
    sums_ = DeviceArray<double>(rows);
    shares_ = DeviceArray<double>(rows + 1);
    pieces_ = DeviceArray<double>(pieces);
    slots_ = DeviceArray<std::byte>(kSlots * slot_bytes_);
    return find_homes();
  }

  void begin(NodeId rows) override {
    use_card(card_);
    stream_.zero(sums_.data(), rows_ = rows);
  }

  void add(std::span<const Parcel> block, std::span<const double> shares) override {
    ferry_->upload(shares_.data(), shares, stream_);
    for (const Parcel& parcel : block) {
      const Home& home = homes_[&parcel - blocks_->parcels.data()];
      std::byte* place = home.card;
      if (place == nullptr) send(parcel, home.host, place = slots_.data() + turn_ % kSlots * slot_bytes_);
      accumulate_parcel(parcel, place, blocks_->is_weighted, shares_.data(), sums_.data(), pieces_.data(),
                        sms_, stream_);
      if (home.card == nullptr) summed_[turn_++ % kSlots].record(stream_);
    }
  }

  Buffer<double> finish() override { return ferry_->download(sums_.data(), rows_, stream_); }

 private:
  // With neither, a parcel is read from the disk for each step.
  struct Home {
    std::byte* card = nullptr;
    std::byte* host = nullptr;
  };

  // Those that stay are spread among the others, whose copies then overlap with their sums.
  std::uint64_t find_homes() {
    const Buffer<Parcel>& parcels = blocks_->parcels;
    std::uint64_t all = 0;
    for (const Parcel& parcel : parcels) all += aligned(parcel.bytes());
    const double card_share =
        std::min(0.9 * static_cast<double>(free_memory()) / static_cast<double>(all + 1), 1.0);
    const std::uint64_t host_room = memory_left() / 4;

    constexpr std::uint64_t kAbsent = UINT64_MAX;
    std::vector<std::pair<std::uint64_t, std::uint64_t>> offsets;
    std::uint64_t seen = 0;
    std::uint64_t on_card = 0;
    std::uint64_t on_host = 0;
    for (const Parcel& parcel : parcels) {
      const std::uint64_t bytes = aligned(parcel.bytes());
      const bool stays =
          static_cast<double>(on_card + bytes) <= card_share * static_cast<double>(seen += bytes);
      const bool is_pinned = !stays && on_host + bytes <= host_room;
      offsets.emplace_back(stays ? std::exchange(on_card, on_card + bytes) : kAbsent,
                           is_pinned ? std::exchange(on_host, on_host + bytes) : kAbsent);
    }
    resident_ = DeviceArray<std::byte>(on_card);
    pinned_ = PinnedBuffer(kSlots * slot_bytes_ + on_host + 1);

    std::uint64_t kept = 0;
    for (const Parcel& parcel : parcels) {
      const auto [card, host] = offsets[homes_.size()];
      Home& home = homes_.emplace_back();
      if (host != kAbsent) read(parcel, home.host = pinned_.data() + kSlots * slot_bytes_ + host);
      if (card == kAbsent) continue;
      send(parcel, nullptr, home.card = resident_.data() + card);
      ++turn_;
      kept += parcel.bytes();
    }
    return kept;
  }

  void read(const Parcel& parcel, std::byte* room) const {
    constexpr std::size_t kPart = 1 << 20;
    parallel_for(ceil_div(parcel.bytes(), kPart), [&](std::size_t part) {
      const std::size_t first = part * kPart;
      blocks_->file->read(parcel.at + first, {room + first, std::min(kPart, parcel.bytes() - first)});
    });
  }

  // In this turn's slot. What is queued next on the main stream finds the parcel at `place`.
  void send(const Parcel& parcel, std::byte* host, std::byte* place) {
    const std::size_t slot = turn_ % kSlots;
    if (host == nullptr) {
      copied_[slot].wait();
      read(parcel, host = pinned_.data() + slot * slot_bytes_);
    }
    summed_[slot].hold(copies_);
    check(cudaMemcpyAsync(place, host, parcel.bytes(), cudaMemcpyHostToDevice, copies_), "uploading");
    copied_[slot].record(copies_);
    copied_[slot].hold(stream_);
    relocate_slices<<<ceil_div(parcel.slices, Tuning::kThreads), Tuning::kThreads, 0, stream_>>>(
        place, parcel.entry_bytes, parcel.slices);
    check_launch("placing a block");
  }

  int card_;
  unsigned sms_ = card_attribute(cudaDevAttrMultiProcessorCount);
  std::size_t free_ = 0;
  std::size_t total_ = 0;
  Stream stream_;
  Stream copies_;
  const Blocks* blocks_ = nullptr;
  std::unique_ptr<Ferry> ferry_;
  DeviceArray<double> sums_;
  DeviceArray<double> shares_;
  DeviceArray<double> pieces_;
  DeviceArray<std::byte> slots_;
  DeviceArray<std::byte> resident_;
  PinnedBuffer pinned_;  // a slot for each on the card, then the parcels that are kept here
  std::vector<Home> homes_;
  std::array<Event, kSlots> copied_;
  std::array<Event, kSlots> summed_;
  std::size_t slot_bytes_ = 0;
  std::size_t turn_ = 0;
  NodeId rows_ = 0;
};

}  // namespace

std::unique_ptr<Mapper> make_mapper(const Card& card) {
  use_card(card.index);
  return std::make_unique<GpuMapper>(card);
}

}  // namespace pr_gpu::gpu
