#include "cli/rank_options.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <array>

#include "cli/arguments.h"
#include "cli/process.h"
#include "cli/read_options.h"
#include "cluster/launch.h"
#include "gpu.h"
#include "io/bytes/members.h"
#include "io/bytes/output_file.h"
#include "io/bytes/source.h"
#include "io/parquet/library.h"
#include "pr_gpu/error.h"
#include "support/text.h"

namespace pr_gpu::cli {
namespace {

constexpr std::string_view kRankUsage =
    R"(Ranks the nodes of a directed graph by PageRank, in fp64 and with a bound on the error.

  pr_gpu graph.txt                              the highest ranks
  pr_gpu --beta 0.9 -o ranks.tsv graph.txt      all of them, into a file
  pr_gpu --top 100 graph.mtx.gz                 a file as it was published
  pr_gpu --seed Paris --top 10 links.csv        the nodes that matter most to one
  pr_gpu --memory 8G -o ranks.tsv web.txt.gz    a graph of any size, within that memory
  mpirun -n 8 pr_gpu -o ranks.tsv web.prg       on several GPUs or machines
  pr_gpu convert graph.gml graph.prg            the graph saved for a quick start, or as other text
  pr_gpu plan web.txt.gz                        whether it fits, and where the time will go
  pr_gpu explain --node Paris links.csv         traps, dead ends, and where a rank comes from
  pr_gpu report -o report.html site/            an interactive page, here of a folder of HTML
  pr_gpu compare ranks.tsv other.tsv            how far two results are apart

Usage: pr_gpu [options] [FILE...]
       pr_gpu compare [options] A B
       pr_gpu convert [options] FILE [NEW-FILE]
       pr_gpu explain [options] [FILE...]
       pr_gpu links [options] DIR
       pr_gpu plan [options] [FILE...]
       pr_gpu report [options] [FILE...]
       pr_gpu surf [options] [FILE...]

A FILE is an edge list with a source and a target on each line, or any format of --input-format;
compressed, in an archive or a folder of parts. Several files make one graph. With no FILE, or
with -, it reads standard input.

)";

constexpr std::string_view kStatuses = R"(
Exit status: 0 done; 1 bad input, I/O or device failure; 2 wrong usage; 3 not converged (the ranks
are still written); 4 validation or comparison failed.
)";

constexpr std::array kRankOptions = {
    Option{"beta", "B",
           "the chance of following a link, from 0 to 1 (default 0.85); 0.5,0.85 solves for each"},
    kToleranceOption,
    Option{"max-iter", "N", "give up after N passes over the edges (default: enough to converge)"},
    Option{"iterations", "N", "take exactly N power steps"},
    Option{"stop", "RULE", "tol (default), or order: stop once the order of the --top K is proved"},
    kSeedOption,
    kPersonalizeOption,
    Option{"queries", "FILE",
           "the --top K for each query in FILE, whose rows are its name, a seed and perhaps a weight"},
    Option{"exclude-seeds", "",
           "leave the seeds out of the result, which makes it a list of recommendations"},
    kDanglingOption,
    Option{"start", "FILE", "start from the ranks of an earlier run"},
    Option{"start-stored", "", "start from the ranks in the Hadoop records, as they are"},
    Option{"scale", "S", "1 (default), or n: multiply the ranks by the number of nodes"},
    kMethodOption,
    kDeviceOption,
    kGpuOption,
    kBlocksOption,
    Option{"checkpoint", "DIR", "keep the run's state in DIR, so that the same command resumes after a kill"},
    Option{"validate", "", "check the result against the serial reference"},
    kTopOption,
    kRankOutputOption,
    Option{"format", "F", "tsv, csv, json, parquet or hadoop (default: by the extension of -o, else tsv)"},
    Option{"stats", "FILE", "write sizes, steps and times to FILE, as JSON"},
    Option{"trace", "FILE", "write each step's dead-end mass, delta and rank sum to FILE"},
    kThreadsOption,
    kQuietOption,
    Option{"version", "", "print the version and what was built in"},
};

