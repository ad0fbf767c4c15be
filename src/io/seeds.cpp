// From seeds, as a file or the command line names them, to teleport vectors.
#include <algorithm>
#include <unordered_map>
#include <utility>

#include "io/bytes/input_file.h"
#include "io/bytes/unpack.h"
#include "io/fields.h"
#include "io/label_match.h"
#include "io/seed_rows.h"
#include "pr_gpu/error.h"
#include "support/limits.h"
#include "support/text.h"

namespace pr_gpu {
namespace {

// For all the ways in which it may be cut.
constexpr std::uint64_t kBytesPerRow = 400;

bool has_weight(const Query& seeds) {
  return std::ranges::any_of(seeds, [](const Seed& seed) { return seed.chance > 0; });
}

}  // namespace

SeedFile read_seeds(const std::string& path) {
  Source source = open_file(path);
  SeedFile file{source.name(), {}};
  std::uint64_t needed = 0;
  unpack(source, "", [&](Source& plain) {
    plain.for_each_line({}, [&](std::string_view line) {
      refuse_binary(line);
      needed += kBytesPerRow + 4 * line.size();
      if (needed > working_memory()) return;                                   // the rest is only measured
      file.lines.emplace_back(line.starts_with('\t') ? line : trimmed(line));  // a first cell may be empty
    });
  });
  require_memory("matching the rows of " + file.name, needed);
  return file;
}

Query seeds_in(const SeedFile& file, const LabelTable& labels) {
  Query weights;
  for (const SeedRow& row : seed_rows(file, labels, false)) weights.push_back(row.seed);
  if (!has_weight(weights)) throw Error(file.name + " has no seed with a weight above 0; add one");
  return normalised_query(std::move(weights));
}

Queries queries_in(const SeedFile& file, const LabelTable& labels) {
  Queries queries;
  std::unordered_map<std::string, std::size_t> numbers;
  for (const SeedRow& row : seed_rows(file, labels, true)) {
    const auto [entry, is_new] = numbers.try_emplace(row.query, numbers.size());
    if (is_new) queries.names.push_back(row.query);
    (is_new ? queries.seeds.emplace_back() : queries.seeds[entry->second]).push_back(row.seed);
  }
  if (queries.seeds.empty())
    throw Error(file.name + " has no query; give rows of a name, a seed and perhaps a weight");
  for (std::size_t query = 0; query < queries.seeds.size(); ++query) {
    if (!has_weight(queries.seeds[query]))
      throw Error(file.name + " has no seed with a weight above 0 for the query " +
                  excerpt(queries.names[query]) + "; add one");
    queries.seeds[query] = normalised_query(std::move(queries.seeds[query]));
  }
  return queries;
}

Query seeds_in(std::span<const std::string> seeds, const LabelTable& labels) {
  Query weights;
  for (const NodeId node : typed_nodes("--seed", seeds, labels)) weights.push_back({node, 1});
  return normalised_query(std::move(weights));
}

}  // namespace pr_gpu
