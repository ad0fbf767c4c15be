// The bytes of one file, wherever they come from, with room to look ahead.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "io/lines.h"
#include "pr_gpu/buffer.h"

namespace pr_gpu {

class ByteStream {
 public:
  ByteStream() = default;
  ByteStream(const ByteStream&) = delete;
  ByteStream& operator=(const ByteStream&) = delete;
  virtual ~ByteStream() = default;

  // Whether read() may be called from many threads and in any order. Otherwise each call must continue the
  // last.
  virtual bool random_access() const { return false; }

  // Fills `room` with the bytes from `offset` on, and returns how many there were: fewer only at the end.
  virtual std::size_t read(std::uint64_t offset, std::span<char> room) = 0;
};

class Source {
 public:
  // `path` is the file's name once unpacked, and `name` is for messages.
  Source(std::string name, std::string path, std::unique_ptr<ByteStream> stream);
  Source(std::string name, std::string path, std::string_view bytes);

  const std::string& name() const { return name_; }
  const std::string& path() const { return path_; }

  // The next bytes: at least that many, unless fewer are left. Any call that may read moves them.
  std::string_view peek(std::size_t bytes);
  std::string_view peek_all();
  // The first 128 KiB or so, as whole lines.
  std::string_view peek_lines(const LineRules& rules);
  // Some of what was peeked at.
  void consume(std::size_t bytes) { begin_ += bytes; }

  // The next line, without its end.
  std::optional<std::string_view> take_line(const LineRules& rules = {});
  // How many have been taken.
  std::uint64_t lines() const { return lines_; }
  // Takes all that are left, and turns a BadLine into an Error.
  void for_each_line(const LineRules& rules, const std::function<void(std::string_view)>& visit);
  // For the line that was taken last.
  [[noreturn]] void refuse(std::string_view line, const std::string& problem) const;
  // For one that was peeked at.
  [[noreturn]] void refuse(const BadLine& bad) const;

  // As in ByteStream, from the first byte that has not been consumed. Nothing else may follow these calls.
  bool random_access() const { return ended_ || stream_->random_access(); }
  std::size_t read(std::uint64_t offset, std::span<char> room) const;

 private:
  std::string_view held() const { return std::string_view(head_.data(), head_.size()).substr(begin_); }

  std::string name_;
  std::string path_;
  std::unique_ptr<ByteStream> stream_;
  Buffer<char> head_;
  std::size_t begin_ = 0;      // within head_
  std::uint64_t fetched_ = 0;  // where head_ ends in the stream
  bool ended_ = false;
  std::uint64_t lines_ = 0;
};

// ".csv", in lower case.
std::string extension_of(const std::string& path);

}  // namespace pr_gpu
