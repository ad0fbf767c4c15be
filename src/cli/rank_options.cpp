#include "cli/rank_options.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <filesystem>

#include "cli/arguments.h"
#include "cli/process.h"
#include "gpu.h"
#include "io/output_file.h"
#include "support/text.h"

namespace pr_gpu::cli {
namespace {

constexpr std::string_view kUsage =
    R"(Ranks the nodes of a directed graph by PageRank, in fp64 and with a bound on the error.

  pr_gpu graph.txt                              the highest ranks
  pr_gpu --beta 0.9 -o ranks.tsv graph.txt      all of them, into a file
  xz -dc graph.txt.xz | pr_gpu --top 100        from a pipe
  pr_gpu compare ranks.tsv other.tsv            how far two results are apart

Usage: pr_gpu [options] [FILE...]
       pr_gpu compare [options] A B

Each line of a FILE has a source and a target, separated by spaces, a tab or a comma. Several files
make one graph. With no FILE, or with -, it reads standard input.

)";

constexpr std::string_view kStatuses = R"(
Exit status: 0 done; 1 bad input, I/O or device failure; 2 wrong usage; 3 not converged (the ranks
are still written); 4 validation or comparison failed.
)";

constexpr std::array kOptions = {
    kBetaOption,
    kToleranceOption,
    Option{"max-iter", "N", "give up after N passes over the edges (default: enough to converge)"},
    Option{"iterations", "N", "take exactly N power steps"},
    kMethodOption,
    Option{"device", "D", "auto, gpu, cpu or reference (default auto: the GPU where it pays)"},
    kGpuOption,
    Option{"validate", "", "check the result against the serial reference"},
    Option{"top", "K", "write only the K highest ranks"},
    Option{"o,output", "FILE", "write the ranks to FILE"},
    Option{"format", "F", "tsv, csv or json (default: by the extension of -o, else tsv)"},
    Option{"stats", "FILE", "write sizes, steps and times to FILE, as JSON"},
    Option{"trace", "FILE", "write each step's dead-end mass, delta and rank sum to FILE"},
    kThreadsOption,
    Option{"q,quiet", "", "print no summary and no progress"},
    Option{"version", "", "print the version and what was built in"},
    kHelpOption,
};

std::optional<Format> choose_format(const Arguments& arguments, const std::string& output) {
  const auto given = arguments.choice<Format>(
      "format", {{"tsv", Format::kTsv}, {"csv", Format::kCsv}, {"json", Format::kJson}});
  if (given) return given;
  const std::string extension = lower_case(std::filesystem::path(output).extension().string());
  if (extension == ".csv") return Format::kCsv;
  if (extension == ".json") return Format::kJson;
  constexpr std::array kUnwritable = {".gz", ".bz2", ".xz", ".zst", ".zip", ".parquet", ".xlsx", ".npy"};
  if (std::ranges::count(kUnwritable, extension) > 0) {
    throw UsageError(
        fmt::format("pr_gpu cannot write {} files; end the name in .tsv, .csv or .json", extension));
  }
  return std::nullopt;
}

void refuse_overwriting(const RankOptions& options) {
  std::vector<std::string> taken = options.inputs;
  std::ranges::replace(taken, std::string("-"), std::string("/dev/stdin"));
  for (const std::string& output :
       {options.output, options.stats.value_or("-"), options.trace.value_or("-")}) {
    if (same_file(output, "/dev/stdout") || same_file(output, "/dev/stderr")) continue;  // it is appended to
    if (std::ranges::any_of(taken, [&](const std::string& other) { return same_file(other, output); })) {
      throw UsageError(printable(output) +
                       " would be overwritten, and this run uses it too; choose another name");
    }
    taken.push_back(output);
  }
}

}  // namespace

std::optional<RankOptions> parse_rank_options(int argc, const char* const* argv) {
  const Arguments arguments("pr_gpu", kOptions, argc, argv);
  const auto help = [&] { return fmt::format("{}{}{}", kUsage, arguments.help(), kStatuses); };
  if (arguments.is_set("help") || arguments.is_set("version")) {
    print_result(arguments.is_set("help")
                     ? help()
                     : fmt::format("pr_gpu {} ({})\n", PR_GPU_VERSION, gpu::describe_build()));
    return std::nullopt;
  }

  RankOptions options;
  options.solve = solve_options(arguments);
  options.solve.max_steps = arguments.whole("max-iter", 1);
  options.solve.exact_steps = arguments.whole("iterations", 1);
  options.solve.check();

  options.device = device_options(arguments);
  options.validate = arguments.is_set("validate");
  options.quiet = arguments.is_set("quiet");
  options.top = arguments.whole("top", 1);
  options.output = arguments.text("output").value_or("-");
  options.format = choose_format(arguments, options.output);
  options.stats = arguments.text("stats");
  options.trace = arguments.text("trace");
  options.threads_are_fixed = arguments.text("threads").has_value();
  set_threads(arguments);

  options.inputs = arguments.operands();
  if (options.inputs.empty() && isatty(STDIN_FILENO) != 0) {
    print_notice(help());
    throw UsageError("give a FILE, or - to type the edges");
  }
  if (options.inputs.empty()) options.inputs = {"-"};
  refuse_overwriting(options);
  return options;
}

}  // namespace pr_gpu::cli
