#include "blocks/cutting.h"

#include <algorithm>
#include <atomic>

#include "blocks/bands.h"
#include "graph/source_sums.h"

namespace pr_gpu::blocks {
namespace {

// At most, for each edge or row of a stripe that is being sliced.
constexpr std::uint64_t kCuttingBytes = 48;

HostSlices slice_stretches(const InLinks& links, std::span<const Stretch> stretches, NodeId first_row,
                           NodeId first_source, NodeId sources_in_band, const Mapper& mapper) {
  Buffer<EdgeIndex> offsets(stretches.size() + 1);
  Buffer<NodeId> rows(stretches.size());
  offsets[0] = 0;
  for (std::size_t i = 0; i < stretches.size(); ++i) {
    offsets[i + 1] = offsets[i] + stretches[i].length;
    rows[i] = first_row + stretches[i].row;
  }
  Buffer<NodeId> sources(offsets.back());
  Buffer<double> weights(links.weights.empty() ? 0 : sources.size());
  for (std::size_t i = 0; i < stretches.size(); ++i) {
    const auto [row, begin, length] = stretches[i];
    for (std::size_t k = 0; k < length; ++k)
      sources[offsets[i] + k] = links.sources[begin + k] - first_source;
    if (!weights.empty()) std::copy_n(&links.weights[begin], length, &weights[offsets[i]]);
  }
  Buffer<LocalRange> none_local(rows.size(), LocalRange{});
  return mapper.slice({static_cast<NodeId>(rows.size()), kMostHostTileRows, 1},
                      {offsets.data(), sources.data(), weights.empty() ? nullptr : weights.data(), 0,
                       none_local.data(), rows.data(), sources_in_band});
}

void write_parcel(HostSlices sliced, Parcel& parcel, File& file) {
  const SliceCounts& total = sliced.starts.back();
  parcel.entry_bytes = static_cast<std::uint32_t>(total.bytes);
  parcel.slices = static_cast<std::uint32_t>(total.slices);
  parcel.hubs = total.hubs;
  parcel.pieces = total.pieces;
  for (Slice& slice : sliced.slices) {
    const std::ptrdiff_t offset = static_cast<const std::byte*>(slice.entries) - sliced.bytes.data();
    // NOLINTNEXTLINE(performance-no-int-to-ptr): relocate() makes it a pointer again
    slice.entries = reinterpret_cast<const void*>(offset);
  }
  parcel.at = file.claim(parcel.bytes());
  file.write(parcel.at, std::span(sliced.bytes).first(total.bytes));
  file.write(parcel.at + total.bytes, std::as_bytes(std::span(sliced.slices)));
  file.write(parcel.at + parcel.hubs_offset(), std::as_bytes(std::span(sliced.hubs)));
}

// Writes a parcel for each band that the stripe has edges from.
std::vector<Parcel> cut_stripe(const StoredGraph& graph, const Stripe& stripe, std::size_t to,
                               const Mapper& mapper, const Blocks& blocks) {
  const std::vector<NodeId>& starts = blocks.band_starts;
  const InLinks links = graph.in_links(stripe);
  const std::vector<Buffer<Stretch>> stretches = split_rows(links, starts);
  std::vector<Parcel> parcels;
  for (std::size_t from = 0; from < stretches.size(); ++from) {
    if (stretches[from].empty()) continue;
    Parcel& parcel = parcels.emplace_back();
    parcel.to = static_cast<std::uint16_t>(to);
    parcel.from = static_cast<std::uint16_t>(from);
    parcel.is_part_of_row = stripe.is_part_of_row;
    write_parcel(slice_stretches(links, stretches[from], stripe.first_row - starts[to], starts[from],
                                 blocks.band_size(from), mapper),
                 parcel, *blocks.file);
  }
  return parcels;
}

void cut_band(const StoredGraph& graph, std::size_t to, EdgeIndex stripe_size, const Mapper& mapper,
              Blocks& blocks) {
  const std::vector<NodeId>& starts = blocks.band_starts;
  const std::vector<Stripe> stripes = graph.stripes(starts[to], starts[to + 1], stripe_size);
  std::vector<std::vector<Parcel>> parcels(stripes.size());
  std::atomic<std::size_t> next = 0;
  const std::uint64_t workers =
      std::clamp<std::uint64_t>(memory_left() / (kCuttingBytes * stripe_size), 1,
                                std::min<std::size_t>(thread_count(), stripes.size()));
  parallel_for(workers, [&](std::size_t) {
    for (std::size_t index = 0; (index = next++) < stripes.size();)
      parcels[index] = cut_stripe(graph, stripes[index], to, mapper, blocks);
  });

  const auto first = static_cast<std::ptrdiff_t>(blocks.parcels.size());
  std::uint64_t parts = 0;
  for (std::size_t index = 0; index < stripes.size(); ++index) {
    blocks.parcels.insert(blocks.parcels.end(), parcels[index].begin(), parcels[index].end());
    parts = index > 0 && stripes[index].first_row == stripes[index - 1].first_row ? parts + 1 : 0;
    blocks.most_terms = std::max(blocks.most_terms, parts + blocks.bands());
  }
  std::ranges::stable_sort(blocks.parcels.begin() + first, blocks.parcels.end(), {}, &Parcel::from);
}

// Calls visit(source, weight) for each entry of the parcel, padding too.
template <class Visit>
void for_each_weight(const Parcel& parcel, Buffer<std::byte>& bytes, std::uint32_t lanes, Visit visit) {
  for (Slice slice :
       std::span(reinterpret_cast<const Slice*>(bytes.data() + parcel.entry_bytes), parcel.slices)) {
    relocate(slice, bytes.data());
    const NodeId* const sources = static_cast<const NodeId*>(slice.entries) + lanes;
    auto* const weights = const_cast<double*>(weights_of<Part::kRemote>(slice, lanes));
    for (std::size_t i = 0; i < std::size_t{slice.depth} * lanes; ++i) visit(sources[i], weights[i]);
  }
}

// Of the edges from one band.
void even_out_band(const StoredGraph& graph, std::size_t from, std::uint32_t lanes, const Blocks& blocks) {
  const NodeId nodes = blocks.band_size(from);
  std::vector<Parcel> parcels;
  std::ranges::copy_if(blocks.parcels, std::back_inserter(parcels),
                       [&](const Parcel& parcel) { return parcel.from == from; });
  const auto load = [&](const Parcel& parcel, Buffer<std::byte>& bytes) {
    bytes.clear();
    bytes.resize(parcel.bytes());
    blocks.file->read(parcel.at, bytes);
  };

  SourceSums sums(nodes + std::size_t{1});
  Buffer<std::byte> bytes;
  for (const Parcel& parcel : parcels) {
    load(parcel, bytes);
    for_each_weight(parcel, bytes, lanes, [&](NodeId source, double weight) { sums.add(source, weight); });
  }
  sums.close(graph.out_degree, blocks.band_starts[from], nodes);
  for (const Parcel& parcel : parcels) {
    load(parcel, bytes);
    for_each_weight(parcel, bytes, lanes, [&](NodeId source, double& weight) {
      if (weight > 0) weight = sums.even(source, weight);
    });
    blocks.file->write(parcel.at, bytes);
  }
}

}  // namespace

Blocks cut_blocks(const StoredGraph& graph, std::uint32_t bands, const Mapper& mapper) {
  Blocks blocks{cut_bands(graph, bands), graph.is_weighted, File::scratch()};
  const EdgeIndex stripe_size = mapper.stripe_size(blocks.bands()) / (graph.is_weighted ? 2 : 1);
  blocks.parcels.reserve(most_parcels(graph.shape(), blocks.bands()) * 9 / 8);
  for (std::size_t to = 0; to < blocks.bands(); ++to) cut_band(graph, to, stripe_size, mapper, blocks);
  trim_memory();
  for (std::size_t from = 0; from < blocks.bands() && graph.has_uneven_weights(); ++from)
    even_out_band(graph, from, mapper.lanes(), blocks);
  return blocks;
}

}  // namespace pr_gpu::blocks
