#include "io/bytes/archive_reader.h"

#include <archive.h>
#include <archive_entry.h>

#include <clocale>
#include <exception>
#include <utility>

#include "io/bytes/decoders.h"
#include "support/text.h"

namespace pr_gpu {
namespace {

class ArchiveReader {
 public:
  using Support = int (*)(archive*);

  ArchiveReader(Source& source, std::initializer_list<Support> kinds) : source_(source) {
    if (!archive_) throw std::bad_alloc();
    for (const Support support : kinds) support(archive_.get());
    check(archive_read_open(archive_.get(), this, nullptr, feed, nullptr));
  }

  archive* get() const { return archive_.get(); }

  // Null at the end.
  archive_entry* next() {
    // Names that an archive declares to be UTF-8 are converted to the thread's locale.
    static const locale_t kUtf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
    const locale_t before = uselocale(kUtf8);
    archive_entry* entry = nullptr;
    const int status = archive_read_next_header(get(), &entry);
    uselocale(before);
    if (status == ARCHIVE_EOF && !failure_) return nullptr;
    if (status != ARCHIVE_WARN) check(status);
    return entry;
  }

  std::size_t read(std::span<char> room) {
    std::size_t filled = 0;
    for (la_ssize_t got = 1; got > 0 && filled < room.size(); filled += got) {
      check(got = archive_read_data(get(), room.data() + filled, room.size() - filled));
    }
    return filled;
  }

 private:
  static la_ssize_t feed(archive* /*archive*/, void* data, const void** bytes) noexcept {
    auto& self = *static_cast<ArchiveReader*>(data);
    try {
      const std::string_view next = self.source_.peek(1);
      self.source_.consume(next.size());
      *bytes = next.data();
      return static_cast<la_ssize_t>(next.size());
    } catch (...) {
      self.failure_ = std::current_exception();
      return ARCHIVE_FATAL;
    }
  }

  void check(la_ssize_t status) const {
    if (failure_) std::rethrow_exception(failure_);
    if (status >= 0) return;
    const char* const cause = archive_error_string(get());
    refuse_damaged(source_, cause != nullptr ? cause : "it ends early");
  }

  Source& source_;
  std::exception_ptr failure_;
  std::unique_ptr<archive, Support> archive_{archive_read_new(), archive_read_free};
};

class EntryStream final : public ByteStream {
 public:
  explicit EntryStream(std::shared_ptr<ArchiveReader> reader) : reader_(std::move(reader)) {}

  std::size_t read(std::uint64_t /*offset*/, std::span<char> room) override {
    return reader_ ? reader_->read(room) : 0;
  }

 private:
  std::shared_ptr<ArchiveReader> reader_;  // null for no bytes
};

}  // namespace

std::unique_ptr<ByteStream> decompress(Source& source) {
  const auto reader = std::make_shared<ArchiveReader>(
      source,
      std::initializer_list<ArchiveReader::Support>{
          archive_read_support_filter_xz, archive_read_support_filter_zstd, archive_read_support_filter_bzip2,
          archive_read_support_format_raw, archive_read_support_format_empty});
  if (archive_filter_count(reader->get()) < 2) refuse_damaged(source, "its header is not whole");
  return std::make_unique<EntryStream>(reader->next() != nullptr ? reader : nullptr);
}

void for_each_entry(Source& source, const std::function<void(Source&)>& visit) {
  const auto reader = std::make_shared<ArchiveReader>(
      source, std::initializer_list<ArchiveReader::Support>{archive_read_support_format_tar,
                                                            archive_read_support_format_zip_streamable});
  while (archive_entry* const entry = reader->next()) {
    const char* const path = archive_entry_pathname(entry);
    if (path == nullptr) refuse_damaged(source, "a file in it has no name");
    if (archive_entry_filetype(entry) != AE_IFREG) continue;
    Source member(source.name() + ":" + printable(path), path, std::make_unique<EntryStream>(reader));
    visit(member);
  }
  // libarchive takes a tar that is cut between two files for a whole one.
  const bool is_tar = (archive_format(reader->get()) & ARCHIVE_FORMAT_BASE_MASK) == ARCHIVE_FORMAT_TAR;
  if (is_tar && archive_filter_bytes(reader->get(), 0) == archive_read_header_position(reader->get())) {
    refuse_damaged(source, "it ends early");
  }
  // A decompressor below finds its checksum at the very end.
  while (const std::size_t rest = source.peek(1).size()) source.consume(rest);
}

}  // namespace pr_gpu
