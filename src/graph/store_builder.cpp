#include "graph/store_builder.h"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <type_traits>

#include "graph/sorting.h"
#include "pr_gpu/error.h"

namespace pr_gpu {
namespace {

std::uint64_t key_of(Edge edge) { return std::uint64_t{edge.target} << 32 | edge.source; }

// Takes the edges in order, and writes the rows.
class RowWriter {
 public:
  explicit RowWriter(StoredGraph& graph)
      : graph_(graph), offsets_(graph.offsets), sources_(graph.sources), weights_(graph.weights) {}

  void add(std::uint64_t key) {
    if (key == last_) return;
    last_ = key;
    start_rows(key >> 32);
    sources_.push_back(static_cast<NodeId>(key));
    ++edges_;
  }

  void add(const WeightedKey& item) {
    if (item.weight == 0) return;
    if (item.key != last_) close_weight();
    add(item.key);
    weight_.add(item.weight);
  }

  void finish() {
    if (graph_.is_weighted) close_weight();
    start_rows(graph_.nodes);
    offsets_.flush();
    sources_.flush();
    weights_.flush();
  }

 private:
  void start_rows(std::uint64_t up_to) {
    for (; rows_ <= up_to; ++rows_) offsets_.push_back(edges_);
  }

  void close_weight() {
    if (edges_ == 0) return;
    const double sum = std::exchange(weight_, {}).value();
    if (!std::isfinite(sum))
      throw Error("the weights of a repeated edge add up to over 1e308; scale them down");
    weights_.push_back(sum);
  }

  StoredGraph& graph_;
  Appender<EdgeIndex> offsets_;
  Appender<NodeId> sources_;
  Appender<double> weights_;
  std::uint64_t last_ = UINT64_MAX;
  std::uint64_t rows_ = 0;
  EdgeIndex edges_ = 0;
  CarefulSum weight_{};
};

template <bool kWeighted>
class EdgeSorter {
 public:
  using Item = std::conditional_t<kWeighted, WeightedKey, std::uint64_t>;

  explicit EdgeSorter(std::size_t capacity) : items_(capacity) {}

  void add(const EdgeList& edges) {
    struct Part {
      std::size_t run;
      std::size_t begin;
      std::size_t end;
      Item* to;
    };
    std::vector<Part> parts;
    const auto copy_parts = [&] {
      parallel_for(parts.size(), [&](std::size_t index) {
        auto [run, begin, end, to] = parts[index];
        for (std::size_t i = begin; i < end; ++i) {
          if constexpr (kWeighted) {
            *to++ = {key_of(edges.runs[run][i]), edges.weights[run][i]};
          } else {
            *to++ = key_of(edges.runs[run][i]);
          }
        }
      });
      parts.clear();
    };
    for (std::size_t run = 0; run < edges.runs.size(); ++run) {
      for (std::size_t begin = 0; begin < edges.runs[run].size();) {
        if (filled_ == items_.size()) {
          copy_parts();
          write_run();
        }
        const std::size_t count = std::min(edges.runs[run].size() - begin, items_.size() - filled_);
        parts.push_back({run, begin, begin + count, &items_[filled_]});
        begin += count;
        filled_ += count;
      }
    }
    copy_parts();
  }

  // A round takes from all runs what is no later than the least of their next windows' ends, and sorts that.
  void merge_into(RowWriter& writer) {
    if (runs_.empty()) return emit(filled_, writer);
    write_run();
    items_.resize(std::max(items_.size(), runs_.size()));
    const std::uint64_t window = items_.size() / runs_.size();
    const auto window_end = [&](const Run& run) { return std::min(run.begin + window, run.end); };
    const auto look_ahead = [&](Run& run) {
      run.first = disk_[run.begin];
      run.last = disk_[window_end(run) - 1];
    };
    std::ranges::for_each(runs_, look_ahead);
    while (!runs_.empty()) {
      const Item frontier = std::ranges::min(runs_, {}, &Run::last).last;
      std::size_t count = 0;
      for (Run& run : runs_) {
        if (frontier < run.first) continue;
        const std::uint64_t end = first_where_not(
            run.begin, window_end(run), [&](std::uint64_t index) { return !(frontier < disk_[index]); });
        disk_.load(run.begin, std::span(items_).subspan(count, end - run.begin));
        count += end - run.begin;
        run.begin = end;
        if (end == run.end || end - run.kept > kDiscardedAtOnce)
          disk_.discard(run.kept, end - run.kept), run.kept = end;
        if (end < run.end) look_ahead(run);
      }
      std::erase_if(runs_, [](const Run& run) { return run.begin == run.end; });
      emit(count, writer);
    }
  }

