#include "blocks/backend.h"

#include <fmt/format.h>

#include <algorithm>

#include "backend/update.h"
#include "blocks/bands.h"
#include "blocks/cutting.h"
#include "blocks/node_vector.h"
#include "pr_gpu/error.h"

namespace pr_gpu::blocks {
namespace {

constexpr std::size_t kNodesPerTask = 1 << 15;
constexpr std::size_t kPlainTerms = 64;
static_assert(kPlainTerms <= kDeepestSum);

// Some consecutive nodes of one band.
struct Nodes {
  NodeId first;
  std::size_t in_band;  // where the first is
  Jumps jumps;          // from the first on, as are the rest
  std::span<double> rank;
  std::span<const NodeId> out_degree;
};

class BlockBackend final : public Backend {
 public:
  BlockBackend(const StoredGraph& graph, std::uint32_t bands, std::unique_ptr<Mapper> mapper,
               BlockReport& report)
      : blocks_(cut_blocks(graph, bands, *mapper)),
        mapper_(std::move(mapper)),
        border_(graph.border()),
        own_bands_(std::ranges::find(blocks_.band_starts, border_.own) - blocks_.band_starts.begin()),
        sent_(border_.sent),
        received_(border_.received),
        vectors_fit_(vectors_fit(graph.shape(), blocks_.bands(), memory_left())),
        out_degree_(graph.out_degree, vectors_fit_),
        rank_(border_.own, vectors_fit_),
        share_(graph.nodes + blocks_.bands(), vectors_fit_),
        next_share_(graph.nodes + blocks_.bands(), vectors_fit_) {
    size_ = {border_.own, graph.offsets[border_.own], graph.dead_ends};
    for (std::size_t band = 0; band < blocks_.bands(); ++band) {
      for (NodeVector<double>* const shares : {&share_, &next_share_})
        shares->put(blocks_.band_starts[band + 1] + band, std::array{0.0});
    }
    report = {static_cast<std::uint32_t>(own_bands_), blocks_.file->size(), mapper_->open(blocks_),
              !vectors_fit_};
  }

  // Each parcel's sum for a row is one more addition.
  double step_rounding() const override {
    return kStepRounding + static_cast<double>(blocks_.most_terms) * 0x1p-53;
  }

  bool holds_vectors() const override { return false; }

  Totals reset(const Surfer& surfer) override {
    surfer_ = surfer;
    for (std::size_t first = 0; surfer.read_start && first < size_.nodes; first += kNodesPerTask)
      rank_.put(first, surfer.read_start(first, std::min(kNodesPerTask, size_.nodes - first)));
    const bool has_ranks = surfer.read_start != nullptr;
    CarefulTotals totals{};
    for (std::size_t band = 0; band < own_bands_; ++band) {
      totals.add(update_band(band, has_ranks, [&](const Nodes& nodes, std::size_t i, StepTotals& part) {
        const double rank = has_ranks                         ? nodes.rank[i]
                            : !surfer.start.empty()           ? surfer.start[nodes.first + i]
                            : nodes.jumps.teleport != nullptr ? nodes.jumps.teleport[i]
                                                              : 1.0 / border_.all_nodes;
        return add_node(rank, nodes.out_degree[i], part);
      }));
    }
    return end_step(totals);
  }

  void trade(const Courier& courier) override {
    // Calls visit(band, offset in it, values) for the bands that hold the border's first values.
    const auto for_each_band = [&](std::span<double> values, auto visit) {
      for (std::size_t band = own_bands_; band < blocks_.bands(); ++band) {
        const NodeId begin = std::max(blocks_.band_starts[band], border_.first);
        const std::size_t end =
            std::min<std::size_t>(blocks_.band_starts[band + 1], border_.first + values.size());
        if (begin < end)
          visit(band, begin - blocks_.band_starts[band], values.subspan(begin - border_.first, end - begin));
      }
    };
    for_each_band(sent_, [&](std::size_t band, std::size_t offset, std::span<double> sums) {
      std::copy_n(&map_band(band)[offset], sums.size(), sums.data());
    });
    courier.trade(sent_.data(), received_.data());
    for_each_band(received_, [&](std::size_t band, std::size_t offset, std::span<double> shares) {
      share_.put(blocks_.band_starts[band] + band + offset, shares);
    });
  }

  std::vector<Totals> advance(const StepRequest& request) override {
    // Of its vectors, the rule needs to know here only which there are.
    const double given = 0;
    const UpdateRule whole(request.beta, request.rescale[0], request.dead_end_mass[0], border_.all_nodes,
                           {surfer_.teleport.empty() && surfer_.seeds.empty() ? nullptr : &given,
                            surfer_.spread.empty() ? nullptr : &given, surfer_.dangling});
    CarefulTotals totals{};
    for (std::size_t band = 0; band < own_bands_; ++band) {
      const Buffer<double> sums = map_band(band);
      totals.add(update_band(
          band, true, [&, rule = whole](const Nodes& nodes, std::size_t i, StepTotals& part) mutable {
            rule.jumps = nodes.jumps;
            double residual = 0;
            return rule(sums[nodes.in_band + i], rule.inflow(i, nodes.rank[i], nodes.out_degree[i]),
                        nodes.rank[i], nodes.out_degree[i], residual, part);
          }));
    }
    return {end_step(totals)};
  }

  Buffer<double> ranks(std::size_t /*vector*/) const override { return rank_.copy(0, size_.nodes); }
  VectorReader rank_reader() const override {
    return [this](NodeId first, std::size_t count) { return rank_.copy(first, count); };
  }

