// Under a header that names them, rows are cut into columns. Any other row is cut in every way that it could
// be, and the graph's labels say which is meant.
#include "io/seed_rows.h"

#include <algorithm>
#include <array>
#include <optional>
#include <utility>

#include "io/fields.h"
#include "io/label_match.h"
#include "io/label_spelling.h"
#include "io/lines.h"
#include "io/weights.h"
#include "pr_gpu/error.h"
#include "support/text.h"

namespace pr_gpu {
namespace {

constexpr std::array kSeedSeparators = {Separator::kTab, Separator::kSemicolon, Separator::kComma,
                                        Separator::kBlanks};
// The first that a header has is taken.
constexpr std::array kSeedWords = {"seed", "seeds", "label", "node", "vertex",
                                   "item", "url",   "page",  "id",   "name"};
constexpr std::array kQueryWords = {"query", "topic", "user", "group"};
constexpr std::array kWeightWords = {"weight", "probability", "score", "value", "count", "rating", "rank"};

bool holds_no_row(std::string_view line) { return is_blank_row(line) || is_comment(line); }

std::optional<std::size_t> column_called(std::span<const char* const> words, const Row& row) {
  for (const std::string_view word : words) {
    for (std::size_t column = 0; column < row.fields.size(); ++column) {
      const std::string name = lower_case(row.fields[column].unquoted());
      if (name == word ||
          (name.starts_with(word) && (name.substr(word.size()) == "_id" || name.substr(word.size()) == "id")))
        return column;
    }
  }
  return std::nullopt;
}

struct SeedHeader {
  std::size_t line;  // those above it are titles
  Separator separator;
  std::size_t seed;
  std::optional<std::size_t> query;
  std::optional<std::size_t> weight;
};

// One known word may be a label, so it takes two.
std::optional<SeedHeader> find_seed_header(const SeedFile& file, bool has_queries) {
  constexpr std::size_t kMostLines = 9;
  Row row;
  for (std::size_t line = 0; line < std::min(file.lines.size(), kMostLines); ++line) {
    for (const Separator separator : kSeedSeparators) {
      row.split(holds_no_row(file.lines[line]) ? std::string_view() : file.lines[line], separator);
      const std::optional<std::size_t> seed = column_called(kSeedWords, row);
      const SeedHeader header{line, separator, seed.value_or(0), column_called(kQueryWords, row),
                              column_called(kWeightWords, row)};
      const bool may_be_data = line > 0 && separator == Separator::kBlanks;
      const bool lacks_only_weights = header.query && (header.weight || row.fields.size() == 2);
      if (seed && !may_be_data && (has_queries ? lacks_only_weights : header.weight.has_value()))
        return header;
    }
  }
  return std::nullopt;
}

// The first that cuts most rows, or else any row. None if each row is one word.
std::optional<Separator> separator_after_names(const SeedFile& file) {
  std::optional<Separator> rare;
  for (const Separator separator : kSeedSeparators) {
    std::size_t rows = 0;
    std::size_t cut = 0;
    for (std::string_view line : file.lines) {
      if (holds_no_row(line)) continue;
      take_field(line, separator);
      ++rows;
      cut += line.empty() ? 0 : 1;
    }
    if (2 * cut > rows) return separator;
    if (cut > 0 && !rare) rare = separator;
  }
  return rare;
}

// Whether each whole row is a label, as "New York" may be. Each is then its own query.
bool lists_nodes(const SeedFile& file, const LabelTable& labels) {
  Labels rows;
  for (const std::string& line : file.lines) {
    if (!holds_no_row(line)) rows.push_back(line);
  }
  return std::ranges::count(match_labels(rows, labels), kNoNode) == 0;
}

// One way to read a line.
struct Cutting {
  std::size_t line;
  std::string_view label;
  std::string_view weight;
  bool is_certain;  // it was cut at a tab, or under a header
  bool decimal_comma = false;
};

class SeedReader {
 public:
  SeedReader(const SeedFile& file, bool has_queries) : file_(file), queries_(file.lines.size()) {
    const std::optional<SeedHeader> header = find_seed_header(file, has_queries);
    const std::optional<Separator> after_name = has_queries ? separator_after_names(file) : std::nullopt;
    names_queries_ = has_queries && (header || after_name);
    may_be_heading_ = !header;
    for (std::size_t line = header ? header->line + 1 : 0; line < file.lines.size(); ++line) {
      std::string_view text = file.lines[line];
      if (lower_case(text.substr(0, 6)).starts_with("sep=") && line == 0) continue;
      if ((header || has_queries) && holds_no_row(text)) continue;
      if (header) {
        cut_columns(line, *header);
        continue;
      }
      if (after_name) queries_[line] = take_field(text, *after_name);
      cut_every_way(line, trimmed(text));
    }
  }

