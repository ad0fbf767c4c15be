// pr_gpu compare
#include <fmt/format.h>

#include <array>

#include "cli/arguments.h"
#include "cli/commands.h"
#include "io/bytes/output_file.h"
#include "pr_gpu/ranks.h"
#include "support/text.h"

namespace pr_gpu::cli {
namespace {

constexpr std::string_view kCompareUsage =
    R"(Compares two rank files by label. They may be TSV, CSV, JSON or Parquet, and compressed.

  pr_gpu compare gpu.tsv cpu.tsv
  pr_gpu graph.txt | pr_gpu compare --tol 1e-10 - expected.csv

Usage: pr_gpu compare [options] A B

It exits with 4 if the L1 distance is above the tolerance. A missing label has rank 0.

)";

constexpr std::array kCompareOptions = {
    Option{"tol", "T", "the largest L1 distance that passes (default 1e-12)"},
    Option{"top", "K", "count the overlap of the K highest ranks (default 100)"},
    kHelpOption,
};

std::string describe(const Comparison::Missing& missing, const RankFile& file) {
  return fmt::format("missing   {} from {}{}\n", counted(missing.count, "label"), file.name,
                     missing.count > 0 ? ", such as " + excerpt(missing.example) : "");
}

Status compare(const Arguments& arguments) {
  const double tolerance = solve_options(arguments).tolerance;
  const std::size_t top = arguments.whole("top", 1).value_or(100);
  const std::vector<std::string>& paths = arguments.operands();
  if (paths.size() != 2 || (paths[0] == "-" && paths[1] == "-")) {
    throw UsageError("compare takes two rank files, at most one of them -; see pr_gpu compare --help");
  }

  const RankFile first = read_ranks(paths[0]);
  const RankFile second = read_ranks(paths[1]);
  const Comparison result = compare_ranks(first, second, top);
  try {
    print_result(fmt::format(
        "shared    {}\n{}{}L1        {:.3g}\nlargest   {:.3g}{}\noverlap   {} of the top {}\n",
        counted(result.shared, "label"), describe(result.from_first, first),
        describe(result.from_second, second), result.l1, result.largest,
        result.largest > 0 ? " at " + excerpt(result.largest_at) : "", result.top_overlap, result.top));
  } catch (const ClosedPipe&) {
    // The status still tells.
  }
  if (result.l1 <= tolerance) return Status::kDone;
  throw CheckError(
      fmt::format("the ranks differ by {:.3g} in L1, which is more than --tol {}", result.l1, tolerance));
}

}  // namespace

Command compare_command() {
  return {"compare", kCompareUsage, {kCompareOptions.begin(), kCompareOptions.end()}, compare};
}

}  // namespace pr_gpu::cli
