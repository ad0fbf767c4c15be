// A graph as it was read: numbered edges, and the labels behind the numbers.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "pr_gpu/buffer.h"

namespace pr_gpu {

using NodeId = std::uint32_t;
using EdgeIndex = std::uint64_t;

inline constexpr NodeId kMaxNodes = 0xFFFFFFFE;

struct Edge {
  NodeId source;
  NodeId target;
};

// Edges in any order, repeats included, between nodes 0 to nodes - 1. They lie in runs, as threads made them.
struct EdgeList {
  NodeId nodes = 0;
  std::vector<std::span<Edge>> runs;
  std::vector<Buffer<Edge>> storage;    // what the runs point into
  std::vector<Buffer<double>> weights;  // none, or those of each run; repeats then add up

  EdgeList() = default;
  // Takes over one array of edges.
  EdgeList(NodeId node_count, Buffer<Edge> edges);
  EdgeList(const EdgeList&) = delete;
  EdgeList(EdgeList&&) = default;
  EdgeList& operator=(const EdgeList&) = delete;
  EdgeList& operator=(EdgeList&&) = default;
  ~EdgeList() = default;

  EdgeIndex size() const;
  bool is_weighted() const { return !weights.empty(); }
  EdgeList copy() const;  // with one array as its storage
};

// The exact bytes of each node's name.
struct Labels {
  Buffer<char> text;
  Buffer<std::uint64_t> starts = {0};  // one more than there are labels

  std::size_t size() const { return starts.size() - 1; }
  std::string_view operator[](std::size_t node) const {
    return {text.data() + starts[node], starts[node + 1] - starts[node]};
  }
  void push_back(std::string_view label) {
    text.insert(text.end(), label.begin(), label.end());
    starts.push_back(text.size());
  }
};

// Nodes are numbered by their labels in the input alone: whole numbers first, by value, then the rest in byte
// order. A node that has a name as well keeps that number.
struct LabelledEdges {
  Labels labels;
  EdgeList edges;
};

}  // namespace pr_gpu
