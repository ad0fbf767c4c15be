// The edge list format: a source and a target on each line.
#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <mutex>

#include "graph/collector.h"
#include "io/dialect.h"
#include "io/line_chunks.h"
#include "io/lookalikes.h"
#include "io/plain_rows.h"
#include "pr_gpu/error.h"
#include "pr_gpu/read.h"
#include "support/text.h"

namespace pr_gpu {
namespace {

// Whether lines that start with one of the comment marks may be edges.
struct MarkUse {
  bool starts_a_target = false;
  std::string edge_shaped_comment;  // the first in byte order, which does not depend on scheduling

  void note_comment(std::string_view line) {
    if (!line.empty() && (edge_shaped_comment.empty() || line < edge_shaped_comment))
      edge_shaped_comment = line;
  }
};

// What the general path has come across.
struct Findings {
  std::uint64_t comments = 0;
  bool further_columns = false;
  std::map<char, MarkUse> marks;

  void add(const Findings& other) {
    comments += other.comments;
    further_columns = further_columns || other.further_columns;
    for (const auto& [mark, use] : other.marks) {
      marks[mark].starts_a_target = marks[mark].starts_a_target || use.starts_a_target;
      marks[mark].note_comment(use.edge_shaped_comment);
    }
  }
};

// What all files of one graph share.
struct Destination {
  EdgeCollector collector;
  const ReadObserver& observer;
  std::mutex mutex{};
  std::uint64_t bytes = 0;
  EdgeIndex edges = 0;
};

class EdgeListParser final : public ChunkParser {
 public:
  EdgeListParser(const std::string& name, Destination& destination)
      : destination_(destination), first_place_(destination.bytes) {
    report_.name = name;
  }

  bool inspect(const Chunk& chunk) override {
    if (chunk.index == 0) refuse_other_formats(chunk.text, report_.name);
    const std::vector<std::string_view> sample = sample_lines(chunk.text);
    if (sample.empty()) return false;
    for (const std::string_view line : sample) refuse_binary(line);
    dialect_ = find_dialect(sample);
    refuse_other_shapes(sample, dialect_);
    report_.separator = dialect_.separator_name();
    report_.has_header = !dialect_.headings.empty();

    const auto first = std::ranges::find_if(sample, [&](std::string_view line) { return !is_heading(line); });
    if (Worker& worker = workers_.local(); first != sample.end() && dialect_.split(*first, worker.row)) {
      report_.first_source = label(dialect_.source_column, worker);
      report_.first_target = label(dialect_.target_column, worker);
    }
    return true;
  }

  std::uint64_t parse(const Chunk& chunk) override {
    Worker& worker = workers_.local();
    std::uint64_t lines = 0;
    for (std::string_view text = chunk.text; !text.empty();) {
      lines += take_plain_rows(text, dialect_, worker.batch);
      if (text.empty()) break;
      parse_line(take_line(text), worker);
      ++lines;
    }
    const std::size_t edges = worker.batch.size();
    destination_.collector.collect(first_place_ + chunk.index, worker.batch);

    const std::scoped_lock lock(destination_.mutex);
    destination_.bytes += chunk.text.size();
    destination_.edges += edges;
    if (destination_.observer) destination_.observer(destination_.bytes, destination_.edges);
    return lines;
  }

  FileReport finish() && {
    Findings all;
    workers_.for_each([&](const Worker& worker) { all.add(worker.findings); });
    for (const auto& [mark, use] : all.marks) {
      if (!use.starts_a_target || use.edge_shaped_comment.empty()) continue;
      throw Error(
          fmt::format("{0}: {1} may be a comment or an edge, since some labels start with {2}; put such "
                      "labels in double quotes, or a space after a comment's {2}",
                      report_.name, excerpt(use.edge_shaped_comment), mark));
    }
    report_.comments = all.comments;
    report_.has_further_columns = all.further_columns || dialect_.width > 2;
    return std::move(report_);
  }

 private:
  struct Worker {
    EdgeBatch batch;
    Row row;
    Findings findings;
  };

  static void refuse_binary(std::string_view line) {
    if (line.find('\0') == std::string_view::npos) return;
    throw BadLine{line, "holds a NUL byte; the file is binary, damaged or UTF-16, and must be plain text"};
  }

  bool is_heading(std::string_view line) const {
    return !dialect_.headings.empty() && std::ranges::count(dialect_.headings, trimmed(line)) > 0;
  }

  std::string_view label(std::size_t column, Worker& worker) const {
    const Field& field = worker.row.fields[column];
    if (!dialect_.unquotes(field)) return field.raw;
    const std::string_view inside = field.inside_quotes();
    return inside.find('"') == std::string_view::npos ? inside : worker.batch.keep(field.unquoted());
  }

  void parse_line(std::string_view line, Worker& worker) const {
    Row& row = worker.row;
    Findings& findings = worker.findings;
    const std::string_view content = trimmed(line);
    if (is_blank_row(content) || is_heading(content)) return;
    if (is_comment(content)) {
      ++findings.comments;
      if (dialect_.could_be_edge(content, row)) findings.marks[content[0]].note_comment(content);
      return;
    }
    refuse_binary(line);
    const bool has_ends = dialect_.split(line, row);
    if (row.open_quote && dialect_.quotes_text) {
      throw BadLine{line, "opens a quote that it does not close; a field cannot span lines"};
    }
    if (!has_ends) {
      throw BadLine{
          line, fmt::format("is not an edge; give a source and a target, separated by {}, or put # before "
                            "the line",
                            dialect_.separator_name())};
    }
    if (row.fields.size() != dialect_.width && !dialect_.is_table && !Dialect::has_attribute(row)) {
      throw BadLine{line,
                    fmt::format("has {} fields where the first row has {}, as in an adjacency list; give one "
                                "source and one target on each line",
                                row.fields.size(), dialect_.width)};
    }
    findings.further_columns = findings.further_columns || row.fields.size() > 2;
    const std::string_view target = row.fields[dialect_.target_column].raw;
    if (is_comment(target)) findings.marks[target[0]].starts_a_target = true;
    worker.batch.add(label(dialect_.source_column, worker), label(dialect_.target_column, worker));
  }

  Destination& destination_;
  std::uint64_t first_place_;  // above that of any chunk of the files before
  Dialect dialect_;
  FileReport report_;
  PerThread<Worker> workers_;
};

}  // namespace

Input read_edge_lists(std::span<const std::string> paths, const ReadObserver& observer) {
  Input input;
  Destination destination{{}, observer};
  for (const std::string& path : paths) {
    const InputFile file(path);
    EdgeListParser parser(file.name(), destination);
    parse_in_chunks(file, parser);
    input.files.push_back(std::move(parser).finish());
  }
  if (destination.edges == 0) {
    const bool one = input.files.size() == 1;
    throw Error(fmt::format("{} no edges{}; give a source and a target on each line",
                            one ? input.files[0].name + " has" : "the files have",
                            one && input.files[0].comments > 0 ? ", only lines that start with # or %" : ""));
  }
  input.graph = std::move(destination.collector).finish();
  return input;
}

}  // namespace pr_gpu
