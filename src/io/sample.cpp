#include "io/sample.h"

#include "io/fields.h"

namespace pr_gpu {

Sample::Sample(Source& source, const LineRules& rules) {
  constexpr std::size_t kRows = 1000;
  std::string_view text = source.peek_lines(rules);
  try {
    while (!text.empty() && rows.size() < kRows) {
      const std::string_view line = rules.take(text);
      const std::string_view content = trimmed(line);
      if (is_blank_row(content) || is_comment(content)) continue;
      refuse_binary(line);
      (is_marked(content) ? marked : rows).push_back(line);
    }
  } catch (const BadLine& bad) {
    source.refuse(bad);
  }
}

}  // namespace pr_gpu
