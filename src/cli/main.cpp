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

Status run_command(const Command& command, int argc, const char* const* argv) {
  const Arguments arguments(command.typed(), command.options, argc, argv);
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
    return run_command(rank_command(&team), argc, argv);
  }
  try {
    meet();
    cluster::serve(team, [&] { set_resources(Arguments("pr_gpu", describe_ranking().options, argc, argv)); });
  } catch (...) {
    team.leave(failure_in_flight().sentence);
  }
  return Status::kDone;
}

// Only ranking is done together.
Status dispatch(int argc, const char* const* argv) {
  const std::vector<Command> commands = all_commands();
  const auto named =
      std::ranges::find(commands.begin() + 1, commands.end(), argc > 1 ? argv[1] : "", &Command::name);
  if (named != commands.end()) return run_command(*named, argc - 1, argv + 1);
  const bool only_asks = std::any_of(argv, argv + argc, [](std::string_view word) {
    return word == "--version" || word == "--help" || word == "-h";
  });
  const std::optional<cluster::Launch> launch = only_asks ? std::nullopt : cluster::find_launch();
  return launch ? run_in_team(argc, argv, *launch) : run_command(commands[0], argc, argv);
}

}  // namespace
}  // namespace pr_gpu::cli

int main(int argc, char** argv) {
  return pr_gpu::cli::run_program("pr_gpu", pr_gpu::cli::dispatch, argc, argv);
}
