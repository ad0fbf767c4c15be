#include "io/bytes/compressor.h"

#include <archive.h>
#include <archive_entry.h>

#include <utility>

#include "io/bytes/source.h"
#include "pr_gpu/error.h"
#include "pr_gpu/resources.h"

namespace pr_gpu {

std::unique_ptr<Compressor> Compressor::for_path(const std::string& path, Sink sink) {
  const std::string extension = extension_of(path);
  const auto add_filter = extension == ".gz"    ? archive_write_add_filter_gzip
                          : extension == ".zst" ? archive_write_add_filter_zstd
                          : extension == ".xz"  ? archive_write_add_filter_xz
                          : extension == ".bz2" ? archive_write_add_filter_bzip2
                                                : nullptr;
  return add_filter == nullptr ? nullptr : std::make_unique<Compressor>(add_filter, std::move(sink));
}

Compressor::Compressor(int (*add_filter)(archive*), Sink sink)
    : archive_(archive_write_new(), archive_write_free) {
  const std::unique_ptr<archive_entry, void (*)(archive_entry*)> entry(archive_entry_new(),
                                                                       archive_entry_free);
  if (!archive_ || !entry) throw std::bad_alloc();
  const auto drain = [](archive* /*archive*/, void* data, const void* bytes,
                        std::size_t size) noexcept -> la_ssize_t {
    auto& self = *static_cast<Compressor*>(data);
    try {
      if (self.sink_ && !self.failure_) self.sink_({static_cast<const char*>(bytes), size});
    } catch (...) {
      self.failure_ = std::current_exception();
    }
    return static_cast<la_ssize_t>(size);
  };
  check(add_filter(archive_.get()));
  if (add_filter == archive_write_add_filter_gzip)
    check(archive_write_set_filter_option(archive_.get(), "gzip", "timestamp", nullptr));
  // Its usual level takes 94 MiB.
  if (add_filter == archive_write_add_filter_xz && memory_limit() < 1 << 30)
    check(archive_write_set_filter_option(archive_.get(), "xz", "compression-level", "1"));
  check(archive_write_set_format_raw(archive_.get()));
  check(archive_write_set_bytes_per_block(archive_.get(), 0));
  check(archive_write_open(archive_.get(), this, nullptr, drain, nullptr));
  archive_entry_set_filetype(entry.get(), AE_IFREG);
  check(archive_write_header(archive_.get(), entry.get()));
  sink_ = std::move(sink);
}

// What was abandoned must not get the ending of a whole stream.
Compressor::~Compressor() { sink_ = nullptr; }

void Compressor::write(std::string_view bytes) {
  check(archive_write_data(archive_.get(), bytes.data(), bytes.size()));
}

void Compressor::finish() { check(archive_write_close(archive_.get())); }

void Compressor::check(long status) const {
  if (failure_) std::rethrow_exception(failure_);
  if (status >= 0) return;
  const char* const cause = archive_error_string(archive_.get());
  throw Error(std::string("cannot compress the output: ") +
              (cause != nullptr ? cause : "the compressor failed"));
}

}  // namespace pr_gpu
