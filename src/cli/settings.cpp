#include "cli/settings.h"

#include <fmt/format.h>

#include "support/disk_array.h"

namespace pr_gpu::cli {

std::unique_ptr<Checkpoint> open_checkpoint(const RankOptions& options) {
  if (!options.checkpoint) return nullptr;
  std::vector<std::string> paths = options.inputs;
  paths.insert(paths.end(), options.read.node_files.begin(), options.read.node_files.end());
  for (const std::optional<std::string>& path : {{options.output},
                                                 options.stats,
                                                 options.trace,
                                                 options.surfer.seed_file,
                                                 options.surfer.start_file}) {
    if (path) paths.push_back(*path);
  }
  return std::make_unique<Checkpoint>(*options.checkpoint, paths);
}

Checkpoint::Settings solve_settings(const RankOptions& options) {
  const SolveOptions& solve = options.solve;
  const bool proves = solve.prove_order.has_value();
  return {{"--beta", fmt::to_string(fmt::join(options.betas, ","))},
          {"--tol", fmt::to_string(solve.tolerance)},
          {"--max-iter", fmt::to_string(solve.max_steps.value_or(0))},
          {"--iterations", fmt::to_string(solve.exact_steps.value_or(0))},
          {"--stop",
           fmt::format("{} {}", solve.prove_order.value_or(0), proves && options.surfer.excludes_seeds)},
          {"--method", solve.method == Method::kPower ? "power" : "auto"},
          {"--dangling", fmt::to_string(static_cast<int>(options.surfer.dangling))},
          {"--scale", fmt::to_string(options.read.stored_ranks && options.scale_by_nodes)},
          // All other devices can go on from each other's states.
          {"--device", fmt::to_string(options.device.device == Device::kReference)}};
}

Checkpoint::Settings surfer_settings(const Surfer& surfer) {
  std::string seeds;
  for (const Seed& seed : surfer.seeds)
    fmt::format_to(std::back_inserter(seeds), "{} {}\n", seed.node, seed.chance);
  return {{"--seed or --personalize", seeds}, {"--start", fmt::to_string(checksum_of(surfer.start))}};
}

}  // namespace pr_gpu::cli
