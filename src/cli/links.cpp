// pr_gpu links
#include <array>

#include "cli/commands.h"
#include "cli/read_options.h"
#include "cli/summary.h"
#include "io/bytes/output_file.h"
#include "pr_gpu/write.h"

namespace pr_gpu::cli {
namespace {

constexpr std::string_view kLinksUsage =
    R"(Writes the links between the HTML pages in a folder as an adjacency list. It fetches nothing.

  pr_gpu links public
  pr_gpu links --base-url https://example.org/docs/ -o docs.adj build/html

Usage: pr_gpu links [options] DIR

Each row is a page and the pages that it links to, by their paths within DIR. The summary counts the
links that are broken or lead outside. To rank the pages, pr_gpu DIR is enough.

)";

constexpr std::array kLinksOptions = {
    Option{"o,output", "FILE", "write the list to FILE, and replace it if it exists"},
    kBaseUrlOption,
    kNofollowOption,
    kSelfLoopsOption,
    kThreadsOption,
    kQuietOption,
    kHelpOption,
};

Status links(const Arguments& arguments) {
  const std::vector<std::string>& folders = arguments.operands();
  if (folders.size() != 1) throw UsageError("give one folder of HTML pages; see pr_gpu links --help");
  const std::string path = arguments.text("output").value_or("-");
  ReadOptions options = link_options(arguments);
  options.format = "html";
  refuse_overwriting(folders, options, {path});
  set_threads(arguments);

  OutputFile output(path);
  const bool quiet = arguments.is_set("quiet");
  Progress progress(!quiet);
  Input input = read_showing(folders, options, progress);
  progress.stop();
  const NodeId pages = input.graph.edges.nodes;
  const EdgeIndex edges = write_graph(std::move(input.graph), GraphFormat::kAdjacency,
                                      [&](std::string_view text) { output.write(text); });
  output.commit();
  if (!quiet)
    print_notice(summary(input.files) +
                 summary_line("wrote", describe_graph(pages, edges, input.counts, "merged")));
  return Status::kDone;
}

}  // namespace

Command links_command() {
  return {"links", kLinksUsage, {kLinksOptions.begin(), kLinksOptions.end()}, links};
}

}  // namespace pr_gpu::cli
