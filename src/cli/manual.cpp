// A tool of the build: writes the manual page, or a shell's completion, from the commands' own options.
#include <fmt/format.h>

#include <algorithm>
#include <sstream>

#include "cli/commands.h"
#include "pr_gpu/error.h"

namespace pr_gpu::cli {
namespace {

// "-o" and "--output".
std::vector<std::string> flags_of(const Option& option) {
  const std::size_t comma = option.names.find(',');
  if (comma == std::string_view::npos) return {fmt::format("--{}", option.names)};
  return {fmt::format("-{}", option.names.substr(0, comma)),
          fmt::format("--{}", option.names.substr(comma + 1))};
}

// Puts `mark` before each of the `special` characters.
std::string escaped(std::string_view text, std::string_view special, std::string_view mark = "\\") {
  std::string result;
  for (const char character : text) {
    if (special.find(character) != std::string_view::npos) result += mark;
    result += character;
  }
  return result;
}

std::string roff(std::string_view text) { return "\\&" + escaped(text, "\\-"); }

// Examples and synopses keep their lines.
std::string roff_paragraphs(std::string_view text) {
  std::string page;
  bool is_new = true;
  std::istringstream lines{std::string(text)};
  for (std::string line; std::getline(lines, line); is_new = line.empty()) {
    if (line.empty()) continue;
    if (is_new) page += line.starts_with(' ') || line.starts_with("Usage:") ? ".PP\n.nf\n" : ".PP\n.fi\n";
    page += roff(line) + '\n';
  }
  return page + ".fi\n";
}

std::string manual_page(const std::vector<Command>& commands) {
  std::string page = fmt::format(
      ".TH PR_GPU 1 \"\" \"pr_gpu {}\"\n.SH NAME\npr_gpu \\- rank the nodes of a graph by PageRank\n",
      PR_GPU_VERSION);
  for (const Command& command : commands) {
    page += fmt::format(".SH \"{}\"\n{}.SS Options\n", command.name.empty() ? "DESCRIPTION" : command.typed(),
                        roff_paragraphs(command.usage));
    for (const Option& option : command.options) {
      page += fmt::format(".TP\n\\fB{}\\fR \\fI{}\\fR\n{}\n",
                          roff(fmt::to_string(fmt::join(flags_of(option), ", "))), roff(option.value),
                          roff(option.help));
    }
    page += roff_paragraphs(command.ending);
  }
  return page;
}

// Anything that is no option or command is completed as a file's name.
std::string bash_completion(const std::vector<Command>& commands) {
  std::string names;
  std::string cases;
  for (const Command& command : commands) {
    std::string flags;
    for (const Option& option : command.options)
      flags += fmt::format(" {}", fmt::join(flags_of(option), " "));
    names += fmt::format(" {}", command.name);
    cases.insert(0, fmt::format("    {}) words='{}' ;;\n", command.name.empty() ? "*" : command.name, flags));
  }
  return fmt::format(R"(_pr_gpu() {{
  local word=${{COMP_WORDS[COMP_CWORD]}} words
  case ${{COMP_WORDS[1]}} in
{}  esac
  if [[ $word == -* ]]; then
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word")
  elif ((COMP_CWORD == 1)); then
    mapfile -t COMPREPLY < <(compgen -W '{}' -f -- "$word")
  fi
}}
complete -o default -o filenames -F _pr_gpu pr_gpu
)",
                     cases, names);
}

std::string zsh_completion(const std::vector<Command>& commands) {
  std::string names;
  std::string cases;
  for (const Command& command : commands) {
    std::string specs;
    for (const Option& option : command.options) {
      for (const std::string& flag : flags_of(option)) {
        specs += fmt::format(" \\\n    '*{}[{}]{}'", flag, escaped(escaped(option.help, "[]\\"), "'", "'\\'"),
                             option.value.empty() ? "" : fmt::format(":{}:_files", option.value));
      }
    }
    names += fmt::format(" {}", command.name);
    cases.insert(0, fmt::format("  {}) _arguments -S{} \\\n    '*:file:_files' ;;\n",
                                command.name.empty() ? "*" : command.name, specs));
  }
  return fmt::format("#compdef pr_gpu\n((CURRENT == 2)) && compadd --{}\ncase $words[2] in\n{}esac\n", names,
                     cases);
}

Status write_manual(int argc, const char* const* argv) {
  const std::string_view kind = argc == 2 ? argv[1] : "";
  const auto write = kind == "man"    ? manual_page
                     : kind == "bash" ? bash_completion
                     : kind == "zsh"  ? zsh_completion
                                      : nullptr;
  if (write == nullptr) throw UsageError("give man, bash or zsh");
  print_result(write(all_commands()));
  return Status::kDone;
}

}  // namespace
}  // namespace pr_gpu::cli

int main(int argc, char** argv) {
  return pr_gpu::cli::run_program("pr_gpu_manual", pr_gpu::cli::write_manual, argc, argv);
}
