// Graphs that are Python's own objects: the labels are numbered in the order in which they come.
#pragma once

#include <nanobind/nanobind.h>

#include "pr_gpu/edges.h"

namespace pr_gpu::python {

namespace nb = nanobind;

struct ObjectEdges {
  EdgeList edges;
  nb::list labels;
  nb::dict node_of_label;
};

// What a mapping of targets holds for each.
enum class Values { kIgnored, kWeights, kAttributes, kParallelAttributes };

// `rows` are pairs of a source and its targets, which are an iterable or a mapping. `declared` are nodes in
// any case. An edge that lacks the `attribute` weighs 1.
ObjectEdges from_adjacency(nb::handle declared, nb::handle rows, Values values, nb::handle attribute,
                           bool is_mirrored);

// `rows` are a source, a target and perhaps a weight.
ObjectEdges from_rows(nb::handle declared, nb::handle rows, bool takes_weights);

}  // namespace pr_gpu::python
