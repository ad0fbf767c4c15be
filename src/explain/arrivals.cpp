#include "explain/arrivals.h"

#include "support/arithmetic.h"

namespace pr_gpu {

Arrivals::Arrivals(const LinkTable& links, std::span<const double> ranks, const SolveOptions& model)
    : links_(links), ranks_(ranks), model_(model) {
  model.surfer.check(links.nodes());
  if (!model.surfer.seeds.empty()) seeded_ = teleport_of(model.surfer.seeds, links.nodes());
  CarefulSum mass{};
  for (NodeId node = 0; node < links.nodes(); ++node) {
    if (links.is_dead_end(node)) mass.add(ranks[node]);
  }
  dead_end_mass_ = mass.value();
}

double Arrivals::from_dead_ends(NodeId node) const {
  const Surfer& surfer = model_.surfer;
  if (surfer.dangling == Dangling::kTeleport) return model_.beta * dead_end_mass_ * teleport(node);
  if (surfer.dangling == Dangling::kSpread) return model_.beta * dead_end_mass_ * chance(surfer.spread, node);
  return surfer.dangling == Dangling::kSelf && links_.is_dead_end(node) ? model_.beta * ranks_[node] : 0;
}

}  // namespace pr_gpu
