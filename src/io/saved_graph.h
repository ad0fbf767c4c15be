// The .prg file, which holds a StoredGraph. docs/saved-graph.md has the format.
#pragma once

#include <memory>
#include <string_view>

#include "graph/stored.h"

namespace pr_gpu {

inline constexpr std::string_view kSavedSignature = "\x89PRG\r\n\x1A\n";

// It checks the header and the size now, and each page when that is read.
StoredGraph open_saved(const std::shared_ptr<File>& file);

// A checksum of any file, which for a saved graph needs only a small part of it.
std::uint64_t fingerprint(const std::shared_ptr<File>& file);

}  // namespace pr_gpu
