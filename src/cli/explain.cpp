// pr_gpu explain
#include <fmt/format.h>

#include <array>

#include "cli/study.h"
#include "explain/explanation.h"
#include "io/bytes/members.h"
#include "io/bytes/source.h"
#include "io/label_match.h"

namespace pr_gpu::cli {
namespace {

constexpr std::string_view kExplainUsage =
    R"(Says where rank drains away, how it flows between groups of nodes, and where a node's comes from.

  pr_gpu explain graph.txt                       dead ends, nodes without in-links, and traps
  pr_gpu explain --node A graph.txt              and the parts of one node's rank
  pr_gpu explain --group-by folder site.adj      and the shares of a site's folders
  pr_gpu explain --groups teams.csv -o why.json graph.txt

Usage: pr_gpu explain [options] [FILE...]

A trap is a set of nodes that all reach each other, and whose links never leave it.

)";

constexpr std::array kExplainOptions = {
    Option{"node", "LABEL", "split this node's rank into jumps, dead ends and in-links; may be repeated"},
    Option{"top", "K", "the rows of each list (default 10)"},
    Option{"o,output", "FILE", "write the explanation to FILE"},
    Option{"format", "F", "text or json (default: by the extension of -o, else text)"},
};

Status run_explain(const Arguments& arguments) {
  const StudyOptions options = study_options("explain", arguments);
  const std::vector<std::string> names = arguments.texts("node");
  const std::size_t top = arguments.whole("top", 1).value_or(10);
  const bool as_json = arguments.choice<bool>("format", {{"text", false}, {"json", true}})
                           .value_or(extension_of(without_compression(options.output)) == ".json");
  Study study(options);
  const std::vector<NodeId> nodes = typed_nodes("--node", names, study.labels());
  study.build();

  const SolveOptions& model = study.model();
  const Solution solution = study.graph().solve(model, [&](std::uint64_t step, const StepTotals& totals) {
    study.progress().show([&] { return fmt::format("solving: step {}, Δ = {:.1e}", step, totals.delta); });
  });
  study.record({"", solution});

  study.progress().show([] { return "explaining"; });
  const Buffer<double> ranks = study.graph().ranks();
  const Explainer& explainer = study.explainer();
  const Groups& groups = study.groups();
  const Explanation explanation{
      .labels = study.labels(),
      .group_names = groups.names,
      .size = study.graph().size(),
      .beta = model.beta,
      .solution = solution,
      .drains = explainer.drains(ranks, top),
      .flows = groups.of_node.empty() ? GroupFlows() : explainer.flows(groups, ranks, model, top),
      .origins = explainer.origins(nodes, ranks, model, top),
  };
  return study.finish(as_json ? explanation_json(explanation) : explanation_text(explanation));
}

}  // namespace

Command explain_command() {
  return {"explain", kExplainUsage, with_study_options(kExplainOptions), run_explain};
}

}  // namespace pr_gpu::cli
