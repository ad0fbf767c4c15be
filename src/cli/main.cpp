#include <fmt/format.h>

#include <algorithm>
#include <span>
#include <string_view>

#include "cli/commands.h"
#include "cli/rank_options.h"
#include "cli/read_options.h"
#include "cluster/backend.h"
#include "support/limits.h"

namespace pr_gpu::cli {
namespace {

Status run_command(int argc, const char* const* argv, cluster::Team* team) {
  const std::vector<Command> commands = all_commands(team);
  const auto named =
      std::ranges::find(commands.begin() + 1, commands.end(), argc > 1 ? argv[1] : "", &Command::name);
  const int words = named != commands.end() ? 1 : 0;
  const Command& command = words > 0 ? *named : commands[0];
  const Arguments arguments(command.typed(), command.options, argc - words, argv + words);
  if (!arguments.is_set("help")) return command.run(arguments);
  print_result(command.help(arguments));
  return Status::kDone;
}

// The leader alone runs the command, speaks, and has an exit status. A launcher would kill it, perhaps before
// its message, as soon as another process failed.
Status run_in_team(int argc, const char* const* argv, const cluster::Launch& launch) {
  if (!cluster::has_mpi()) {
    if (launch.index > 0) return Status::kDone;
    throw Error(
        fmt::format("this build has no MPI, and was started as {} processes; start one, or install MPI and "
                    "build again, as docs/building.md says",
                    launch.size));
  }
  cluster::Team team(launch);
  const auto meet = [&] {
    team.meet(fmt::to_string(fmt::join(std::span(argv, argc).subspan(1), "\n")));
    share_machine(team.size_on_machine());
  };
  if (launch.index == 0) {
    meet();
    return run_command(argc, argv, &team);
  }
  try {
    meet();
    cluster::serve(team, [&] { set_resources(Arguments("pr_gpu", describe_ranking().options, argc, argv)); });
  } catch (...) {
    team.leave(failure_in_flight().sentence);
  }
  return Status::kDone;
}

Status dispatch(int argc, const char* const* argv) {
  const std::optional<cluster::Launch> launch = cluster::find_launch();
  return launch ? run_in_team(argc, argv, *launch) : run_command(argc, argv, nullptr);
}

}  // namespace
}  // namespace pr_gpu::cli

int main(int argc, char** argv) {
  return pr_gpu::cli::run_program("pr_gpu", pr_gpu::cli::dispatch, argc, argv);
}
