#include "graph/dictionary.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>

#include "graph/numbering.h"
#include "graph/sorting.h"
#include "pr_gpu/error.h"
#include "support/arithmetic.h"
#include "support/parallel.h"

namespace pr_gpu {
namespace {

std::size_t record_words(std::size_t label_bytes) { return 2 + ceil_div(label_bytes, sizeof(std::uint32_t)); }

std::string_view label_in(const std::uint32_t* record) {
  return {reinterpret_cast<const char*>(record + 2), record[1]};
}

}  // namespace

void Dictionary::Shard::make_room(std::size_t more) {
  if (2 * (size + more) <= slots.size()) return;
  Buffer<Slot> larger(std::bit_ceil(2 * (size + more)), Slot{0, 0});
  const std::size_t mask = larger.size() - 1;
  for (const Slot slot : slots) {
    if (slot.record == 0) continue;
    std::size_t at = slot.hash & mask;
    while (larger[at].record != 0) at = (at + 1) & mask;
    larger[at] = slot;
  }
  slots = std::move(larger);
}

inline std::size_t Dictionary::Shard::slot_for(std::string_view label, std::uint32_t hash) const {
  const std::size_t mask = slots.size() - 1;
  std::size_t at = hash & mask;
  while (slots[at].record != 0 && (slots[at].hash != hash || label_in(&words[slots[at].record]) != label))
    at = (at + 1) & mask;
  return at;
}

std::uint32_t Dictionary::Shard::find_or_add(std::string_view label, std::uint32_t hash) {
  const std::size_t at = slot_for(label, hash);
  if (slots[at].record != 0) return slots[at].record;
  const std::size_t record = words.size();
  if (record > UINT32_MAX) throw Error("the labels take more than 2 TiB; give the nodes shorter names");
  words.resize(record + record_words(label.size()));
  words[record + 1] = static_cast<std::uint32_t>(label.size());
  label.copy(reinterpret_cast<char*>(words.data() + record + 2), label.size());
  slots[at] = {hash, static_cast<std::uint32_t>(record)};
  ++size;
  return slots[at].record;
}

void Dictionary::intern_in(Shard& shard, std::span<const Query> queries,
                           std::span<const std::string_view> labels, std::span<NodeId> ids) {
  const std::scoped_lock lock(shard.mutex);
  shard.make_room(queries.size());
  const std::size_t old_size = shard.size;
  const std::size_t old_words = shard.words.size();

  // A look-up misses the cache twice, on the slot and on the record. Both are fetched ahead.
  constexpr std::size_t kAhead = 8;
  const auto home = [&](std::size_t i) { return &shard.slots[queries[i].hash & (shard.slots.size() - 1)]; };
  for (std::size_t i = 0; i < queries.size() + 2 * kAhead; ++i) {
    if (i < queries.size()) __builtin_prefetch(home(i));
    if (i - kAhead < queries.size()) __builtin_prefetch(&shard.words[home(i - kAhead)->record]);
    if (i < 2 * kAhead) continue;
    const Query query = queries[i - 2 * kAhead];
    ids[query.index] = shard.find_or_add(labels[query.index], query.hash);
  }

  std::uint64_t id = size_.fetch_add(shard.size - old_size);
  check_node_count(id + shard.size - old_size);
  std::uint64_t bytes = 0;
  for (std::size_t at = old_words; at < shard.words.size(); at += record_words(shard.words[at + 1])) {
    shard.words[at] = static_cast<NodeId>(id++);
    bytes += shard.words[at + 1];
  }
  if (bytes > 0) label_bytes_ += bytes;
  for (const Query query : queries) ids[query.index] = shard.words[ids[query.index]];
}

void Dictionary::intern(std::span<const std::string_view> labels, std::span<NodeId> ids) {
  Buffer<std::uint64_t> hashes(labels.size());
  std::array<std::size_t, kShards + 1> starts{};
  for (std::size_t i = 0; i < labels.size(); ++i) {
    hashes[i] = XXH3_64bits(labels[i].data(), labels[i].size());
    ++starts[shard_of(hashes[i])];
  }
  std::inclusive_scan(starts.begin(), starts.end(), starts.begin());
  Buffer<Query> queries(labels.size());
  for (std::size_t i = labels.size(); i-- > 0;) {
    queries[--starts[shard_of(hashes[i])]] = {static_cast<std::uint32_t>(hashes[i]),
                                              static_cast<std::uint32_t>(i)};
  }

  // Threads start at shards far apart, so that they seldom wait for one another.
  const std::size_t first = static_cast<std::size_t>(thread_index()) * 79;
  for (std::size_t turn = 0; turn < kShards; ++turn) {
    const std::size_t shard = (first + turn) % kShards;
    const auto its = std::span(queries).subspan(starts[shard], starts[shard + 1] - starts[shard]);
    if (!its.empty()) intern_in(shards_[shard], its, labels, ids);
  }
}

Buffer<NodeId> Dictionary::intern(const Labels& labels) {
  Buffer<NodeId> ids(labels.size());
  parallel_ranges(ids.size(), [&](std::size_t begin, std::size_t end) {
    std::vector<std::string_view> some;
    for (std::size_t i = begin; i < end; ++i) some.push_back(labels[i]);
    intern(some, std::span(ids).subspan(begin, some.size()));
  });
  return ids;
}

std::optional<NodeId> Dictionary::find(std::string_view label) const {
  const std::uint64_t hash = XXH3_64bits(label.data(), label.size());
  const Shard& shard = shards_[shard_of(hash)];
  if (shard.size == 0) return std::nullopt;
  const std::uint32_t record = shard.slots[shard.slot_for(label, static_cast<std::uint32_t>(hash))].record;
  return record != 0 ? std::optional(shard.words[record]) : std::nullopt;
}

Dictionary::Sorted Dictionary::take_sorted() {
  const std::size_t size = size_;
  Buffer<const std::uint32_t*> records(size);
  Buffer<KeyedNode> order(size);
  const std::size_t tasks = std::min(size / 4096 + 1, kShards);
  parallel_for(tasks, [&](std::size_t task) {
    for (std::size_t index = task; index < kShards; index += tasks) {
      Shard& shard = shards_[index];
      shard.slots = Buffer<Shard::Slot>();
      for (std::size_t at = 1; at < shard.words.size(); at += record_words(shard.words[at + 1])) {
        const NodeId id = shard.words[at];
        records[id] = &shard.words[at];
        order[id] = {numbering_key(label_in(records[id])), id};
      }
    }
  });
  const auto label_of = [&](NodeId id) { return label_in(records[id]); };
  sort_by_key(order);
  break_ties_by_label(order, label_of);

  Sorted sorted;
  sorted.node_of_id.resize(size);
  Buffer<std::uint64_t>& starts = sorted.labels.starts;
  starts.resize(size + 1);
  parallel_ranges(size, [&](std::size_t begin, std::size_t end) {
    for (std::size_t node = begin; node < end; ++node) {
      sorted.node_of_id[order[node].node] = static_cast<NodeId>(node);
      starts[node + 1] = label_of(order[node].node).size();
    }
  });
  std::inclusive_scan(starts.begin(), starts.end(), starts.begin());
  sorted.labels.text.resize(starts.back());
  parallel_ranges(size, [&](std::size_t begin, std::size_t end) {
    for (std::size_t node = begin; node < end; ++node) {
      std::ranges::copy(label_of(order[node].node), sorted.labels.text.data() + starts[node]);
    }
  });
  shards_ = std::vector<Shard>(kShards);
  size_ = 0;
  label_bytes_ = 0;
  return sorted;
}

}  // namespace pr_gpu
