// The columns of a table that names them all, as Parquet and data frames do.
#include <fmt/format.h>

#include <algorithm>

#include "io/table/header.h"
#include "pr_gpu/arrays.h"
#include "pr_gpu/error.h"
#include "support/text.h"

namespace pr_gpu {

std::vector<std::size_t> edge_columns(const std::string& table, std::span<const std::string> names,
                                      const ReadOptions& options) {
  Row header;
  for (const std::string& name : names) {
    if (is_data_column(name)) header.fields.push_back({name});
  }
  const auto refuse = [&](std::string_view advice) {
    throw Error(fmt::format("{} has the columns {}; {}", table,
                            excerpt(fmt::to_string(fmt::join(names, ", "))), advice));
  };
  const std::size_t weights =
      options.weight.empty() ? SIZE_MAX : given_column(options.weight, header).value_or(SIZE_MAX);
  std::optional<Ends> ends =
      options.columns.empty() ? known_ends(header) : given_ends(options.columns, header);
  if (!ends && options.columns.empty() &&
      (header.fields.size() == 2 ||
       (header.fields.size() == 3 && (column_name(header[2]) == "weight" || weights == 2))))
    ends = Ends{};
  const auto [source, target] = ends.value_or(Ends{SIZE_MAX, SIZE_MAX});
  if (std::max(source, target) >= names.size()) refuse("name the source and the target with --columns A,B");
  if (options.weight.empty()) return {source, target};
  if (weights >= names.size() || weights == source || weights == target)
    refuse("name that of the weights with --weight");
  return {source, target, weights};
}

}  // namespace pr_gpu
