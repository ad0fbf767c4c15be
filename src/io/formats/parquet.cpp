// Parquet edge tables.
#include <fmt/format.h>

#include "io/formats/formats.h"
#include "io/parquet/library.h"
#include "io/table/dialect.h"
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
  std::optional<Ends> ends = given.empty() ? known_ends(header) : given_ends(given, header);
  if (!ends && given.empty() &&
      (header.fields.size() == 2 || (header.fields.size() == 3 && column_name(header[2]) == "weight")))
    ends = Ends{};
  if (!ends || std::max(ends->source, ends->target) >= names.size()) {
    throw Error(fmt::format("{} has the columns {}; name the source and the target with --columns A,B",
                            source.name(), excerpt(fmt::to_string(fmt::join(names, ", ")))));
  }

  std::vector<std::size_t> columns = {ends->source, ends->target};
  for (std::size_t column = 0; column < names.size(); ++column) {
    if (column_name(names[column]) == "type") columns.push_back(column);
  }
  SerialBatches batches(reading);
  std::uint64_t empty = 0;
  library.read(source.name(), bytes, columns, [&](std::span<const std::string_view> row) {
    if (row[0].empty() || row[1].empty()) return void(++empty);
    batches.add(row[0], row[1], row.size() > 2 && is_undirected_type(row[2]));
  });
  batches.flush();
  reading.report.notes.push_back(
      fmt::format("columns {} and {}", excerpt(names[ends->source]), excerpt(names[ends->target])));
  reading.note(empty, "row", " with an empty end skipped");
  if (header.fields.size() > 2) reading.report.notes.emplace_back("further columns ignored, weights too");
}

}  // namespace pr_gpu
