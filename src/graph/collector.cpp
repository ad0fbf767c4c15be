#include "graph/collector.h"

#include <algorithm>
#include <charconv>
#include <iterator>
#include <mutex>
#include <tuple>
#include <utility>

#include "graph/numbering.h"

namespace pr_gpu {
namespace {

constexpr std::size_t kMostDigits = 10;

}  // namespace

std::span<Edge> EdgeCollector::Store::take(std::size_t edges, std::size_t most_in_block) {
  if (room.size() < edges) {
    const std::size_t next =
        held.storage.empty() ? 0 : std::min(2 * held.storage.back().size(), most_in_block);
    room = held.storage.emplace_back(std::max(edges, next));
  }
  const std::span<Edge> taken = room.first(edges);
  room = room.subspan(edges);
  return taken;
}

// Blocks double up to 32 MiB, so a small graph takes little and a large one wastes little.
std::span<Edge> EdgeCollector::take_room(std::size_t edges) {
  held_edges_ += edges;
  return stores_.local().take(
      edges, std::clamp<std::size_t>(std::bit_floor(room_ / 64 / thread_indexes()), 1 << 18, 1 << 22));
}

void EdgeCollector::store(Place place, EdgeBatch& batch, NodeBatch* nodes) {
  spill_if_full();
  const std::shared_lock lock(spilling_);
  all_edges_ += batch.size();
  Store& store = stores_.local();
  const auto add_run = [&](std::span<Edge> edges, bool by_value) {
    Buffer<double>& weights = by_value ? batch.value_weights_ : batch.label_weights_;
    const Run& run = store.held.runs.emplace_back(
        Run{place, edges, by_value, nodes != nullptr,
            nodes != nullptr ? std::exchange(nodes->names_[by_value ? 1 : 0], {}) : Labels(), weights});
    held_name_bytes_ += run.names.text.size();
    weights.clear();
  };
  if (!batch.by_value_.empty()) {
    const std::span<Edge> edges = take_room(batch.by_value_.size());
    std::uint32_t largest = store.largest_value;
    for (const Edge edge : batch.by_value_) largest = std::max(largest, std::max(edge.source, edge.target));
    store.largest_value = largest;
    std::ranges::copy(batch.by_value_, edges.begin());
    batch.by_value_.clear();
    add_run(edges, true);
  }
  if (!batch.by_label_.empty()) {
    const std::span<Edge> edges = take_room(batch.by_label_.size());
    batch.intern(dictionary_, edges);
    has_labels_ = true;
    add_run(edges, false);
  }
  batch.kept_.release();
}

bool EdgeCollector::has_text(std::string_view label) const {
  return dictionary_.find(label) || (spill_ && spill_->has_text(label));
}

bool EdgeCollector::is_full(const GraphShape& more) const {
  return GraphShape{dictionary_.size() + more.nodes, held_edges_ + more.edges,
                    dictionary_.label_bytes() + held_name_bytes_ + more.label_bytes, is_weighted_}
             .bytes_in_memory() > room_;
}

void EdgeCollector::spill_if_full() {
  if (!is_full()) return;
  const std::unique_lock lock(spilling_);
  if (is_full()) spill(take_held());
}

// In the order of the input.
RunPiece EdgeCollector::take_held() {
  RunPiece all;
  stores_.for_each([&](Store& store) {
    std::ranges::move(store.held.runs, std::back_inserter(all.runs));
    std::ranges::move(store.held.storage, std::back_inserter(all.storage));
    store.held = {};
    store.room = {};
  });
  std::ranges::sort(all.runs, {},
                    [](const Run& run) { return std::tuple(run.place, run.by_value, run.declares); });
  return all;
}

// Those by label.
Labels EdgeCollector::number_by_dictionary(std::span<const Run> runs) {
  Dictionary::Sorted sorted = dictionary_.take_sorted();
  parallel_for(runs.size(), [&](std::size_t index) {
    if (!runs[index].by_value) renumber(runs[index].edges, sorted.node_of_id);
  });
  return std::move(sorted.labels);
}

void EdgeCollector::spill(const RunPiece& piece) {
  if (!spill_) spill_ = std::make_unique<Spill>();
  has_spilled_ = true;
  const bool has_epoch = dictionary_.size() > 0;
  if (has_epoch) spill_->begin_epoch(number_by_dictionary(piece.runs));
  for (const Run& run : piece.runs) spill_->add(run);
  held_edges_ = 0;
  held_name_bytes_ = 0;
  if (has_epoch) trim_memory();
}

// Turns a run by value into one by label.
void EdgeCollector::spell_out(Run& run) {
  constexpr std::size_t kEdges = 1 << 14;
  EdgeBatch batch;
  Buffer<char> text(2 * kMostDigits * std::min(kEdges, run.edges.size()));
  for (std::size_t first = 0; first < run.edges.size(); first += kEdges) {
    const std::span<Edge> edges = run.edges.subspan(first, std::min(kEdges, run.edges.size() - first));
    char* end = text.data();
    const auto spell = [&](std::uint32_t value) {
      char* const begin = std::exchange(end, std::to_chars(end, end + kMostDigits, value).ptr);
      return std::string_view(begin, end);
    };
    for (const Edge edge : edges) batch.add_text(spell(edge.source), spell(edge.target));
    batch.intern(dictionary_, edges);
  }
  run.by_value = false;
}

void EdgeCollector::finish_on_disk(bool by_value, std::uint32_t largest) {
  trim_memory();
  if (by_value) return spill_->number_by_value(largest);
  spill_->take_runs_by_value([&](std::span<Run> runs) {
    for (std::size_t first = 0; first < runs.size(); first += thread_count()) {
      spill_if_full();
      parallel_for(std::min<std::size_t>(thread_count(), runs.size() - first), [&](std::size_t index) {
        Run& run = runs[first + index];
        spell_out(run);
        const std::span<Edge> kept = take_room(run.edges.size());
        std::ranges::copy(std::exchange(run.edges, kept), kept.begin());
        stores_.local().held.runs.push_back(std::move(run));
      });
    }
  });
  spill(take_held());
  spill_->number_by_label();
}

Collected EdgeCollector::finish(EdgeIndex more) && {
  std::uint32_t largest = 0;
  stores_.for_each([&](Store& store) { largest = std::max(largest, store.largest_value); });
  // Both ways give the same numbers. This one is faster.
  const bool by_value =
      !has_labels_ && are_dense_values(largest, all_edges_) && ValueSet::bytes_for(largest) <= room_ / 2;

  Collected collected{{}, take_held(), nullptr};
  std::vector<Run>& runs = collected.held.runs;
  if (!by_value) {
    parallel_for(runs.size(), [&](std::size_t index) {
      if (runs[index].by_value && !spill_ && !is_full()) spell_out(runs[index]);
    });
  }
  const std::uint64_t values =
      by_value ? std::min<std::uint64_t>(largest + std::uint64_t{1}, 2 * all_edges_) : 0;
  if (spill_ || is_full({values, more, values * std::to_string(largest).size()})) {
    spill(std::exchange(collected.held, {}));
    finish_on_disk(by_value, largest);
    trim_memory();
    collected.spill = std::move(spill_);
  } else if (by_value) {
    EdgeList edges;
    for (const Run& run : runs) edges.runs.push_back(run.edges);
    collected.held_labels = number_by_value(edges, largest);
  } else {
    collected.held_labels = number_by_dictionary(runs);
  }
  return collected;
}

}  // namespace pr_gpu
