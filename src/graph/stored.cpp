#include "graph/stored.h"

#include <algorithm>
#include <cmath>

namespace pr_gpu {
namespace {

constexpr EdgeIndex kRunEdges = 1 << 17;

// Without a branch for each row or edge: the sources may fall only where a row starts.
bool is_canonical(const InLinks& links, std::size_t first_row, std::size_t end_row, NodeId nodes) {
  const NodeId* const sources = links.sources.data();
  const EdgeIndex begin = links.offsets[first_row];
  const EdgeIndex end = links.offsets[end_row];
  if (begin == end) return true;
  NodeId largest = sources[begin];
  EdgeIndex falls = 0;
  for (EdgeIndex edge = begin + 1; edge < end; ++edge) {
    largest = std::max(largest, sources[edge]);
    falls += sources[edge] <= sources[edge - 1] ? 1 : 0;
  }
  for (std::size_t row = first_row; row < end_row; ++row) {
    const EdgeIndex start = links.offsets[row];
    if (start > begin && start < links.offsets[row + 1])
      falls -= sources[start] <= sources[start - 1] ? 1 : 0;
  }
  const auto is_weight = [](double weight) { return weight > 0 && std::isfinite(weight); };
  return largest < nodes && falls == 0 &&
         (links.weights.empty() || std::all_of(&links.weights[begin], links.weights.data() + end, is_weight));
}

}  // namespace

std::vector<Stripe> StoredGraph::stripes(NodeId first, NodeId end, EdgeIndex size) const {
  std::vector<Stripe> all;
  for_each_row(first, end, [&](NodeId row, EdgeIndex first_edge, EdgeIndex end_edge) {
    if (end_edge - first_edge >= size) {
      for (EdgeIndex edge = first_edge; edge < end_edge; edge += size)
        all.push_back({row, row + 1, edge, std::min(edge + size, end_edge), true});
      return;
    }
    if (all.empty() || all.back().is_part_of_row ||
        (row - all.back().first_row) + (end_edge - all.back().first_edge) >= size)
      all.push_back({row, row, first_edge, first_edge, false});
    all.back().end_row = row + 1;
    all.back().end_edge = end_edge;
  });
  return all;
}

InLinks StoredGraph::in_links(const Stripe& stripe) const {
  const EdgeIndex count = stripe.end_edge - stripe.first_edge;
  const std::size_t rows = stripe.end_row - stripe.first_row;
  InLinks links{stripe.is_part_of_row ? Buffer<EdgeIndex>{stripe.first_edge, stripe.end_edge}
                                      : offsets.load(stripe.first_row, rows + 1),
                sources.load(stripe.first_edge, count),
                is_weighted ? weights.load(stripe.first_edge, count) : Buffer<double>()};
  if (stripe.first_edge > 0) {
    for (EdgeIndex& offset : links.offsets) offset -= stripe.first_edge;
  }
  if (links.offsets[0] != 0 || links.offsets.back() != count || !std::ranges::is_sorted(links.offsets))
    refuse_damaged(offsets.file());
  parallel_ranges(rows, [&](std::size_t begin, std::size_t end) {
    if (!is_canonical(links, begin, end, nodes)) refuse_damaged(sources.file());
  });
  return links;
}

EdgeList StoredGraph::edge_list(std::span<const Stripe> stripes) const {
  EdgeList list;
  list.nodes = nodes;
  const EdgeIndex first = stripes.front().first_edge;
  const std::span<Edge> all = list.storage.emplace_back(stripes.back().end_edge - first);
  list.runs.resize(stripes.size());
  list.weights.resize(is_weighted ? stripes.size() : 0);
  parallel_for(stripes.size(), [&](std::size_t index) {
    const Stripe& stripe = stripes[index];
    InLinks links = in_links(stripe);
    const std::span<Edge> run = list.runs[index] =
        all.subspan(stripe.first_edge - first, links.sources.size());
    for (NodeId row = 0; row < stripe.end_row - stripe.first_row; ++row) {
      for (EdgeIndex edge = links.offsets[row]; edge < links.offsets[row + 1]; ++edge)
        run[edge] = {links.sources[edge], stripe.first_row + row};
    }
    if (is_weighted) list.weights[index] = std::move(links.weights);
  });
  return list;
}

EdgeList StoredGraph::load_edges(std::string_view what) const {
  require_memory(what, shape().bytes_in_memory());
  return edge_list(stripes(0, nodes, kRunEdges));
}

void StoredGraph::for_each_piece(const std::function<void(EdgeList&)>& visit) const {
  const std::vector<Stripe> all = stripes(0, nodes, kRunEdges);
  const std::size_t most = std::clamp<std::size_t>(memory_left() / 16 / (16 * kRunEdges), 1, 128);
  for (std::size_t first = 0; first < all.size(); first += most) {
    EdgeList piece = edge_list(std::span(all).subspan(first, std::min(most, all.size() - first)));
    visit(piece);
  }
}

}  // namespace pr_gpu
