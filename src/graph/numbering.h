// Numbering the nodes of a graph whose labels are all small whole numbers, without hashing.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "pr_gpu/edges.h"

namespace pr_gpu {

// The value of a label of at most 19 digits that is the plain spelling of it: "7", but not "007" or "+7".
std::optional<std::uint64_t> whole_number(std::string_view label);

// Among labels that are in the order of their numbering.
std::optional<NodeId> find_node(const Labels& labels, std::string_view label);

// Throws past kMaxNodes.
void check_node_count(std::uint64_t nodes);

// Turns the edges' ends from label values, none above `largest`, into node numbers, and returns the labels.
// It takes 12 bytes for every 64 values up to `largest`.
Labels number_by_value(EdgeList& edges, std::uint32_t largest);

}  // namespace pr_gpu
