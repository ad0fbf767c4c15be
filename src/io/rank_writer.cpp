#include <fmt/compile.h>
#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <array>

#include "io/label_spelling.h"
#include "io/parquet/library.h"
#include "pr_gpu/error.h"
#include "pr_gpu/ranks.h"
#include "support/arithmetic.h"
#include "support/parallel.h"

namespace pr_gpu {
namespace {

constexpr std::size_t kRowsPerTask = 1 << 14;

void append_json_label(std::string_view label, std::string& text) {
  if (std::ranges::all_of(label, [](char c) { return c >= ' ' && c <= '~' && c != '"' && c != '\\'; })) {
    text.append(1, '"').append(label).append(1, '"');
    return;
  }
  try {
    text += nlohmann::json(label).dump();
  } catch (const nlohmann::json::type_error&) {
    throw Error("the label " + excerpt(label) + " is not UTF-8, which JSON needs; use --format tsv or csv");
  }
}

// With what separates it from its value.
inline void append_any_label(std::string_view label, Format format, std::string& text) {
  if (format == Format::kJson) {
    append_json_label(label, text);
    text += ": ";
  } else if (format == Format::kCsv) {
    append_label(label, needs_csv_quotes(label), needs_formula_guard(label), text);
    text += ',';
  } else {
    append_tsv_label(label, text);
    text += '\t';
  }
}

// Ties are common, and come together.
class RankSpeller {
 public:
  std::string_view operator()(double rank) {
    if (rank != rank_) size_ = fmt::format_to(digits_.data(), FMT_COMPILE("{}"), rank) - digits_.data();
    rank_ = rank;
    return {digits_.data(), size_};
  }

 private:
  double rank_ = -1;
  std::array<char, 32> digits_{};
  std::size_t size_ = 0;
};

void append_rows(const Ranking& ranking, const Labels& labels, Format format, std::string_view prefix,
                 bool is_first, std::size_t begin, std::size_t end, std::string& text) {
  constexpr std::size_t kAhead = 8;  // the labels are read in no order
  RankSpeller spell;
  for (std::size_t row = begin; row < end; ++row) {
    if (row + 2 * kAhead < end) __builtin_prefetch(&labels.starts[ranking.nodes[row + 2 * kAhead]]);
    if (row + kAhead < end) __builtin_prefetch(labels[ranking.nodes[row + kAhead]].data());
    const std::string_view label = labels[ranking.nodes[row]];
    if (!prefix.empty()) text += prefix;
    if (format == Format::kJson) text += is_first && row == 0 ? "\n    " : ",\n    ";
    append_any_label(label, format, text);
    text += spell(ranking.ranks[row]);
    if (format != Format::kJson) text += '\n';
  }
}

std::string spelled_key(const RankGroup& group, Format format) {
  std::string text;
  append_any_label(group.key, format, text);
  return text;
}

std::string opening_of(Format format, const std::optional<RankGroup>& group) {
  if (format == Format::kJson)
    return fmt::format("{}{}{{\n  \"rank\": {{", group && group->is_first ? "{" : "",
                       group ? spelled_key(*group, format) : "");
  if (format != Format::kCsv || (group && !group->is_first)) return "";
  return (group ? group->column + "," : "") + "label,rank\n";
}

std::string json_ending(const Solution& solution) {
  return fmt::format(
      "\n  }},\n  \"converged\": {},\n  \"iterations\": {},\n  \"delta\": {},\n  \"rank_sum\": {},\n"
      "  \"error_bound\": {}{}\n}}",
      solution.converged, solution.steps,
      std::isnan(solution.last.delta) ? "null" : fmt::to_string(solution.last.delta), solution.last.rank_sum,
      solution.error_bound ? fmt::to_string(*solution.error_bound) : "null",
      solution.stop == Stop::kOrderProved ? ",\n  \"order_proved\": true" : "");
}

}  // namespace

void write_ranks(const RankSource& source, const Solution& solution, Format format, const TextSink& sink,
                 const std::optional<RankGroup>& group) {
  if (format == Format::kParquet) {
    const auto feed = [&](const ParquetLibrary::RanksSink& add) {
      source([&](const Ranking& ranking, const Labels& labels) {
        add(ranking.ranks, [&](std::size_t row) { return labels[ranking.nodes[row]]; });
      });
    };
    return parquet_library().write_ranks(feed, sink);
  }
  const std::string opening = opening_of(format, group);
  const std::string prefix = group && format != Format::kJson ? spelled_key(*group, format) : "";
  PerThread<std::string> texts;
  bool is_first = true;
  source([&](const Ranking& ranking, const Labels& labels) {
    const std::size_t rows = ranking.nodes.size();
    parallel_in_order(
        std::max<std::size_t>(ceil_div(rows, kRowsPerTask), 1),
        [&](std::size_t task) {
          std::string& text = texts.local();
          text = is_first && task == 0 ? opening : "";
          append_rows(ranking, labels, format, prefix, is_first, task * kRowsPerTask,
                      std::min(rows, (task + 1) * kRowsPerTask), text);
        },
        [&](std::size_t) { sink(texts.local()); });
    is_first = false;
  });
  if (format == Format::kJson) sink(json_ending(solution) + (!group ? "\n" : group->is_last ? "}\n" : ",\n"));
}

}  // namespace pr_gpu
