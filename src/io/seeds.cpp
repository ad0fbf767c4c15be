// A row of seeds is cut in every way that it could be, and the graph's labels say which is meant.
#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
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
  constexpr std::array<std::string_view, 9> kWords = {"label", "node", "vertex", "id",     "seed",
                                                      "name",  "url",  "page",   "node_id"};
  return std::ranges::count(kWords, lower_case(take_field(line, Separator::kAny).unquoted())) > 0 &&
         !holds_any(line, "0123456789");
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
  Cuttings cuttings;
  for (std::size_t line = 0; line < file.lines.size(); ++line) cuttings.add_line(line, file.lines[line]);
  const Buffer<NodeId> nodes = match_labels(cuttings.labels, labels);

  Buffer<double> weights(labels.size(), 0);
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
    if (std::exchange(may_be_heading, false) && !chosen && is_heading(text)) continue;
    if (!chosen)
      refuse("is not a node of the graph, nor one and its weight; correct it, or put \"# \" before it");
    const double weight = cuttings.all[chosen.value_or(0)].weight;
    double& total = weights[nodes[chosen.value_or(0)]];
    total += weight;
    if (weight < 0 || !std::isfinite(total))
      refuse("has a weight that is negative or not finite; correct it");
  }
  if (std::ranges::max(weights) == 0) throw Error(file.name + " has no seed with a weight above 0; add one");
  return normalised(std::move(weights));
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
