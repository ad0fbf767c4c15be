// Streams that decode a source, which must outlive them.
#pragma once

#include <memory>

#include "io/bytes/source.h"

namespace pr_gpu {

// Through zlib, since libarchive does not verify gzip's checksum.
std::unique_ptr<ByteStream> decode_gzip(Source& source);

// From UTF-16 that starts with its byte-order mark, to UTF-8.
std::unique_ptr<ByteStream> decode_utf16(Source& source);

[[noreturn]] void refuse_damaged(const Source& source, std::string_view cause);

}  // namespace pr_gpu
