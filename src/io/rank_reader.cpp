#include <nlohmann/json.hpp>

#include <cmath>
#include <optional>

#include "io/bytes/input_file.h"
#include "io/bytes/unpack.h"
#include "io/fields.h"
#include "io/label_spelling.h"
#include "io/parquet/library.h"
#include "pr_gpu/error.h"
#include "pr_gpu/ranks.h"

namespace pr_gpu {
namespace {

void add_rank(std::string_view label, double rank, RankFile& file) {
  std::string spelled;
  append_tsv_label(label, spelled);
  file.labels.push_back(spelled);
  file.ranks.push_back(rank);
}

void read_json(std::string_view text, RankFile& file) {
  std::string member;
  std::string label;
  // The entries are taken as they are parsed, since the document would keep only one of two equal labels.
  const auto take = [&](int depth, nlohmann::json::parse_event_t event, const nlohmann::json& value) {
    if (event == nlohmann::json::parse_event_t::key) (depth == 1 ? member : label) = value.get<std::string>();
    if (event == nlohmann::json::parse_event_t::key || depth < 2 || member != "rank") return true;
    if (!value.is_number() || label.empty()) {
      throw Error(file.name + ": \"rank\" must give a number for each label, and does not for " +
                  excerpt(label));
    }
    add_rank(label, value.get<double>(), file);
    return true;
  };
  try {
    const nlohmann::json rest = nlohmann::json::parse(text, take);
  } catch (const nlohmann::json::exception& error) {
    throw Error(file.name + " is not valid JSON: " + printable(error.what()));
  }
}

struct Entry {
  std::string label;
  std::string rank;
};

// A TSV label is raw bytes: its quotes and blanks are its own.
std::optional<Entry> split_entry(std::string_view line, Separator separator, Row& row) {
  if (separator == Separator::kTab) {
    line = line.substr(0, line.find_last_not_of(" \t") + 1);
    const std::size_t tab = line.rfind('\t');
    if (tab == std::string_view::npos || tab != line.find('\t')) return std::nullopt;
    return Entry{std::string(line.substr(0, tab)), std::string(trimmed(line.substr(tab)))};
  }
  row.split(line, separator);
  if (row.fields.size() != 2) return std::nullopt;
  return Entry{std::string(without_formula_guard(row.fields[0].unquoted())), row.fields[1].unquoted()};
}

LineRules rules_for(Separator separator) { return {SIZE_MAX, separator == Separator::kComma ? ',' : '\0'}; }

// That with which the first entry ends in a number.
Separator find_separator(std::string_view text) {
  Row row;
  for (int lines = 0; lines < 1000 && !text.empty(); ++lines) {
    const std::string_view line = rules_for(Separator::kTab).take(text);
    if (line == "label,rank") return Separator::kComma;
    for (const Separator separator :
         {Separator::kTab, Separator::kComma, Separator::kSemicolon, Separator::kBlanks}) {
      if (separator == Separator::kBlanks && is_marked(line)) continue;
      const std::optional<Entry> entry = split_entry(line, separator, row);
      if (entry && parse_number<double>(entry->rank)) return separator;
    }
  }
  return Separator::kTab;
}

void read_table(std::string_view text, RankFile& file) {
  const Separator separator = find_separator(text);
  Row row;
  bool may_be_header = true;
  while (!text.empty()) {
    const std::string_view line = rules_for(separator).take(text);
    const std::optional<Entry> entry = split_entry(line, separator, row);
    const std::optional<double> rank = entry ? parse_number<double>(entry->rank) : std::nullopt;
    if (rank && std::isfinite(*rank) && !entry->label.empty()) {
      add_rank(entry->label, *rank, file);
    } else if (!rank && (is_blank_row(line) || is_marked(trimmed(line)))) {
      continue;
    } else if (!may_be_header || !entry || rank ||
               entry->rank.find_first_of("0123456789") != std::string::npos) {
      throw BadLine{line, "is not a label and a finite rank; give a file as pr_gpu writes it"};
    }
    may_be_header = false;
  }
}

void read_parquet(std::string_view bytes, RankFile& file) {
  const ParquetLibrary& library = parquet_library();
  if (library.column_names(file.name, bytes).size() != 2)
    throw Error(file.name + " must have two columns, the label and the rank");
  library.read(file.name, bytes, {0, 1}, [&](std::span<const std::string_view> row) {
    const double rank = parse_number<double>(row[1]).value_or(NAN);
    if (row[0].empty() || !std::isfinite(rank))
      throw Error(file.name + " has a row that is not a label and a finite rank");
    add_rank(row[0], rank, file);
  });
}

void read_any(Source& source, RankFile& file) {
  const std::string_view text = without_mark(source.peek_all());
  if (is_parquet(text)) return read_parquet(text, file);
  // A TSV label may start with a brace too, but its line then ends in a rank.
  const std::size_t start = text.find_first_not_of(" \t\r\n");
  const std::string_view first_line = text.substr(0, text.find_first_of("\r\n"));
  const bool ends_in_rank = parse_number<double>(first_line.substr(first_line.rfind('\t') + 1)).has_value();
  if (start != std::string_view::npos && text[start] == '{' && !ends_in_rank) return read_json(text, file);
  try {
    read_table(text, file);
  } catch (const BadLine& bad) {
    source.refuse(bad);
  }
}

}  // namespace

RankFile read_ranks(const std::string& path) {
  Source source = open_file(path);
  RankFile file;
  file.name = source.name();
  unpack(source, "", [&](Source& plain) { read_any(plain, file); });
  if (file.ranks.empty()) throw Error(file.name + " has no ranks; give a file as pr_gpu writes it");
  return file;
}

}  // namespace pr_gpu
