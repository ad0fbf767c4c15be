// Rows that start with two node numbers, below a header that says how many there are of each.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "io/reading.h"

namespace pr_gpu {

struct EntryRules {
  std::optional<std::uint64_t> sources{};  // their numbers run from 1 to this
  std::optional<std::uint64_t> targets{};
  bool two_sided = false;    // sources and targets are different nodes
  char prefix = 0;           // a letter before each entry
  std::string_view ignored;  // what other lines start with
};

// Returns how many there were. It reads on all threads, and declares no nodes.
std::uint64_t read_entries(Source& source, Reading& reading, const EntryRules& rules);

// The labels of a two-sided graph's nodes: "left:7" and "right:7".
std::string label_on_side(bool right, std::uint64_t number);

// Throws Error unless they are equal.
void check_count(const Source& source, std::uint64_t declared, std::uint64_t found, std::string_view noun);

// The whole numbers of a row from that column on; none if any field is something else.
std::vector<std::uint64_t> numbers_in(std::string_view line, std::size_t from = 0);

// Takes lines up to the first that does not start with one of the marks. Throws Error if there is none.
std::string_view take_header(Source& source, std::string_view marks);

}  // namespace pr_gpu