  // Without their ties, which may be too many to hold.
  Buffer<double> highest_ranks(std::size_t /*vector*/, std::size_t count) override {
    const std::size_t part = std::max(count, 8 * kNodesPerTask);
    Buffer<double> highest;
    for (std::size_t first = 0; first < size_.nodes; first += part) {
      Buffer<double> some = rank_.copy(first, std::min(part, size_.nodes - first));
      some.insert(some.end(), highest.begin(), highest.end());
      highest.resize(std::min(count, some.size()));
      std::ranges::partial_sort_copy(some, highest, std::greater());
    }
    return highest;
  }

 private:
  struct Rooms {
    Buffer<double> rank;
    Buffer<double> share;
    Buffer<double> teleport;
    Buffer<NodeId> out_degree;
  };

  Buffer<double> map_band(std::size_t band) {
    std::span<const Parcel> parcels(std::ranges::lower_bound(blocks_.parcels, band, {}, &Parcel::to),
                                    blocks_.parcels.end());
    mapper_->begin(blocks_.band_size(band));
    Buffer<double> room;
    while (!parcels.empty() && parcels[0].to == band) {
      const std::size_t from = parcels[0].from;
      const std::size_t count = first_where_not(
          0, parcels.size(), [&](std::size_t i) { return parcels[i].to == band && parcels[i].from == from; });
      mapper_->add(parcels.first(count), share_.view(blocks_.band_starts[from] + from,
                                                     blocks_.band_size(from) + std::size_t{1}, room));
      parcels = parcels.subspan(count);
    }
    room = Buffer<double>();
    return mapper_->finish();
  }

  Jumps jumps_for(NodeId first, std::size_t count, Buffer<double>& room) const {
    Jumps jumps{surfer_.teleport.empty() ? nullptr : &surfer_.teleport[first],
                surfer_.spread.empty() ? nullptr : &surfer_.spread[first], surfer_.dangling};
    if (surfer_.seeds.empty()) return jumps;
    room.assign(count, 0);
    for (auto seed = std::ranges::lower_bound(surfer_.seeds, first, {}, &Seed::node);
         seed != surfer_.seeds.end() && seed->node - first < count; ++seed)
      room[seed->node - first] = seed->chance;
    jumps.teleport = room.data();
    return jumps;
  }

  // Gives each node the state that update(nodes, index among them, totals) returns.
  template <class Update>
  CarefulTotals update_band(std::size_t band, bool reads_ranks, const Update& update) {
    const std::size_t size = blocks_.band_size(band);
    std::vector<CarefulTotals> parts(ceil_div(size, kNodesPerTask));
    PerThread<Rooms> all_rooms;
    parallel_for(parts.size(), [&](std::size_t task) {
      Rooms& rooms = all_rooms.local();
      const std::size_t in_band = task * kNodesPerTask;
      const std::size_t count = std::min(kNodesPerTask, size - in_band);
      const auto first = static_cast<NodeId>(blocks_.band_starts[band] + in_band);
      const Nodes nodes{
          first, in_band, jumps_for(first, count, rooms.teleport),
          reads_ranks ? rank_.view(first, count, rooms.rank) : rank_.place(first, count, rooms.rank),
          out_degree_.view(first, count, rooms.out_degree)};
      const std::span<double> shares = next_share_.place(first + band, count, rooms.share);
      Update own = update;
      for (std::size_t begin = 0; begin < count; begin += kPlainTerms) {
        StepTotals part{};
        for (std::size_t i = begin; i < std::min(count, begin + kPlainTerms); ++i) {
          const NodeState state = own(nodes, i, part);
          nodes.rank[i] = state.rank;
          shares[i] = state.share;
        }
        parts[task].add(CarefulTotals::of(part));
      }
      rank_.keep(first, nodes.rank);
      next_share_.keep(first + band, shares);
    });
    CarefulTotals sum{};
    for (const CarefulTotals& part : parts) sum.add(part);
    return sum;
  }

  Totals end_step(const CarefulTotals& totals) {
    std::swap(share_, next_share_);
    return {totals.value()};
  }

  Blocks blocks_;
  std::unique_ptr<Mapper> mapper_;
  Border border_;
  std::size_t own_bands_;
  Buffer<double> sent_;
  Buffer<double> received_;
  bool vectors_fit_;
  NodeVector<NodeId> out_degree_;
  NodeVector<double> rank_;
  NodeVector<double> share_;  // each band's are followed by a zero, for the slices' padding
  NodeVector<double> next_share_;
  Surfer surfer_;
};

}  // namespace

std::unique_ptr<Backend> make_backend(const StoredGraph& graph, std::optional<std::uint32_t> bands,
                                      std::unique_ptr<Mapper> mapper, BlockReport& report) {
  const GraphShape shape = graph.shape();
  const std::uint32_t fewest = fewest_bands(shape, working_memory(), mapper->most_band_nodes());
  const std::uint32_t count = std::min(
      bands.value_or(default_bands(shape, working_memory(), mapper->most_band_nodes())), graph.nodes);
  const std::string what = fmt::format("a solve in {0}×{0} blocks", count);
  if (count < fewest && task_bytes(shape, fewest) <= working_memory()) {
    throw Error(fmt::format("{} does not fit {}; give --blocks {} or more", what,
                            task_bytes(shape, count) > working_memory() ? "in memory" : "on the card",
                            fewest));
  }
  require_memory(what, task_bytes(shape, count));
  require_scratch(what, block_bytes(graph.shape(), count));
  return std::make_unique<BlockBackend>(graph, count, std::move(mapper), report);
}

}  // namespace pr_gpu::blocks
