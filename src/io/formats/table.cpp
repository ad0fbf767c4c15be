// Edge lists and tables: a source and a target in each row.
#include <fmt/format.h>

#include <algorithm>

#include "io/formats/formats.h"
#include "io/label_spelling.h"
#include "io/line_chunks.h"
#include "io/table/lookalikes.h"
#include "io/table/plain_rows.h"
#include "io/table/weight_column.h"
#include "io/weights.h"
#include "support/text.h"

namespace pr_gpu {
namespace {

class TableParser {
 public:
  TableParser(Source& source, Reading& reading) : reading_(reading) {
    if (!reading.preamble.written_as.empty()) {
      dialect_ = own_dialect(reading.preamble.written_as);
      reading.offer_the_value();
      if (reading.wants_weights()) dialect_.weight_column = 2;
      return;
    }
    try {
      judge(source);
    } catch (const BadLine& bad) {
      source.refuse(bad);
    }
  }

  void read(Source& source) {
    const LineRules rules = dialect_.line_rules();
    parse_in_chunks(source, rules, [&](const Chunk& chunk) {
      Worker& worker = workers_.local();
      worker.chunk = chunk.index;
      std::uint64_t lines = 0;
      for (std::string_view text = chunk.text; !text.empty();) {
        lines += take_plain_rows(text, dialect_, worker.batch);
        if (text.empty()) break;
        const std::string_view line = rules.take(text);
        const std::uint64_t inner_ends = rules.separator == 0 ? 0 : count_line_ends(line);
        parse_row(line, inner_ends > 0, worker);
        lines += 1 + inner_ends;
      }
      reading_.collect(chunk.index, worker.batch.edges);
      reading_.marked_rows.add(worker.marked_rows);
      return lines;
    });
    report();
  }

 private:
  struct Worker {
    std::uint64_t chunk = 0;
    TableBatch batch;
    Row row;
    std::vector<MarkedRow> marked_rows;
    std::uint64_t comments = 0;
    std::uint64_t empty_ends = 0;
    bool further_columns = false;
  };

  void judge(Source& source) {
    ReadOptions options = reading_.options();
    Sample sample(source, {});
    // Where every row is marked, the marks are part of the labels.
    const bool all_marked = sample.rows.empty() && options.marked_rows_are_data != false;
    const auto rows = [&]() -> const auto& { return all_marked ? sample.marked : sample.rows; };
    if (rows().empty()) return;
    dialect_.separator = find_separator(rows(), options);
    if (dialect_.line_rules().separator != 0) sample = Sample(source, dialect_.line_rules());
    if (rows().empty()) return;
    const std::string& comment = reading_.preamble.last_comment;
    const std::optional<Ends> ends =
        all_marked ? std::nullopt : commented_ends(comment, rows()[0], dialect_.separator, options.columns);
    if (ends && (ends->source != 0 || ends->target != 1 || !options.columns.empty())) {
      options.columns = {std::to_string(ends->source + 1), std::to_string(ends->target + 1)};
    }
    dialect_ = find_dialect(rows(), dialect_.separator, options);
    dialect_.is_table = dialect_.is_table || !reading_.preamble.konect.empty();
    if (reading_.wants_weights()) find_weights(rows(), comment, options.weight, dialect_);
    if (reading_.is_mirrored()) dialect_.type_column.reset();
    if (ends) commented_header_ = comment;
    reading_.has_header = !dialect_.headings.empty();
    reading_.needs_header =
        reading_.options().columns.empty() && (dialect_.ends.source != 0 || dialect_.ends.target != 1);
    refuse_lookalikes(rows(), dialect_, reading_);
    for (const std::string_view line : sample.marked) {
      if (!all_marked && line.data() < sample.rows[0].data()) marked_at_top_.emplace_back(line);
    }
    std::ranges::sort(marked_at_top_);
  }

  std::string_view label(std::size_t column, Worker& worker) const {
    const Field& field = worker.row.fields[column];
    std::string_view text = field.raw;
    if (dialect_.unquotes(field)) {
      text = holds_any(field.inside_quotes(), "\"") ? worker.batch.edges.keep(field.unquoted())
                                                    : field.inside_quotes();
    }
    return dialect_.is_own && dialect_.separator == Separator::kComma ? without_formula_guard(text) : text;
  }

  std::string_view type_of(const Row& row) const {
    if (!dialect_.type_column || row[*dialect_.type_column].empty()) return {};
    const Field& field = row.fields[*dialect_.type_column];
    return field.quoted ? field.inside_quotes() : field.raw;
  }

  std::optional<double> weight_of(std::string_view line, const Row& row) const {
    if (!reading_.wants_weights()) return std::nullopt;
    return parse_weight(dialect_.weight_text(line, row), line, dialect_.has_decimal_comma);
  }

