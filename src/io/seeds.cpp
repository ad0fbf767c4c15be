// A row of seeds is cut in every way that it could be, and the graph's labels say which is meant.
#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <unordered_map>
#include <utility>

#include "io/bytes/input_file.h"
#include "io/bytes/unpack.h"
#include "io/fields.h"
#include "io/label_match.h"
#include "io/label_spelling.h"
#include "pr_gpu/error.h"
#include "pr_gpu/vectors.h"
#include "support/text.h"

namespace pr_gpu {
namespace {

// One way to read a line.
struct Cutting {
  std::size_t line;
  double weight;
  bool is_certain;  // it was cut at a tab
};

struct Cuttings {
  std::vector<Cutting> all;
  Labels labels;  // one for each

  // The label as it stands, and then as CSV spells it.
  void add(const Cutting& cutting, std::string_view label) {
    std::string_view rest = label;
    const Field field = take_field(rest, Separator::kTab);
    const std::string unquoted = rest.empty() ? field.unquoted() : std::string(label);
    for (const std::string_view reading : {label, without_formula_guard(unquoted)}) {
      all.push_back(cutting);
      std::string spelled;
      append_tsv_label(reading, spelled);
      labels.push_back(spelled);
    }
  }

  void add_line(std::size_t line, std::string_view text) {
    add({line, 1, false}, text);
    // A spreadsheet leaves separators after a label without a weight.
    const std::string_view filled = trimmed(text.substr(0, text.find_last_not_of(",; \t") + 1));
    if (filled != text) add({line, 1, false}, filled);
    const std::size_t cut = filled.find_last_of("\t,;| ");
    if (cut == std::string_view::npos) return;
    std::string_view number = filled.substr(cut + 1);
    const std::optional<double> weight = parse_number<double>(take_field(number, Separator::kTab).unquoted());
    if (!weight) return;
    std::string_view label = trimmed(filled.substr(0, cut));
    add({line, *weight, holds_any(filled.substr(label.size()), "\t")}, label);
    if (filled[cut] == ' ' && !label.empty() && holds_any(label.substr(label.size() - 1), ",;|:"))
      add({line, *weight, false}, trimmed(label.substr(0, label.size() - 1)));
  }
};

bool is_heading(std::string_view line) {
  constexpr std::array<std::string_view, 12> kWords = {"seeds", "item", "query", "label", "node", "vertex",
                                                       "id",    "seed", "name",  "url",   "page", "node_id"};
  return std::ranges::count(kWords, lower_case(take_field(line, Separator::kAny).unquoted())) > 0 &&
         !holds_any(line, "0123456789");
}

// Calls take(line, seed) for each line whose part in `texts` is one.
template <class Take>
void for_each_seed(const SeedFile& file, const std::vector<std::string_view>& texts, const Labels& labels,
                   Take take) {
  Cuttings cuttings;
  for (std::size_t line = 0; line < file.lines.size(); ++line) cuttings.add_line(line, texts[line]);
  const Buffer<NodeId> nodes = match_labels(cuttings.labels, labels);

  bool may_be_heading = true;
  for (std::size_t line = 0, next = 0; line < file.lines.size(); ++line) {
    const std::string_view text = file.lines[line];
    const auto refuse = [&](const std::string& problem) {
      throw Error(BadLine{text, problem}.message(file.name, text, line));
    };
    std::optional<std::size_t> chosen;
    for (; next < nodes.size() && cuttings.all[next].line == line; next += 2) {
      const std::size_t index = nodes[next] != kNoNode ? next : next + 1;
      if (nodes[index] == kNoNode) continue;
      if (chosen && !cuttings.all[index].is_certain) {
        refuse("may be the node " + excerpt(labels[nodes[*chosen]]) + " or " + excerpt(labels[nodes[index]]) +
               "; put a tab and a weight after the label");
      }
      chosen = index;
      if (cuttings.all[index].is_certain) break;
    }
    while (next < nodes.size() && cuttings.all[next].line == line) ++next;
    if (!chosen && (is_blank_row(text) || is_comment(text))) continue;
    if (std::exchange(may_be_heading, false) && !chosen && is_heading(texts[line])) continue;
    if (!chosen)
      refuse((texts[line] == text ? "" : "has the seed " + excerpt(texts[line]) + ", which ") +
             "is not a node of the graph, nor one and its weight; correct it, or put \"# \" before it");
    const double weight = cuttings.all[chosen.value_or(0)].weight;
    if (weight < 0 || !std::isfinite(weight))
      refuse("has a weight that is negative or not finite; correct it");
    take(line, Seed{nodes[chosen.value_or(0)], weight});
  }
}

bool has_weight(const Query& seeds) {
  return std::ranges::any_of(seeds, [](const Seed& seed) { return seed.chance > 0; });
}

// The first that cuts most rows, or else any row. None if each row is one word.
std::optional<Separator> separator_after_names(const SeedFile& file) {
  std::optional<Separator> rare;
  for (const Separator separator :
       {Separator::kTab, Separator::kSemicolon, Separator::kComma, Separator::kBlanks}) {
    std::size_t rows = 0;
    std::size_t cut = 0;
    for (std::string_view line : file.lines) {
      if (is_blank_row(line) || is_comment(line)) continue;
      take_field(line, separator);
      ++rows;
      cut += line.empty() ? 0 : 1;
    }
    if (2 * cut > rows) return separator;
    if (cut > 0 && !rare) rare = separator;
  }
  return rare;
}

}  // namespace

SeedFile read_seeds(const std::string& path) {
  Source source = open_file(path);
  SeedFile file{source.name(), {}};
  unpack(source, "", [&](Source& plain) {
    plain.for_each_line({}, [&](std::string_view line) {
      refuse_binary(line);
      file.lines.emplace_back(trimmed(line));
    });
  });
  return file;
}

Buffer<double> teleport_vector(const SeedFile& file, const Labels& labels) {
  Query weights;
  for_each_seed(file, {file.lines.begin(), file.lines.end()}, labels,
                [&](std::size_t, Seed seed) { weights.push_back(seed); });
  if (!has_weight(weights)) throw Error(file.name + " has no seed with a weight above 0; add one");
  return teleport_of(normalised_query(std::move(weights)), static_cast<NodeId>(labels.size()));
}

Queries queries_in(const SeedFile& file, const Labels& labels) {
  const std::optional<Separator> separator = separator_after_names(file);
  std::vector<std::string_view> seeds(file.lines.begin(), file.lines.end());
  std::vector<Field> names(seeds.size());
  for (std::size_t line = 0; line < seeds.size(); ++line) {
    if (is_blank_row(seeds[line]) || is_comment(seeds[line])) seeds[line] = {};
    if (separator && !seeds[line].empty()) names[line] = take_field(seeds[line], *separator);
    seeds[line] = trimmed(seeds[line]);
  }
  Queries queries;
  std::unordered_map<std::string, std::size_t> numbers;
  for_each_seed(file, seeds, labels, [&](std::size_t line, Seed seed) {
    const std::string name = separator ? names[line].unquoted() : std::string(labels[seed.node]);
    if (name.empty())
      throw Error(
          BadLine{file.lines[line], "names no query; correct it"}.message(file.name, file.lines[line], line));
    const auto [entry, is_new] = numbers.try_emplace(name, numbers.size());
    if (is_new) queries.names.push_back(name);
    (is_new ? queries.seeds.emplace_back() : queries.seeds[entry->second]).push_back(seed);
  });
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

Buffer<double> teleport_vector(std::span<const std::string> seeds, const Labels& labels) {
  Labels wanted;
  for (const std::string& seed : seeds) {
    std::string spelled;
    append_tsv_label(seed, spelled);
    wanted.push_back(spelled);
  }
  const Buffer<NodeId> nodes = match_labels(wanted, labels);
  Buffer<double> weights(labels.size(), 0);
  for (std::size_t i = 0; i < seeds.size(); ++i) {
    if (nodes[i] == kNoNode) {
      throw Error("the seed " + excerpt(seeds[i]) + " is not a node; give one label, such as " +
                  excerpt(labels[0]) + ", after each --seed");
    }
    weights[nodes[i]] = 1;
  }
  return normalised(std::move(weights));
}

}  // namespace pr_gpu
