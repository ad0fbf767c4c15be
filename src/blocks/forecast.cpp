// The rates and the bytes for each edge and node are fitted to runs on two cores; docs/benchmarks.md
// compares.
#include "blocks/forecast.h"

#include <algorithm>

#include "backend/mapper.h"
#include "blocks/bands.h"
#include "solve/driver.h"

namespace pr_gpu::blocks {
namespace {

// A Workload's figures, as the formulas name them.
struct Terms {
  double n;
  double m;
  double text;
  double core;
  double dictionary;  // its bytes
  bool is_weighted;

  explicit Terms(const Workload& graph)
      : n(static_cast<double>(graph.shape.nodes)),
        m(static_cast<double>(graph.shape.edges + graph.repeats)),
        text(static_cast<double>(graph.shape.label_bytes)),
        core(n - static_cast<double>(graph.dead_ends)),
        dictionary(graph.has_text_labels ? 90 * n + 2.5 * text : 0),
        is_weighted(graph.shape.is_weighted) {}

  double edge_bytes() const { return (is_weighted ? 16 : 8) * m; }
  double reading() const { return edge_bytes() + dictionary; }
};

double peak_in_memory(const Terms& of) {
  const double building = (of.is_weighted ? 34 : 12.3) * of.m + 52 * of.n + of.text;
  const double solving = (of.is_weighted ? 12 : 4) * of.m + 45 * of.n + 30 * of.core + of.text;
  // Blocks of memory are rounded up to huge pages.
  return std::max({of.reading(), building, solving}) + std::min(4 * of.m, 12e6);
}

double peak_in_blocks(const Terms& of, const Forecast& run, bool spills, double room) {
  const double sums = 8 * of.n / run.bands;
  const double solving = sums + (run.vectors_on_disk ? sums : kVectorBytesPerNode * of.n);
  if (!spills) {
    const double sorting = of.edge_bytes() + std::min(of.edge_bytes(), 1e9) + 8 * of.n + of.text;
    return std::max({of.reading(), sorting, solving + 52 * of.n + of.text});
  }
  const double vectors = run.vectors_on_disk ? 0 : kVectorBytesPerNode * of.n;
  const double writing = vectors + std::min({0.47 * (room - vectors), 1e9, 52 * of.n + of.text});
  return std::max({std::min(of.reading(), (of.is_weighted ? 0.55 : 0.7) * room), solving, writing});
}

}  // namespace

Forecast forecast(const Workload& graph, std::optional<std::uint32_t> bands, std::uint64_t memory_limit,
                  int threads) {
  const GraphShape& shape = graph.shape;
  const Terms terms(graph);
  const double n = terms.n;
  const double m = terms.m;
  const std::uint64_t room = working_memory(memory_limit);
  const bool spills = shape.bytes_in_memory() > room;

  Forecast run{};
  run.bands = bands    ? static_cast<std::uint32_t>(std::min<std::uint64_t>(*bands, shape.nodes))
              : spills ? default_bands(shape, room)
                       : 0;
  run.card = shape.edges * (shape.is_weighted ? 25 : 9) / 2 + 42 * shape.nodes;
  run.most_passes = most_power_steps(SolveOptions(), 1);
  const double nanosecond = 1e-9 / threads;
  run.seconds = {nanosecond * (graph.has_text_labels ? 170 : 24) * m, nanosecond * (35 * m + 40 * n),
                 (kEdgeSeconds * m + kNodeSeconds * n) / threads, nanosecond * (100 * n + 3 * terms.text)};
  double peak = peak_in_memory(terms);
  if (run.bands == 0) {
    run.least_limit = limit_for(shape.bytes_in_memory());
  } else {
    run.least_limit = limit_for(task_bytes(shape, run.bands));
    run.vectors_on_disk = !vectors_fit(shape, run.bands, room);
    run.scratch =
        std::max((shape.edges + graph.repeats) * (shape.is_weighted ? 17 : 9) + 2 * shape.label_bytes,
                 shape.stored_bytes() + block_bytes(shape, run.bands) + shape.label_bytes + 24 * shape.nodes);
    peak = peak_in_blocks(terms, run, spills, static_cast<double>(room));
    peak += static_cast<double>(sizeof(Parcel) * most_parcels(shape, run.bands)) / 2;
    run.seconds.read += nanosecond * (graph.has_text_labels && spills ? 250 : 90) * m;
    run.seconds.build = nanosecond * (shape.is_weighted ? 60 : 12) * m;
    run.seconds.pass += nanosecond * (m + (run.vectors_on_disk ? 10 + 2.0 * run.bands : 0) * n);
    run.seconds.write += spills ? 100e-9 * n : 0;
  }
  run.memory = static_cast<std::uint64_t>(peak) + kProgramBytes;
  return run;
}

}  // namespace pr_gpu::blocks
