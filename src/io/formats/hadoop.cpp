// The records that MapReduce jobs pass from round to round: URL<TAB>rank|link,link. Nothing is quoted, and
// there are no comments.
#include <algorithm>

#include "io/fields.h"
#include "io/formats/formats.h"
#include "io/formats/lists.h"
#include "support/text.h"

namespace pr_gpu {

bool is_hadoop(const Sample& sample) {
  const auto& rows = sample.rows.empty() ? sample.marked : sample.rows;
  const auto is_record = [](std::string_view line) {
    const std::size_t tab = line.find('\t');
    return tab != std::string_view::npos &&
           parse_number<double>(trimmed(line.substr(0, line.find('|', tab)).substr(tab)));
  };
  const auto has_bar = [](std::string_view line) { return holds_any(line.substr(line.find('\t')), "|"); };
  if (!std::ranges::all_of(rows, is_record) || std::ranges::none_of(rows, has_bar)) return false;
  // In "1<TAB>2|3|4" the bars separate targets.
  const auto rank_of = [](std::string_view line) {
    return trimmed(line.substr(0, line.find('|', line.find('\t'))).substr(line.find('\t')));
  };
  return std::ranges::all_of(rows,
                             [&](std::string_view line) { return rank_of(line) == rank_of(rows[0]); }) ||
         !std::ranges::all_of(rows, all_digits, rank_of);
}

void read_hadoop(Source& source, Reading& reading) {
  ListStyle style;
  style.between_targets = Separator::kComma;
  style.before_list = ListStyle::Before::kRank;
  style.quotes = ListStyle::Quotes::kNever;
  style.has_comments = false;
  style.rules = long_lines();
  read_lists(source, reading, style);
}

}  // namespace pr_gpu
