// An array in a file: a scratch file of its own, or a section of a saved graph, whose checksums every read
// checks.
#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <span>
#include <string_view>
#include <utility>

#include "pr_gpu/buffer.h"
#include "support/arithmetic.h"
#include "support/file.h"
#include "support/parallel.h"

namespace pr_gpu {

// A section's bytes are followed by a checksum for each page of them.
struct Section {
  static constexpr std::uint64_t kPage = 1 << 16;

  std::uint64_t start = 0;
  std::uint64_t bytes = 0;

  std::uint64_t pages() const { return ceil_div(bytes, kPage); }
  std::uint64_t padded() const { return ceil_div(bytes, 8) * 8; }
  std::uint64_t end() const { return start + padded() + 8 * pages(); }

  // Of a page that lies at that offset in the file.
  static std::uint64_t checksum(std::span<const std::byte> page, std::uint64_t offset);

  // From an offset within the section. Throws Error if a checksum is wrong.
  void read(const File& file, std::uint64_t offset, std::span<std::byte> room) const;

  // Gives sink(text) all of it. load(first, count) returns some of its items.
  template <class T, class Load, class Sink>
  void write(const Load& load, const Sink& sink) const {
    constexpr std::uint64_t kPart = 64 * kPage / sizeof(T);
    const auto put = [&](std::span<const std::byte> some) {
      sink(std::string_view(reinterpret_cast<const char*>(some.data()), some.size()));
    };
    Buffer<std::uint64_t> sums;
    for (std::uint64_t first = 0; first < bytes / sizeof(T); first += kPart) {
      const auto items = load(first, std::min(kPart, bytes / sizeof(T) - first));
      const std::span<const std::byte> part = std::as_bytes(std::span(items));
      for (std::size_t at = 0; at < part.size(); at += kPage)
        sums.push_back(
            checksum(part.subspan(at, std::min(kPage, part.size() - at)), start + first * sizeof(T) + at));
      put(part);
    }
    sink(std::string(padded() - bytes, '\0'));
    put(std::as_bytes(std::span(sums)));
  }
};

// The same on every machine and in every release.
template <class Items>
std::uint64_t checksum_of(const Items& items) {
  return Section::checksum(std::as_bytes(std::span(items)), 0);
}

[[noreturn]] void refuse_damaged(const File& file);

template <class T>
class DiskArray {
 public:
  DiskArray() = default;
  DiskArray(std::shared_ptr<File> file, Section section) : file_(std::move(file)), section_(section) {}

  // Its elements must be written before they are read.
  static DiskArray scratch(std::uint64_t size = 0) {
    DiskArray array(File::scratch(), {});
    array.claim(size);
    return array;
  }

  std::uint64_t size() const {
    return (is_section() ? section_.bytes : file_ ? file_->size() : 0) / sizeof(T);
  }
  const File& file() const { return *file_; }

  void read(std::uint64_t first, std::span<T> room) const {
    if (is_section()) return section_.read(*file_, first * sizeof(T), std::as_writable_bytes(room));
    file_->read(first * sizeof(T), std::as_writable_bytes(room));
  }
  // On all threads.
  void load(std::uint64_t first, std::span<T> room) const {
    constexpr std::size_t kPart = (2 << 20) / sizeof(T);
    parallel_for(ceil_div(room.size(), kPart), [&](std::size_t part) {
      read(first + part * kPart, room.subspan(part * kPart, std::min(kPart, room.size() - part * kPart)));
    });
  }
  Buffer<T> load(std::uint64_t first, std::size_t count) const {
    Buffer<T> items(count);
    load(first, items);
    return items;
  }
  // Reads a section for its checksums alone.
  void check() const {
    constexpr std::uint64_t kPart = (1 << 20) / sizeof(T);
    parallel_for(ceil_div(size(), kPart),
                 [&](std::size_t part) { load(part * kPart, std::min(kPart, size() - part * kPart)); });
  }
  T operator[](std::uint64_t index) const {
    T item;
    read(index, {&item, 1});
    return item;
  }

  // The rest are for scratch arrays. Both of these return the first index.
  std::uint64_t claim(std::uint64_t count) { return file_->claim(count * sizeof(T)) / sizeof(T); }
  std::uint64_t append(std::span<const T> items) {
    const std::uint64_t first = claim(items.size());
    write(first, items);
    return first;
  }
  void write(std::uint64_t first, std::span<const T> items) const {
    file_->write(first * sizeof(T), std::as_bytes(items));
  }
  void discard(std::uint64_t first, std::uint64_t count) const {
    if (!is_section()) file_->discard(first * sizeof(T), count * sizeof(T));
  }

 private:
  bool is_section() const { return section_.start > 0; }

  std::shared_ptr<File> file_;
  Section section_;
};

// Appends an item at a time.
template <class T>
class Appender {
 public:
  explicit Appender(DiskArray<T>& array) : array_(array), items_((1 << 18) / sizeof(T)) {}

  void push_back(const T& item) {
    items_[size_++] = item;
    if (size_ == items_.size()) flush();
  }
  // Also at the end.
  void flush() {
    if (size_ > 0) array_.append(std::span(items_).first(std::exchange(size_, 0)));
  }

 private:
  DiskArray<T>& array_;
  Buffer<T> items_;
  std::size_t size_ = 0;
};

}  // namespace pr_gpu