  std::vector<SeedRow> rows(const LabelTable& labels) {
    const Buffer<NodeId> nodes = match_labels(spellings_, labels);
    std::vector<SeedRow> rows;
    for (std::size_t begin = 0, end = 0; begin < cuttings_.size(); begin = end) {
      const std::size_t line = cuttings_[begin].line;
      const Cutting* chosen = nullptr;
      NodeId node = kNoNode;
      for (; end < cuttings_.size() && cuttings_[end].line == line; ++end) {
        const NodeId found = nodes[2 * end] != kNoNode ? nodes[2 * end] : nodes[2 * end + 1];
        if (found == kNoNode || (chosen != nullptr && chosen->is_certain)) continue;
        if (chosen != nullptr && !cuttings_[end].is_certain) {
          refuse(line, "may be the node " + excerpt(labels[node]) + " or " + excerpt(labels[found]) +
                           "; put a tab and a weight after the label");
        }
        chosen = &cuttings_[end];
        node = found;
      }
      if (chosen == nullptr) {
        refuse_unless_no_seed(cuttings_[begin]);
        continue;
      }
      may_be_heading_ = false;
      rows.push_back({names_queries_ ? queries_[line].unquoted() : labels[node], {node, weight_of(*chosen)}});
      if (rows.back().query.empty()) refuse(line, "names no query; correct it");
    }
    return rows;
  }

 private:
  // The label as it stands, and then as CSV spells it.
  void add(const Cutting& cutting) {
    std::string_view rest = cutting.label;
    const Field field = take_field(rest, Separator::kTab);
    const std::string unquoted = rest.empty() ? field.unquoted() : std::string(cutting.label);
    cuttings_.push_back(cutting);
    for (const std::string_view reading : {cutting.label, without_formula_guard(unquoted)}) {
      std::string spelled;
      append_tsv_label(reading, spelled);
      spellings_.push_back(spelled);
    }
  }

  void cut_columns(std::size_t line, const SeedHeader& header) {
    Row row;
    row.split(file_.lines[line], header.separator);
    if (header.separator == Separator::kBlanks &&
        row.fields.size() > std::max({header.seed, header.query.value_or(0), header.weight.value_or(0)}) + 1)
      refuse(line, "has more fields than its header; separate them by tabs or commas");
    if (header.query.value_or(SIZE_MAX) < row.fields.size())
      queries_[line] = row.fields[header.query.value_or(0)];
    add({line, row[header.seed], row[header.weight.value_or(SIZE_MAX)], true,
         header.separator == Separator::kSemicolon});
  }

  void cut_every_way(std::size_t line, std::string_view text) {
    add({line, text, {}, false});
    // A spreadsheet leaves separators after a label without a weight.
    const std::string_view filled = trimmed(text.substr(0, text.find_last_not_of(",; \t") + 1));
    if (filled != text) add({line, filled, {}, false});
    const std::size_t semicolon = filled.rfind(';');
    const bool has_fraction =
        semicolon != std::string_view::npos && weight_number(filled.substr(semicolon + 1), true);
    const std::size_t cut = has_fraction ? semicolon : filled.find_last_of("\t,;| ");
    if (cut == std::string_view::npos) return;
    const std::string_view weight = trimmed(filled.substr(cut + 1));
    if (!weight_number(weight, true)) return;
    const std::string_view label = trimmed(filled.substr(0, cut));
    add({line, label, weight, holds_any(filled.substr(label.size()), "\t"), has_fraction});
    if (filled[cut] == ' ' && !label.empty() && holds_any(label.substr(label.size() - 1), ",;|:"))
      add({line, trimmed(label.substr(0, label.size() - 1)), weight, false});
  }

  double weight_of(const Cutting& cutting) const {
    try {
      return cutting.weight.empty() ? 1 : parse_weight(cutting.weight, {}, cutting.decimal_comma);
    } catch (const BadLine& bad) {
      refuse(cutting.line, bad.problem);
    }
  }

  // Such as "label", "user,city", "userId,movieId,rating", or pandas' ",0".
  static bool is_heading(std::string_view line) {
    Row row;
    row.split(line, Separator::kAny);
    if (line == ",0" || line == "\t0") return true;
    return !holds_any(line, "0123456789") &&
           (column_called(kSeedWords, row) == 0U || column_called(kSeedWords, row) == row.fields.size() - 1 ||
            column_called(kQueryWords, row) == 0U ||
            column_called(kWeightWords, row) == row.fields.size() - 1);
  }

  // For a line with no node, by its first cutting.
  void refuse_unless_no_seed(const Cutting& whole) {
    const std::string_view text = file_.lines[whole.line];
    if (holds_no_row(text)) return;
    if (std::exchange(may_be_heading_, false) && is_heading(text)) return;
    refuse(whole.line, (whole.label == text ? "" : "has the seed " + excerpt(whole.label) + ", which ") +
                           (whole.is_certain ? "is not a node of the graph"
                                             : "is not a node of the graph, nor one and its weight") +
                           "; correct it, or put \"# \" before it");
  }

  [[noreturn]] void refuse(std::size_t line, const std::string& problem) const {
    throw Error(BadLine{file_.lines[line], problem}.message(file_.name, file_.lines[line], line));
  }

  const SeedFile& file_;
  std::vector<Field> queries_;  // by line
  std::vector<Cutting> cuttings_;
  Labels spellings_;  // two for each
  bool names_queries_;
  bool may_be_heading_;
};

}  // namespace

std::vector<SeedRow> seed_rows(const SeedFile& file, const LabelTable& labels, bool has_queries) {
  return SeedReader(file, has_queries && !lists_nodes(file, labels)).rows(labels);
}

}  // namespace pr_gpu
