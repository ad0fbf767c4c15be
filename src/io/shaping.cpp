#include "io/shaping.h"

#include <fmt/format.h>

#include <numeric>

#include "graph/naming.h"
#include "graph/numbering.h"
#include "graph/orientation.h"
#include "graph/store_builder.h"
#include "graph/weighting.h"
#include "pr_gpu/arrays.h"
#include "pr_gpu/error.h"

namespace pr_gpu {
namespace {

void shape_edges(EdgeList& edges, std::span<const std::size_t> mirrored, const ReadOptions& options,
                 EdgeCounts& counts) {
  if (options.reverse) reverse(edges);
  mirror(edges, mirrored);
  if (options.drop_loops) counts.dropped_loops += drop_loops(edges);
  counts.weightless += drop_weightless(edges);
  counts.listed += edges.size();
  if (options.count_repeats && !edges.is_weighted()) count_repeats(edges);
}

void name_first_edges(const LabelTable& ids, const LabelTable& names, Input& input) {
  for (FileReport& report : input.files) {
    for (std::string* const label : {&report.first_source, &report.first_target}) {
      if (const std::optional<NodeId> node = find_node(ids, *label)) *label = names[*node];
    }
  }
}

void refuse_for_saved(const StoredGraph& saved, const ReadOptions& options) {
  const std::string& name = saved.sources.file().name();
  for (const auto& [is_given, option] : {std::pair(!options.columns.empty(), "--columns"),
                                         {!options.format.empty(), "--input-format"},
                                         {options.skip.value_or(0) > 0, "--skip"},
                                         {options.stored_ranks, "--start-stored"}}) {
    if (is_given) throw UsageError(fmt::format("{} is a saved graph; leave out {}", name, option));
  }
  // Which edges have their opposites' weights already is not saved.
  if (options.undirected && saved.is_weighted && saved.has_undirected && saved.has_directed)
    throw UsageError(name + " is partly undirected and has weights; give --undirected to pr_gpu convert");
  if (options.gives_weights() && !saved.is_weighted) {
    throw UsageError(fmt::format("{} was saved without weights or repeats; give {} to pr_gpu convert", name,
                                 options.weight.empty() ? "--repeats count" : "--weight"));
  }
}

}  // namespace

void shape_edges(EdgeList& edges, const ReadOptions& options) {
  std::vector<std::size_t> mirrored(options.undirected ? edges.runs.size() : 0);
  std::iota(mirrored.begin(), mirrored.end(), 0);
  EdgeCounts counts;
  shape_edges(edges, mirrored, options, counts);
}

void shape_graph(Collected collected, const std::function<bool(Place)>& is_mirrored, EdgeIndex most_edges,
                 const ReadOptions& options, Input& input) {
  const auto nodes = static_cast<NodeId>(collected.labels().size());
  // The names point into the edges' storage.
  const auto shape = [&](RunPiece& piece, std::vector<NamedNodes>& names) {
    EdgeList edges;
    edges.nodes = nodes;
    edges.storage = std::move(piece.storage);
    std::vector<std::size_t> mirrored;
    for (Run& run : piece.runs) {
      if (run.names.size() > 0) names.push_back({run.edges, std::move(run.names)});
      if (run.declares) continue;
      if (is_mirrored(run.place)) mirrored.push_back(edges.runs.size());
      edges.runs.push_back(run.edges);
      if (!run.weights.empty()) edges.weights.push_back(std::move(run.weights));
    }
    shape_edges(edges, mirrored, options, input.counts);
    return edges;
  };

  if (!collected.spill) {
    std::vector<NamedNodes> names;
    input.graph = {std::move(collected.held_labels), shape(collected.held, names)};
    if (names.empty()) return;
    const Labels ids = std::exchange(input.graph.labels, with_names(input.graph.labels, names));
    return name_first_edges(ids, input.graph.labels, input);
  }

  RowMerger all_names;
  const StoredLabels ids = collected.spill->labels();
  StoredGraph graph =
      build_stored({nodes, most_edges, 0, options.gives_weights()}, [&](const EdgeSink& sink) {
        std::exchange(collected.spill, nullptr)->for_each_piece(true, [&](RunPiece& piece) {
          std::vector<NamedNodes> names;
          const EdgeList edges = shape(piece, names);
          add_names(names, all_names);
          sink(edges);
        });
      });
  graph.labels = all_names.rows() > 0 ? with_names(ids, all_names) : ids;
  if (all_names.rows() > 0) name_first_edges(ids, graph.labels, input);
  input.stored = std::make_shared<StoredGraph>(std::move(graph));
}

void shape_saved_graph(StoredGraph saved, const ReadOptions& options, Input& input) {
  refuse_for_saved(saved, options);
  // Not every run needs the degrees, and labels that stay on disk would be read only after the solve.
  if (!options.in_parts) {
    saved.out_degree.check();
    if (!saved.shape().fits_in_memory()) saved.labels.starts.check(), saved.labels.text.check();
  }
  FileReport& report = input.files[0];
  report.format = "saved graph";
  const bool mirrors = options.undirected && saved.has_directed;
  report.direction = mirrors || !saved.has_directed ? Direction::kUndirected
                     : saved.has_undirected         ? Direction::kMixed
                                                    : Direction::kDirected;
  if (saved.is_weighted) report.notes.emplace_back("with weights");
  if (saved.edges() > 0) {
    const std::uint64_t row =
        first_where_not(0, saved.nodes, [&](std::uint64_t node) { return saved.offsets[node + 1] == 0; });
    if (saved.sources[0] >= saved.nodes) refuse_damaged(saved.sources.file());
    report.first_source = saved.labels[saved.sources[0]];
    report.first_target = saved.labels[row];
  }
  if (!options.reverse && !mirrors && !options.drop_loops) {
    input.counts.listed = saved.edges();
    input.stored = std::make_shared<StoredGraph>(std::move(saved));
    return;
  }
  GraphShape shape = saved.shape();
  shape.edges *= mirrors ? 2 : 1;
  require_scratch("sorting the graph", shape.stored_bytes());
  StoredGraph graph = build_stored(shape, [&](const EdgeSink& sink) {
    saved.for_each_piece([&](EdgeList& edges) {
      std::vector<std::size_t> mirrored(mirrors ? edges.runs.size() : 0);
      std::iota(mirrored.begin(), mirrored.end(), 0);
      shape_edges(edges, mirrored, options, input.counts);
      sink(edges);
    });
  });
  graph.labels = saved.labels;
  input.stored = std::make_shared<StoredGraph>(std::move(graph));
}

LabelTable Input::labels() const {
  return graph.labels.size() > 0 ? LabelTable(graph.labels) : stored->labels;
}

std::shared_ptr<const StoredGraph> Input::store() {
  LabelledEdges held = std::exchange(graph, {});
  StoredGraph all = stored ? *stored : build_stored(std::move(held));
  const auto has_other_than = [&](Direction direction) {
    return std::ranges::any_of(files, [&](const FileReport& file) {
      return file.direction != direction && !file.first_source.empty();
    });
  };
  all.has_undirected = has_other_than(Direction::kDirected);
  all.has_directed = has_other_than(Direction::kUndirected) || !all.has_undirected;
  return stored = std::make_shared<StoredGraph>(std::move(all));
}

void Input::load(std::string_view what) {
  if (!stored) return;
  graph.edges = stored->load_edges(what);
  if (graph.labels.size() == 0) graph.labels = stored->labels.load(0, stored->nodes);
  stored.reset();
}

}  // namespace pr_gpu
