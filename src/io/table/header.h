// Telling a table's header from its first edge, and finding the columns of both ends.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "io/fields.h"

namespace pr_gpu {

struct Ends {
  std::size_t source = 0;
  std::size_t target = 1;
};

struct Header {
  std::size_t row;  // within the sample; those before it are titles
  Ends ends;
  bool names_ends;  // by words that are known, or that --columns gave
};

// "From_Node ID" is "from".
std::string column_name(std::string_view field);

// pandas puts its index last, as columns of its own.
inline bool is_data_column(std::string_view name) { return !name.starts_with("__index_level_"); }

// Where the row has fields such as "source" and "target".
std::optional<Ends> known_ends(const Row& row);

// A number from 1, or a name in the row.
std::optional<std::size_t> given_column(const std::string& column, const Row& row = {});

// Where --columns puts them. Without a row that has the names which it gives, nowhere.
std::optional<Ends> given_ends(std::span<const std::string> columns, const Row& row = {});

// Throws BadLine for a row that could be an edge as well, or if no row has the names of --columns.
std::optional<Header> find_header(std::span<const std::string_view> sample, Separator separator,
                                  std::span<const std::string> columns, std::optional<std::uint64_t> skip);

// Where a header that is written as a comment puts them, as in "# id,source,target", unless the first line is
// one.
std::optional<Ends> commented_ends(std::string_view comment, std::string_view first_line, Separator separator,
                                   std::span<const std::string> columns);

// Whether one of the first rows names both ends.
bool has_named_header(std::span<const Row> rows, std::span<const std::string> columns);

}  // namespace pr_gpu
