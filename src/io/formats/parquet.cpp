// Parquet edge tables.
#include <fmt/format.h>

#include "io/formats/formats.h"
#include "io/parquet/library.h"
#include "io/table/dialect.h"
#include "io/weights.h"
#include "pr_gpu/error.h"
#include "support/text.h"

namespace pr_gpu {

void read_parquet(Source& source, Reading& reading) {
  const ParquetLibrary& library = parquet_library();
  const std::string_view bytes = source.peek_all();
  const std::vector<std::string> names = library.column_names(source.name(), bytes);
  Row header;
  for (const std::string& name : names) {
    if (!name.starts_with("__index_level_")) header.fields.push_back({name});  // pandas puts those last
  }
  const std::vector<std::string>& given = reading.options().columns;
  const std::optional<std::size_t> weight_column =
      reading.wants_weights() ? given_column(reading.options().weight, header) : std::nullopt;
  std::optional<Ends> ends = given.empty() ? known_ends(header) : given_ends(given, header);
  if (!ends && given.empty() &&
      (header.fields.size() == 2 ||
       (header.fields.size() == 3 && (column_name(header[2]) == "weight" || weight_column == 2U))))
    ends = Ends{};
  if (!ends || std::max(ends->source, ends->target) >= names.size()) {
    throw Error(fmt::format("{} has the columns {}; name the source and the target with --columns A,B",
                            source.name(), excerpt(fmt::to_string(fmt::join(names, ", ")))));
  }

  std::vector<std::size_t> columns = {ends->source, ends->target};
  if (reading.wants_weights()) {
    if (weight_column.value_or(SIZE_MAX) >= names.size() || std::ranges::count(columns, weight_column) > 0) {
      throw Error(fmt::format("{} has the columns {}; name that of the weights with --weight", source.name(),
                              excerpt(fmt::to_string(fmt::join(names, ", ")))));
    }
    columns.push_back(weight_column.value_or(0));
  }
  const std::size_t type = columns.size();
  for (std::size_t column = 0; column < names.size(); ++column) {
    if (column_name(names[column]) == "type") columns.push_back(column);
  }
  SerialBatches batches(reading);
  std::uint64_t empty = 0;
  std::uint64_t rows = 0;
  library.read(source.name(), bytes, columns, [&](std::span<const std::string_view> row) {
    ++rows;
    if (row[0].empty() || row[1].empty()) return void(++empty);
    const std::optional<double> weight = weight_column ? weight_number(row[2]) : std::nullopt;
    if (const auto problem = weight_column ? weight_problem(row[2], weight) : std::nullopt)
      throw Error(fmt::format("{}: row {} {}", source.name(), rows, *problem));
    batches.add_either(row[0], row[1], row.size() > type && is_undirected_type(row[type]), weight);
  });
  batches.flush();
  reading.report.notes.push_back(
      fmt::format("columns {} and {}", excerpt(names[ends->source]), excerpt(names[ends->target])));
  reading.note(empty, "row", " with an empty end skipped");
  if (weight_column) return reading.note_weights(true);
  if (header.fields.size() > 2) reading.report.notes.emplace_back("further columns ignored, weights too");
}

}  // namespace pr_gpu
