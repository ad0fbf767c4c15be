// The bytes of a file, a pipe or standard input.
#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "pr_gpu/buffer.h"

namespace pr_gpu {

class InputFile {
 public:
  // The path "-" is standard input.
  explicit InputFile(const std::string& path);
  InputFile(const InputFile&) = delete;
  InputFile& operator=(const InputFile&) = delete;
  ~InputFile();

  // For messages.
  const std::string& name() const { return name_; }

  // Whether read() may be called from many threads and in any order. Otherwise each call must continue the
  // last.
  bool random_access() const { return start_ >= 0; }

  // Fills `room` with the bytes from `offset` on, and returns how many there were: fewer only at the end.
  std::size_t read(std::uint64_t offset, std::span<char> room) const;

  Buffer<char> read_all() const;

 private:
  std::string name_;
  int descriptor_;
  std::int64_t start_ = -1;
};

}  // namespace pr_gpu
