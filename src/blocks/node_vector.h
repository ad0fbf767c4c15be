// A value for each node, in memory or on disk.
#pragma once

#include "support/disk_array.h"

namespace pr_gpu::blocks {

template <class T>
class NodeVector {
 public:
  NodeVector(std::uint64_t size, bool is_held)
      : held_(is_held ? size : 0), disk_(is_held ? DiskArray<T>() : DiskArray<T>::scratch(size)) {}
  NodeVector(DiskArray<T> values, bool is_held)
      : held_(values.load(0, is_held ? values.size() : 0)), disk_(std::move(values)) {}

  // Some of the values, which are put into `room` if they are on disk.
  std::span<T> view(std::uint64_t first, std::size_t count, Buffer<T>& room) {
    const std::span<T> values = place(first, count, room);
    if (held_.empty()) disk_.load(first, values);
    return values;
  }

  // Likewise, but with no values in them.
  std::span<T> place(std::uint64_t first, std::size_t count, Buffer<T>& room) {
    if (!held_.empty()) return std::span(held_).subspan(first, count);
    if (room.size() < count) {
      room = Buffer<T>();
      room.resize(count);
    }
    return std::span(room).first(count);
  }

  // Keeps what was written into a view or a place.
  void keep(std::uint64_t first, std::span<const T> values) {
    if (held_.empty()) disk_.write(first, values);
  }

  void put(std::uint64_t first, std::span<const T> values) {
    held_.empty() ? disk_.write(first, values) : void(std::ranges::copy(values, &held_[first]));
  }

  Buffer<T> copy(std::uint64_t first, std::size_t count) const {
    return held_.empty() ? disk_.load(first, count) : Buffer<T>(&held_[first], &held_[first] + count);
  }

 private:
  Buffer<T> held_;
  DiskArray<T> disk_;
};

}  // namespace pr_gpu::blocks
