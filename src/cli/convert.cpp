// pr_gpu convert
#include <fmt/format.h>
#include <unistd.h>

#include <array>
#include <cmath>
#include <filesystem>

#include "cli/commands.h"
#include "cli/progress.h"
#include "cli/read_options.h"
#include "cli/summary.h"
#include "graph/stored.h"
#include "io/bytes/members.h"
#include "io/bytes/output_file.h"
#include "io/bytes/source.h"
#include "pr_gpu/write.h"
#include "support/text.h"

namespace pr_gpu::cli {
namespace {

constexpr std::string_view kConvertUsage =
    R"(Writes a graph in another format, sorted and with repeats merged. It reads back as the same graph.

  pr_gpu convert graph.txt.gz graph.prg
  pr_gpu convert graph.gml graph.mtx
  pr_gpu convert --format hadoop links.txt
  pr_gpu convert -o edges.tsv.zst part-*

Usage: pr_gpu convert [options] FILE [NEW-FILE]
       pr_gpu convert [options] -o OUTPUT FILE...

)";

constexpr std::array kConvertOptions = {
    Option{"o,output", "FILE", "write the graph to FILE, and replace it if it exists"},
    Option{"format", "F",
           "prg, edges, csv, adjacency, hadoop or mtx (default: by the output's extension, else edges)"},
    Option{"initial-rank", "X", "the rank in each Hadoop record (default: 1 over the number of nodes)"},
    kThreadsOption,
    kQuietOption,
};

// None is a saved graph.
std::optional<GraphFormat> choose_graph_format(const Arguments& arguments, const std::string& output) {
  using enum GraphFormat;
  const auto given = arguments.choice<std::optional<GraphFormat>>("format", {{"prg", std::nullopt},
                                                                             {"edges", kEdges},
                                                                             {"tsv", kEdges},
                                                                             {"csv", kCsv},
                                                                             {"adjacency", kAdjacency},
                                                                             {"hadoop", kHadoop},
                                                                             {"mtx", kMatrixMarket}});
  if (given) return *given;
  const std::string extension = extension_of(without_compression(output));
  if (extension == ".prg") return std::nullopt;
  if (extension == ".csv") return kCsv;
  if (extension == ".mtx") return kMatrixMarket;
  if (extension == ".adj" || extension == ".adjlist") return kAdjacency;
  if (extension == ".hadoop") return kHadoop;
  constexpr std::array kUnwritable = {".json",  ".gml",     ".graphml", ".gexf", ".net", ".gr",  ".graph",
                                      ".metis", ".parquet", ".v",       ".zip",  ".tar", ".tgz", ".xlsx"};
  if (std::ranges::count(kUnwritable, extension) > 0) {
    throw UsageError(fmt::format(
        "convert cannot write {} files; end the name in .prg, .tsv, .csv, .adj or .mtx, or give --format",
        extension));
  }
  return kEdges;
}

// A last operand is the output only if nothing is lost by that.
std::string take_output(std::vector<std::string>& paths) {
  if (paths.size() < 2) return "-";
  std::error_code failure;
  if (paths.size() > 2 || std::filesystem::is_regular_file(paths[1], failure) ||
      std::filesystem::is_directory(paths[1], failure)) {
    throw UsageError(
        printable(paths.back()) +
        " may be an input or the output; name the output with -o, or give -o - for standard output");
  }
  std::string output = std::move(paths.back());
  paths.pop_back();
  return output;
}

Status convert(const Arguments& arguments) {
  std::vector<std::string> paths = arguments.operands();
  if (paths.empty() && isatty(STDIN_FILENO) != 0) throw UsageError("give a FILE; see pr_gpu convert --help");
  if (paths.empty()) paths = {"-"};
  const std::optional<std::string> named = arguments.text("output");
  const std::string path = named ? *named : take_output(paths);
  const std::optional<GraphFormat> format = choose_graph_format(arguments, path);
  const ReadOptions options = read_options(arguments);
  const bool as_lists = format == GraphFormat::kAdjacency || format == GraphFormat::kHadoop;
  if (!options.weight.empty() && as_lists)
    throw UsageError(
        "lists of links hold no weights; leave out --weight, or give --format edges, csv or mtx");
  const std::optional<double> initial_rank = arguments.real("initial-rank");
  if (initial_rank && format != GraphFormat::kHadoop)
    throw UsageError("only Hadoop records hold an --initial-rank; give --format hadoop");
  if (initial_rank && !(*initial_rank >= 0 && std::isfinite(*initial_rank)))
    throw UsageError("--initial-rank must be a finite number that is 0 or more");
  refuse_overwriting(paths, options, {path});
  set_resources(arguments);

  OutputFile output(path);
  if (!format && output.is_terminal()) throw UsageError("a saved graph is not text; name a file for it");
  const bool quiet = arguments.is_set("quiet");
  Progress progress(!quiet && path != "-" && !output.is_terminal());
  Input input = read_showing(paths, options, progress);
  const auto nodes = static_cast<NodeId>(input.labels().size());
  const TextSink sink = [&](std::string_view text) { output.write(text); };
  progress.show([&] { return "writing " + counted(input.counts.listed, "edge"); });
  EdgeIndex edges = 0;
  if (format) {
    const bool has_weights = !options.weight.empty() || (input.stored && input.stored->is_weighted);
    if (has_weights && as_lists)
      throw UsageError("lists of links cannot hold this graph's weights; give --format edges, csv or mtx");
    input.load("writing a graph as text");
    const Buffer<double> ranks(initial_rank ? nodes : 0, initial_rank.value_or(0));
    edges = write_graph(std::move(input.graph), *format, sink, {ranks, has_weights});
  } else {
    edges = input.store()->edges();
    save_graph(*input.stored, sink);
  }
  output.commit();
  progress.stop();
  if (!quiet)
    print_notice(summary(input.files) +
                 summary_line("wrote", describe_graph(nodes, edges, input.counts, "merged")));
  return Status::kDone;
}

}  // namespace

Command convert_command() { return {"convert", kConvertUsage, with_read_options(kConvertOptions), convert}; }

}  // namespace pr_gpu::cli
