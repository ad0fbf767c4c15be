// Numbers and users' text, as messages show them.
#pragma once

#include <charconv>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace pr_gpu {

// Control characters become escapes, so that the text cannot steer a terminal or break a line.
std::string printable(std::string_view text);

// The start of the text, printable and in quotes.
std::string excerpt(std::string_view text);

// "1 edge", "3,216,152 edges".
std::string counted(std::uint64_t count, std::string_view noun);

// "1.5 GiB".
std::string byte_size(std::uint64_t bytes);

// "cannot open graph.txt: No such file or directory", from errno.
std::string system_failure(std::string_view action, std::string_view name);

std::string lower_case(std::string_view text);

// The value of a text that is one number and nothing else.
template <class Number>
std::optional<Number> parse_number(std::string_view text) {
  Number value{};
  const char* const end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), end, value);
  if (error != std::errc() || stop != end) return std::nullopt;
  return value;
}

}  // namespace pr_gpu
