#include "pr_gpu/surfer.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <string>

#include "pr_gpu/error.h"
#include "support/arithmetic.h"

namespace pr_gpu {
namespace {

double sum_of(std::span<const double> values) {
  CarefulSum sum{};
  for (const double value : values) sum.add(value);
  return sum.value();
}

void check_vector(const std::string& name, std::span<const double> values, NodeId nodes, bool sums_to_one) {
  if (values.empty()) return;
  const double sum = sum_of(values);
  if (values.size() != nodes || !std::isfinite(sum) || std::ranges::min(values) < 0)
    throw UsageError("the " + name + " vector must have a finite value, 0 or more, for each node");
  if (sums_to_one && std::abs(sum - 1) > 0x1p-51) throw UsageError("the " + name + " vector must sum to 1");
}

void check_query(std::span<const Seed> query, NodeId nodes) {
  Buffer<double> chances(query.size());
  std::ranges::transform(query, chances.begin(), &Seed::chance);
  if (query.empty() || query.back().node >= nodes ||
      std::ranges::adjacent_find(query, std::greater_equal(), &Seed::node) != query.end())
    throw UsageError("a query must have nodes of the graph, in ascending order");
  check_vector("teleport", chances, static_cast<NodeId>(chances.size()), true);
}

}  // namespace

void Surfer::check(NodeId nodes) const {
  check_vector("teleport", teleport, nodes, true);
  check_vector("spread", spread, nodes, true);
  check_vector("start", start, nodes, false);
  for (const Query& query : batch) check_query(query, nodes);
  if (!seeds.empty()) check_query(seeds, nodes);
  if (!seeds.empty() && !teleport.empty()) throw UsageError("seeds take the place of the teleport vector");
  if (!spread.empty() && dangling != Dangling::kSpread)
    throw UsageError("a spread vector needs Dangling::kSpread");
}

Buffer<double> normalised(Buffer<double> weights) {
  const double largest = weights.empty() ? 0 : std::ranges::max(weights);
  if (!(largest > 0) || std::isinf(largest)) throw UsageError("the weights must be finite, and one above 0");
  // Exact, and the sum cannot overflow.
  const int exponent = std::ilogb(largest);
  for (double& weight : weights) weight = std::scalbn(weight, -exponent);
  const double sum = sum_of(weights);
  for (double& weight : weights) weight /= sum;
  return weights;
}

Query normalised_query(Query weights) {
  std::ranges::stable_sort(weights, {}, &Seed::node);
  Query query;
  Buffer<double> sums;
  for (const Seed& seed : weights) {
    if (query.empty() || query.back().node != seed.node) {
      query.push_back(seed);
      sums.push_back(0);
    }
    sums.back() += seed.chance;
  }
  sums = normalised(std::move(sums));
  for (std::size_t i = 0; i < query.size(); ++i) query[i].chance = sums[i];
  return query;
}

Buffer<double> teleport_of(std::span<const Seed> query, NodeId nodes) {
  Buffer<double> teleport(nodes, 0);
  for (const Seed& seed : query) teleport[seed.node] = seed.chance;
  return teleport;
}

}  // namespace pr_gpu
