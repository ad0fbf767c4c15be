// A surfer in the form that a backend takes: one that holds its vectors gets seeds and a start that is read
// in pieces as whole vectors.
#pragma once

#include "backend/backend.h"

namespace pr_gpu {

class SpelledSurfer {
 public:
  SpelledSurfer(const Surfer& surfer, const Backend& backend) : surfer_(surfer) {
    if (!backend.holds_vectors()) return;
    const NodeId nodes = backend.size().nodes;
    if (!surfer.seeds.empty()) surfer_.teleport = teleport_ = teleport_of(surfer.seeds, nodes);
    if (surfer.read_start) surfer_.start = start_ = surfer.read_start(0, nodes);
    surfer_.seeds = {};
    surfer_.read_start = nullptr;
  }
  SpelledSurfer(const SpelledSurfer&) = delete;
  SpelledSurfer& operator=(const SpelledSurfer&) = delete;

  const Surfer& operator*() const { return surfer_; }

 private:
  Surfer surfer_;
  Buffer<double> teleport_;
  Buffer<double> start_;
};

}  // namespace pr_gpu
