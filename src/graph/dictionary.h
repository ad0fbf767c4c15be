// The set of distinct labels, filled by many threads at once. The ids that it hands out depend on scheduling;
// take_sorted() replaces them with ones that do not.
#pragma once

#include <atomic>
#include <cstdint>
#include <mutex>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "pr_gpu/edges.h"

namespace pr_gpu {

class Dictionary {
 public:
  struct Sorted {
    Labels labels;
    Buffer<NodeId> node_of_id;
  };

  // Writes each label's id. Thread-safe; pass thousands at a time, since each call takes every lock once.
  void intern(std::span<const std::string_view> labels, std::span<NodeId> ids);
  // On all threads.
  Buffer<NodeId> intern(const Labels& labels);

  std::uint64_t size() const { return size_; }
  std::uint64_t label_bytes() const { return label_bytes_; }

  // Not while others intern.
  std::optional<NodeId> find(std::string_view label) const;

  // Whole numbers by value, then all other labels in byte order. It empties the dictionary.
  Sorted take_sorted();

 private:
  static constexpr int kShardBits = 7;
  static constexpr std::size_t kShards = 1 << kShardBits;

  struct Query {
    std::uint32_t hash;
    std::uint32_t index;  // among the labels of the call
  };

  // An open-addressed table over records of 32-bit words: the id, the length, then the label's bytes.
  struct Shard {
    struct Slot {
      std::uint32_t hash;
      std::uint32_t record;  // 0 in an empty slot
    };
    std::mutex mutex;
    Buffer<Slot> slots;
    Buffer<std::uint32_t> words = {0};
    std::size_t size = 0;

    void make_room(std::size_t more);
    std::size_t slot_for(std::string_view label, std::uint32_t hash) const;
    std::uint32_t find_or_add(std::string_view label, std::uint32_t hash);
  };

  static std::size_t shard_of(std::uint64_t hash) { return hash >> (64 - kShardBits); }

  void intern_in(Shard& shard, std::span<const Query> queries, std::span<const std::string_view> labels,
                 std::span<NodeId> ids);

  std::vector<Shard> shards_ = std::vector<Shard>(kShards);
  std::atomic<std::uint64_t> size_ = 0;
  std::atomic<std::uint64_t> label_bytes_ = 0;
};

}  // namespace pr_gpu
