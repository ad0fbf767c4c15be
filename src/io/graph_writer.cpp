#include <fmt/compile.h>
#include <fmt/format.h>

#include <algorithm>
#include <unordered_set>
#include <vector>

#include "graph/csc.h"
#include "io/fields.h"
#include "io/label_spelling.h"
#include "io/preamble.h"
#include "pr_gpu/error.h"
#include "pr_gpu/write.h"
#include "support/parallel.h"

namespace pr_gpu {
namespace {

bool starts_like_a_comment(std::string_view label) {
  return label[0] == '#' || label[0] == '%' || without_mark(label).size() < label.size();
}

class GraphWriter {
 public:
  GraphWriter(LabelledEdges graph, GraphFormat format, const GraphValues& values)
      : format_(format),
        labels_(std::move(graph.labels)),
        links_(out_links(std::move(graph.edges))),
        ranks_(values.ranks),
        even_rank_(fmt::to_string(1.0 / labels_.size())),
        writes_weights_(values.weights && !links_.weights.empty()) {}

  EdgeIndex write(const TextSink& sink) const {
    const bool needs_comments = format_ == GraphFormat::kCsv && !is_plain_table();
    bool is_numbered = true;
    for (NodeId node = 0; node < labels_.size(); ++node) {
      if (labels_[node].find('\0') != std::string_view::npos)
        throw Error("the label " + excerpt(labels_[node]) +
                    " holds a NUL byte, which a text file cannot; rename it");
      if (format_ == GraphFormat::kHadoop) check_for_hadoop(labels_[node]);
      is_numbered = is_numbered && labels_[node] == fmt::format_int(node + 1).c_str();
    }
    if (format_ == GraphFormat::kEdges) sink(format_line("edges"));
    if (format_ == GraphFormat::kAdjacency) sink(format_line("adjacency"));
    if (needs_comments) sink(format_line("csv"));
    if (format_ == GraphFormat::kMatrixMarket)
      sink(
          fmt::format("%%MatrixMarket matrix coordinate {} general\n", writes_weights_ ? "real" : "pattern"));
    if (needs_comments || format_ == GraphFormat::kEdges) {
      write_nodes(sink, [&](NodeId node, std::string& text) {
        text += is_isolated(node) ? node_line('#', labels_[node]) : "";
      });
    }
    if (format_ == GraphFormat::kMatrixMarket) {
      if (!is_numbered)
        write_nodes(sink, [&](NodeId node, std::string& text) {
          text += node_line('%', std::to_string(node + 1), labels_[node]);
        });
      sink(fmt::format("{0} {0} {1}\n", labels_.size(), links_.offsets.back()));
    }
    if (format_ == GraphFormat::kCsv) sink(writes_weights_ ? "source,target,weight\n" : "source,target\n");
    write_nodes(sink, [&](NodeId node, std::string& text) { append_links(node, text); });
    return links_.offsets.back();
  }

 private:
  static void check_for_hadoop(std::string_view label) {
    if (!holds_any(label, ",\t\r\n") && trimmed(label) == label && !is_comment(label)) return;
    throw Error("Hadoop records have no quotes, so they cannot hold the label " + excerpt(label) +
                "; use --format adjacency");
  }

  // Whether CSV reads back without a line above its header, which a spreadsheet would show.
  bool is_plain_table() const {
    std::unordered_set<std::string_view> words;  // of the labels that have several
    Row parts;
    for (NodeId node = 0; node < labels_.size(); ++node) {
      const std::string_view label = labels_[node];
      if (is_isolated(node) || needs_formula_guard(label) || label == "source" || label == "target" ||
          is_blank_row(label) || holds_any(label.substr(0, 1), "([") || label.ends_with(".0") ||
          holds_any(label, ",|") || (holds_any(label, ":") && label.find("://") == std::string_view::npos))
        return false;
      parts.split(label, Separator::kAny);
      if (parts.fields.size() < 2) continue;
      if (std::ranges::count_if(parts.fields, all_digits, &Field::raw) == std::ssize(parts.fields))
        return false;
      for (const Field& part : parts.fields) words.insert(part.raw);
    }
    // Such a label could pass for a list of nodes.
    for (NodeId node = 0; node < labels_.size() && !words.empty(); ++node) {
      if (words.contains(labels_[node])) return false;
    }
    return true;
  }

  bool is_isolated(NodeId node) const {
    return links_.offsets[node] == links_.offsets[node + 1] && links_.out_degree[node] == 0;
  }

  // In tasks of about equal size.
  template <class Append>
  void write_nodes(const TextSink& sink, Append append) const {
    const std::vector<NodeId> starts = links_.cut_into(1 << 15);
    PerThread<std::string> texts;
    parallel_in_order(
        starts.size() - 1,
        [&](std::size_t task) {
          texts.local().clear();
          for (NodeId node = starts[task]; node < starts[task + 1]; ++node) append(node, texts.local());
        },
        [&](std::size_t) { sink(texts.local()); });
  }

  void append_node(NodeId node, std::string& text) const {
    const std::string_view label = labels_[node];
    if (format_ == GraphFormat::kMatrixMarket) {
      text += fmt::format_int(node + 1).c_str();
    } else if (format_ == GraphFormat::kHadoop || all_digits(label)) {
      text += label;
    } else if (format_ == GraphFormat::kCsv) {
      const bool quote = needs_csv_quotes(label) || starts_like_a_comment(label) || holds_any(label, "#|") ||
                         label == "target";
      append_label(label, quote, needs_formula_guard(label), text);
    } else {
      append_label(label,
                   holds_any(label, "\"\t\r\n") || trimmed(label) != label || starts_like_a_comment(label) ||
                       label.starts_with("sep="),
                   false, text);
    }
  }

  void append_links(NodeId node, std::string& text) const {
    const auto targets = std::span(links_.sources)
                             .subspan(links_.offsets[node], links_.offsets[node + 1] - links_.offsets[node]);
    const bool is_list = format_ == GraphFormat::kAdjacency || format_ == GraphFormat::kHadoop;
    if (is_list) append_node(node, text);
    if (format_ == GraphFormat::kHadoop)
      text.append(1, '\t').append(ranks_.empty() ? even_rank_ : fmt::to_string(ranks_[node])).append(1, '|');
    for (const NodeId& target : targets) {
      if (!is_list) append_node(node, text);
      if (format_ != GraphFormat::kHadoop || &target != targets.data()) text += separator();
      append_node(target, text);
      if (writes_weights_ && !is_list)
        fmt::format_to(std::back_inserter(text), FMT_COMPILE("{}{}"), separator(),
                       links_.weights[&target - links_.sources.data()]);
      if (!is_list) text += '\n';
    }
    if (is_list) text += '\n';
  }

  char separator() const {
    if (format_ == GraphFormat::kMatrixMarket) return ' ';
    return format_ == GraphFormat::kCsv || format_ == GraphFormat::kHadoop ? ',' : '\t';
  }

  GraphFormat format_;
  Labels labels_;
  Csc links_;
  std::span<const double> ranks_;
  std::string even_rank_;
  bool writes_weights_;
};

}  // namespace

EdgeIndex write_graph(LabelledEdges graph, GraphFormat format, const TextSink& sink,
                      const GraphValues& values) {
  return GraphWriter(std::move(graph), format, values).write(sink);
}

}  // namespace pr_gpu
