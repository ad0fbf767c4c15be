#include "io/weights.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "io/fields.h"
#include "io/lines.h"
#include "support/text.h"

namespace pr_gpu {

std::optional<double> weight_number(std::string_view text, bool decimal_comma) {
  if (const std::optional<double> plain = parse_number<double>(text)) return plain;
  if (text.size() > 1 && text.front() == '"' && text.back() == '"') text = text.substr(1, text.size() - 2);
  text = trimmed(text);
  std::string digits(text.substr(text.starts_with('+') ? 1 : 0));
  if (decimal_comma) std::ranges::replace(digits, ',', '.');
  return parse_number<double>(digits);
}

bool may_group_thousands(std::string_view text, char mark) {
  if (text.starts_with('"')) text = text.substr(1, text.size() - 2);
  const std::size_t at = text.find(mark);
  return at - 1 < 3 && at + 4 == text.size() && text[0] != '0' && all_digits(text.substr(0, at)) &&
         all_digits(text.substr(at + 1));
}

std::optional<std::string> weight_problem(std::string_view text, std::optional<double> number) {
  if (number && *number >= 0 && std::isfinite(*number)) return std::nullopt;
  if (text.empty()) return "has no weight; give it one";
  return fmt::format("has the weight {}, which is {}", excerpt(text),
                     !number       ? "no number that fp64 holds; write it as in 1234.5"
                     : *number < 0 ? "negative; correct it"
                                   : "not finite; correct it");
}

double parse_weight(std::string_view text, std::string_view line, bool decimal_comma) {
  const std::optional<double> number = weight_number(text, decimal_comma);
  if (const std::optional<std::string> problem = weight_problem(text, number)) throw BadLine{line, *problem};
  if (decimal_comma && may_group_thousands(text, '.'))
    throw BadLine{line,
                  "has the weight " + excerpt(text) +
                      ", whose point may mark thousands; leave it out, or write a comma for a fraction"};
  return number.value_or(0);
}

std::optional<std::size_t> numbered_column(std::string_view weight) {
  const std::size_t number = parse_number<std::size_t>(weight).value_or(0);
  return number > 0 ? std::optional(number - 1) : std::nullopt;
}

bool means_the_value(std::string_view weight) {
  return weight == "3" || lower_case(weight) == "weight" || lower_case(weight) == "value";
}

std::optional<std::string_view> dict_value(std::string_view line, std::string_view key) {
  for (std::size_t at = line.find('{'); (at = line.find(key, at)) != std::string_view::npos; ++at) {
    std::string_view rest = line.substr(at + key.size());
    if (!holds_any(line.substr(at - 1, 1), "'\"") || !rest.starts_with(line[at - 1]) ||
        !rest.substr(1).starts_with(':'))
      continue;
    rest = rest.substr(2, rest.find_first_of(",}") - 2);
    // NumPy's numbers come as np.float64(0.5).
    if (rest.ends_with(')')) rest = rest.substr(0, rest.size() - 1).substr(rest.find('(') + 1);
    return trimmed(rest);
  }
  return std::nullopt;
}

}  // namespace pr_gpu
