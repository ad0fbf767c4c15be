// The order in which nodes are numbered, and numbering small whole numbers without hashing.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "pr_gpu/label_table.h"

namespace pr_gpu {

class ValueSet;

// The value of a label of at most 19 digits that is the plain spelling of it: "7", but not "007" or "+7".
std::optional<std::uint64_t> whole_number(std::string_view label);

// Nodes are numbered by this, and then by their labels' bytes.
inline std::uint64_t numbering_key(std::string_view label) {
  return whole_number(label).value_or(UINT64_MAX);
}

inline void renumber(std::span<Edge> edges, std::span<const NodeId> node_of_id) {
  for (Edge& edge : edges) edge = {node_of_id[edge.source], node_of_id[edge.target]};
}

// Among labels that are in the order of their numbering.
std::optional<NodeId> find_node(const LabelTable& labels, std::string_view label);

// Throws past kMaxNodes.
void check_node_count(std::uint64_t nodes);

// Whether number_by_value() is worth its memory, which is then at most 3 bytes an edge.
inline bool are_dense_values(std::uint64_t largest, EdgeIndex edges) {
  return largest <= UINT32_MAX && largest <= 16 * edges + (1 << 14);
}

// Turns the edges' ends from label values, none above `largest`, into node numbers, and returns the labels.
// It takes 12 bytes for every 64 values up to `largest`.
Labels number_by_value(EdgeList& edges, std::uint32_t largest);
// The same, but it returns the values.
ValueSet number_values(EdgeList& edges, std::uint32_t largest);

}  // namespace pr_gpu
