#include "support/disk_array.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <array>
#include <vector>

#include "pr_gpu/error.h"

namespace pr_gpu {

void refuse_damaged(const File& file) {
  throw Error(file.name() + " is damaged; copy it again, or make it anew with pr_gpu convert");
}

std::uint64_t Section::checksum(std::span<const std::byte> page, std::uint64_t offset) {
  return XXH3_64bits_withSeed(page.data(), page.size(), offset);
}

void Section::read(const File& file, std::uint64_t offset, std::span<std::byte> room) const {
  if (room.empty()) return;
  if (offset > bytes || room.size() > bytes - offset) refuse_damaged(file);
  const std::uint64_t first_page = offset / kPage;
  std::vector<std::uint64_t> sums(ceil_div(offset + room.size(), kPage) - first_page);
  file.read(start + padded() + 8 * first_page, std::as_writable_bytes(std::span(sums)));
  std::array<std::byte, kPage> spare;
  for (const std::uint64_t sum : sums) {
    const std::uint64_t skip = offset % kPage;
    const std::uint64_t size = std::min(kPage, bytes - (offset - skip));
    const std::uint64_t wanted = std::min(size - skip, room.size());
    const std::span<std::byte> page = (wanted == size ? room : std::span(spare)).first(size);
    file.read(start + offset - skip, page);
    if (checksum(page, start + offset - skip) != sum) refuse_damaged(file);
    if (wanted < size) std::copy_n(page.data() + skip, wanted, room.data());
    room = room.subspan(wanted);
    offset += wanted;
  }
}

}  // namespace pr_gpu