 private:
  static constexpr std::uint64_t kDiscardedAtOnce = 1 << 20;

  struct Run {
    std::uint64_t kept;  // the disk before this is freed
    std::uint64_t begin;
    std::uint64_t end;
    Item first{};
    Item last{};  // of its next window
  };

  void write_run() {
    std::span<Item> run = std::span(items_).first(std::exchange(filled_, 0));
    sort_keys(run);
    if constexpr (!kWeighted) run = {run.begin(), std::unique(run.begin(), run.end())};
    const std::uint64_t begin = disk_.append(run);
    runs_.push_back({begin, begin, begin + run.size()});
  }

  void emit(std::size_t count, RowWriter& writer) {
    sort_keys(std::span(items_).first(count));
    for (const Item& item : std::span(items_).first(count)) writer.add(item);
  }

  Buffer<Item> items_;
  std::size_t filled_ = 0;
  DiskArray<Item> disk_ = DiskArray<Item>::scratch();
  std::vector<Run> runs_;
};

template <bool kWeighted>
void sort_into(StoredGraph& graph, EdgeIndex edges, const std::function<void(const EdgeSink&)>& feed,
               std::uint64_t room) {
  constexpr std::size_t kItem = sizeof(typename EdgeSorter<kWeighted>::Item);
  constexpr std::uint64_t kMostBytes = 1 << 30;  // longer runs save nothing
  EdgeSorter<kWeighted> sorter(
      std::max<EdgeIndex>(std::min(std::min(room / 2, kMostBytes) / kItem, edges), 64));
  feed([&](const EdgeList& piece) { sorter.add(piece); });
  RowWriter writer(graph);
  sorter.merge_into(writer);
  writer.finish();
}

// One pass over the sources for each range of nodes whose counts fit.
void count_stored_degrees(StoredGraph& graph, std::uint64_t room) {
  constexpr std::size_t kPart = 1 << 16;
  constexpr std::size_t kAhead = 16;
  const std::uint64_t range = std::max<std::uint64_t>(room / 2 / sizeof(NodeId), 64);
  for (std::uint64_t first = 0; first < graph.nodes; first += range) {
    Buffer<NodeId> counts(std::min(range, graph.nodes - first), 0);
    parallel_for(ceil_div(graph.edges(), kPart), [&](std::size_t part) {
      Buffer<NodeId> sources =
          graph.sources.load(part * kPart, std::min(kPart, graph.edges() - part * kPart));
      std::size_t size = 0;
      for (const NodeId source : sources) {
        sources[size] = static_cast<NodeId>(source - first);
        size += source - first < counts.size() ? 1 : 0;
      }
      for (std::size_t i = 0; i < size; ++i) {
        __builtin_prefetch(&counts[sources[std::min(i + kAhead, size - 1)]], 1);
        std::atomic_ref(counts[sources[i]]).fetch_add(1, std::memory_order_relaxed);
      }
    });
    graph.dead_ends += static_cast<NodeId>(std::ranges::count(counts, 0));
    graph.out_degree.append(counts);
  }
}

}  // namespace

StoredGraph build_stored(const GraphShape& shape, const std::function<void(const EdgeSink&)>& feed,
                         std::uint64_t room) {
  StoredGraph graph{static_cast<NodeId>(shape.nodes),
                    0,
                    shape.is_weighted,
                    DiskArray<EdgeIndex>::scratch(),
                    DiskArray<NodeId>::scratch(),
                    DiskArray<double>::scratch(),
                    DiskArray<NodeId>::scratch(),
                    {}};
  (shape.is_weighted ? sort_into<true> : sort_into<false>)(graph, shape.edges, feed, room);
  count_stored_degrees(graph, room);
  trim_memory();
  return graph;
}

StoredGraph build_stored(EdgeList edges) {
  const GraphShape shape{edges.nodes, edges.size(), 0, edges.is_weighted()};
  require_scratch("sorting the graph", shape.stored_bytes());
  return build_stored(shape, [&](const EdgeSink& sink) { sink(std::exchange(edges, {})); });
}

StoredGraph build_stored(LabelledEdges graph) {
  StoredGraph stored = build_stored(std::move(graph.edges));
  stored.labels = StoredLabels::scratch();
  stored.labels.append(graph.labels);
  return stored;
}

}  // namespace pr_gpu
