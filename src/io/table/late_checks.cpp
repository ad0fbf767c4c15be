#include "io/table/late_checks.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <vector>

#include "graph/numbering.h"
#include "io/fields.h"
#include "pr_gpu/error.h"
#include "support/text.h"

namespace pr_gpu {
namespace {

// The first of one file's edges that passes the test.
template <class Test>
std::optional<Edge> find_edge(const Collected& collected, const Reading& reading, Test test) {
  std::optional<Edge> found;
  collected.for_each_run([&](const Run& run) {
    if (found || run.declares || run.place.input != reading.place().input ||
        run.place.member != reading.place().member)
      return;
    if (const auto edge = std::ranges::find_if(run.edges, test); edge != run.edges.end()) found = *edge;
  });
  return found;
}

// Which nodes are the file's sources; nothing if one has two rows.
std::optional<std::vector<bool>> unique_sources(const Collected& collected, const Reading& reading) {
  std::vector<bool> is_source(collected.labels().size());
  const auto repeats = [&](Edge edge) {
    is_source[edge.source].flip();
    return !is_source[edge.source];
  };
  return find_edge(collected, reading, repeats) ? std::nullopt : std::optional(std::move(is_source));
}

}  // namespace

void refuse_row_numbers(const Collected& collected, const Reading& reading, const std::string& first_row) {
  const std::optional<std::vector<bool>> is_source = unique_sources(collected, reading);
  if (!is_source ||
      find_edge(collected, reading, [&](Edge edge) -> bool { return (*is_source)[edge.target]; }))
    return;
  throw Error(
      fmt::format("{}: the first column, as in {}, only numbers the rows; give --columns 2,3, or --columns "
                  "1,2 if it holds the sources",
                  reading.report.name, excerpt(first_row)));
}

void refuse_listed_nodes(const Collected& collected, const Reading& reading) {
  const LabelTable labels = collected.labels();
  const std::optional<std::vector<bool>> is_source = unique_sources(collected, reading);
  if (!is_source) return;
  Row parts;
  const std::optional<Edge> edge = find_edge(collected, reading, [&](Edge candidate) {
    const std::string target = labels[candidate.target];
    parts.split(target, Separator::kComma);
    return parts.fields.size() > 1 && !(*is_source)[candidate.target] &&
           std::ranges::all_of(parts.fields,
                               [&](const Field& part) { return find_node(labels, part.raw).has_value(); });
  });
  if (!edge) return;
  throw Error(
      fmt::format("{}: the target {} is a list of nodes; give --input-format adjacency, or --input-format "
                  "edges if that is one label",
                  reading.report.name, excerpt(labels[edge->target])));
}

void refuse_count_line(const Collected& collected, const Reading& reading, const std::string& line) {
  Row row;
  row.split(line, Separator::kAny);
  const auto number = [&](std::size_t column) {
    return parse_number<std::uint64_t>(row[column]).value_or(UINT64_MAX);
  };
  const std::uint64_t rows = reading.edges() - 1;
  const std::uint64_t all_nodes = collected.labels().size();
  const std::uint64_t skip = reading.preamble.lines + 1;
  const auto refuse = [&](std::uint64_t lines) {
    throw Error(
        fmt::format("{}:{}: {} may count the nodes and edges; give --skip {}, or --skip 0 if it is an edge",
                    reading.report.name, skip, excerpt(line), lines));
  };
  // A matrix's size, without the banner above it.
  if (row.fields.size() == 3 && number(0) == number(1) && number(2) == rows && rows >= 3) refuse(skip);
  const bool names_follow = number(0) > 0 && number(0) < rows && number(0) + number(1) == rows &&
                            number(0) < all_nodes / 2 + 2 && all_nodes <= 2 * number(0) + 2;
  if (number(1) != rows && !names_follow && (number(0) > all_nodes || number(0) + 2 < all_nodes)) return;

  std::array<std::uint64_t, 2> uses{};
  const std::array nodes = {find_node(collected.labels(), row[0]), find_node(collected.labels(), row[1])};
  collected.for_each_run([&](const Run& run) {
    if (run.declares) return;
    for (const Edge edge : run.edges) {
      for (std::size_t i = 0; i < 2; ++i)
        uses[i] += edge.source == nodes[i] || edge.target == nodes[i] ? 1 : 0;
    }
  });
  const bool second_is_no_node = uses[1] == 1;
  const bool counts_nodes =
      number(0) == all_nodes - (uses[0] == 1 ? 1 : 0) - (second_is_no_node && nodes[0] != nodes[1] ? 1 : 0);
  const bool counts_rows = number(1) == rows;
  const int signs = (counts_nodes ? 1 : 0) + (counts_rows ? 1 : 0) + (second_is_no_node ? 1 : 0) +
                    (rows >= kBeyondChance ? 1 : 0);
  if (signs >= 3 && rows >= 3) refuse(skip);
  if (names_follow && second_is_no_node && rows >= kBeyondChance) refuse(skip + number(0));
}

}  // namespace pr_gpu
