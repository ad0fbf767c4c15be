#include "io/formats/lists.h"

#include <fmt/format.h>

#include <algorithm>

#include "io/formats/plain_lists.h"
#include "io/line_chunks.h"
#include "io/scan.h"
#include "support/text.h"

namespace pr_gpu {
namespace {

// A URL's colon is followed by more of it.
std::size_t find_joint(std::string_view line, std::string_view joint) {
  const std::size_t from = line.starts_with('"') ? std::min(past_closing_quote(line), line.size()) : 0;
  for (std::size_t at = from; (at = line.find(joint, at)) != std::string_view::npos; ++at) {
    if (joint != ":" || at + 1 == line.size() || holds_any(line.substr(at + 1, 1), " \t[")) return at;
  }
  return line.find(joint, from);
}

class ListParser {
 public:
  ListParser(Reading& reading, const ListStyle& style) : reading_(reading), style_(style), plain_(style) {}

  std::uint64_t parse(const Chunk& chunk) {
    Worker& worker = workers_.local();
    worker.chunk = chunk.index;
    worker.room.clear();
    worker.room.resize(chunk.text.size() / 2 + 1);
    std::uint64_t lines = 0;
    for (std::string_view text = chunk.text; !text.empty(); ++lines) {
      if (!keeps_ranks()) lines += plain_.take(text, worker.room, worker.edges, worker.nodes);
      if (text.empty()) break;
      const std::string_view line = style_.rules.take(text);
      if (style_.rules.separator != 0) lines += count_line_ends(line);
      parse_row(line, worker);
    }
    reading_.collect(chunk.index, worker.edges);
    reading_.collect(chunk.index, worker.nodes);
    if (keeps_ranks()) reading_.collect(std::exchange(worker.stored, {}));
    reading_.marked_rows.add(worker.marked_rows);
    return lines;
  }

  void report() {
    std::uint64_t comments = reading_.preamble.comments;
    workers_.for_each([&](const Worker& worker) { comments += worker.comments; });
    reading_.report.notes.push_back(fmt::format("targets separated by {}", name_of(style_.between_targets)));
    if (!style_.heading.empty()) reading_.report.notes.emplace_back("with a header");
    if (style_.terminated) reading_.report.notes.emplace_back("rows closed by -1");
    if (style_.before_list == ListStyle::Before::kRank && !keeps_ranks())
      reading_.report.notes.emplace_back("stored ranks not used");
    reading_.note(comments, "comment line");
  }

 private:
  struct Worker {
    std::uint64_t chunk = 0;
    EdgeBatch edges;
    NodeBatch nodes;
    Buffer<Edge> room;
    std::vector<MarkedRow> marked_rows;
    RankFile stored;
    std::uint64_t comments = 0;
  };

  bool keeps_ranks() const { return reading_.options().stored_ranks; }

  std::string_view label(const Field& field, bool in_brackets, std::string_view line, Worker& worker) const {
    const std::string_view raw = field.raw;
    if (in_brackets && raw.starts_with('\'')) {
      if (raw.size() < 2 || !raw.ends_with('\''))
        throw BadLine{line, "has a separator within single quotes; use double quotes or JSON"};
      return raw.substr(1, raw.size() - 2);
    }
    if (!field.quoted || style_.quotes == ListStyle::Quotes::kNever) return raw;
    const std::string_view inside = field.inside_quotes();
    if (holds_any(inside, "\"")) return worker.edges.keep(field.unquoted());
    return style_.quotes == ListStyle::Quotes::kAlways || is_marked(inside) || holds_any(inside, " \t,;")
               ? inside
               : raw;
  }

  // Takes what stands around the targets, and returns the degree that it gives.
  std::optional<std::uint64_t> take_frame(std::string_view line, std::string_view& list,
                                          Worker& worker) const {
    if (style_.terminated) {
      if (!list.ends_with("-1") ||
          (list.size() > 2 && !holds_any(list.substr(list.size() - 3, 1), " \t,;"))) {
        throw BadLine{line, "does not end in -1 as the first rows do; the file may be truncated"};
      }
      list.remove_suffix(2);
    }
    if (style_.before_list == ListStyle::Before::kRank) {
      const std::size_t bar = std::min(list.find('|'), list.size());
      const std::optional<double> rank = parse_number<double>(trimmed(list.substr(0, bar)));
      if (!rank) throw BadLine{line, "is not a record of the form URL<TAB>rank|link,link; correct it"};
      if (keeps_ranks() && (*rank < 0 || !(*rank < 1e200)))
        throw BadLine{line, "stores a rank that is negative or out of range; correct it"};
      if (keeps_ranks()) worker.stored.ranks.push_back(*rank);
      list.remove_prefix(std::min(bar + 1, list.size()));
    }
    if (style_.before_list != ListStyle::Before::kDegree) return std::nullopt;
    const auto degree = parse_number<std::uint64_t>(take_field(list, Separator::kAny).raw);
    if (!degree)
      throw BadLine{line, "has no degree after its source; correct it, or give --input-format adjacency"};
    return degree;
  }

