// What a run's result depends on besides its graph, so that a checkpoint of another run is refused.
#pragma once

#include "checkpoint/checkpoint.h"
#include "cli/rank_options.h"

namespace pr_gpu::cli {

// Null without --checkpoint.
std::unique_ptr<Checkpoint> open_checkpoint(const RankOptions& options);

Checkpoint::Settings solve_settings(const RankOptions& options);
Checkpoint::Settings surfer_settings(const Surfer& surfer);

}  // namespace pr_gpu::cli
