#include "explain/lotteries.h"

#include <numeric>

#include "support/parallel.h"

namespace pr_gpu {
namespace {

void to_running_sums(std::span<double> weights) {
  std::partial_sum(weights.begin(), weights.end(), weights.begin());
}

template <class T>
const T* data_or_null(const Buffer<T>& values) {
  return values.empty() ? nullptr : values.data();
}

}  // namespace

Lotteries::Lotteries(const LinkTable& links, const Surfer& surfer)
    : links_(links),
      dangling_(surfer.dangling),
      link_totals_(links.weights_),
      teleport_(surfer.teleport.begin(), surfer.teleport.end()),
      spread_(surfer.spread.begin(), surfer.spread.end()) {
  parallel_ranges(link_totals_.empty() ? 0 : links.nodes(), [&](std::size_t begin, std::size_t end) {
    for (std::size_t node = begin; node < end; ++node)
      to_running_sums(std::span(link_totals_).subspan(links.offsets_[node], links.targets(node).size()));
  });
  for (const Seed& seed : surfer.seeds) {
    seeds_.push_back(seed.node);
    teleport_.push_back(seed.chance);
  }
  to_running_sums(teleport_);
  to_running_sums(spread_);
}

Walk Lotteries::walk(double beta) const {
  const NodeId nodes = links_.nodes();
  Walk walk{};
  walk.nodes = nodes;
  walk.offsets = links_.offsets_.data();
  walk.links = {data_or_null(links_.targets_), data_or_null(link_totals_), links_.targets_.size()};
  walk.teleport = {data_or_null(seeds_), data_or_null(teleport_), seeds_.empty() ? nodes : seeds_.size()};
  walk.spread =
      dangling_ == Dangling::kTeleport ? walk.teleport : Lottery{nullptr, data_or_null(spread_), nodes};
  walk.dangling = dangling_;
  walk.beta = beta;
  return walk;
}

}  // namespace pr_gpu
