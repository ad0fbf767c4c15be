#include "io/bytes/output_file.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <filesystem>
#include <utility>

#include "support/text.h"

namespace pr_gpu {
namespace {

namespace fs = std::filesystem;

std::array<std::atomic<const char*>, 16> open_drafts;

// The standard stream that already writes to this file, as with `-o /dev/stdout >> log`; or -1.
int stream_into(const struct stat& file) {
  for (const int descriptor : {STDOUT_FILENO, STDERR_FILENO}) {
    struct stat stream {};
    if (fstat(descriptor, &stream) == 0 && stream.st_dev == file.st_dev && stream.st_ino == file.st_ino) {
      return descriptor;
    }
  }
  return -1;
}

// It follows a link to a file that is yet to be made, too.
fs::path follow_links(fs::path path) {
  std::error_code failure;
  for (int depth = 0; depth < 40 && fs::is_symlink(path, failure); ++depth) {
    path = path.parent_path() / fs::read_symlink(path, failure);
  }
  const fs::path canonical = fs::weakly_canonical(fs::absolute(path, failure), failure);
  return failure ? path : canonical;
}

}  // namespace

OutputFile::OutputFile(const std::string& path, std::string_view owner)
    : name_(path == "-" ? "standard output" : path),
      compressor_(Compressor::for_path(path, [this](std::string_view bytes) { write_raw(bytes); })) {
  struct stat existing {};
  const bool exists = path != "-" && stat(path.c_str(), &existing) == 0;
  if (path == "-" || (exists && stream_into(existing) >= 0)) {
    descriptor_ = dup(exists ? stream_into(existing) : STDOUT_FILENO);
  } else if (exists && !S_ISREG(existing.st_mode)) {
    descriptor_ = open(path.c_str(), O_WRONLY | O_CLOEXEC);
  } else if (exists ? access(path.c_str(), W_OK) == 0 : errno == ENOENT && !path.empty()) {
    open_draft(path, owner);
    if (exists && descriptor_ >= 0) fchmod(descriptor_, existing.st_mode & ACCESSPERMS);
  }
  if (descriptor_ < 0) throw Error(system_failure("write", name_));
}

void OutputFile::open_draft(const std::string& path, std::string_view owner) {
  destination_ = follow_links(path);
  const std::size_t key =
      owner.empty() ? getpid() : std::hash<std::string>()(destination_ + std::string(owner));
  for (int attempt = 0; descriptor_ < 0; ++attempt) {
    draft_ = fs::path(destination_).replace_filename(fmt::format(".pr_gpu-{}-{}.part", key, attempt));
    if (!owner.empty()) unlink(draft_.c_str());
    descriptor_ = open(draft_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, DEFFILEMODE);
    if (descriptor_ < 0 && errno != EEXIST) return;
  }
  for (std::atomic<const char*>& slot : open_drafts) {
    if (const char* free = nullptr; slot.compare_exchange_strong(free, draft_.c_str())) {
      registration_ = &slot;
      break;
    }
  }
}

void OutputFile::release_draft() {
  if (registration_ != nullptr) *std::exchange(registration_, nullptr) = nullptr;
  draft_.clear();
}

OutputFile::~OutputFile() {
  if (descriptor_ >= 0) close(descriptor_);
  if (!draft_.empty()) unlink(draft_.c_str());
  release_draft();
}

bool OutputFile::is_terminal() const { return isatty(descriptor_) != 0; }

void OutputFile::write(std::string_view bytes) { compressor_ ? compressor_->write(bytes) : write_raw(bytes); }

void OutputFile::write_raw(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = ::write(descriptor_, bytes.data(), bytes.size());
    if (written >= 0) {
      bytes.remove_prefix(written);
    } else if (errno == EAGAIN) {
      pollfd writable{descriptor_, POLLOUT, 0};
      poll(&writable, 1, -1);
    } else if (errno == EPIPE) {
      throw ClosedPipe(system_failure("write", name_));
    } else if (errno != EINTR) {
      throw Error(system_failure("write", name_));
    }
  }
}

void OutputFile::commit() {
  if (compressor_) compressor_->finish();
  // A network file system may report a full disk only on closing.
  if (close(std::exchange(descriptor_, -1)) != 0 ||
      (!draft_.empty() && rename(draft_.c_str(), destination_.c_str()) != 0)) {
    throw Error(system_failure("write", name_));
  }
  release_draft();
}

void OutputFile::discard_all() {
  for (const std::atomic<const char*>& slot : open_drafts) {
    if (const char* const draft = slot) unlink(draft);
  }
}

bool same_file(const std::string& a, const std::string& b) {
  if (a == "-" || b == "-") return false;
  std::error_code failure;
  if (fs::exists(a, failure)) return fs::is_regular_file(a, failure) && fs::equivalent(a, b, failure);
  return follow_links(a) == follow_links(b);
}

}  // namespace pr_gpu
