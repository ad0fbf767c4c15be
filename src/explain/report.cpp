#include "explain/report.h"

#include <algorithm>
#include <array>
#include <numeric>
#include <set>

#include "explain/largest.h"
#include "explain/lotteries.h"
#include "io/label_match.h"
#include "support/text.h"

namespace pr_gpu {
namespace {

constexpr std::array kDampingStops = {0.5, 0.6, 0.7, 0.8, 0.85, 0.9, 0.95, 0.99, 1.0};
// Late steps change nothing that an eye could see, so few of them are kept.
constexpr std::array<std::uint64_t, 24> kFrameSteps = {1,  2,  3,  4,  5,  6,  7,  8,  9,  10,  11,  12,
                                                       13, 14, 15, 20, 25, 30, 40, 50, 75, 100, 150, 200};
constexpr std::size_t kMostDrawn = 300;
constexpr std::size_t kMostDrawnLinks = 900;
constexpr std::size_t kColouredGroups = 8;
constexpr std::size_t kSourcesShown = 8;
constexpr std::size_t kSurferMoves = 200;

// The start is the same for each β. What a dead end leaks is out of sight until its next jump.
std::vector<Report::Move> one_surfer(const Walk& walk, const LinkTable& links) {
  using enum Report::Way;
  Random random(0, 0);
  NodeId node = walk.teleport.draw(random);
  std::vector<Report::Move> moves = {{node, kStart}};
  while (moves.size() <= kSurferMoves && (node != kLeaked || walk.beta < 1)) {
    const bool jumps = node == kLeaked || random.fraction() >= walk.beta;
    const bool has_link = !jumps && (!links.is_dead_end(node) || walk.dangling == Dangling::kSelf);
    node = jumps ? walk.teleport.draw(random) : walk.follow_link(node, random);
    if (node != kLeaked) moves.push_back({node, jumps ? kJump : has_link ? kLink : kDeadEnd});
  }
  return moves;
}

class Reporter {
 public:
  Reporter(Graph& graph, const Explainer& explainer, const Labels& labels, const SolveOptions& model)
      : graph_(graph), explainer_(explainer), links_(explainer.links()), labels_(labels), model_(model) {}

  Report make(const Groups& groups, const ReportObserver& observer) && {
    report_.size = graph_.size();
    solve_stops(observer);
    colour_groups(groups);
    choose_nodes();
    choose_links();
    const Lotteries lotteries(links_, model_.surfer);
    for (std::size_t index = 0; index < report_.stops.size(); ++index) {
      Report::Setting& stop = report_.stops[index];
      observer(stop.beta);
      stop.result = snapshot(stop.solution.steps, ranks_[index]);
      stop.places = places_of_drawn(ranks_[index]);
      stop.origins = explainer_.origins(drawn_, ranks_[index], model_at(stop.beta), kSourcesShown);
      stop.walk = one_surfer(lotteries.walk(stop.beta), links_);
      record_power_steps(stop);
    }
    return std::move(report_);
  }

 private:
  SolveOptions model_at(double beta) const {
    SolveOptions options = model_;
    options.beta = beta;
    return options;
  }

  void solve_stops(const ReportObserver& observer) {
    std::set<double> betas(kDampingStops.begin(), kDampingStops.end());
    betas.insert(model_.beta);
    for (const double beta : betas) {
      observer(beta);
      SolveOptions options = model_at(beta);
      if (beta == 1) {
        options.max_steps.reset();
        options.exact_steps = kFrameSteps.back();
      }
      const bool is_chosen = beta == model_.beta;
      if (is_chosen) report_.chosen = report_.stops.size();
      report_.stops.push_back({beta, graph_.solve(options)});
      ranks_.push_back(graph_.ranks());
      rankings_.push_back(graph_.ranking(labels_, is_chosen ? kMostDrawn : Report::kLeaders));
    }
  }

  void colour_groups(const Groups& groups) {
    const std::size_t count = groups.names.size();
    std::vector<NodeId> colour_of_group(count, kColouredGroups);
    if (count > 0) {
      // One more is shown by its name, rather than as all the others.
      const std::size_t named = kColouredGroups + (count == kColouredGroups + 1 ? 1 : 0);
      for (const GroupShare& share : explainer_.flows(groups, ranks_[report_.chosen], model_, named).shares) {
        colour_of_group[share.group] = static_cast<NodeId>(report_.groups.size());
        report_.groups.push_back({std::string(groups.names[share.group])});
      }
    }
    if (count == 0 || count > report_.groups.size())
      report_.groups.push_back({counted(count - report_.groups.size(), "other group")});
    colours_.resize(links_.nodes());
    for (NodeId node = 0; node < links_.nodes(); ++node) {
      colours_[node] = count > 0 ? colour_of_group[groups.of_node[node]] : 0;
      ++report_.groups[colours_[node]].nodes;
    }
  }

