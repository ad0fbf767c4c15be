// A two-level radix sort that stays in cache. Each run of edges is grouped in place by band of targets; then
// each band gathers its slices from all runs, and sorts and merges them by itself.
#include "graph/csc.h"

#include <algorithm>
#include <bit>
#include <numeric>
#include <span>
#include <utility>
#include <vector>

#include "support/arithmetic.h"
#include "support/parallel.h"

namespace pr_gpu {
namespace {

// A stable counting sort. Afterwards ends[k] is where the edges with key k end.
template <class Count, class Key>
void distribute(std::span<const Edge> from, Edge* to, std::span<Count> ends, Key key) {
  std::ranges::fill(ends, 0);
  for (const Edge edge : from) ++ends[key(edge)];
  std::exclusive_scan(ends.begin(), ends.end(), ends.begin(), Count{0});
  for (const Edge edge : from) to[ends[key(edge)]++] = edge;
}

// Ranges of targets with about equal numbers of in-links, judged from a sample.
class Bands {
 public:
  Bands(const EdgeList& edges, const NodeId* row_of_node)
      : shift_(std::max<int>(std::bit_width(edges.nodes), kCellBits) - kCellBits),
        band_of_cell_((edges.nodes >> shift_) + 1) {
    const EdgeIndex per_band = std::max<EdgeIndex>(kEdgesInCache, edges.size() / kMostBands);
    const std::size_t stride = per_band / kSamplesPerBand + 1;
    std::vector<std::size_t> samples(band_of_cell_.size());
    for (const std::span<Edge> run : edges.runs) {
      for (std::size_t i = 0; i < run.size(); i += stride) ++samples[row_of_node[run[i].target] >> shift_];
    }
    std::size_t load = 0;
    for (std::size_t cell = 0; cell < samples.size(); ++cell) {
      if (load > 0 && load + samples[cell] > kSamplesPerBand) {
        first_rows_.push_back(static_cast<NodeId>(cell << shift_));
        load = 0;
      }
      load += samples[cell];
      band_of_cell_[cell] = static_cast<std::uint16_t>(first_rows_.size() - 1);
    }
    first_rows_.push_back(edges.nodes);
  }

  std::size_t size() const { return first_rows_.size() - 1; }
  std::size_t of(NodeId target) const { return band_of_cell_[target >> shift_]; }
  NodeId first_row(std::size_t band) const { return first_rows_[band]; }

 private:
  static constexpr int kCellBits = 15;
  static constexpr EdgeIndex kEdgesInCache = 1 << 16;
  static constexpr EdgeIndex kMostBands = 1024;  // more would cut the runs into slices too thin to read fast
  static constexpr std::size_t kSamplesPerBand = 64;

  int shift_;
  std::vector<std::uint16_t> band_of_cell_;
  std::vector<NodeId> first_rows_ = {0};
};

// The runs, each grouped by band.
class BandedEdges {
 public:
  BandedEdges(EdgeList edges, const NodeId* row_of_node, const Bands& bands)
      : edges_(std::move(edges)), stride_(bands.size() + 1), cuts_(edges_.runs.size() * stride_) {
    PerThread<Buffer<Edge>> copies;
    parallel_for(edges_.runs.size(), [&](std::size_t index) {
      const std::span<Edge> run = edges_.runs[index];
      Buffer<Edge>& copy = copies.local();
      copy.resize(run.size());
      std::ranges::transform(run, copy.begin(), [=](Edge edge) {
        return Edge{row_of_node[edge.source], row_of_node[edge.target]};
      });
      cuts_[index * stride_] = 0;
      distribute(copy, run.data(), std::span(cuts_).subspan(index * stride_ + 1, bands.size()),
                 [&](Edge edge) { return bands.of(edge.target); });
    });
  }

  EdgeIndex count(std::size_t band) const {
    EdgeIndex total = 0;
    for (std::size_t run = 0; run < edges_.runs.size(); ++run) total += slice(run, band).size();
    return total;
  }

  void copy(std::size_t band, Edge* to) const {
    constexpr std::size_t kAhead = 4;
    for (std::size_t run = 0; run < edges_.runs.size(); ++run) {
      if (run + kAhead < edges_.runs.size()) __builtin_prefetch(slice(run + kAhead, band).data());
      to = std::ranges::copy(slice(run, band), to).out;
    }
  }

 private:
  std::span<const Edge> slice(std::size_t run, std::size_t band) const {
    const std::uint32_t* const cut = &cuts_[run * stride_ + band];
    return edges_.runs[run].subspan(cut[0], cut[1] - cut[0]);
  }

  EdgeList edges_;
  std::size_t stride_;
  Buffer<std::uint32_t> cuts_;
};

// One thread's room for sorting a band.
struct BandSorter {
  Buffer<Edge> edges;
  Buffer<Edge> spare;
  std::vector<EdgeIndex> counts;

