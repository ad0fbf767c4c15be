#include "io/preamble.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>

#include "io/fields.h"
#include "io/reading.h"
#include "support/text.h"

namespace pr_gpu {
namespace {

constexpr std::string_view kOwn = "pr_gpu";
constexpr std::array kKonectKinds = {"sym", "asym", "bip"};

// As in a URL, so that a label is one word.
std::string escaped(std::string_view label) {
  std::string word;
  for (const unsigned char c : label) {
    word += c <= ' ' || c == '%' || c == '"' || c == ',' ? fmt::format("%{:02X}", c)
                                                         : std::string(1, static_cast<char>(c));
  }
  return word;
}

std::string unescaped(std::string_view word) {
  std::string label;
  for (std::size_t at = 0; at < word.size(); ++at) {
    auto byte = static_cast<unsigned char>(word[at]);
    if (byte == '%' && at + 2 < word.size())
      at = std::from_chars(&word[at + 1], word.data() + at + 3, byte, 16).ptr - word.data() - 1;
    label += static_cast<char>(byte);
  }
  return label;
}

// False if the comment declares nothing.
bool note_declaration(std::string_view line, Preamble& preamble, SerialBatches& batches) {
  const bool follows_konect =
      holds_any(preamble.last_comment, "%") &&
      preamble.last_comment.find(preamble.konect.empty() ? "" : preamble.konect[0]) != std::string::npos;
  preamble.last_comment = line;
  Row row;
  row.split(line.substr(std::min(line.size(), line.find_first_not_of("#%"))), Separator::kBlanks);
  if (row[0] == kOwn && row[1] == "node" && !row[2].empty()) {
    batches.declare(unescaped(row[2]), unescaped(row[3]));
    return true;
  }
  std::vector<std::string> words;
  for (const Field& field : row.fields) words.push_back(lower_case(field.raw));
  words.resize(std::max<std::size_t>(words.size(), 4));
  const bool konect = line.starts_with('%') && std::ranges::count(kKonectKinds, words[0]) > 0 &&
                      (row.fields.size() == 1 || words[1].ends_with("weighted") ||
                       words[1].ends_with("signed") || words[1] == "positive" || words[1] == "dynamic");
  if (row[0] == kOwn && (row[1] == "edges" || row[1] == "csv" || row[1] == "adjacency") &&
      row.fields.size() == 2) {
    preamble.written_as = row[1];
  } else if (line.starts_with('%') && words[0].starts_with("matrixmarket")) {
    preamble.matrix = words;
  } else if (konect) {
    preamble.konect = words;
    preamble.undirected = words[0] != "asym";
  } else if (!preamble.konect.empty() && preamble.konect_sizes.empty() && follows_konect &&
             std::ranges::all_of(row.fields, all_digits, &Field::raw)) {
    for (const Field& field : row.fields)
      preamble.konect_sizes.push_back(parse_number<std::uint64_t>(field.raw).value_or(UINT64_MAX));
  } else if (words[0] == "undirected" && words[1].starts_with("graph")) {
    preamble.undirected = true;
  } else {
    if (words[0] == "nodes:" && words[2] == "edges:") preamble.edges = parse_number<std::uint64_t>(words[3]);
    return false;
  }
  return true;
}

}  // namespace

void read_preamble(Source& source, Reading& reading) {
  constexpr std::size_t kLook = 64;
  Preamble& preamble = reading.preamble;
  SerialBatches batches(reading);
  for (std::string_view start; !(start = source.peek(kLook).substr(0, kLook)).empty(); source.take_line()) {
    start = trimmed(start.substr(0, LineRules().end_of_first(start)));
    // Excel's hint at the separator.
    if (start.size() <= 5 && start.starts_with("sep=")) continue;
    if (!start.empty() && !is_marked(start)) break;
    std::string_view text = source.peek(1);
    if (LineRules().end_of_first(text) == text.size()) text = source.peek_lines({});
    const std::string_view line =
        trimmed(text.substr(0, std::min(kLongestLine, LineRules().end_of_first(text))));
    if (line.empty() || (is_marked(line) && note_declaration(line, preamble, batches))) continue;
    if (!is_comment(line)) break;
    ++preamble.comments;
  }
  // A line such as "#----" may be data, and is left to the format. What follows it may still declare.
  for (std::string_view text = source.peek(kLook); is_marked(text);) {
    const std::string_view line = trimmed(LineRules{SIZE_MAX}.take(text));
    if (!text.empty()) note_declaration(line, preamble, batches);
  }
  preamble.lines = source.lines();
  batches.flush();
}

std::string format_line(std::string_view format) { return fmt::format("# {} {}\n", kOwn, format); }

std::string node_line(char mark, std::string_view label, std::string_view name) {
  return fmt::format("{} {} node {}{}{}\n", mark, kOwn, escaped(label), name.empty() ? "" : " ",
                     escaped(name));
}

}  // namespace pr_gpu
