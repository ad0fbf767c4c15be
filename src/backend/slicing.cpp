#include "backend/slicing.h"

namespace pr_gpu {

void parallel_slices(const HostSlices& edges, std::size_t begin, std::size_t end,
                     const std::function<void(std::span<const Slice>)>& body) {
  const auto start = [&](std::size_t segment) { return edges.slices.data() + edges.starts[segment].slices; };
  const std::uint64_t first_byte = edges.starts[begin].bytes;
  const std::uint64_t bytes = edges.starts[end].bytes - first_byte;
  if (bytes == 0) return;
  // A small graph stays in the cores' own caches, if a tile's sums are made where they are used.
  constexpr std::uint64_t kTaskBytes = 1 << 17;
  if (edges.bytes.size() <= 64 * kTaskBytes) {
    return parallel_at_home(begin, end, [&](std::size_t segment) {
      body({start(segment), start(segment + 1)});
    });
  }
  const auto start_of_task = [&](std::size_t task) {
    const void* const at = edges.bytes.data() + first_byte + std::min(task * kTaskBytes, bytes);
    return std::ranges::lower_bound(start(begin), start(end), at, {}, &Slice::entries);
  };
  parallel_for(ceil_div(bytes, kTaskBytes), [&](std::size_t task) {
    body({start_of_task(task), start_of_task(task + 1)});
  });
}

}  // namespace pr_gpu
