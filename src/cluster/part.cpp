#include "cluster/part.h"

#include <algorithm>
#include <limits>
#include <numeric>

#include "graph/source_sums.h"
#include "support/text.h"

namespace pr_gpu::cluster {
namespace {

// Appends to a graph, row by row.
class RowWriter {
 public:
  explicit RowWriter(StoredGraph& graph) : graph_(graph), offsets_(graph.offsets) { offsets_.push_back(0); }

  // Returns where that many more edges of the open row are to be written.
  EdgeIndex reserve(EdgeIndex edges) { return std::exchange(edges_, edges_ + edges); }

  // Their weights are 1.
  void add(std::span<const NodeId> sources, EdgeIndex at) const {
    graph_.sources.write(at, sources);
    if (graph_.is_weighted) graph_.weights.write(at, Buffer<double>(sources.size(), 1));
  }

  void close_row() {
    offsets_.push_back(edges_);
    ++rows_;
  }

  void close_rows_before(NodeId row) {
    while (rows_ < row) close_row();
  }

  void finish() {
    close_rows_before(graph_.nodes);
    offsets_.flush();
    graph_.sources.claim(edges_);
    if (graph_.is_weighted) graph_.weights.claim(edges_);
  }

 private:
  StoredGraph& graph_;
  Appender<EdgeIndex> offsets_;
  EdgeIndex edges_ = 0;
  NodeId rows_ = 0;
};

class PartCutter {
 public:
  PartCutter(Team& team, const StoredGraph& graph, const Division& division)
      : team_(team),
        graph_(graph),
        division_(division),
        me_(team.index()),
        first_(division.starts[me_]),
        stripes_(stripes_of(graph, division, me_)),
        places_(stripes_.size()),
        needed_(needed_sources(graph, division, me_, stripes_)),
        asked_(count_by_process([&](int from) {
          return needed_.position(division.starts[from + 1]) - needed_.position(division.starts[from]);
        })),
        asking_(team.answer(asked_)),
        wanted_(ask_for_sources()),
        sent_(count_by_process([&](int to) { return asking_.count(to) + division.sums(me_, to); })),
        received_(count_by_process([&](int from) { return asked_.count(from) + division.sums(from, me_); })),
        border_(place_border()) {}

  Part cut() && {
    const EdgeIndex edges = edges_in(stripes_);
    require_scratch("a process's part of the graph",
                    GraphShape{border_.end(), edges + border_.sent, 0, graph_.is_weighted}.stored_bytes());
    StoredGraph part{.nodes = border_.end(),
                     .is_weighted = graph_.is_weighted,
                     .offsets = DiskArray<EdgeIndex>::scratch(),
                     .sources = DiskArray<NodeId>::scratch(),
                     .weights = DiskArray<double>::scratch(),
                     .out_degree = DiskArray<NodeId>::scratch(),
                     .labels = {},
                     .part_border = border_};
    copy_out_degrees(part);
    write_rows(part);
    const SourceSums sums = graph_.is_weighted ? add_up_weights(part) : SourceSums(0);
    parallel_for(stripes_.size(), [&](std::size_t index) {
      InLinks links = renumbered(stripes_[index]);
      // A stored weight is above 0.
      for (std::size_t edge = 0; edge < links.weights.size(); ++edge) {
        links.weights[edge] = std::max(sums.even(links.sources[edge], links.weights[edge]),
                                       std::numeric_limits<double>::denorm_min());
      }
      part.sources.write(places_[index], links.sources);
      part.weights.write(places_[index], links.weights);
    });
    return {std::move(part), std::move(sent_), std::move(received_), edges};
  }

 private:
  template <class Count>
  Shares count_by_process(Count count) const {
    std::vector<std::uint64_t> counts(team_.size());
    for (int process = 0; process < team_.size(); ++process) counts[process] = count(process);
    return Shares(counts);
  }

  // Returns those of this band that the others need, counted from its start.
  Buffer<NodeId> ask_for_sources() {
    // The lists of nodes, and the values that will cross.
    require_memory("the ranks that cross between processes", 12 * (asked_.total() + asking_.total()));
    Buffer<NodeId> wanted(asking_.total());
    team_.exchange(needed_.members().data(), asked_, wanted.data(), asking_, sizeof(NodeId));
    for (NodeId& node : wanted) node -= first_;
    return wanted;
  }

  Border place_border() const {
    const NodeId own = division_.band_size(me_);
    const std::uint64_t size = std::max(sent_.total(), received_.total());
    const std::uint64_t first = size == 0 ? own : ceil_div(own, Border::kAlignment) * Border::kAlignment;
    if (first + size > kMaxNodes)
      throw Error("a process would hold over " + counted(kMaxNodes, "value") + "; start more of them");
    return {own, static_cast<NodeId>(first), static_cast<NodeId>(sent_.total()),
            static_cast<NodeId>(received_.total()), graph_.nodes};
  }

  void copy_out_degrees(StoredGraph& part) const {
    constexpr std::uint64_t kNodes = 1 << 20;
    for (std::uint64_t node = 0; node < part.nodes; node += kNodes) {
      const std::uint64_t own = border_.own - std::min<std::uint64_t>(node, border_.own);
      Buffer<NodeId> degrees = graph_.out_degree.load(first_ + node, std::min(kNodes, own));
      part.dead_ends += static_cast<NodeId>(std::ranges::count(degrees, 0));
      degrees.resize(std::min(kNodes, part.nodes - node), 0);
      part.out_degree.append(degrees);
    }
  }

