// Parquet edge tables.
#include <fmt/format.h>

#include "io/formats/formats.h"
#include "io/parquet/library.h"
#include "io/table/dialect.h"
#include "io/table/header.h"
#include "io/weights.h"
#include "pr_gpu/arrays.h"
#include "pr_gpu/error.h"
#include "support/text.h"

namespace pr_gpu {

void read_parquet(Source& source, Reading& reading) {
  const ParquetLibrary& library = parquet_library();
  const std::string_view bytes = source.peek_all();
  const std::vector<std::string> names = library.column_names(source.name(), bytes);
  std::vector<std::size_t> columns = edge_columns(source.name(), names, reading.options());
  const bool has_weights = columns.size() > 2;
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
    const std::optional<double> weight = has_weights ? weight_number(row[2]) : std::nullopt;
    if (const auto problem = has_weights ? weight_problem(row[2], weight) : std::nullopt)
      throw Error(fmt::format("{}: row {} {}", source.name(), rows, *problem));
    batches.add_either(row[0], row[1], row.size() > type && is_undirected_type(row[type]), weight);
  });
  batches.flush();
  reading.report.notes.push_back(
      fmt::format("columns {} and {}", excerpt(names[columns[0]]), excerpt(names[columns[1]])));
  reading.note(empty, "row", " with an empty end skipped");
  if (has_weights) return reading.note_weights(true);
  if (std::ranges::count_if(names, is_data_column) > 2)
    reading.report.notes.emplace_back("further columns ignored, weights too");
}

}  // namespace pr_gpu
