// What all formats share of reading weights.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace pr_gpu {

// Any number, in quotes or not. A comma is the decimal mark only where that is asked for.
std::optional<double> weight_number(std::string_view text, bool decimal_comma = false);

// As in "1.200" or "12,500".
bool may_group_thousands(std::string_view text, char mark);

// Why the text is no weight, to follow what holds it; nothing if it is one.
std::optional<std::string> weight_problem(std::string_view text, std::optional<double> number);

// Throws BadLine, for the line, unless the text is a weight.
double parse_weight(std::string_view text, std::string_view line, bool decimal_comma = false);

// From 0, if --weight is a number.
std::optional<std::size_t> numbered_column(std::string_view weight);

// Whether --weight means the one value that a format has for each edge: 3, "weight" or "value".
bool means_the_value(std::string_view weight);

// The value of a key in a Python dict, as NetworkX writes one after each edge.
std::optional<std::string_view> dict_value(std::string_view line, std::string_view key);

}  // namespace pr_gpu
