#include "cluster/dealing.h"

#include "io/saved_graph.h"
#include "support/text.h"

namespace pr_gpu::cluster {
namespace {

constexpr std::uint64_t kLoadBytes = 4 << 20;

struct Range {
  std::uint64_t begin;
  std::uint64_t end;
};

// load(first, count) is called on the leader, and keep(first, items) on the process.
template <class T, class Load, class Keep>
void deal_range(Team& team, int process, Range range, Load load, Keep keep) {
  constexpr std::uint64_t kLoad = kLoadBytes / sizeof(T);
  team.share(range);
  for (std::uint64_t first = range.begin; first < range.end; first += kLoad) {
    const Buffer<T> items = team.leads() ? load(first, std::min(kLoad, range.end - first)) : Buffer<T>();
    const Buffer<T> received = team.hand<T>(0, process, items);
    if (team.index() == process) keep(first, received);
  }
}

// The leader reads from its array, and the process writes to the same places in its own.
template <class T>
void deal_array(Team& team, int process, Range range, const DiskArray<T>& array) {
  deal_range<T>(
      team, process, range, [&](std::uint64_t first, std::size_t count) { return array.load(first, count); },
      [&](std::uint64_t first, const Buffer<T>& items) { array.write(first, items); });
}

// Runs of consecutive edges.
std::vector<Range> edges_of(std::span<const Stripe> stripes) {
  std::vector<Range> ranges;
  for (const Stripe& stripe : stripes) {
    if (ranges.empty() || ranges.back().end != stripe.first_edge) ranges.push_back({stripe.first_edge, 0});
    ranges.back().end = stripe.end_edge;
  }
  return ranges;
}

void send_band(Team& team, const StoredGraph& graph, const Division& division, int process) {
  const Range nodes{division.starts[process], division.starts[process + 1]};
  std::vector<Range> edges;
  Range text{};
  if (team.leads()) {
    edges = edges_of(stripes_of(graph, division, process));
    text = {graph.labels.starts[nodes.begin], graph.labels.starts[nodes.end]};
  }
  team.share(edges);
  for (const Range range : edges) {
    deal_array(team, process, range, graph.sources);
    if (graph.is_weighted) deal_array(team, process, range, graph.weights);
  }
  deal_array(team, process, {nodes.begin, nodes.end + 1}, graph.offsets);
  deal_array(team, process, nodes, graph.out_degree);
  deal_array(team, process, {nodes.begin, nodes.end + 1}, graph.labels.starts);
  deal_array(team, process, text, graph.labels.text);
}

// Its files have holes for all that is not written.
StoredGraph hollow_graph(const GraphShape& shape) {
  return {.nodes = static_cast<NodeId>(shape.nodes),
          .is_weighted = shape.is_weighted,
          .offsets = DiskArray<EdgeIndex>::scratch(shape.nodes + 1),
          .sources = DiskArray<NodeId>::scratch(shape.edges),
          .weights = DiskArray<double>::scratch(shape.is_weighted ? shape.edges : 0),
          .out_degree = DiskArray<NodeId>::scratch(shape.nodes),
          .labels = {DiskArray<std::uint64_t>::scratch(shape.nodes + 1),
                     DiskArray<char>::scratch(shape.label_bytes)}};
}

StoredGraph open_same(Team& team, const std::string& path) {
  const std::string name = printable(path);
  const std::shared_ptr<File> file = File::open(path, name);
  const std::uint64_t mine = fingerprint(file);
  if (team.collect(mine)[0] != mine)
    throw Error(name + " is not the file that process 0 has there; put one file where all can read it");
  return open_saved(file);
}

}  // namespace

StoredGraph deal_graph(Team& team, const StoredGraph& graph, const Division& division) {
  std::string path = graph.path;
  team.share(path);
  if (!path.empty()) return open_same(team, path);
  GraphShape shape = graph.shape();
  team.share(shape);
  StoredGraph own = team.leads() ? graph : hollow_graph(shape);
  for (int process = 1; process < team.size(); ++process) send_band(team, own, division, process);
  return own;
}

DiskArray<double> deal_vector(Team& team, const VectorReader& values, const Division& division) {
  DiskArray<double> own = DiskArray<double>::scratch();
  for (int process = 0; process < team.size(); ++process) {
    deal_range<double>(team, process, {division.starts[process], division.starts[process + 1]}, values,
                       [&](std::uint64_t /*first*/, const Buffer<double>& items) { own.append(items); });
  }
  return own;
}

}  // namespace pr_gpu::cluster
