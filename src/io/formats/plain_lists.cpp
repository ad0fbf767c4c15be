#include "io/formats/plain_lists.h"

#include "io/scan.h"
#include "support/dispatch.h"

namespace pr_gpu {
namespace {

using Before = ListStyle::Before;

// A number such as 0.25 or 1.5E-7, with digits few enough to be in range.
inline bool skip_rank(const char*& at) {
  const auto digits = [&](unsigned most) {
    const unsigned length = std::countr_zero(non_digits(at));
    at += length;
    return length - 1 < most;
  };
  if (!digits(30) || (*at == '.' && !(++at, digits(30)))) return false;
  return (*at != 'e' && *at != 'E') || (at += at[1] == '-' ? 2 : 1, digits(2));
}

}  // namespace

PlainLists::PlainLists(const ListStyle& style)
    : style_(style),
      applies_(style.source_column == 0 && style.list_column == 1 && !style.list_is_one_column &&
               style.joint.size() <= 1 &&
               (style.before_list == Before::kRank || style.between_columns == style.between_targets)) {
  separators_[static_cast<unsigned char>(style.between_targets)] = style.between_targets != Separator::kAny;
  if (style.between_targets != Separator::kAny) return;
  for (const unsigned char c : {' ', '\t', ',', ';'}) separators_[c] = true;
}

inline bool PlainLists::take_opening(const char*& at, Opening& opening) const {
  if (!take_number(at, opening.source)) return false;
  if (style_.before_list == Before::kRank) return *at++ == '\t' && skip_rank(at) && *at++ == '|';
  if (!style_.joint.empty()) {
    if (*at++ != ':' || (*at != ' ' && *at != '\n' && *at != '\r')) return false;
    opening.in_brackets = at[0] == ' ' && at[1] == '[';
    at += opening.in_brackets ? 2 : 0;
  }
  return style_.before_list == Before::kNothing || (separates(*at++) && take_number(at, opening.degree));
}

// One look finds where all the numbers within 64 bytes end, so that none waits for the one before.
inline bool PlainLists::take_targets(const char*& at, std::uint32_t source, Edge*& to) const {
  while (true) {
    const char* const base = at;
    std::uint64_t stops = (non_digits(base) & UINT32_MAX) | non_digits(base + 32) << 32;
    if (stops == 0) return false;
    for (; stops != 0; stops &= stops - 1) {
      const char* const stop = base + std::countr_zero(stops);
      if (stop > at) {
        to->source = source;
        if (!to_number(at, stop - at, to++->target)) return false;
      }
      at = stop;
      if (!separates(*stop)) return true;
      ++at;
    }
  }
}

inline bool PlainLists::take_closing(const char*& at, const Opening& opening, std::size_t targets) const {
  if (style_.terminated && !(separates(at[-1]) && *at++ == '-' && *at++ == '1')) return false;
  if (opening.in_brackets && *at++ != ']') return false;
  return style_.before_list != Before::kDegree || opening.degree == targets;
}

PR_GPU_FOR_EACH_CPU std::uint64_t PlainLists::take(std::string_view& text, std::span<Edge> room,
                                                   EdgeBatch& edges, NodeBatch& nodes) const {
  const char* row = text.data();
  Edge* filled = room.data();
  std::uint64_t rows = 0;
  for (; applies_ && row < text.end(); ++rows) {
    const char* at = row;
    Edge* to = filled;
    Opening opening;
    if (!take_opening(at, opening) || !take_targets(at, opening.source, to) ||
        !take_closing(at, opening, to - filled) ||
        static_cast<std::size_t>(at - row) > style_.rules.longest || !skip_line_end(at, text.end())) {
      break;
    }
    if (to == filled) nodes.add(opening.source);
    filled = to;
    row = at;
  }
  edges.add(std::span(room.data(), filled));
  text = {row, text.end()};
  return rows;
}

}  // namespace pr_gpu
