// A two-level radix sort that stays in cache. Each run of edges is grouped in place by band of targets; then
// each band gathers its slices from all runs, and sorts and merges them by itself.
#include "graph/csc.h"

#include <algorithm>
#include <bit>
#include <numeric>
#include <span>
#include <utility>
#include <vector>

#include "graph/orientation.h"
#include "support/parallel.h"

namespace pr_gpu {
namespace {

// A stable counting sort, which calls put(place, edge). `ends` comes as zeros, and leaves with where the
// edges of each key end.
template <class Item, class Put, class Count, class Key>
void distribute(const Buffer<Item>& from, Put put, std::span<Count> ends, Key key) {
  for (const Item edge : from) ++ends[key(edge)];
  std::exclusive_scan(ends.begin(), ends.end(), ends.begin(), Count{0});
  for (const Item edge : from) put(ends[key(edge)]++, edge);
}

// Ranges of targets with about equal numbers of in-links and rows, judged from a sample.
class Bands {
 public:
  Bands(const EdgeList& edges, const NodeId* row_of_node)
      : shift_(std::max<int>(std::bit_width(edges.nodes), kCellBits) - kCellBits),
        band_of_cell_((edges.nodes >> shift_) + 1) {
    const EdgeIndex per_band = std::max<EdgeIndex>(kEdgesInCache, (edges.size() + edges.nodes) / kMostBands);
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
      load += samples[cell] + (std::size_t{1} << shift_) / stride;
      band_of_cell_[cell] = static_cast<std::uint16_t>(first_rows_.size() - 1);
    }
    first_rows_.push_back(edges.nodes);
  }

  std::size_t size() const { return first_rows_.size() - 1; }
  auto finder() const {
    return [bands = band_of_cell_.data(), shift = shift_](Edge edge) { return bands[edge.target >> shift]; };
  }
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

// The runs, each grouped by band, and with rows for targets.
template <bool kWeighted>
class BandedEdges {
 public:
  BandedEdges(EdgeList edges, const NodeId* row_of_node, const Bands& bands)
      : edges_(std::move(edges)), stride_(bands.size() + 1), cuts_(edges_.runs.size() * stride_) {
    PerThread<Buffer<Record<kWeighted>>> copies;
    parallel_for(edges_.runs.size(), [&](std::size_t index) {
      const std::span<Edge> run = edges_.runs[index];
      Buffer<Record<kWeighted>>& copy = copies.local();
      copy.resize(run.size());
      std::fill_n(&cuts_[index * stride_], stride_, 0);
      const std::span<std::uint32_t> ends = std::span(cuts_).subspan(index * stride_ + 1, bands.size());
      const auto band_of = bands.finder();
      double* const weights = kWeighted ? edges_.weights[index].data() : nullptr;
      Record<kWeighted>* const to = copy.data();
      for (std::size_t i = 0; i < run.size(); ++i) {
        static_cast<Edge&>(to[i]) = {run[i].source, row_of_node[run[i].target]};
        if constexpr (kWeighted) to[i].weight = weights[i];
      }
      const auto put = [=](std::size_t place, Record<kWeighted> edge) {
        run[place] = edge;
        if constexpr (kWeighted) weights[place] = edge.weight;
      };
      distribute(copy, put, ends, band_of);
    });
  }

  EdgeIndex count(std::size_t band) const {
    EdgeIndex total = 0;
    for (std::size_t run = 0; run < edges_.runs.size(); ++run) total += slice(run, band).size();
    return total;
  }

