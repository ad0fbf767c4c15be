// libFuzzer's entry; see scripts/fuzz. Any bytes must give an Error, or a sound graph that can be written and
// read back. PR_GPU_FUZZ_FORMATS names the formats that share a parser, joined by +. The last byte picks one
// of them, and the options.
#include <unistd.h>

#include <array>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <set>
#include <sstream>
#include <string>
#include <vector>

#include "graph/weighting.h"
#include "pr_gpu/error.h"
#include "pr_gpu/read.h"
#include "pr_gpu/resources.h"
#include "pr_gpu/write.h"

namespace pr_gpu {
namespace {

using Picture = std::set<std::pair<std::string, std::string>>;

void require(bool holds) {
  if (!holds) std::abort();
}

Picture picture_of(const LabelledEdges& graph) {
  Picture picture;
  require(graph.labels.size() == graph.edges.nodes);
  for (NodeId node = 0; node < graph.edges.nodes; ++node)
    require(!graph.labels[node].empty() && picture.emplace(graph.labels[node], "").second);
  for (const auto run : graph.edges.runs) {
    for (const Edge edge : run) {
      require(edge.source < graph.edges.nodes && edge.target < graph.edges.nodes);
      picture.emplace(graph.labels[edge.source], graph.labels[edge.target]);
    }
  }
  return picture;
}

std::string saved(const std::string& extension, std::string_view bytes) {
  std::string path = std::filesystem::temp_directory_path() / ("fuzz" + std::to_string(getpid()) + extension);
  std::ofstream(path, std::ios::binary) << bytes;
  return path;
}

void try_bytes(std::string_view bytes, unsigned choice) {
  const char* const wanted = std::getenv("PR_GPU_FUZZ_FORMATS");
  std::istringstream names(wanted == nullptr ? "edges" : wanted);
  std::vector<std::string> formats;
  for (std::string name; std::getline(names, name, '+');) formats.push_back(name);
  const std::string format = formats[choice % formats.size()];
  ReadOptions options{.format = choice % 4 == 0 && format != "nodes" ? "" : format,
                      .undirected = choice % 5 == 4,
                      .memory = 1 << 15};
  if (choice % 7 == 6 && (format == "edges" || format == "adjacency"))
    options.columns = {choice % 2 == 0 ? "1" : "a", "3"};
  if (choice % 3 == 2) options.weight = choice % 2 == 0 ? "3" : "w";
  options.stored_ranks = format == "hadoop" && choice % 3 == 1;
  if (choice % 11 == 10) options.skip = choice % 2;
  if (format == "webgraph") {
    saved(".properties", "graphclass=BVGraph\nnodes=" + std::to_string(choice / 4 + 1) + "\narcs=" +
                             std::to_string(choice) + "\nwindowsize=" + std::to_string(choice % 4) +
                             "\nminintervallength=" + std::to_string(choice % 3) +
                             "\nzetak=" + std::to_string(choice % 5 + 1));
  }
  Input input;
  try {
    input = read_graph(
        std::vector{saved(format == "webgraph" || format == "metis" ? ".graph" : ".txt", bytes)}, options);
  } catch (const Error& error) {
    return require(std::string_view(error.what()).find('\n') == std::string_view::npos);
  }
  check_weights(input.graph.edges);
  require(options.weight.empty() || input.graph.edges.runs.empty() || input.graph.edges.is_weighted());
  const Picture picture = picture_of(input.graph);
  std::string text;
  constexpr std::array kFormats = {GraphFormat::kEdges, GraphFormat::kCsv, GraphFormat::kAdjacency,
                                   GraphFormat::kMatrixMarket};
  try {
    write_graph(std::move(input.graph), kFormats[choice / 4 % 4],
                [&](std::string_view piece) { text += piece; });
  } catch (const Error&) {
    return;
  }
  require(picture_of(read_graph(std::vector{saved(".out", text)}).graph) == picture);
}

}  // namespace
}  // namespace pr_gpu

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  pr_gpu::set_thread_count(1);
  if (size > 0) pr_gpu::try_bytes({reinterpret_cast<const char*>(data), size - 1}, data[size - 1]);
  return 0;
}
