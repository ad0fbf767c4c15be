// The rates and the bytes for each edge and node are fitted to runs on two cores; docs/large-graphs.md
// compares.
#include "blocks/forecast.h"

#include <algorithm>

#include "blocks/bands.h"
#include "solve/driver.h"

namespace pr_gpu::blocks {
namespace {

double peak_in_memory(const Workload& graph) {
  const auto n = static_cast<double>(graph.shape.nodes);
  const auto m = static_cast<double>(graph.shape.edges);
  const double core = n - static_cast<double>(graph.dead_ends);
  const auto text = static_cast<double>(graph.shape.label_bytes);
  const double reading = graph.has_text_labels ? 8 * m + 70 * n + 2.3 * text : 0;
  const double building = (graph.shape.is_weighted ? 29 : 12) * m + 29 * n + text;
  const double solving = (graph.shape.is_weighted ? 12 : 4) * m + 60 * n + 40 * core + text;
  return std::max({reading, building, solving});
}

}  // namespace

Forecast forecast(const Workload& graph, std::optional<std::uint32_t> bands, std::uint64_t memory_limit,
                  int threads) {
  const GraphShape& shape = graph.shape;
  const auto n = static_cast<double>(shape.nodes);
  const auto m = static_cast<double>(shape.edges);
  const auto text = static_cast<double>(shape.label_bytes);
  const std::uint64_t room = working_memory(memory_limit);
  const bool spills = shape.bytes_in_memory() > room;

  Forecast run{};
  run.bands = bands    ? static_cast<std::uint32_t>(std::min<std::uint64_t>(*bands, shape.nodes))
              : spills ? fewest_bands(shape.nodes, room)
                       : 0;
  run.card = shape.edges * (shape.is_weighted ? 25 : 9) / 2 + 42 * shape.nodes;
  run.most_passes = most_power_steps(SolveOptions(), 1);
  const double nanosecond = 1e-9 / threads;
  run.seconds = {nanosecond * (graph.has_text_labels ? (100 + 8 * text / n) * m : 24 * m),
                 nanosecond * 20 * m, nanosecond * (1.5 * m + 5 * n), nanosecond * (130 * n + 3 * text)};
  double peak = peak_in_memory(graph);
  if (run.bands == 0) {
    run.least_limit = limit_for(shape.bytes_in_memory());
  } else {
    run.least_limit = limit_for(task_bytes(shape.nodes, run.bands));
    run.vectors_on_disk = !vectors_fit(shape.nodes, run.bands, room);
    run.scratch =
        std::max(shape.edges * (shape.is_weighted ? 17 : 9) + 2 * shape.label_bytes,
                 shape.stored_bytes() + block_bytes(shape, run.bands) + shape.label_bytes + 24 * shape.nodes);
    const double task = static_cast<double>(kTaskBytesPerNode) * n / run.bands;
    const double solving = run.vectors_on_disk ? task : task / 2 + kVectorBytesPerNode * n;
    peak = spills ? std::max(0.7 * static_cast<double>(room), solving)
                  : std::max((shape.is_weighted ? 32 : 16) * m + 8 * n + text, solving + 60 * n + text);
    run.seconds.build += nanosecond * 60 * m;
    run.seconds.pass += nanosecond * (m + (run.vectors_on_disk ? 10 + 2.0 * run.bands : 0) * n);
    run.seconds.write += spills ? 100e-9 * n : 0;
  }
  run.memory = static_cast<std::uint64_t>(peak) + kProgramBytes;
  return run;
}

}  // namespace pr_gpu::blocks
