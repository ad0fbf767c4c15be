// Moves large arrays between the host's own memory and the card at the speed of the bus, through a few pinned
// buffers: all threads fill or empty one while the others are on their way.
#pragma once

#include <algorithm>
#include <array>
#include <functional>
#include <span>

#include "runtime.cuh"

namespace pr_gpu::gpu {

class Ferry {
 public:
  // Pinning is slow, so the buffers are no larger than the largest array.
  explicit Ferry(std::size_t most_bytes);

  // A multiple of any item's size.
  std::size_t load_bytes() const { return load_bytes_; }

  // Queues the copies. copy(begin, end, to) must write those items, and is not called after the return.
  template <class T, class Copy>
  void upload(T* device, std::size_t count, const Copy& copy, const Stream& stream) {
    send(
        reinterpret_cast<std::byte*>(device), count, sizeof(T),
        [&](std::size_t begin, std::size_t end, std::byte* to) {
          copy(begin, end, reinterpret_cast<T*>(to));
        },
        stream);
  }

  template <class T>
  void upload(T* device, std::span<const T> host, const Stream& stream) {
    upload(
        device, host.size(),
        [&](std::size_t begin, std::size_t end, T* to) { std::copy_n(&host[begin], end - begin, to); },
        stream);
  }

  template <class T>
  Buffer<T> download(const T* device, std::size_t count, const Stream& stream) {
    Buffer<T> host(count);
    fetch(reinterpret_cast<std::byte*>(host.data()), reinterpret_cast<const std::byte*>(device),
          count * sizeof(T), stream);
    return host;
  }

 private:
  static constexpr std::size_t kBuffers = 3;
  using Fill = std::function<void(std::size_t, std::size_t, std::byte*)>;

  void send(std::byte* device, std::size_t count, std::size_t item_bytes, const Fill& fill,
            const Stream& stream);
  void fetch(std::byte* host, const std::byte* device, std::size_t bytes, const Stream& stream);
  std::byte* buffer(std::size_t turn) const { return pinned_.get() + turn % kBuffers * load_bytes_; }

  std::size_t load_bytes_;
  PinnedArray<std::byte> pinned_;
  std::array<Event, kBuffers> arrived_;
  std::size_t turn_ = 0;
};

}  // namespace pr_gpu::gpu