void parse_solves(const Arguments& arguments, RankOptions& options) {
  SolveOptions& solve = options.solve = solve_options(arguments);
  solve.max_steps = arguments.whole("max-iter", 1);
  solve.exact_steps = arguments.whole("iterations", 1);
  if (arguments.choice<bool>("stop", {{"tol", false}, {"order", true}}).value_or(false)) {
    if (!options.top)
      throw UsageError("--stop order proves the order of the highest ranks; say how many with --top K");
    solve.prove_order = options.top;
  }
  options.betas = arguments.reals("beta");
  if (options.betas.empty()) options.betas = {solve.beta};
  for (const double beta : options.betas) {
    solve.beta = beta;
    solve.check();
    if (std::ranges::count(options.betas, beta) > 1)
      throw UsageError(fmt::format("--beta has {} twice; keep one", beta));
  }
}

void refuse_clashes(const RankOptions& options) {
  const SurferOptions& surfer = options.surfer;
  using Given = std::pair<bool, std::string_view>;
  const auto refuse = [](Given one, std::string_view why, std::initializer_list<Given> others) {
    for (const auto& [is_given, name] : others) {
      if (one.first && is_given)
        throw UsageError(fmt::format("{} {}, so it cannot go with {}; leave one out", one.second, why, name));
    }
  };
  const Given seed{!surfer.seeds.empty(), "--seed"};
  const Given personalize{surfer.seed_file.has_value(), "--personalize"};
  const Given queries{surfer.query_file.has_value(), "--queries"};
  const Given start{surfer.start_file.has_value(), "--start"};
  const Given stored{options.read.stored_ranks, "--start-stored"};
  const Given sweep{options.betas.size() > 1, "several values of --beta"};
  refuse(queries, "says where jumps go and solves start", {seed, personalize, start, stored});
  refuse(queries, "makes a solve for each query",
         {sweep, {options.trace.has_value(), "--trace"}, {options.checkpoint.has_value(), "--checkpoint"}});
  refuse({options.device.device == Device::kReference, "--device reference"}, "holds the graph in memory",
         {{options.device.blocks.has_value(), "--blocks"}});
  refuse(start, "gives the first ranks", {stored});
  refuse({options.format == Format::kParquet, "Parquet output"}, "holds one result", {sweep, queries});
  refuse({options.writes_records, "--format hadoop"}, "writes each node with its links and one rank",
         {sweep,
          queries,
          {options.top.has_value(), "--top"},
          {surfer.excludes_seeds, "--exclude-seeds"},
          {!options.read.weight.empty(), "--weight"}});
  if (queries.first && !options.top)
    throw UsageError("--queries writes the highest ranks of each; say how many with --top K");
  if (surfer.excludes_seeds && !seed.first && !personalize.first && !queries.first)
    throw UsageError("--exclude-seeds needs seeds; give --seed, --personalize or --queries");
}

}  // namespace

std::optional<Format> choose_format(const Arguments& arguments, const std::string& output,
                                    bool& writes_records) {
  using enum Format;
  const auto given = arguments.choice<std::optional<Format>>(
      "format",
      {{"tsv", kTsv}, {"csv", kCsv}, {"json", kJson}, {"parquet", kParquet}, {"hadoop", std::nullopt}});
  const std::string extension = extension_of(without_compression(output));
  writes_records = given ? !*given : extension == ".hadoop";
  if (given) return *given;
  if (extension == ".csv") return Format::kCsv;
  if (extension == ".json") return Format::kJson;
  if (extension == ".parquet") return Format::kParquet;
  constexpr std::array kUnwritable = {".zip", ".tar", ".tgz", ".lz4", ".7z", ".xlsx", ".npy"};
  if (extension == ".prg") throw UsageError("a .prg file holds a graph, and no ranks; use pr_gpu convert");
  if (std::ranges::count(kUnwritable, extension) > 0) {
    throw UsageError(
        fmt::format("pr_gpu cannot write {} files; end the name in .tsv, .csv or .json", extension));
  }
  return extension_of(output) == extension ? std::nullopt : std::optional(Format::kTsv);
}

