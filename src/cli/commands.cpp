#include "cli/commands.h"

namespace pr_gpu::cli {

std::vector<Command> all_commands() {
  return {rank_command(nullptr), compare_command(), convert_command(), explain_command(),
          links_command(),       plan_command(),    report_command(),  surf_command()};
}

}  // namespace pr_gpu::cli
