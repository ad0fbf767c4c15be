// Checking a result against the serial reference.
#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include "pr_gpu/edges.h"
#include "pr_gpu/solve.h"

namespace pr_gpu {

class Backend;

struct Validation {
  double l1 = 0;
  double largest = 0;  // at one node
  double limit = 0;    // on l1

  bool passed() const { return l1 <= limit; }
  // Throws CheckError unless it passed.
  void require() const;
};

class Validator {
 public:
  // Copies the edges, so that a fault in another backend's builder shows too.
  explicit Validator(const EdgeList& edges);
  ~Validator();

  // After an accelerated run, or a converged one with β < 1, the reference converges, and the limit is the
  // sum of the two error bounds. After any other run it takes the same steps, and the limit is 1e-12.
  Validation check(const SolveOptions& options, const Solution& solution, std::span<const double> ranks,
                   const StepObserver& observer = {});

 private:
  std::unique_ptr<Backend> reference_;
};

}  // namespace pr_gpu
