// METIS: "nodes edges [format [weights a node]]", then a line of neighbours for each node, which may be
// blank.
#include <fmt/format.h>

#include <algorithm>

#include "io/fields.h"
#include "io/formats/entries.h"
#include "io/formats/formats.h"
#include "io/weights.h"
#include "support/text.h"

namespace pr_gpu {

bool fits_metis(const Sample& sample) {
  if (sample.rows.size() < 2) return false;
  const std::vector<std::uint64_t> size = numbers_in(sample.rows[0]);
  if (size.size() < 2 || size.size() > 4) return false;
  const auto differs = [&](std::string_view line) { return numbers_in(line).size() != size.size(); };
  return std::ranges::any_of(sample.rows, differs) ||
         (size[0] > 2 && size[0] * size.size() == 2 * size[1] && sample.rows.size() <= size[0] + 1);
}

void read_metis(Source& source, Reading& reading) {
  const std::string_view header = take_header(source, "%");
  std::vector<std::uint64_t> size = numbers_in(header);
  const std::uint64_t format = size.size() > 2 ? size[2] : 0;
  if (size.size() < 2 || size.size() > 4 || format % 10 > 1 || format / 10 % 10 > 1 || format / 100 > 1) {
    source.refuse(
        header,
        "is not a METIS header such as \"4 5\" or \"4 5 011\"; correct it, or give another --input-format");
  }
  const std::uint64_t nodes = size[0];
  if (const auto problem = reading.refusal_of(nodes)) source.refuse(header, *problem);
  const bool has_weights = format % 10 == 1;
  const std::uint64_t leading =
      format / 100 + format / 10 % 10 * (size.size() > 3 ? std::min<std::uint64_t>(size[3], UINT32_MAX) : 1);

  reading.offer_the_value();
  SerialBatches batches(reading);
  std::uint64_t ends = 0;
  std::uint64_t node = 0;
  std::uint64_t loops = 0;
  source.for_each_line(long_lines(), [&](std::string_view line) {
    std::string_view rest = trimmed(line);
    if (rest.starts_with('%')) return;
    if (++node > nodes && !rest.empty()) {
      throw BadLine{
          line,
          fmt::format(
              "comes after the lines of all {}; correct the METIS header, or give another --input-format",
              counted(nodes, "node"))};
    }
    const std::uint64_t loops_before = loops;
    for (std::uint64_t column = 0; !rest.empty(); ++column) {
      const std::string_view field = take_field(rest, Separator::kBlanks).raw;
      if (column < leading) continue;
      const std::uint64_t neighbour = parse_number<std::uint64_t>(field).value_or(0);
      if (neighbour - 1 >= nodes) {
        throw BadLine{
            line,
            fmt::format(
                "has {}, which is no METIS node from 1 to {}; correct it, or give another --input-format",
                excerpt(field), nodes)};
      }
      const std::string_view value = has_weights ? take_field(rest, Separator::kBlanks).raw : "1";
      ++ends;
      if (neighbour == node && loops++ > loops_before) continue;
      batches.add(static_cast<NodeId>(node), static_cast<NodeId>(neighbour),
                  reading.wants_weights() ? std::optional(parse_weight(value, line)) : std::nullopt);
    }
  });
  batches.flush();
  // Each edge is listed at both ends, and a loop once or twice.
  if (ends + loops != 2 * size[1] && ends != 2 * size[1])
    check_count(source, 2 * std::min(size[1], UINT64_MAX / 2), ends, "neighbour");
  reading.declare_nodes(1, nodes);
  reading.report.direction = Direction::kUndirected;
  reading.note_weights(has_weights);
}

}  // namespace pr_gpu
