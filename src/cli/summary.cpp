#include "cli/summary.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <set>
#include <tuple>

#include "cli/rounds.h"
#include "support/text.h"

namespace pr_gpu::cli {
namespace {

constexpr std::size_t kFilesShown = 3;

std::string describe(const FileReport& file) {
  constexpr std::array kDirections = {"directed ", "undirected ", "partly undirected ", ""};
  std::string text =
      fmt::format("{}: {}{}", file.name, kDirections[static_cast<int>(file.direction)], file.format);
  for (const std::string& note : file.notes) text += ", " + note;
  if (file.direction == Direction::kNone) return text;
  if (file.first_source.empty()) return text + "; no edges";
  return text + fmt::format("; first edge {} -> {}", excerpt(file.first_source), excerpt(file.first_target));
}

// A bound stays one when it is shortened.
std::string rounded_up(double bound) {
  const double unit = std::pow(10.0, std::floor(std::log10(bound)) - 2);
  return fmt::format("{:.3g}", std::ceil(bound / unit) * unit);
}

std::string describe(const Solution& solution) {
  const std::string_view outcome = solution.stop == Stop::kConverged     ? "converged after"
                                   : solution.stop == Stop::kOrderProved ? "order proved after"
                                   : solution.stop == Stop::kStepsTaken  ? "took"
                                                                         : "not converged after";
  return fmt::format("{} {}; Δ = {:.3g}, {}", outcome,
                     solution.accelerated ? fmt::format("{} passes, accelerated and certified",
                                                        fmt::group_digits(solution.steps))
                                          : counted(solution.steps, "power step"),
                     solution.last.delta,
                     solution.error_bound ? "L1 error bound " + rounded_up(*solution.error_bound)
                                          : "no error bound at β = 1");
}

std::string describe(const Validation& validation) {
  return fmt::format("{} against the reference: L1 difference {:.3g} (limit {:.3g}), largest {:.3g}",
                     validation.passed() ? "passed" : "FAILED", validation.l1, validation.limit,
                     validation.largest);
}

std::string describe(const BlockReport& blocks, Device device) {
  std::string text = fmt::format("{0}×{0}, {1} on disk", blocks.bands, byte_size(blocks.bytes));
  if (device == Device::kGpu) {
    text += blocks.bytes_on_card == blocks.bytes
                ? ", and all on the card"
                : fmt::format("; {} stay on the card, and the rest streams to it",
                              byte_size(blocks.bytes_on_card));
  }
  return text + (blocks.vectors_on_disk ? "; the vectors are on disk" : "; the vectors are in memory");
}

std::string describe(const ClusterReport& cluster) {
  std::string text = fmt::format("{} processes on {}, with at most {} each", cluster.processes,
                                 counted(cluster.machines, "machine"), counted(cluster.most_edges, "edge"));
  if (cluster.gpus == 0) return text;
  return text + fmt::format("; {} on GPUs, whose values go {}",
                            cluster.gpus == cluster.processes ? "all" : fmt::to_string(cluster.gpus),
                            cluster.is_cuda_aware ? "straight to MPI" : "through the host");
}

std::string describe(const Run::Saves& saves, const Solution& solution) {
  return fmt::format(
      "{}saved {} in {}",
      saves.was_resumed ? fmt::format("resumed from step {}; ", solution.resumed_from_step.value_or(0)) : "",
      counted(saves.count, "state"), duration(saves.seconds));
}

}  // namespace

std::string describe_device(const Placement& placement) {
  if (placement.device == Device::kGpu) return "gpu, " + placement.card;
  if (placement.device == Device::kReference) return "reference, 1 thread";
  return "cpu, " + counted(thread_count(), "thread") +
         (placement.why_not_gpu.empty() ? "" : "; " + placement.why_not_gpu);
}

std::string duration(double seconds) {
  if (seconds < 0.9995e-3) return fmt::format("{:.0f} µs", seconds * 1e6);
  return seconds < 0.9995 ? fmt::format("{:.{}f} ms", seconds * 1e3, seconds < 0.01 ? 1 : 0)
                          : fmt::format("{:.2f} s", seconds);
}

std::string summary_line(std::string_view topic, const std::string& content) {
  return fmt::format("{:<9} {}\n", topic, content);
}

void Run::add(Solve solve, bool is_query) {
  const Solution& part = solve.solution;
  all.accelerated = all.accelerated || part.accelerated;
  all.steps += part.steps;
  if (part.resumed_from_step)
    all.resumed_from_step = all.resumed_from_step.value_or(0) + *part.resumed_from_step;
  all.edge_visits += part.edge_visits;
  all.last.delta = std::max(all.last.delta, part.last.delta);
  all.error_bound =
      all.error_bound && part.error_bound ? std::max(all.error_bound, part.error_bound) : std::nullopt;
  if (!is_query || solves.empty()) return solves.push_back(std::move(solve));
  const auto trouble = [&](const Solve& of) {
    return std::tuple(of.validation && !of.validation->passed(),
                      shortfall(of.solution, tolerance).has_value(), of.solution.last.delta);
  };
  if (trouble(solve) > trouble(solves[0])) solves[0] = std::move(solve);
}

std::string describe_graph(NodeId nodes, EdgeIndex edges, const EdgeCounts& counts,
                           std::string_view repeats_are) {
  return fmt::format(
      "{}, {} ({} {}{}{})", counted(nodes, "node"), counted(edges, "edge"),
      counted(counts.listed - edges, "repeat"), repeats_are,
      counts.dropped_loops > 0 ? ", " + counted(counts.dropped_loops, "loop") + " dropped" : "",
      counts.weightless > 0 ? ", " + counted(counts.weightless, "edge") + " of weight 0 dropped" : "");
}

std::string summary(const std::vector<FileReport>& files) {
  std::string text;
  std::size_t hidden = 0;
  std::set<std::pair<std::string, Direction>> kinds;
  for (std::size_t i = 0; i < files.size(); ++i) {
    // A file that was read in another way than those before is always shown.
    const bool is_new = kinds.emplace(files[i].format, files[i].direction).second;
    is_new || i < kFilesShown ? void(text += summary_line("read", describe(files[i]))) : void(++hidden);
  }
  return hidden > 0 ? text + summary_line("read", counted(hidden, "more file")) : text;
}

std::string summary(const Run& run) {
  std::string text = summary(run.files);
  const auto line = [&](std::string_view topic, const std::string& content) {
    text += summary_line(topic, content);
  };
  line("graph",
       describe_graph(run.size.nodes, run.size.edges, run.counts, run.adds_repeats ? "added up" : "merged") +
           ", " + counted(run.size.dead_ends, "dead end"));
  line("device", describe_device(run.placement));
  const ClusterReport& cluster = run.placement.cluster;
  if (cluster.processes > 1) line("cluster", describe(cluster));
  if (run.placement.blocks.bands > 0) line("blocks", describe(run.placement.blocks, run.placement.device));
  if (!run.surfer_notes.empty()) line("surfer", fmt::to_string(fmt::join(run.surfer_notes, "; ")));
  for (const Run::Solve& solve : run.solves) {
    line("solve", solve.which + describe(solve.solution) +
                      (solve.leaked ? fmt::format("; {:.6g} of the rank was lost", *solve.leaked) : ""));
    if (solve.validation) line("validate", describe(*solve.validation));
  }
  if (cluster.processes > 1) {
    line("round", describe_round(cluster.measured));
    line("planned", describe_round(cluster.predicted));
  }
  if (run.saves) line("state", describe(*run.saves, run.all));
  const Run::Seconds& seconds = run.seconds;
  line("time",
       fmt::format("read {}, build {}, solve {}, {}write {}", duration(seconds.read), duration(seconds.build),
                   duration(seconds.solve),
                   run.solves.back().validation ? "validate " + duration(seconds.validate) + ", " : "",
                   duration(seconds.write)));
  return text;
}

std::optional<std::string> why_not_converged(const Run& run) {
  for (const Run::Solve& solve : run.solves) {
    if (const std::optional<std::string> why = shortfall(solve.solution, run.tolerance))
      return solve.which + *why;
  }
  return std::nullopt;
}

std::string stats_json(const Run& run) {
  using Json = nlohmann::ordered_json;
  const Solution& solution = run.all;
  Json stats = {
      {"nodes", run.size.nodes},
      {"edges", run.size.edges},
      {"dead_ends", run.size.dead_ends},
      {"device", name_of(run.placement.device)},
      {"method", solution.accelerated ? "anderson" : "power"},
      {"iterations", solution.steps},
      {"edge_visits", solution.edge_visits},
      {"delta", solution.last.delta},
      {"error_bound", solution.error_bound ? Json(*solution.error_bound) : Json()},
      {"seconds",
       {{"read", run.seconds.read},
        {"build", run.seconds.build},
        {"solve", run.seconds.solve},
        {"write", run.seconds.write}}},
  };
  if (run.placement.blocks.bands > 0) stats["blocks"] = run.placement.blocks.bands;
  if (const ClusterReport& cluster = run.placement.cluster; cluster.processes > 1) {
    stats["processes"] = cluster.processes;
    stats["most_edges"] = cluster.most_edges;
    stats["round"] = {{"measured", round_json(cluster.measured)},
                      {"predicted", round_json(cluster.predicted)}};
  }
  if (run.saves) stats["checkpoint"] = {{"saves", run.saves->count}, {"seconds", run.saves->seconds}};
  if (run.saves && run.saves->was_resumed)
    stats["resumed_from_step"] = solution.resumed_from_step.value_or(0);
  return stats.dump(2) + '\n';
}

std::string rank_table(const RankSource& source, std::size_t nodes) {
  std::vector<std::string> rows;
  source([&](const Ranking& ranking, const Labels& labels) {
    for (std::size_t row = 0; row < ranking.nodes.size(); ++row)
      rows.push_back(fmt::format("{:.12f}  {}", ranking.ranks[row], printable(labels[ranking.nodes[row]])));
  });
  const std::size_t width = fmt::formatted_size("{}", rows.size());
  std::string text = fmt::format("{:>{}}  {:<14}  label\n", "#", width, "rank");
  for (std::size_t row = 0; row < rows.size(); ++row)
    text += fmt::format("{:>{}}  {}\n", row + 1, width, rows[row]);
  if (rows.size() < nodes) {
    text += fmt::format("The top {} of {}. For all of them, use -o FILE or --format tsv, without --top.\n",
                        rows.size(), counted(nodes, "node"));
  }
  return text;
}

}  // namespace pr_gpu::cli
