// The DIMACS challenges' formats: "c" comments, "p PROBLEM nodes edges", then "a" for arcs or "e" for edges.
// PACE leaves that letter out.
#include <algorithm>

#include "io/fields.h"
#include "io/formats/entries.h"
#include "io/formats/formats.h"

namespace pr_gpu {
namespace {

bool is_problem_line(std::string_view line) {
  Row row;
  row.split(line.substr(0, 256), Separator::kBlanks);
  return row[0] == "p" && !all_digits(row[1]) && numbers_in(line, 2).size() == 2;
}

// The letter of the first entry, or 0.
char find_prefix(const Sample& sample, std::string_view problem) {
  for (const std::string_view line : sample.rows) {
    const char first = trimmed(line)[0];
    if (first != 'c' && first != 'n' && first != 'v') return first == 'a' || first == 'e' ? first : '\0';
  }
  return problem == "edge" || problem == "col" ? 'e' : 'a';
}

}  // namespace

bool is_dimacs(const Sample& sample) {
  const auto is_remark = [](std::string_view line) {
    return take_field(line, Separator::kBlanks).raw == "c";
  };
  const auto header = std::ranges::find_if_not(sample.rows, is_remark);
  if (header == sample.rows.end() || !is_problem_line(*header)) return false;
  // "p q 1 2" may as well be an edge with two attributes.
  const auto is_entry = [](std::string_view line) {
    return holds_any(trimmed(line).substr(0, 1), "cnv") || !numbers_in(line.substr(0, 64), 1).empty() ||
           holds_any(line, ".-");
  };
  return std::all_of(header + 1, sample.rows.end(), is_entry);
}

void read_dimacs(Source& source, Reading& reading) {
  const std::string_view line = take_header(source, "c%#");
  if (!is_problem_line(line))
    source.refuse(line, "is not a line such as \"p sp 4 8\"; correct it, or give another --input-format");
  Row row;
  row.split(line, Separator::kBlanks);
  const std::string problem(row[1]);
  const std::vector<std::uint64_t> size = numbers_in(line, 2);
  if (const auto refusal = reading.refusal_of(size[0])) source.refuse(line, *refusal);

  const char prefix = find_prefix(Sample(source, {}), problem);
  if (prefix != 'a') reading.mirror();
  const std::uint64_t entries = read_entries(
      source, reading, {.sources = size[0], .targets = size[0], .prefix = prefix, .ignored = "cnv%#"});
  // Some count an undirected edge twice.
  if (prefix == 'a' || 2 * entries != size[1]) check_count(source, size[1], entries, "edge");
  reading.declare_nodes(1, size[0]);
}

}  // namespace pr_gpu