  void copy(std::size_t band, Record<kWeighted>* to) const {
    constexpr std::size_t kAhead = 4;
    for (std::size_t run = 0; run < edges_.runs.size(); ++run) {
      if (run + kAhead < edges_.runs.size()) __builtin_prefetch(slice(run + kAhead, band).data());
      if constexpr (kWeighted) {
        const double* weight = edges_.weights[run].data() + cuts_[run * stride_ + band];
        for (const Edge edge : slice(run, band)) *to++ = {edge, *weight++};
      } else {
        to = std::ranges::copy(slice(run, band), to).out;
      }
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
template <bool kWeighted>
class BandSorter {
 public:
  using Item = Record<kWeighted>;

  Item* room_for(std::size_t count) {
    for (Buffer<Item>* const buffer : {&edges_, &spare_}) {
      buffer->clear();
      buffer->resize(count);
    }
    return edges_.data();
  }

  // Writes rows [first_row, end_row) from the edge `first` on, where their offsets count from. Returns the
  // edges left.
  EdgeIndex write_rows(const RowMap& rows, NodeId first_row, NodeId end_row, EdgeIndex first, Csc& graph) {
    NodeId* const sources = graph.sources.data() + first;
    sort_by_source(static_cast<NodeId>(rows.of_node.size()));
    const NodeId* const row_of_node = rows.of_node.data();
    for (Edge& edge : edges_) edge.source = row_of_node[edge.source];

    // Each row has two keys, for its local sources and its remote ones.
    const auto key = [=, tile_rows = rows.in_tile](Edge edge) {
      return 2 * std::size_t{edge.target - first_row} + ((edge.source ^ edge.target) >= tile_rows ? 1 : 0);
    };
    counts_.assign(2 * std::size_t{end_row - first_row}, 0);
    const std::span<EdgeIndex> ends = counts_;
    distribute(edges_, into_spare(), ends, key);

    std::uint8_t* const self_loop = graph.self_loop.data();
    std::fill(self_loop + first_row, self_loop + end_row, 0);
    EdgeIndex kept = 0;
    [[maybe_unused]] std::uint64_t previous = UINT64_MAX;
    // From ends to counts, which repeats then lower.
    std::adjacent_difference(ends.begin(), ends.end(), ends.begin());
    for (const Item edge : spare_) {
      if constexpr (kWeighted) {
        if (edge.source == edge.target) self_loop[edge.target] = loop_part(edge.weight);
        graph.weights[first + kept] = edge.weight;
      } else {
        if (std::exchange(previous, std::bit_cast<std::uint64_t>(edge)) ==
            std::bit_cast<std::uint64_t>(edge)) {
          --ends[key(edge)];
          continue;
        }
        if (edge.source == edge.target) self_loop[edge.target] = 1;
      }
      sources[kept++] = edge.source;
    }
    EdgeIndex end = 0;
    for (std::size_t row = first_row, at = 0; row < end_row; ++row, at += 2) {
      graph.local[row] = {0, static_cast<std::uint32_t>(ends[at])};
      graph.offsets[row + 1] = end += ends[at] + ends[at + 1];
    }
    return kept;
  }

 private:
  auto into_spare() {
    return [to = spare_.data()](std::size_t place, Item edge) { to[place] = edge; };
  }

  // Most files list their edges in this order.
  void sort_by_source(NodeId nodes) {
    if (std::ranges::is_sorted(edges_, {}, &Edge::source)) return;
    const int bits = std::bit_width(nodes);
    const auto digit_bits = static_cast<int>(ceil_div(bits, ceil_div(bits, 12)));
    const NodeId mask = (1U << digit_bits) - 1;
    for (int shift = 0; shift < bits; shift += digit_bits) {
      const auto digit = [=](Edge edge) { return edge.source >> shift & mask; };
      counts_.assign(mask + 1, 0);
      const std::span<EdgeIndex> ends = counts_;
      distribute(edges_, into_spare(), ends, digit);
      edges_.swap(spare_);
    }
  }

  Buffer<Item> edges_;
  Buffer<Item> spare_;
  Buffer<EdgeIndex> counts_;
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

template <bool kWeighted>
Csc build(EdgeList edges, const RowMap& rows) {
  const std::span<const NodeId> row_of_node = rows.of_node;
  const NodeId nodes = edges.nodes;
  const Bands bands(edges, row_of_node.data());
  Csc graph;
  graph.offsets.resize(std::size_t{nodes} + 1);
  graph.offsets[0] = 0;
  graph.local.resize(nodes);
  graph.self_loop.resize(nodes);
  const auto row_ends = [&](std::size_t band) {
    return std::span(graph.offsets)
        .subspan(std::size_t{bands.first_row(band)} + 1, bands.first_row(band + 1) - bands.first_row(band));
  };

  // Where each band starts, before and after repeats are merged.
  std::vector<EdgeIndex> listed(bands.size() + 1);
  std::vector<EdgeIndex> kept(bands.size() + 1);
  {
    const BandedEdges<kWeighted> banded(std::move(edges), row_of_node.data(), bands);
    parallel_for(bands.size(), [&](std::size_t band) { listed[band + 1] = banded.count(band); });
    std::inclusive_scan(listed.begin(), listed.end(), listed.begin());
    graph.sources.resize(listed.back());
    if (kWeighted) graph.weights.resize(listed.back());
    PerThread<BandSorter<kWeighted>> sorters;
    parallel_for(bands.size(), [&](std::size_t band) {
      BandSorter<kWeighted>& sorter = sorters.local();
      banded.copy(band, sorter.room_for(listed[band + 1] - listed[band]));
      kept[band + 1] =
          sorter.write_rows(rows, bands.first_row(band), bands.first_row(band + 1), listed[band], graph);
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

}  // namespace

Csc build_csc(EdgeList edges, const RowMap& rows) {
  return edges.is_weighted() ? build<true>(std::move(edges), rows) : build<false>(std::move(edges), rows);
}

Csc out_links(EdgeList edges) {
  reverse(edges);
  Buffer<NodeId> rows(edges.nodes);
  std::iota(rows.begin(), rows.end(), 0);
  return build_csc(std::move(edges), {rows, 1U << 31});
}

std::vector<NodeId> Csc::cut_into(EdgeIndex work) const {
  const std::size_t rows = offsets.size() - 1;
  std::vector<NodeId> starts = {0};
  for (std::size_t row = 1; row <= rows; ++row) {
    if (row == rows || offsets[row] - offsets[starts.back()] + (row - starts.back()) > work)
      starts.push_back(static_cast<NodeId>(row));
  }
  return starts;
}

}  // namespace pr_gpu
