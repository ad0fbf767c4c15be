// A file that any thread reads and writes at any offset.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>

namespace pr_gpu {

// All that can go wrong throws Error.
class File {
 public:
  // An empty one in scratch_folder(). It has no name there, so it is gone however the process ends.
  static std::shared_ptr<File> scratch();
  // For reading. `name` is for messages.
  static std::shared_ptr<File> open(const std::string& path, const std::string& name);

  // `advice` follows the message for a failure to write.
  File(int descriptor, std::string name, std::string_view advice = "");
  File(const File&) = delete;
  File& operator=(const File&) = delete;
  ~File();

  const std::string& name() const { return name_; }
  void rename(std::string name) { name_ = std::move(name); }
  std::uint64_t size() const { return size_; }

  void read(std::uint64_t offset, std::span<std::byte> room) const;
  void write(std::uint64_t offset, std::span<const std::byte> bytes) const;
  // Returns where that many bytes may be written, after all that were claimed before.
  std::uint64_t claim(std::uint64_t bytes) { return size_.fetch_add(bytes); }
  // Frees the disk under bytes that will not be read again, where the file system can.
  void discard(std::uint64_t offset, std::uint64_t bytes) const;

 private:
  int descriptor_;
  std::string name_;
  std::string_view advice_;
  std::atomic<std::uint64_t> size_ = 0;
};

std::uint64_t free_scratch();

// Throws Error, with both sizes, if `what` needs more than free_scratch().
void require_scratch(std::string_view what, std::uint64_t bytes);

}  // namespace pr_gpu
