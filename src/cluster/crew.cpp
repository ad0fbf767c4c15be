#include "cluster/crew.h"

#include <algorithm>
#include <cstring>
#include <functional>
#include <numeric>

#include "cluster/dealing.h"
#include "gpu.h"
#include "solve/placing.h"
#include "support/stopwatch.h"
#include "support/vector_reader.h"

namespace pr_gpu::cluster {
namespace {

Division shared_division(Team& team, const StoredGraph& graph) {
  Division division = team.leads() ? divide(graph, team.size()) : Division();
  team.share(division.starts);
  team.share(division.hubs);
  team.share(division.hub_cuts);
  return division;
}

template <class Replies>
StepTotals add_up(const Replies& replies) {
  CarefulTotals totals{};
  for (const auto& reply : replies) totals.add(CarefulTotals::of(reply.sums));
  return totals.value();
}

}  // namespace

Crew::Crew(Team& team, const StoredGraph& graph, DeviceOptions options, Placement& placement)
    : team_(team),
      placement_(placement),
      division_(shared_division(team, graph)),
      whole_(deal_graph(team, graph, division_)),
      part_(cut_part(team, whole_, division_)) {
  team.share(options);
  // They are needed only after the solve, which is too late to find them damaged.
  whole_.labels.for_each_piece(first_node(), first_node() + division_.band_size(team.index()),
                               [](NodeId, const Labels&) {});
  if (wants_gpu(options, whole_.edges()))
    options.gpu += team.index_on_machine() % std::max(gpu::card_count() - options.gpu, 1);
  Placement own = choose_device(options, whole_.edges());
  if (part_.graph.nodes > 0) backend_ = build_backend(part_.graph, options, own);
  report(own);
}

void Crew::report(const Placement& own) {
  struct Built {
    Load load;
    Device device;
    BlockReport blocks;
    double rounding;
  };
  const Load load{static_cast<double>(division_.band_size(team_.index())),
                  static_cast<double>(part_.held_edges), static_cast<double>(part_.received.total())};
  const std::vector<Built> all =
      team_.collect(Built{load, own.device, own.blocks, backend_ ? backend_->step_rounding() : 0});
  placement_ = own;
  placement_.blocks = {};
  ClusterReport& cluster = placement_.cluster;
  cluster.processes = team_.size();
  cluster.machines = team_.machines();
  std::vector<Load> loads;
  for (const Built& built : all) {
    loads.push_back(built.load);
    step_rounding_ = std::max(step_rounding_, built.rounding);
    cluster.gpus += built.device == Device::kGpu ? 1 : 0;
    cluster.most_edges = std::max(cluster.most_edges, static_cast<EdgeIndex>(built.load.edges));
    placement_.blocks += built.blocks;
  }
  cluster.is_cuda_aware = cluster.gpus > 0 && team_.takes_device_memory() && placement_.blocks.bands == 0;
  cluster.predicted = predict_round(
      loads, Rates::of(cluster.gpus == team_.size() ? Device::kGpu : Device::kCpu, thread_count()));
  // A hub's terms go through two processes' sums. Each process rounds its totals once more.
  step_rounding_ = step_rounding_ * (division_.hubs.empty() ? 1 : 2) + 0x1p-51;
  part_.graph = {};
}

void Crew::serve() {
  for (;;) {
    team_.share(order_);
    switch (order_.call) {
      // clang-format off
      case Call::kReset: reset({}); break;
      case Call::kAdvance: advance({}); break;
      case Call::kSomeRanks: some_ranks(0, 0); break;
      case Call::kHighestRanks: highest_ranks(0); break;
      case Call::kMakeCorrector: make_corrector(0); break;
      case Call::kBegin: begin({}); break;
      case Call::kSweep: sweep({}); break;
      case Call::kMix: mix({}, {}); break;
      case Call::kApply: apply(); break;
      case Call::kRank: rank(0, {}, {}); break;
        // clang-format on
    }
  }
}

template <class Arguments>
Arguments Crew::order(Call call, const Arguments& arguments) {
  static_assert(std::is_trivially_copyable_v<Arguments> && sizeof(Arguments) <= sizeof(order_.arguments));
  if (team_.leads()) {
    order_.call = call;
    std::memcpy(order_.arguments.data(), &arguments, sizeof(arguments));
    team_.share(order_);
  }
  if (call != Call::kSomeRanks) ranks_ = nullptr;
  Arguments given = arguments;
  std::memcpy(&given, order_.arguments.data(), sizeof(given));
  return given;
}

template <class Value, class Holder, class Work>
auto Crew::take_pass(Holder* holder, Work work) {
  Reply<decltype(work())> reply{};
  Stopwatch watch;
  const auto trade = [&](const void* sums, void* values) {
    reply.combine = watch.lap();
    reply.exchange = -team_.exchange(sums, part_.sent, values, part_.received, sizeof(Value));
    reply.sent_bytes = part_.sent.total() * sizeof(Value);
  };
  holder != nullptr ? holder->trade({team_.takes_device_memory(), trade}) : trade(nullptr, nullptr);
  reply.exchange += watch.lap();
  if (holder != nullptr) reply.sums = work();
  reply.gather = watch.lap();
  return team_.collect(reply);
}

Query Crew::own_seeds(std::span<const Seed> seeds) {
  Query all(seeds.begin(), seeds.end());
  team_.share(all);
  Query own;
  for (const Seed& seed : all) {
    if (division_.is_in_band(team_.index(), seed.node))
      own.push_back({seed.node - first_node(), seed.chance});
  }
  return own;
}

StepTotals Crew::reset(const Surfer& surfer) {
  struct Outline {
    Dangling dangling;
    bool has_seeds;
    bool has_teleport;
    bool has_spread;
    bool has_start;
  };
  const Outline outline =
      order(Call::kReset, Outline{surfer.dangling, !surfer.seeds.empty(), !surfer.teleport.empty(),
                                  !surfer.spread.empty(), !surfer.start.empty() || surfer.read_start});
  const auto band_of = [&](bool is_given, std::span<const double> values) {
    return is_given
               ? deal_vector(team_, reader_of(values), division_).load(0, division_.band_size(team_.index()))
               : Buffer<double>();
  };
  corrector_.reset();
  seeds_ = own_seeds(surfer.seeds);
  // Without any, jumps would go to all of its nodes.
  if (outline.has_seeds && seeds_.empty()) seeds_.push_back({0, 0});
  teleport_ = band_of(outline.has_teleport, surfer.teleport);
  spread_ = band_of(outline.has_spread, surfer.spread);
  Surfer own{.teleport = teleport_, .dangling = outline.dangling, .spread = spread_, .seeds = seeds_};
  if (outline.has_start) {
    own.read_start = reader_of(
        deal_vector(team_, surfer.read_start ? surfer.read_start : reader_of(surfer.start), division_));
  }
  Reply<StepTotals> reply{};
  if (backend_) reply.sums = backend_->reset(*surfer_.emplace(own, *backend_))[0];
  return add_up(team_.collect(reply));
}

StepTotals Crew::advance(const StepRequest& request) {
  Stopwatch watch;
  StepRequest own = order(Call::kAdvance, request);
  own.most_steps = 1;
  own.residual = own.residual != nullptr && corrector_ ? corrector_->residual() : nullptr;
  const auto replies = take_pass<double>(backend_.get(), [&] { return backend_->advance(own)[0][0]; });

  // Each phase lasts as long as its slowest process.
  static_assert(sizeof(replies[0]) == kReplyBytes && sizeof(Order) == kOrderBytes);
  Round round{.synchronised_bytes = bytes_to_synchronise(replies.size())};
  for (const Reply<StepTotals>& reply : replies) {
    round.combine = std::max(round.combine, reply.combine);
    round.exchange = std::max(round.exchange, reply.exchange);
    round.gather = std::max(round.gather, reply.gather);
    round.exchanged_bytes += static_cast<double>(reply.sent_bytes);
  }
  round.synchronise = std::max(watch.lap() - round.combine - round.exchange - round.gather, 0.0);
  placement_.cluster.add_step(round);
  return add_up(replies);
}

std::optional<SweepWork> Crew::make_corrector(unsigned history) {
  history = order(Call::kMakeCorrector, history);
  if (backend_) corrector_ = backend_->make_corrector(history);
  struct Made {
    bool is_missing;
    SweepWork work;
  };
  SweepWork all;
  for (const Made& made :
       team_.collect(Made{backend_ && !corrector_, corrector_ ? corrector_->work() : all})) {
    if (made.is_missing) {
      corrector_.reset();
      return std::nullopt;
    }
    all.sweep_visits += made.work.sweep_visits;
    all.closing_visits += made.work.closing_visits;
    // The slowest process sets the pace.
    all.core_share = std::max(all.core_share, made.work.core_share);
  }
  return all;
}

void Crew::begin(const CorrectionRule& rule) {
  const CorrectionRule given = order(Call::kBegin, rule);
  if (corrector_) corrector_->begin(given);
}

SweepTotals Crew::sweep(HistorySlot history) {
  history = order(Call::kSweep, history);
  SweepTotals totals{};
  for (const auto& reply : take_pass<float>(corrector_.get(), [&] { return corrector_->sweep(history); }))
    totals = totals + reply.sums;
  return totals;
}

void Crew::mix(HistorySlot history, const MixWeights& weights) {
  struct Mix {
    HistorySlot history;
    MixWeights weights;
  };
  const Mix given = order(Call::kMix, Mix{history, weights});
  if (corrector_) corrector_->mix(given.history, given.weights);
}

StepTotals Crew::apply() {
  order(Call::kApply, 0);
  return add_up(take_pass<float>(corrector_.get(), [&] { return corrector_->apply()[0]; }));
}

const VectorReader& Crew::own_ranks() {
  if (!ranks_) ranks_ = backend_->rank_reader();
  return ranks_;
}

Buffer<double> Crew::some_ranks(NodeId first, std::size_t count) {
  struct Nodes {
    std::uint64_t begin;
    std::uint64_t end;
  };
  const Nodes nodes = order(Call::kSomeRanks, Nodes{first, first + count});
  Buffer<double> ranks;
  ranks.reserve(count);
  for (int process = 0; process < team_.size(); ++process) {
    const std::uint64_t begin = std::max<std::uint64_t>(nodes.begin, division_.starts[process]);
    const std::uint64_t end = std::min<std::uint64_t>(nodes.end, division_.starts[process + 1]);
    if (begin >= end) continue;
    const Buffer<double> some = team_.hand<double>(
        process, 0,
        process == team_.index() ? own_ranks()(begin - first_node(), end - begin) : Buffer<double>());
    ranks.insert(ranks.end(), some.begin(), some.end());
  }
  return ranks;
}

Buffer<double> Crew::highest_ranks(std::size_t count) {
  count = order(Call::kHighestRanks, count);
  Buffer<double> own = backend_ ? backend_->highest_ranks(0, count) : Buffer<double>();
  own.resize(std::min(own.size(), count));
  Buffer<double> highest;
  for (int process = 0; process < team_.size(); ++process) {
    const Buffer<double> some = team_.hand<double>(process, 0, own);
    highest.insert(highest.end(), some.begin(), some.end());
    std::ranges::inplace_merge(highest, highest.end() - static_cast<std::ptrdiff_t>(some.size()),
                               std::greater());
    highest.resize(std::min(highest.size(), count));
  }
  return highest;
}

void Crew::rank(std::size_t top, const Selection& selection, const RankSink& sink) {
  struct Wanted {
    std::size_t top;
    double scale;
    bool without_zeros;
  };
  const Wanted wanted = order(Call::kRank, Wanted{top, selection.scale, selection.without_zeros});
  corrector_.reset();
  const Query excluded = own_seeds(selection.excluded);
  const NodeId size = division_.band_size(team_.index());
  RankMerger merger;
  // All sort a piece at the same time, and then hand it in.
  for (NodeId next = 0; std::ranges::max(team_.collect(size - next)) > 0;) {
    Labels piece;
    Ranking ranking;
    if (next < size) {
      piece = whole_.labels.load(first_node() + next, first_node() + size, StoredLabels::piece_bytes());
      ranking =
          rank_piece(own_ranks(), next, piece, wanted.top, {wanted.scale, wanted.without_zeros, excluded});
      next += static_cast<NodeId>(piece.size());
    }
    hand_in(ranking, piece, merger);
  }
  if (team_.leads()) merger.merge(top, sink);
}

void Crew::hand_in(const Ranking& ranking, const Labels& piece, RankMerger& merger) {
  Labels in_order;
  if (team_.leads()) {
    merger.add(ranking, piece);
  } else {
    for (const NodeId node : ranking.nodes) in_order.push_back(piece[node]);
  }
  for (int process = 1; process < team_.size(); ++process) {
    Ranking theirs{{}, team_.hand<double>(process, 0, ranking.ranks)};
    const Labels labels{team_.hand<char>(process, 0, in_order.text),
                        team_.hand<std::uint64_t>(process, 0, in_order.starts)};
    theirs.nodes.resize(theirs.ranks.size());
    std::iota(theirs.nodes.begin(), theirs.nodes.end(), 0);
    if (team_.leads()) merger.add(theirs, labels);
  }
}

}  // namespace pr_gpu::cluster