  // The leaders of every stop, and as many more of the chosen one as there is room for.
  void choose_nodes() {
    std::set<NodeId> wanted;
    for (const Ranking& ranking : rankings_)
      wanted.insert(ranking.nodes.begin(),
                    ranking.nodes.begin() + std::min(ranking.nodes.size(), Report::kLeaders));
    for (const NodeId node : rankings_[report_.chosen].nodes) {
      if (wanted.size() < kMostDrawn) wanted.insert(node);
    }
    drawn_.assign(wanted.begin(), wanted.end());
    std::ranges::sort(drawn_, {}, [&](NodeId node) { return labels_[node]; });
    for (const NodeId node : drawn_) {
      report_.nodes.push_back({node, colours_[node], static_cast<NodeId>(links_.targets(node).size()),
                               explainer_.trap_size(node)});
    }
  }

  // Of too many, each node keeps the same number of its largest in-links.
  void choose_links() {
    Buffer<NodeId> place_of(links_.nodes(), kNoNode);
    for (NodeId place = 0; place < drawn_.size(); ++place) place_of[drawn_[place]] = place;
    std::vector<Largest<Holding>> in_links(drawn_.size(), Largest<Holding>(kMostDrawn));
    for (const NodeId source : drawn_) {
      links_.split(source, ranks_[report_.chosen][source], [&](NodeId target, double part) {
        if (place_of[target] != kNoNode) in_links[place_of[target]].offer({place_of[source], part});
      });
    }
    std::vector<std::vector<Edge>> rounds(drawn_.size());
    for (NodeId target = 0; target < drawn_.size(); ++target) {
      std::size_t round = 0;
      for (const Holding& link : in_links[target].take()) rounds[round++].push_back({link.node, target});
    }
    for (const std::vector<Edge>& round : rounds) {
      report_.links_among_drawn += round.size();
      if (report_.links_among_drawn <= kMostDrawnLinks)
        report_.links.insert(report_.links.end(), round.begin(), round.end());
    }
  }

  // In the order of the command line's output.
  std::vector<NodeId> places_of_drawn(std::span<const double> ranks) const {
    const auto comes_first = [&](NodeId a, NodeId b) {
      return ranks[a] != ranks[b] ? ranks[a] > ranks[b] : labels_[a] < labels_[b];
    };
    std::vector<NodeId> in_order = drawn_;
    std::ranges::sort(in_order, comes_first);
    const auto position = [&](NodeId node) {
      return std::ranges::lower_bound(in_order, node, comes_first) - in_order.begin();
    };
    std::vector<NodeId> up_to(in_order.size());
    for (NodeId node = 0; node < ranks.size(); ++node) {
      if (!comes_first(in_order.back(), node)) ++up_to[position(node)];
    }
    std::inclusive_scan(up_to.begin(), up_to.end(), up_to.begin());
    std::vector<NodeId> places(drawn_.size());
    std::ranges::transform(drawn_, places.begin(), [&](NodeId node) { return up_to[position(node)]; });
    return places;
  }

  Report::Snapshot snapshot(std::uint64_t step, std::span<const double> ranks) const {
    Report::Snapshot shot{step, {}, std::vector<double>(report_.groups.size()), explainer_.drains(ranks, 0)};
    for (const NodeId node : drawn_) shot.ranks.push_back(ranks[node]);
    for (NodeId node = 0; node < ranks.size(); ++node) shot.group_ranks[colours_[node]] += ranks[node];
    return shot;
  }

  // Each solve goes on from the frame before.
  void record_power_steps(Report::Setting& stop) {
    const NodeId nodes = links_.nodes();
    const Surfer& surfer = model_.surfer;
    Buffer<double> ranks = !surfer.seeds.empty() ? teleport_of(surfer.seeds, nodes)
                           : !surfer.teleport.empty()
                               ? Buffer<double>(surfer.teleport.begin(), surfer.teleport.end())
                               : Buffer<double>(nodes, 1.0 / nodes);
    stop.frames.push_back(snapshot(0, ranks));
    SolveOptions options = model_at(stop.beta);
    options.method = Method::kPower;
    for (const std::uint64_t step : kFrameSteps) {
      options.max_steps = step - stop.deltas.size();
      options.surfer.start = ranks;
      const Solution solution = graph_.solve(options, [&](std::uint64_t /*step*/, const StepTotals& totals) {
        stop.deltas.push_back(totals.delta);
      });
      ranks = graph_.ranks();
      stop.frames.push_back(snapshot(stop.deltas.size(), ranks));
      if (solution.converged) return;
    }
  }

  Graph& graph_;
  const Explainer& explainer_;
  const LinkTable& links_;
  const Labels& labels_;
  const SolveOptions& model_;
  Report report_;
  std::vector<Buffer<double>> ranks_;  // by stop
  std::vector<Ranking> rankings_;      // likewise
  Buffer<std::uint8_t> colours_;       // by node
  std::vector<NodeId> drawn_;          // in the byte order of their labels, which breaks ties
};

}  // namespace

Report make_report(Graph& graph, const Explainer& explainer, const Labels& labels, const Groups& groups,
                   const SolveOptions& model, const ReportObserver& observer) {
  return Reporter(graph, explainer, labels, model).make(groups, observer);
}

}  // namespace pr_gpu
