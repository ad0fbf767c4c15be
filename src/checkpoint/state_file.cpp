#include "checkpoint/state_file.h"

#include <array>

#include "checkpoint/durable.h"
#include "support/text.h"
#include "support/vector_reader.h"

namespace pr_gpu {
namespace {

constexpr std::array<char, 8> kStateSignature = {'\x89', 'P', 'R', 'S', '\r', '\n', '\x1a', '\n'};

struct StateHeader {
  std::array<char, 8> signature;
  std::uint64_t version;
  std::uint64_t nodes;
  std::uint64_t note_bytes;
  std::uint64_t steps;
  std::uint64_t checksum;

  std::uint64_t right_checksum() const {
    return Section::checksum(std::as_bytes(std::span(this, 1)).first(offsetof(StateHeader, checksum)), 0);
  }
  Section notes() const { return {sizeof(StateHeader), note_bytes}; }
  Section trace() const { return {notes().end(), steps * sizeof(ObservedStep)}; }
  Section ranks() const { return {trace().end(), nodes * sizeof(double)}; }
};
static_assert(sizeof(StateHeader) == 48 && sizeof(ObservedStep) == 32);

template <class T>
void write_held(const Section& section, std::span<const T> items, const TextSink& sink) {
  section.write<T>([&](std::uint64_t first, std::size_t count) { return items.subspan(first, count); }, sink);
}

}  // namespace

void write_state(const std::filesystem::path& path, NodeId nodes, const SolveState& state) {
  StateHeader header{kStateSignature, kCheckpointVersion, nodes, state.notes.size(), state.steps.size(), 0};
  header.checksum = header.right_checksum();
  write_durably(path, [&](const TextSink& sink) {
    sink({reinterpret_cast<const char*>(&header), sizeof(header)});
    write_held<char>(header.notes(), state.notes, sink);
    write_held<ObservedStep>(header.trace(), state.steps, sink);
    header.ranks().write<double>(state.ranks, sink);
  });
}

SolveState read_state(const std::filesystem::path& path, NodeId nodes) {
  const std::shared_ptr<File> file = File::open(path, printable(path.string()));
  StateHeader header{};
  if (file->size() >= sizeof(header)) file->read(0, std::as_writable_bytes(std::span(&header, 1)));
  if (header.signature != kStateSignature || header.checksum != header.right_checksum() ||
      header.version != kCheckpointVersion || header.nodes != nodes ||
      (header.note_bytes | header.steps) > file->size() * 2 || header.ranks().end() != file->size())
    refuse_damaged(*file);
  const Buffer<char> notes = DiskArray<char>(file, header.notes()).load(0, header.note_bytes);
  const Buffer<ObservedStep> steps = DiskArray<ObservedStep>(file, header.trace()).load(0, header.steps);
  const DiskArray<double> ranks(file, header.ranks());
  ranks.check();
  return {{notes.begin(), notes.end()}, {steps.begin(), steps.end()}, reader_of(ranks)};
}

}  // namespace pr_gpu