  void sort_by_source(NodeId nodes) {
    if (std::ranges::is_sorted(edges, {}, &Edge::source)) return;
    const int bits = std::bit_width(nodes);
    const auto digit_bits = static_cast<int>(ceil_div(bits, ceil_div(bits, 12)));
    const NodeId mask = (1U << digit_bits) - 1;
    counts.resize(mask + 1);
    for (int shift = 0; shift < bits; shift += digit_bits) {
      distribute(edges, spare.data(), std::span(counts),
                 [=](Edge edge) { return edge.source >> shift & mask; });
      edges.swap(spare);
    }
  }

  // Writes the band's rows without repeats, and where each ends. Returns how many edges are left.
  EdgeIndex write_rows(NodeId nodes, NodeId first_row, std::span<EdgeIndex> row_ends, NodeId* sources) {
    spare.clear();
    spare.resize(edges.size());
    sort_by_source(nodes);
    distribute(edges, spare.data(), row_ends, [=](Edge edge) { return edge.target - first_row; });
    std::ranges::fill(row_ends, 0);
    EdgeIndex kept = 0;
    std::uint64_t previous = UINT64_MAX;
    for (const Edge edge : spare) {
      sources[kept] = edge.source;
      kept +=
          std::exchange(previous, std::bit_cast<std::uint64_t>(edge)) != std::bit_cast<std::uint64_t>(edge);
      row_ends[edge.target - first_row] = kept;
    }
    EdgeIndex end = 0;
    for (EdgeIndex& row_end : row_ends) row_end = end = std::max(end, row_end);
    return kept;
  }
};

// A few threads count into arrays of their own, which is several times faster than atomic increments and
// takes no more room than the freed edges did.
Buffer<NodeId> count_out_degrees(std::span<const NodeId> sources, NodeId nodes) {
  const std::size_t parts = std::clamp<std::size_t>(sources.size() / std::max<NodeId>(nodes, 1 << 16), 1,
                                                    static_cast<std::size_t>(thread_count()));
  std::vector<Buffer<NodeId>> counts(parts);
  parallel_for(parts, [&](std::size_t part) {
    counts[part].assign(nodes, 0);
    const std::size_t begin = sources.size() * part / parts;
    const std::size_t end = sources.size() * (part + 1) / parts;
    for (const NodeId source : sources.subspan(begin, end - begin)) ++counts[part][source];
  });
  parallel_ranges(nodes, [&](std::size_t begin, std::size_t end) {
    for (std::size_t part = 1; part < parts; ++part) {
      for (std::size_t node = begin; node < end; ++node) counts[0][node] += counts[part][node];
    }
  });
  return std::move(counts[0]);
}

}  // namespace

Csc build_csc(EdgeList edges, const Buffer<NodeId>& row_of_node) {
  const NodeId nodes = edges.nodes;
  const Bands bands(edges, row_of_node.data());
  Csc graph;
  graph.offsets.resize(std::size_t{nodes} + 1);
  graph.offsets[0] = 0;
  const auto row_ends = [&](std::size_t band) {
    return std::span(graph.offsets)
        .subspan(std::size_t{bands.first_row(band)} + 1, bands.first_row(band + 1) - bands.first_row(band));
  };

  // Where each band starts, before and after repeats are merged.
  std::vector<EdgeIndex> listed(bands.size() + 1);
  std::vector<EdgeIndex> kept(bands.size() + 1);
  {
    const BandedEdges banded(std::move(edges), row_of_node.data(), bands);
    parallel_for(bands.size(), [&](std::size_t band) { listed[band + 1] = banded.count(band); });
    std::inclusive_scan(listed.begin(), listed.end(), listed.begin());
    graph.sources.resize(listed.back());
    PerThread<BandSorter> sorters;
    parallel_for(bands.size(), [&](std::size_t band) {
      BandSorter& sorter = sorters.local();
      sorter.edges.clear();
      sorter.edges.resize(listed[band + 1] - listed[band]);
      banded.copy(band, sorter.edges.data());
      kept[band + 1] = sorter.write_rows(nodes, bands.first_row(band), row_ends(band),
                                         graph.sources.data() + listed[band]);
    });
    std::inclusive_scan(kept.begin(), kept.end(), kept.begin());
  }

  if (kept.back() < listed.back()) {
    Buffer<NodeId> packed(kept.back());
    parallel_for(bands.size(), [&](std::size_t band) {
      std::copy_n(graph.sources.data() + listed[band], kept[band + 1] - kept[band],
                  packed.data() + kept[band]);
    });
    graph.sources = std::move(packed);
  }
  parallel_for(bands.size(), [&](std::size_t band) {
    for (EdgeIndex& end : row_ends(band)) end += kept[band];
  });
  graph.out_degree = count_out_degrees(graph.sources, nodes);
  return graph;
}

}  // namespace pr_gpu
