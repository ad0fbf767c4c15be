#include "io/bytes/unpack.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <exception>

#include "io/bytes/archive_reader.h"
#include "io/bytes/decoders.h"
#include "io/bytes/members.h"
#include "pr_gpu/error.h"

namespace pr_gpu {
namespace {

using namespace std::string_view_literals;

constexpr int kMostLayers = 8;

struct Packing {
  std::size_t offset;
  std::string_view signature;
  std::unique_ptr<ByteStream> (*decode)(Source&);  // null for an archive
};

constexpr std::array kPackings = {
    Packing{0, "\x1F\x8B", decode_gzip},
    Packing{0, "\xFD\x37zXZ", decompress},
    Packing{0, "\x28\xB5\x2F\xFD", decompress},
    Packing{0, "\x50\x2A\x4D\x18", decompress},  // zstd that starts with a skippable frame
    Packing{4, "1AY&SY", decompress},
    Packing{4, "\x17\x72\x45\x38\x50\x90", decompress},  // bzip2 of nothing
    Packing{0, "PK\x03\x04", nullptr},
    Packing{257, "ustar\0"sv, nullptr},
    Packing{257, "ustar  \0"sv, nullptr},
    Packing{0, "\xFF\xFE", decode_utf16},
    Packing{0, "\xFE\xFF", decode_utf16},
};

const Packing* packing_of(Source& source) {
  // WebGraph's bits may start with anything.
  const bool may_be_bits = extension_of(source.path()) == ".graph";
  const std::string_view start = source.peek(512);
  const auto* const found = std::ranges::find_if(kPackings, [&](const Packing& packing) {
    return packing.offset < start.size() && start.substr(packing.offset).starts_with(packing.signature) &&
           !(may_be_bits && packing.decode == decode_utf16);
  });
  return found == kPackings.end() ? nullptr : found;
}

void unpack_layer(Source& source, int layer, const std::string& members,
                  const std::function<void(Source&)>& visit) {
  const Packing* const packing = packing_of(source);
  if (packing == nullptr) return visit(source);
  if (layer == kMostLayers) {
    throw Error(fmt::format("{} is packed in more than the limit of {} layers; unpack it first",
                            source.name(), kMostLayers));
  }
  if (packing->decode != nullptr) {
    Source decoded(source.name(), without_compression(source.path()), packing->decode(source));
    return unpack_layer(decoded, layer + 1, members, visit);
  }

  MemberChoice choice(source.name(), members);
  // A first member that is no graph may only be the wrong one, which the next name would show.
  std::exception_ptr failure;
  for_each_entry(source, [&](Source& member) {
    if (member.path() == "[Content_Types].xml" || member.path() == "mimetype" ||
        member.path().starts_with("docProps/") || member.path().starts_with("xl/")) {
      throw Error(source.name() + " is a workbook or a document; save it as CSV");
    }
    if (!choice.takes(member.path()) || failure) return;
    try {
      unpack_layer(member, layer + 1, "", visit);
    } catch (const Error&) {
      failure = std::current_exception();
    }
  });
  if (failure) std::rethrow_exception(failure);
  choice.finish();
}

}  // namespace

bool is_packed(Source& source) { return packing_of(source) != nullptr; }

void unpack(Source& source, const std::string& members, const std::function<void(Source&)>& visit) {
  unpack_layer(source, 0, members, visit);
}

}  // namespace pr_gpu