SurferOptions jump_options(const Arguments& arguments) {
  using enum Dangling;
  SurferOptions options;
  options.seeds = arguments.texts("seed");
  options.seed_file = arguments.text("personalize");
  if (!options.seeds.empty() && options.seed_file)
    throw UsageError("--seed says where jumps go, so it cannot go with --personalize; leave one out");
  options.dangling =
      arguments
          .choice<Dangling>("dangling",
                            {{"teleport", kTeleport}, {"uniform", kSpread}, {"self", kSelf}, {"leak", kLeak}})
          .value_or(kTeleport);
  return options;
}

void check_files(std::vector<std::string> inputs, const ReadOptions& read, const SurferOptions& surfer,
                 const std::vector<std::string>& outputs) {
  if ((std::ranges::count(inputs, "-") > 0 ? 1 : 0) +
          (surfer.seed_file == "-" || surfer.query_file == "-" ? 1 : 0) + (surfer.start_file == "-" ? 1 : 0) >
      1)
    throw UsageError("only one of the graph, the seeds and --start can be standard input; name a file");
  if (surfer.seed_file) inputs.push_back(*surfer.seed_file);
  if (surfer.query_file) inputs.push_back(*surfer.query_file);
  // New ranks may replace those that they start from.
  if (surfer.start_file && !same_file(*surfer.start_file, outputs[0])) inputs.push_back(*surfer.start_file);
  refuse_overwriting(inputs, read, outputs);
}

Command describe_ranking() { return {"", kRankUsage, with_read_options(kRankOptions), nullptr, kStatuses}; }

std::optional<RankOptions> parse_rank_options(const Arguments& arguments) {
  if (arguments.is_set("version")) {
    print_result(fmt::format("pr_gpu {} ({}; {}; {})\n", PR_GPU_VERSION, gpu::describe_build(),
                             has_parquet() ? "Parquet" : "no Parquet",
                             cluster::has_mpi() ? "MPI" : "no MPI"));
    return std::nullopt;
  }

  RankOptions options;
  options.top = arguments.whole("top", 1);
  parse_solves(arguments, options);
  options.surfer = jump_options(arguments);
  options.surfer.start_file = arguments.text("start");
  options.surfer.query_file = arguments.text("queries");
  options.surfer.excludes_seeds = arguments.is_set("exclude-seeds");
  options.scale_by_nodes = arguments.choice<bool>("scale", {{"1", false}, {"n", true}}).value_or(false);
  options.device = device_options(arguments);
  options.device.blocks = block_count(arguments);
  options.validate = arguments.is_set("validate");
  options.quiet = arguments.is_set("quiet");
  options.output = arguments.text("output").value_or("-");
  options.format = choose_format(arguments, options.output, options.writes_records);
  options.stats = arguments.text("stats");
  options.trace = arguments.text("trace");
  options.checkpoint = arguments.text("checkpoint");
  options.threads_are_fixed = arguments.text("threads").has_value();
  set_resources(arguments);

  options.inputs = arguments.operands();
  if (options.inputs.empty() && isatty(STDIN_FILENO) != 0) {
    print_notice(describe_ranking().help(arguments));
    throw UsageError("give a FILE, or - to type the edges");
  }
  if (options.inputs.empty()) options.inputs = {"-"};
  options.read = read_options(arguments);
  options.read.stored_ranks = arguments.is_set("start-stored");
  refuse_clashes(options);
  if (options.format == Format::kParquet) parquet_library();  // it fails now, if at all
  check_files(options.inputs, options.read, options.surfer,
              {options.output, options.stats.value_or("-"), options.trace.value_or("-")});
  return options;
}

}  // namespace pr_gpu::cli