  // Leaves room for the stripes, and notes their places.
  void write_rows(StoredGraph& part) {
    RowWriter writer(part);
    const auto reserve_hub = [&](std::size_t hub) {
      const auto first = std::ranges::lower_bound(stripes_, division_.hubs[hub], {}, &Stripe::first_row);
      for (auto stripe = first; stripe != stripes_.end() && stripe->first_row == division_.hubs[hub];
           ++stripe)
        places_[stripe - stripes_.begin()] = writer.reserve(stripe->end_edge - stripe->first_edge);
    };

    std::size_t hub = division_.first_hub(me_);
    std::size_t next = 0;  // of the stripes
    graph_.for_each_row(first_, first_ + border_.own, [&](NodeId row, EdgeIndex begin, EdgeIndex end) {
      if (hub < division_.hubs.size() && row == division_.hubs[hub]) {
        reserve_hub(hub);
        const std::vector<NodeId> sums = sums_for(hub++);
        writer.add(sums, writer.reserve(sums.size()));
      } else {
        while (next < stripes_.size() && stripes_[next].first_row < row) ++next;
        const EdgeIndex at = writer.reserve(end - begin);
        if (next < stripes_.size() && stripes_[next].first_row == row) places_[next] = at;
      }
      writer.close_row();
    });

    writer.close_rows_before(border_.first);
    for (int to = 0; to < team_.size(); ++to) {
      writer.add(std::span(wanted_).subspan(asking_.start(to), asking_.count(to)), writer.reserve(0));
      for (std::size_t i = 0; i < asking_.count(to); ++i) {
        writer.reserve(1);
        writer.close_row();
      }
      for (std::size_t i = 0; i < division_.sums(me_, to); ++i) {
        reserve_hub(division_.first_hub(to) + i);
        writer.close_row();
      }
    }
    writer.finish();
  }

  // The border nodes that hold the others' sums for a hub of this band.
  std::vector<NodeId> sums_for(std::size_t hub) const {
    std::vector<NodeId> nodes;
    for (int from = 0; from < team_.size(); ++from) {
      if (division_.sums(from, me_) == 0) continue;
      nodes.push_back(static_cast<NodeId>(border_.first + received_.start(from) + asked_.count(from) + hub -
                                          division_.first_hub(me_)));
    }
    return nodes;
  }

  // With the part's nodes as sources, again in ascending order.
  InLinks renumbered(const Stripe& stripe) const {
    InLinks links = graph_.in_links(stripe);
    const bool has_hubs = division_.hubs_in(me_) > 0;
    const auto in_border = [&](NodeId source) {
      const int from = has_hubs ? division_.owner(source) : 0;
      return static_cast<NodeId>(border_.first + needed_.position(source) + received_.start(from) -
                                 asked_.start(from));
    };
    const NodeId first = first_;
    const NodeId own = border_.own;
    for (std::size_t row = 0; row + 1 < links.offsets.size(); ++row) {
      const EdgeIndex begin = links.offsets[row];
      const EdgeIndex end = links.offsets[row + 1];
      EdgeIndex below = 0;
      EdgeIndex within = 0;
      for (NodeId& source : std::span(links.sources).subspan(begin, end - begin)) {
        const bool is_own = source - first < own;
        below += source < first ? 1 : 0;
        within += is_own ? 1 : 0;
        source = is_own ? source - first : in_border(source);
      }
      if (below == 0) continue;
      const auto put_own_first = [&](auto* edges) {
        std::rotate(edges, edges + below, edges + below + within);
      };
      put_own_first(links.sources.data() + begin);
      if (graph_.is_weighted) put_own_first(links.weights.data() + begin);
    }
    return links;
  }

  // A node's links may be held by any process. Its owner adds up their sums, and tells them the total.
  SourceSums add_up_weights(const StoredGraph& part) {
    require_memory("scaling a part's weights",
                   sizeof(CarefulSum) * (std::uint64_t{part.nodes} + border_.sent));
    SourceSums sums(part.nodes);
    PerThread<InLinks> loaded;
    parallel_in_order(
        stripes_.size(), [&](std::size_t index) { loaded.local() = renumbered(stripes_[index]); },
        [&](std::size_t /*index*/) {
          const InLinks& links = loaded.local();
          for (std::size_t edge = 0; edge < links.sources.size(); ++edge)
            sums.add(links.sources[edge], links.weights[edge]);
        });

    Buffer<CarefulSum> theirs(border_.sent, CarefulSum{});
    const auto for_each_wanted = [&](auto visit) {
      for (int to = 0; to < team_.size(); ++to) {
        for (std::size_t i = 0; i < asking_.count(to); ++i)
          visit(wanted_[asking_.start(to) + i], theirs[sent_.start(to) + i]);
      }
    };
    CarefulSum* const in_border = sums.data() + border_.first;
    team_.exchange(in_border, received_, theirs.data(), sent_, sizeof(CarefulSum));
    for_each_wanted([&](NodeId node, const CarefulSum& sum) { sums.add(node, sum); });
    sums.close(part.out_degree, 0, border_.own);
    for_each_wanted([&](NodeId node, CarefulSum& sum) { sum = sums.data()[node]; });
    team_.exchange(theirs.data(), sent_, in_border, received_, sizeof(CarefulSum));
    return sums;
  }

  Team& team_;
  const StoredGraph& graph_;
  const Division& division_;
  int me_;
  NodeId first_;
  std::vector<Stripe> stripes_;
  std::vector<EdgeIndex> places_;  // of their edges in the part
  ValueSet needed_;
  Shares asked_;   // the shares that this process needs of each
  Shares asking_;  // and that each needs of this one
  Buffer<NodeId> wanted_;
  Shares sent_;
  Shares received_;
  Border border_;
};

}  // namespace

Part cut_part(Team& team, const StoredGraph& graph, const Division& division) {
  return PartCutter(team, graph, division).cut();
}

}  // namespace pr_gpu::cluster
