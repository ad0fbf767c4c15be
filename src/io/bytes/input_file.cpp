#include "io/bytes/input_file.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <utility>

#include "pr_gpu/error.h"
#include "support/text.h"

namespace pr_gpu {
namespace {

class InputFile final : public ByteStream {
 public:
  InputFile(const std::string& path, std::string name, std::atomic<std::uint64_t>* tally)
      : name_(std::move(name)),
        tally_(tally),
        descriptor_(path == "-" ? dup(STDIN_FILENO) : open(path.c_str(), O_RDONLY | O_CLOEXEC)) {
    if (descriptor_ < 0) throw Error(system_failure("open", name_));
    struct stat status {};
    fstat(descriptor_, &status);
    if (S_ISREG(status.st_mode)) start_ = lseek(descriptor_, 0, SEEK_CUR);
    // The default of 64 KiB makes a decompressor wait for every parse.
    if (S_ISFIFO(status.st_mode)) fcntl(descriptor_, F_SETPIPE_SZ, 1 << 20);
  }
  ~InputFile() override { close(descriptor_); }

  bool random_access() const override { return start_ >= 0; }

  std::size_t read(std::uint64_t offset, std::span<char> room) override {
    std::size_t filled = 0;
    while (filled < room.size()) {
      const std::span<char> rest = room.subspan(filled);
      const ssize_t got = random_access() ? pread(descriptor_, rest.data(), rest.size(),
                                                  start_ + static_cast<off_t>(offset + filled))
                                          : ::read(descriptor_, rest.data(), rest.size());
      if (got == 0) break;
      if (got > 0) {
        filled += got;
      } else if (errno == EAGAIN) {
        pollfd readable{descriptor_, POLLIN, 0};
        poll(&readable, 1, -1);
      } else if (errno != EINTR) {
        throw Error(system_failure("read", name_));
      }
    }
    if (tally_ != nullptr) *tally_ += filled;
    return filled;
  }

 private:
  std::string name_;
  std::atomic<std::uint64_t>* tally_;
  int descriptor_;
  std::int64_t start_ = -1;
};

}  // namespace

Source open_file(const std::string& path, std::atomic<std::uint64_t>* tally) {
  const std::string name = path == "-" ? "standard input" : printable(path);
  return {name, path, std::make_unique<InputFile>(path, name, tally)};
}

}  // namespace pr_gpu
