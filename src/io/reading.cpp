#include "io/reading.h"

#include <fmt/format.h>

#include <tuple>

#include "io/weights.h"
#include "pr_gpu/error.h"
#include "support/limits.h"
#include "support/text.h"

namespace pr_gpu {
namespace {

constexpr std::uint64_t kLeastBytesPerNode = 64;

}  // namespace

void Destination::check_scratch() {
  if (file_bytes == 0 || !collector.has_spilled()) return;
  std::call_once(scratch_checked, [&] {
    const std::scoped_lock lock(mutex);
    // Later lines may be longer, so a fifth is taken off.
    const double growth = 0.8 * static_cast<double>(file_bytes) / static_cast<double>(bytes_read) - 1;
    const double bytes = static_cast<double>(edges) * (options.weight.empty() ? 8 : 16);
    require_scratch("reading the rest of the graph",
                    static_cast<std::uint64_t>(bytes * std::max(growth, 0.0)));
  });
}

Reading::Reading(Destination& destination, Place place, const Source& source)
    : path(source.path()), destination_(destination), place_(place) {
  report.name = source.name();
}

void Reading::collect(std::uint64_t index, EdgeBatch& batch) {
  if (batch.size() == 0) return;
  {
    const std::scoped_lock lock(destination_.mutex);
    if (index < first_index_) {
      first_index_ = index;
      std::tie(report.first_source, report.first_target) = batch.first();
    }
    edges_ += batch.size();
    destination_.edges += batch.size();
    if (destination_.observer) destination_.observer(destination_.edges);
  }
  destination_.collector.collect({place_.input, place_.member, index}, batch);
  destination_.check_scratch();
}

void Reading::collect(std::uint64_t index, NodeBatch& batch) {
  destination_.collector.collect({place_.input, place_.member, index}, batch);
}

void Reading::collect(const RankFile& stored_ranks) {
  const std::scoped_lock lock(destination_.mutex);
  RankFile& all = destination_.stored_ranks;
  for (std::size_t i = 0; i < stored_ranks.ranks.size(); ++i) {
    all.labels.push_back(stored_ranks.labels[i]);
    all.ranks.push_back(stored_ranks.ranks[i]);
  }
}

void Reading::offer_the_value() const {
  if (!wants_weights() || means_the_value(options().weight)) return;
  throw UsageError(fmt::format("{} has one value for each edge, and none called {}; give --weight 3",
                               report.name, excerpt(options().weight)));
}

void Reading::note_weights(bool found) {
  if (found) report.notes.emplace_back(wants_weights() ? "with weights" : "weights not used");
  if (found || !wants_weights() || edges_ == 0) return;
  throw Error(fmt::format("{} has no weights for --weight {}; give 3 or their name, or leave it out",
                          report.name, printable(options().weight)));
}

void Reading::mirror() {
  mirrored_ = true;
  report.direction = Direction::kUndirected;
}

void Reading::set_direction(std::uint64_t undirected, std::uint64_t all) {
  if (undirected > 0 && !mirrored_)
    report.direction = undirected == all ? Direction::kUndirected : Direction::kMixed;
}

void Reading::note(std::uint64_t count, std::string_view noun, std::string_view rest) {
  if (count > 0) report.notes.push_back(counted(count, noun).append(rest));
}

std::optional<std::string> Reading::refusal_of(std::uint64_t nodes, EdgeIndex edges) const {
  if (nodes > kMaxNodes)
    return "declares more than the limit of " + counted(kMaxNodes, "node") + "; correct it";
  const std::uint64_t memory = destination_.memory();
  const std::uint64_t needed = nodes * kLeastBytesPerNode + std::min(edges, UINT64_MAX / 16) * sizeof(Edge);
  if (needed <= memory || (options().may_spill && needed <= free_scratch())) return std::nullopt;
  return fmt::format(
      "declares {}{}, which need over {} of memory or scratch space; correct it, or use a larger machine",
      counted(nodes, "node"), edges > 0 ? " and " + counted(edges, "edge") : "", byte_size(needed));
}

void Reading::declare_nodes(std::uint32_t first, std::uint64_t count) {
  SerialBatches batches(*this);
  for (std::uint64_t node = first; node < first + count; ++node)
    batches.declare(static_cast<std::uint32_t>(node));
  batches.flush();
}

void SerialBatches::add(std::string_view source, std::string_view target, std::optional<double> weight) {
  edges_.add(edges_.keep(source), edges_.keep(target));
  edges_.weigh(weight);
  if (edges_.size() >= kBatch) flush();
}

void SerialBatches::flush() {
  const std::uint64_t index = reading_.next_index();
  reading_.collect(index, edges_);
  reading_.collect(index, nodes_);
  reading_.set_direction(undirected_, directions_);
}

}  // namespace pr_gpu
