// The program's commands. --help, the manual page and shell completion all come from these.
#pragma once

#include <functional>
#include <vector>

#include "cli/arguments.h"
#include "cli/process.h"
#include "cluster/team.h"

namespace pr_gpu::cli {

struct Command {
  std::string_view name;  // empty for ranking
  // A sentence, examples that are indented by two blanks, "Usage:" lines and any more, each a paragraph.
  std::string_view usage;
  std::vector<Option> options;
  std::function<Status(const Arguments&)> run;
  std::string_view ending{};  // after the options

  // What a user types before its options.
  std::string typed() const { return name.empty() ? "pr_gpu" : "pr_gpu " + std::string(name); }
  std::string help(const Arguments& arguments) const {
    return std::string(usage).append(arguments.help()).append(ending);
  }
};

// Ranking comes first.
std::vector<Command> all_commands();

// `team` is null for a process that runs alone.
Command rank_command(cluster::Team* team);
Command compare_command();
Command convert_command();
Command explain_command();
Command links_command();
Command plan_command();
Command report_command();
Command surf_command();

}  // namespace pr_gpu::cli
