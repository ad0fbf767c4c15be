#include "cli/commands.h"

namespace pr_gpu::cli {

std::vector<Command> all_commands(cluster::Team* team) {
  return {rank_command(team), compare_command(), convert_command(), plan_command()};
}

}  // namespace pr_gpu::cli