  Field take_target(std::string_view& list) const {
    if (style_.quotes != ListStyle::Quotes::kNever) return take_field(list, style_.between_targets);
    const std::string_view raw =
        list.substr(0, find_byte(list, 0, static_cast<char>(style_.between_targets)));
    list.remove_prefix(std::min(list.size(), raw.size() + 1));
    return {trimmed(raw)};
  }

  void parse_row(std::string_view line, Worker& worker) const {
    const std::string_view content = trimmed(line);
    if (content.empty() || content == style_.heading ||
        (style_.has_comments && style_.rules.separator == 0 && is_blank_row(content)))
      return;
    const std::optional<bool> told = reading_.options().marked_rows_are_data;
    const bool marked = style_.has_comments && is_marked(content);
    if (marked && (is_comment(content) || !told.value_or(!style_.numeric))) {
      ++worker.comments;
      return;
    }
    refuse_binary(line);
    ListRow row(line, style_);
    const std::optional<std::uint64_t> degree = take_frame(line, row.list, worker);
    const std::string_view source = label(row.source, row.in_brackets, line, worker);
    if (keeps_ranks()) worker.stored.labels.push_back(source);
    MarkedRow* const waiting = marked && !told
                                   ? &worker.marked_rows.emplace_back(MarkedRow{
                                         worker.chunk,
                                         {std::string(source)},
                                         style_.between_columns != Separator::kBlanks && !row.list.empty(),
                                         false})
                                   : nullptr;

    std::uint64_t count = 0;
    while (!row.list.empty()) {
      const std::string_view target = label(take_target(row.list), row.in_brackets, line, worker);
      if (target.empty() || target == "\"\"") continue;
      if (style_.numeric && holds_any(target, "[]{}():"))
        throw BadLine{line, "has " + excerpt(target) + " among numbers; correct it"};
      waiting != nullptr ? void(waiting->labels.emplace_back(target)) : worker.edges.add(source, target);
      ++count;
    }
    if (count == 0 && waiting == nullptr) worker.nodes.add(source);
    if (degree.value_or(count) != count) {
      throw BadLine{
          line, fmt::format("gives the degree {} but lists {}; correct it, or give --input-format adjacency",
                            degree.value_or(0), counted(count, "target"))};
    }
  }

  Reading& reading_;
  const ListStyle& style_;
  PlainLists plain_;
  PerThread<Worker> workers_;
};

}  // namespace

ListRow::ListRow(std::string_view line, const ListStyle& style) : list(without_mark(line)) {
  if (!style.joint.empty() || style.quotes == ListStyle::Quotes::kNever) {
    const std::size_t joint =
        std::min(style.joint.empty() ? list.find('\t') : find_joint(list, style.joint), list.size());
    source.raw = trimmed(list.substr(0, joint));
    source.quoted = source.raw.starts_with('"') && past_closing_quote(source.raw) == source.raw.size();
    list.remove_prefix(std::min(list.size(), joint + std::max<std::size_t>(style.joint.size(), 1)));
  } else {
    std::string_view rest = list;
    list = list.substr(list.size());
    for (std::size_t column = 0; !rest.empty() && column <= std::max(style.source_column, style.list_column);
         ++column) {
      if (column == style.list_column) list = rest;
      if (column == style.list_column && !style.list_is_one_column) break;
      const Field field = take_field(rest, style.between_columns);
      if (column == style.source_column) source = field;
      if (column == style.list_column) list = field.quoted ? field.inside_quotes() : field.raw;
    }
  }
  if (source.raw.empty() || source.raw == "\"\"") throw BadLine{line, "has no source; correct it"};

  list = trimmed(list);
  if (style.quotes == ListStyle::Quotes::kNever || style.rules.separator != 0 || list.size() < 2) return;
  const std::size_t close = list.size() - (list.back() == ',' ? 2 : 1);
  // A label may be in parentheses.
  in_brackets = (list[0] == '[' && list[close] == ']') || (list[0] == '{' && list[close] == '}');
  if (in_brackets) list = trimmed(list.substr(1, close - 1));
}

void read_lists(Source& source, Reading& reading, const ListStyle& style) {
  ListParser parser(reading, style);
  parse_in_chunks(source, style.rules, [&](const Chunk& chunk) { return parser.parse(chunk); });
  parser.report();
}

}  // namespace pr_gpu