  // False if the row is data like any other.
  bool set_aside_if_marked(std::string_view line, Worker& worker) const {
    Row& row = worker.row;
    const std::optional<bool> told = reading_.options().marked_rows_are_data;
    const bool has_shape = told != false && !is_comment(trimmed(line)) &&
                           trimmed(line) != commented_header_ && dialect_.split(line, row) &&
                           (row.columns == dialect_.columns || row.fields.size() == dialect_.width) &&
                           !known_ends(row) &&
                           (!dialect_.is_weighted() || weight_number(dialect_.weight_text(line, row), true));
    const bool in_other_column = dialect_.ends.source != 0 && dialect_.ends.target != 0;
    const bool ends_fit = has_shape && (!dialect_.numeric || (all_digits(row[dialect_.ends.source]) &&
                                                              all_digits(row[dialect_.ends.target])));
    if ((has_shape && told == true) ||
        (ends_fit && (in_other_column || dialect_.ends.target == 0 || is_undirected_type(type_of(row)))))
      return false;
    if (!ends_fit) {
      ++worker.comments;
      return true;
    }
    const std::string_view target = label(dialect_.ends.target, worker);
    worker.marked_rows.push_back({worker.chunk,
                                  {std::string(row[0]), std::string(target)},
                                  dialect_.separator != Separator::kBlanks,
                                  std::ranges::binary_search(marked_at_top_, line),
                                  weight_of(line, row)});
    return true;
  }

  void parse_row(std::string_view line, bool spans_lines, Worker& worker) const {
    Row& row = worker.row;
    const std::string_view content = trimmed(line);
    // Among words, a comma may be a label too.
    if (is_blank_row(content) && (dialect_.numeric || !dialect_.split(line, row))) return;
    if (dialect_.is_heading(content)) return;
    if (!is_comment(content)) refuse_binary(line);
    if (is_marked(content) && !spans_lines && set_aside_if_marked(line, worker)) return;
    const bool has_ends = dialect_.split(line, row);
    const auto is_unclosed = [&](const Field& field) {
      return field.open_quote || (spans_lines && !field.quoted && holds_any(field.raw, "\r\n"));
    };
    if (dialect_.quotes_text && std::ranges::any_of(row.fields, is_unclosed)) {
      throw BadLine{line,
                    "opens a quote that it does not close; close it, and double any quote within a field"};
    }
    if (!has_ends) {
      row.split(without_mark(line), dialect_.separator);
      if (row.columns == dialect_.columns &&
          std::max(dialect_.ends.source, dialect_.ends.target) < row.columns &&
          dialect_.separator != Separator::kBlanks) {
        ++worker.empty_ends;
        return;
      }
      throw BadLine{
          line, fmt::format("is not an edge with columns {} and {}, separated by {}; correct it, or give "
                            "--skip N for lines at the top, or --input-format adjacency",
                            dialect_.ends.source + 1, dialect_.ends.target + 1, name_of(dialect_.separator))};
    }
    const bool has_own_weight = dialect_.is_own && row.fields.size() == 3 && weight_number(row[2]);
    if (row.fields.size() != dialect_.width && !dialect_.is_table && !has_own_weight &&
        !Dialect::has_attribute(row)) {
      throw BadLine{
          line, fmt::format(
                    "has {} fields where the first row has {}; give --input-format adjacency or metis if "
                    "rows list many "
                    "targets, --columns 1,2 if the rest are attributes, or --skip N if the first is no edge",
                    row.fields.size(), dialect_.width)};
    }
    if (dialect_.numeric && !dialect_.is_settled && reading_.options().format.empty())
      refuse_listed_numbers(line, row.fields[dialect_.ends.target]);
    worker.further_columns = worker.further_columns || row.fields.size() > 2;
    worker.batch.add(label(dialect_.ends.source, worker), label(dialect_.ends.target, worker), type_of(row),
                     weight_of(line, row));
  }

  void report() {
    Worker all;
    workers_.for_each([&](const Worker& worker) {
      all.comments += worker.comments;
      all.empty_ends += worker.empty_ends;
      all.further_columns = all.further_columns || worker.further_columns;
      all.batch.undirected_rows += worker.batch.undirected_rows;
      all.batch.opposites += worker.batch.opposites;
    });
    const std::uint64_t rows = reading_.edges() - all.batch.opposites;
    reading_.set_direction(all.batch.undirected_rows, rows);
    std::vector<std::string>& notes = reading_.report.notes;
    notes.push_back(fmt::format("separated by {}", name_of(dialect_.separator)));
    if (!dialect_.headings.empty()) {
      notes.emplace_back("with a header");
      reading_.note(dialect_.is_own ? 0 : dialect_.headings.size() - 1, "title row");
    }
    if (dialect_.ends.source != 0 || dialect_.ends.target != 1)
      notes.push_back(fmt::format("columns {} and {}", dialect_.ends.source + 1, dialect_.ends.target + 1));
    reading_.note(reading_.preamble.comments + all.comments, "comment line");
    reading_.note(all.empty_ends, "row", " with an empty end skipped");
    if (dialect_.is_weighted()) {
      notes.push_back(dialect_.weight_column
                          ? fmt::format("weights in column {}", *dialect_.weight_column + 1)
                          : "with weights");
    } else if (all.further_columns || dialect_.width > 2) {
      notes.emplace_back(dialect_.has_weights ? "weights and further columns ignored"
                                              : "further columns ignored, weights too");
    }
    // SNAP's counts are often off, so they declare nothing.
    if (const std::uint64_t counted_above = reading_.preamble.edges.value_or(0);
        counted_above > 2 * rows || (counted_above > rows && !reading_.is_mirrored())) {
      reading_.note(rows, "row", " where a comment counts " + counted(counted_above, "edge"));
    }
  }

  Reading& reading_;
  Dialect dialect_;
  std::string commented_header_;
  std::vector<std::string> marked_at_top_;
  PerThread<Worker> workers_;
};

}  // namespace

void read_table(Source& source, Reading& reading) { TableParser(source, reading).read(source); }

}  // namespace pr_gpu
