#include "support/file.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <filesystem>
#include <utility>

#include "pr_gpu/error.h"
#include "pr_gpu/resources.h"
#include "support/text.h"

namespace pr_gpu {
namespace {

constexpr const char* kOtherScratch = "; name another folder with --scratch";

std::string& folder_in_force() {
  static std::string folder = [] {
    const char* const given = std::getenv("TMPDIR");
    return given != nullptr && *given != '\0' ? given : "/var/tmp";  // /tmp often lies in memory
  }();
  return folder;
}

}  // namespace

void set_scratch_folder(const std::string& path) { folder_in_force() = path; }
const std::string& scratch_folder() { return folder_in_force(); }

std::shared_ptr<File> File::scratch() {
  std::string path = scratch_folder() + "/.pr_gpu-XXXXXX";
  const std::string name = "a scratch file in " + printable(scratch_folder());
  const int descriptor = mkostemp(path.data(), O_CLOEXEC);
  if (descriptor < 0) throw Error(system_failure("make", name) + kOtherScratch);
  unlink(path.c_str());
  return std::make_shared<File>(descriptor, name, kOtherScratch);
}

std::shared_ptr<File> File::open(const std::string& path, const std::string& name) {
  const int descriptor = ::open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) throw Error(system_failure("open", name));
  return std::make_shared<File>(descriptor, name);
}

File::File(int descriptor, std::string name, std::string_view advice)
    : descriptor_(descriptor),
      name_(std::move(name)),
      advice_(advice),
      size_(lseek(descriptor, 0, SEEK_END)) {}

File::~File() { close(descriptor_); }

void File::read(std::uint64_t offset, std::span<std::byte> room) const {
  while (!room.empty()) {
    const ssize_t got = pread(descriptor_, room.data(), room.size(), static_cast<off_t>(offset));
    if (got == 0) throw Error(name_ + " became shorter while it was read; run the command again");
    if (got < 0 && errno != EINTR) throw Error(system_failure("read", name_));
    if (got < 0) continue;
    room = room.subspan(got);
    offset += got;
  }
}

void File::write(std::uint64_t offset, std::span<const std::byte> bytes) const {
  while (!bytes.empty()) {
    const ssize_t written = pwrite(descriptor_, bytes.data(), bytes.size(), static_cast<off_t>(offset));
    if (written < 0 && errno != EINTR) throw Error(system_failure("write", name_).append(advice_));
    if (written < 0) continue;
    bytes = bytes.subspan(written);
    offset += written;
  }
}

void File::discard(std::uint64_t offset, std::uint64_t bytes) const {
  fallocate(descriptor_, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, static_cast<off_t>(offset),
            static_cast<off_t>(bytes));
}

std::uint64_t free_scratch() {
  std::error_code failure;
  const std::uintmax_t bytes = std::filesystem::space(scratch_folder(), failure).available;
  if (!failure) return bytes;
  throw Error(fmt::format("cannot use {} for scratch files: {}{}", printable(scratch_folder()),
                          failure.message(), kOtherScratch));
}

void require_scratch(std::string_view what, std::uint64_t bytes) {
  const std::uint64_t free = free_scratch();
  if (bytes <= free) return;
  throw Error(fmt::format("{} needs about {} of scratch space, and {} has {} free{}", what, byte_size(bytes),
                          printable(scratch_folder()), byte_size(free), kOtherScratch));
}

}  // namespace pr_gpu
