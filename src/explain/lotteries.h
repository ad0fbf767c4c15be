// The arrays that a Walk points into.
#pragma once

#include "explain/link_table.h"
#include "explain/walk.h"

namespace pr_gpu {

class Lotteries {
 public:
  Lotteries(const LinkTable& links, const Surfer& surfer);

  // It has no steps to take yet.
  Walk walk(double beta) const;

 private:
  const LinkTable& links_;
  Dangling dangling_;
  Buffer<NodeId> seeds_;
  // Running sums, as a Lottery takes them.
  Buffer<double> link_totals_;
  Buffer<double> teleport_;
  Buffer<double> spread_;
};

}  // namespace pr_gpu
