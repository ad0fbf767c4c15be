// A graph on its way from Python to a device.
#pragma once

#include <optional>
#include <vector>

#include "numpy.h"

namespace pr_gpu::python {

struct Edges {
  // Arrays that stay where they are until the graph is built.
  struct OnCard {
    int card;
    EdgeArrays arrays;
    ReadOptions options;
    std::vector<AnyVector> owners;
  };

  Input input{};
  std::optional<OnCard> on_card{};
  NodeNumbers numbers{};

  // In edges and nodes.
  std::uint64_t work() const;
};

// The labels of a file, which may lie on disk.
struct TextLabels {
  Input input;
};

void bind_inputs(nb::module_& module);

}  // namespace pr_gpu::python
