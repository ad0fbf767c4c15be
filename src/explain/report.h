// All that the report's page shows. Its size does not grow with the graph.
#pragma once

#include <functional>
#include <vector>

#include "pr_gpu/explain.h"
#include "pr_gpu/graph.h"

namespace pr_gpu {

struct Report {
  // The rows of the list of highest ranks, which are drawn for every stop.
  static constexpr std::size_t kLeaders = 10;

  struct Node {
    NodeId node;
    NodeId group;  // among those below
    NodeId out_links;
    NodeId trap_size;
  };

  // The groups with the most rank, and then one for all others.
  struct Group {
    std::string name;
    NodeId nodes = 0;
  };

  // What is shown of one rank vector.
  struct Snapshot {
    std::uint64_t step;
    std::vector<double> ranks;  // of the drawn nodes
    std::vector<double> group_ranks;
    Drains drains;  // without its lists
  };

  enum class Way { kStart, kLink, kJump, kDeadEnd };
  struct Move {
    NodeId node;
    Way way;
  };

  // One value of β.
  struct Setting {
    double beta = 0;
    Solution solution{};
    Snapshot result{};
    std::vector<NodeId> places{};    // of the drawn nodes in the whole ranking, from 1
    std::vector<Origin> origins{};   // of those too
    std::vector<double> deltas{};    // of each power step from the start
    std::vector<Snapshot> frames{};  // after some of those
    std::vector<Move> walk{};
  };

  GraphSize size;
  std::vector<Node> nodes;
  std::vector<Edge> links;  // between places in `nodes`
  EdgeIndex links_among_drawn = 0;
  std::vector<Group> groups;
  std::vector<Setting> stops;
  std::size_t chosen = 0;  // the stop of the model's own β
};

using ReportObserver = std::function<void(double beta)>;

// Solves at fixed stops from 0.5 to 1, and at the model's β. At 1 it takes 200 power steps, whatever Δ is.
// `groups` may be empty.
Report make_report(Graph& graph, const Explainer& explainer, const Labels& labels, const Groups& groups,
                   const SolveOptions& model, const ReportObserver& observer);

}  // namespace pr_gpu
