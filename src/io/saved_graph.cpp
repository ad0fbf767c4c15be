#include "io/saved_graph.h"

#include <fmt/format.h>

#include <array>
#include <bit>
#include <cstddef>

#include "pr_gpu/error.h"
#include "pr_gpu/write.h"
#include "support/text.h"

namespace pr_gpu {
namespace {

constexpr std::uint32_t kVersion = 1;
constexpr std::uint32_t kHasWeights = 1;
constexpr std::uint32_t kHasUndirected = 2;
constexpr std::uint32_t kHasNoDirected = 4;

struct SavedHeader {
  std::array<char, 8> signature;
  std::uint32_t version;
  std::uint32_t flags;
  std::uint64_t nodes;
  std::uint64_t edges;
  std::uint64_t dead_ends;
  std::uint64_t label_bytes;
  std::uint64_t reserved;
  std::uint64_t checksum;

  std::uint64_t right_checksum() const {
    return Section::checksum(std::as_bytes(std::span(this, 1)).first(offsetof(SavedHeader, checksum)), 0);
  }
};
static_assert(sizeof(SavedHeader) == 64 && std::endian::native == std::endian::little);

// Calls visit(array, its section) in the order of the file. Returns the file's size.
template <class Graph, class Visit>
std::uint64_t for_each_section(const SavedHeader& header, Graph& graph, Visit visit) {
  std::uint64_t end = sizeof(SavedHeader);
  const auto next = [&]<class T>(const DiskArray<T>& /*array*/, std::uint64_t count) {
    const Section section{end, count * sizeof(T)};
    end = section.end();
    return section;
  };
  visit(graph.offsets, next(graph.offsets, header.nodes + 1));
  visit(graph.sources, next(graph.sources, header.edges));
  visit(graph.weights, next(graph.weights, graph.is_weighted ? header.edges : 0));
  visit(graph.out_degree, next(graph.out_degree, header.nodes));
  visit(graph.labels.starts, next(graph.labels.starts, header.nodes + 1));
  visit(graph.labels.text, next(graph.labels.text, header.label_bytes));
  return end;
}

// Zeros stand for what the file lacks.
SavedHeader header_of(const File& file) {
  SavedHeader header{};
  file.read(0, std::as_writable_bytes(std::span(&header, 1)).first(std::min(file.size(), sizeof(header))));
  return header;
}

}  // namespace

void save_graph(const StoredGraph& graph, const TextSink& sink) {
  const std::uint32_t flags = (graph.is_weighted ? kHasWeights : 0) |
                              (graph.has_undirected ? kHasUndirected : 0) |
                              (graph.has_directed ? 0 : kHasNoDirected);
  SavedHeader header{
      {}, kVersion, flags, graph.nodes, graph.edges(), graph.dead_ends, graph.labels.text.size(), 0, 0};
  std::ranges::copy(kSavedSignature, header.signature.begin());
  header.checksum = header.right_checksum();
  sink({reinterpret_cast<const char*>(&header), sizeof(header)});
  for_each_section(header, graph, [&]<class T>(const DiskArray<T>& array, const Section& section) {
    section.write<T>([&](std::uint64_t first, std::size_t count) { return array.load(first, count); }, sink);
  });
}

StoredGraph open_saved(const std::shared_ptr<File>& file) {
  const auto require_size = [&](std::uint64_t bytes) {
    if (file->size() >= bytes) return;
    throw Error(fmt::format("{} is cut short at {} of {}; copy it again, or make it anew with pr_gpu convert",
                            file->name(), fmt::group_digits(file->size()), counted(bytes, "byte")));
  };
  const SavedHeader header = header_of(*file);
  if (!kSavedSignature.starts_with(
          {header.signature.data(), std::min(file->size(), header.signature.size())}))
    throw Error(file->name() + " is damaged, or is no saved graph; if it is text, give --input-format");
  require_size(sizeof(header));
  if (header.checksum != header.right_checksum()) refuse_damaged(*file);
  if (header.version > kVersion) {
    throw Error(fmt::format("{} is a saved graph of version {}, and this pr_gpu reads up to {}; upgrade it",
                            file->name(), header.version, kVersion));
  }
  if (header.version == 0 || header.flags >= 2 * kHasNoDirected || header.nodes == 0 ||
      header.nodes > kMaxNodes || header.dead_ends > header.nodes ||
      (header.edges | header.label_bytes) >> 56 != 0)
    refuse_damaged(*file);

  StoredGraph graph;
  graph.nodes = static_cast<NodeId>(header.nodes);
  graph.dead_ends = static_cast<NodeId>(header.dead_ends);
  graph.is_weighted = (header.flags & kHasWeights) != 0;
  graph.has_undirected = (header.flags & kHasUndirected) != 0;
  graph.has_directed = (header.flags & kHasNoDirected) == 0;
  const std::uint64_t size = for_each_section(header, graph, [&](auto& array, const Section& section) {
    array = {file, section};
  });
  require_size(size);
  if (file->size() > size || graph.offsets[0] != 0 || graph.offsets[graph.nodes] != header.edges)
    refuse_damaged(*file);
  return graph;
}

std::uint64_t fingerprint(const std::shared_ptr<File>& file) {
  constexpr std::uint64_t kPart = 1 << 20;
  std::vector<Section> parts;
  const auto cover = [&](std::uint64_t begin, std::uint64_t end) {
    for (; begin < end; begin += kPart) parts.push_back({begin, std::min(kPart, end - begin)});
  };
  const SavedHeader header = header_of(*file);
  if (std::ranges::equal(header.signature, kSavedSignature)) {
    // Its checksums stand for its pages.
    const StoredGraph graph = open_saved(file);
    cover(0, sizeof(header));
    for_each_section(header, graph, [&](const auto& /*array*/, const Section& section) {
      cover(section.start + section.padded(), section.end());
    });
  } else {
    cover(0, file->size());
  }
  std::vector<std::uint64_t> sums(parts.size());
  parallel_for(parts.size(), [&](std::size_t part) {
    Buffer<std::byte> bytes(parts[part].bytes);
    file->read(parts[part].start, bytes);
    sums[part] = checksum_of(bytes);
  });
  return checksum_of(sums);
}

}  // namespace pr_gpu
