// Proves the order of the highest ranks. The errors of two ranks are together within the L1 bound, so ranks
// that are further apart than that are in their true order.
#pragma once

#include <cstddef>

#include "backend/backend.h"
#include "solve/notes.h"

namespace pr_gpu {

class OrderProof {
 public:
  OrderProof(std::size_t leaders, NodeId nodes);

  // The error bound at which the next look is worth its sort.
  double next_look() const { return next_look_; }

  void keep_in(Notes& notes) { notes.keep("next_look", next_look_); }

  // Whether the leaders are in order, and above all other nodes, in each vector.
  bool holds(Backend& backend, std::size_t vectors, double error_bound);

 private:
  std::size_t compared_;  // the leaders, and the node after them
  double next_look_;
};

}  // namespace pr_gpu
