// A surfer's vectors, from files that name nodes by their labels. Labels are matched as TSV spells them.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "pr_gpu/label_table.h"
#include "pr_gpu/ranks.h"

namespace pr_gpu {

// Rows of a label, and perhaps a weight. Since labels may hold blanks and commas, only a graph can cut them.
struct SeedFile {
  std::string name;
  std::vector<std::string> lines;
};

// The path "-" is standard input.
SeedFile read_seeds(const std::string& path);

// Normalised. A label that is given twice gets both weights. Throws Error for one that is no node.
Query seeds_in(const SeedFile& file, const LabelTable& labels);
// Each has the same weight.
Query seeds_in(std::span<const std::string> seeds, const LabelTable& labels);

struct Queries {
  Labels names;  // in the order in which the file first has them
  std::vector<Query> seeds;
};

// From rows of a query's name and then a seed, or from rows that are each one label and its own query.
Queries queries_in(const SeedFile& file, const LabelTable& labels);

struct WarmStart {
  Buffer<double> ranks;
  std::size_t new_nodes = 0;
  std::size_t vanished_nodes = 0;
};

// A new node gets the file's lowest rank. They are normalised, unless they may leak and sum to less than 1.
// Throws Error if the file has no node of the graph.
WarmStart warm_start(const RankFile& file, const LabelTable& labels, Dangling dangling);

// The same from ranks by node, with NaN for a new one. Throws UsageError if none is above 0, or one is
// negative.
Buffer<double> completed_start(Buffer<double> ranks, Dangling dangling);

// As they are; a node that the file lacks has 0.
Buffer<double> stored_start(const RankFile& file, const LabelTable& labels);

}  // namespace pr_gpu
