// Rows of a source and a list of its targets, which several formats are.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "io/fields.h"
#include "io/reading.h"

namespace pr_gpu {

struct ListStyle {
  enum class Before { kNothing, kDegree, kRank };
  enum class Quotes { kNever, kWhereNeeded, kAlways };

  std::string_view joint;  // ":" or "->" after the source, or else the columns' separator follows it
  Separator between_columns = Separator::kBlanks;
  Separator between_targets = Separator::kBlanks;
  std::size_t source_column = 0;
  std::size_t list_column = 1;
  bool list_is_one_column = false;  // otherwise it is the rest of the row
  Before before_list = Before::kNothing;
  Quotes quotes = Quotes::kWhereNeeded;
  bool terminated = false;  // -1 closes each row
  bool numeric = false;
  bool has_comments = true;
  std::string heading;
  LineRules rules;
};

struct ListRow {
  Field source;
  std::string_view list;
  bool in_brackets = false;

  // Throws BadLine if it has no source.
  ListRow(std::string_view line, const ListStyle& style);
};

void read_lists(Source& source, Reading& reading, const ListStyle& style);

}  // namespace pr_gpu
