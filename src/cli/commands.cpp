#include "cli/commands.h"

namespace pr_gpu::cli {

std::vector<Command> all_commands() {
  return {rank_command(nullptr), compare_command(), convert_command(), plan_command()};
}

}  // namespace pr_gpu::cli
