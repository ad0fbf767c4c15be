#include "io/bytes/decoders.h"

#define ZLIB_CONST
#include <fmt/format.h>
#include <iconv.h>
#include <zlib.h>

#include <algorithm>
#include <cerrno>

#include "pr_gpu/error.h"
#include "support/text.h"

namespace pr_gpu {
namespace {

constexpr std::size_t kMostAtOnce = 1 << 30;

class Gzip final : public ByteStream {
 public:
  explicit Gzip(Source& source) : source_(source) {
    if (inflateInit2(&stream_, MAX_WBITS + 16) != Z_OK) throw std::bad_alloc();
  }
  ~Gzip() override { inflateEnd(&stream_); }

  std::size_t read(std::uint64_t /*offset*/, std::span<char> room) override {
    std::size_t filled = 0;
    while (filled < room.size()) {
      const std::string_view packed = source_.peek(1).substr(0, kMostAtOnce);
      if (!in_member_) {
        // Members may follow one another, and a tape pads the last with zeros.
        if (packed.empty()) break;
        source_.consume(std::min(packed.size(), packed.find_first_not_of('\0')));
        in_member_ = packed[0] != '\0';
        inflateReset(&stream_);
        continue;
      }
      stream_.next_in = reinterpret_cast<const Bytef*>(packed.data());
      stream_.avail_in = packed.size();
      stream_.next_out = reinterpret_cast<Bytef*>(room.data() + filled);
      stream_.avail_out = std::min(room.size() - filled, kMostAtOnce);
      const int status = inflate(&stream_, Z_NO_FLUSH);
      if (status != Z_OK && status != Z_STREAM_END)
        refuse_damaged(source_, stream_.msg != nullptr ? stream_.msg : "it ends early");
      source_.consume(packed.size() - stream_.avail_in);
      filled = reinterpret_cast<char*>(stream_.next_out) - room.data();
      in_member_ = status == Z_OK;
    }
    return filled;
  }

 private:
  Source& source_;
  z_stream stream_{};
  bool in_member_ = true;
};

class Utf16 final : public ByteStream {
 public:
  explicit Utf16(Source& source) : source_(source), converter_(iconv_open("UTF-8", "UTF-16")) {
    if (reinterpret_cast<std::intptr_t>(converter_) == -1)
      throw Error(system_failure("convert", source.name()));
  }
  ~Utf16() override { iconv_close(converter_); }

  std::size_t read(std::uint64_t /*offset*/, std::span<char> room) override {
    std::size_t filled = 0;
    while (filled < room.size() && (!left_.empty() || convert())) {
      const std::size_t copied = left_.copy(room.data() + filled, room.size() - filled);
      left_.remove_prefix(copied);
      filled += copied;
    }
    return filled;
  }

 private:
  bool convert() {
    const std::string_view wide = source_.peek(8);
    if (wide.empty()) return false;
    char* from = const_cast<char*>(wide.data());
    char* to = converted_.data();
    std::size_t from_size = wide.size();
    std::size_t to_size = converted_.size();
    iconv(converter_, &from, &from_size, &to, &to_size);
    if (from_size == wide.size()) refuse_damaged(source_, "it is not all UTF-16");
    source_.consume(wide.size() - from_size);
    left_ = {converted_.data(), to};
    return true;
  }

  Source& source_;
  iconv_t converter_;
  Buffer<char> converted_ = Buffer<char>(1 << 16);
  std::string_view left_;
};

}  // namespace

std::unique_ptr<ByteStream> decode_gzip(Source& source) { return std::make_unique<Gzip>(source); }
std::unique_ptr<ByteStream> decode_utf16(Source& source) { return std::make_unique<Utf16>(source); }

void refuse_damaged(const Source& source, std::string_view cause) {
  throw Error(
      fmt::format("{} is truncated or damaged ({}); get a whole copy", source.name(), printable(cause)));
}

}  // namespace pr_gpu
