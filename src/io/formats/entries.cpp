#include "io/formats/entries.h"

#include <fmt/format.h>

#include <atomic>

#include "io/fields.h"
#include "io/line_chunks.h"
#include "io/scan.h"
#include "io/weights.h"
#include "pr_gpu/error.h"
#include "support/text.h"

namespace pr_gpu {
namespace {

inline bool separates(char c) { return c == ' ' || c == '\t' || c == ','; }
inline bool ends_line(char c) { return c == '\n' || c == '\r'; }

inline bool take_node(const char*& at, std::uint32_t& number) {
  while (separates(*at)) ++at;
  while (at[0] == '0' && at[1] >= '0' && at[1] <= '9') ++at;
  return take_number(at, number) && (separates(*at) || ends_line(*at));
}

struct Counts {
  std::uint64_t lines = 0;
  bool has_values = false;
};

// Takes entries up to the end of the text or a line that is none. Calls add(edge, its line, its values).
template <class Add>
void take_entries(std::string_view& text, const EntryRules& rules, Add add, Counts& counts) {
  const auto within = [](std::uint64_t number, std::optional<std::uint64_t> most) {
    return !most || number - 1 < *most;
  };
  while (!text.empty()) {
    const char* at = text.data();
    while (separates(*at)) ++at;
    Edge edge{};
    if ((rules.prefix != 0 && *at++ != rules.prefix) || !take_node(at, edge.source) ||
        !take_node(at, edge.target))
      return;
    if (!within(edge.source, rules.sources) || !within(edge.target, rules.targets)) return;
    while (separates(*at)) ++at;
    std::size_t end = at - text.data();
    if (!ends_line(*at)) {
      counts.has_values = true;
      end = find_byte(text, end, '\n', '\r');
    }
    if (end > kLongestLine) return;
    const std::string_view line = text.substr(0, end);
    text.remove_prefix(end + (text.substr(end).starts_with("\r\n") ? 2 : 1));
    ++counts.lines;
    add(edge, line, std::string_view(at, line.end()));
  }
}

}  // namespace

std::uint64_t read_entries(Source& source, Reading& reading, const EntryRules& rules) {
  const std::size_t weight_column = numbered_column(reading.options().weight).value_or(2);
  if (weight_column <= 2) reading.offer_the_value();
  PerThread<EdgeBatch> batches;
  std::atomic<bool> has_values = false;
  parse_in_chunks(source, {}, [&](const Chunk& chunk) {
    EdgeBatch& batch = batches.local();
    Counts counts;
    const auto add = [&, weighted = reading.wants_weights()](Edge edge, std::string_view line,
                                                             std::string_view values) {
      if (rules.two_sided) {
        batch.add(batch.keep(label_on_side(false, edge.source)),
                  batch.keep(label_on_side(true, edge.target)));
      } else {
        batch.add(edge);
      }
      if (!weighted) return;
      for (std::size_t column = 2; column < weight_column && !values.empty(); ++column)
        take_field(values, Separator::kBlanks);
      batch.weigh(parse_weight(take_field(values, Separator::kBlanks).raw, line));
    };
    for (std::string_view text = chunk.text;; ++counts.lines) {
      take_entries(text, rules, add, counts);
      if (text.empty()) break;
      const std::string_view line = LineRules().take(text);
      if (trimmed(line).empty() || holds_any(trimmed(line).substr(0, 1), rules.ignored)) continue;
      throw BadLine{
          line,
          fmt::format("is not an entry with two node numbers{}; correct it, or give another --input-format",
                      rules.sources
                          ? fmt::format(" from 1 to {}", std::max(*rules.sources, rules.targets.value_or(0)))
                          : "")};
    }
    if (counts.has_values) has_values = true;
    reading.collect(chunk.index, batch);
    return counts.lines;
  });
  reading.note_weights(has_values);
  return reading.edges();
}

std::string label_on_side(bool right, std::uint64_t number) {
  return fmt::format("{}:{}", right ? "right" : "left", number);
}

void check_count(const Source& source, std::uint64_t declared, std::uint64_t found, std::string_view noun) {
  if (found == declared) return;
  throw Error(fmt::format(
      "{} declares {} but has {}; {}", source.name(), counted(declared, noun), fmt::group_digits(found),
      found < declared ? "get a whole copy, or correct its header" : "correct its header"));
}

std::vector<std::uint64_t> numbers_in(std::string_view line, std::size_t from) {
  std::vector<std::uint64_t> numbers;
  for (std::size_t column = 0; !line.empty(); ++column) {
    const std::string_view field = take_field(line, Separator::kAny).raw;
    if (column < from || field.empty()) continue;
    if (!all_digits(field)) return {};
    numbers.push_back(parse_number<std::uint64_t>(field).value_or(UINT64_MAX));
  }
  return numbers;
}

std::string_view take_header(Source& source, std::string_view marks) {
  while (const std::optional<std::string_view> line = source.take_line()) {
    if (!trimmed(*line).empty() && !holds_any(trimmed(*line).substr(0, 1), marks)) return *line;
  }
  throw Error(source.name() +
              " ends before it gives its size; get a whole copy, or give another --input-format");
}

}  // namespace pr_gpu
