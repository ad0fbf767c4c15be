// libarchive, streamed.
#pragma once

#include <functional>
#include <memory>

#include "io/bytes/source.h"

namespace pr_gpu {

// From xz, zstd or bzip2. The source must outlive the stream.
std::unique_ptr<ByteStream> decompress(Source& source);

// Each regular file of a zip or tar, in their order. Nothing is written to disk.
void for_each_entry(Source& source, const std::function<void(Source&)>& visit);

}  // namespace pr_gpu
