// Reading graph files.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "pr_gpu/label_table.h"

namespace pr_gpu {

struct StoredGraph;

struct ReadOptions {
  std::string format{};  // one of input_formats(); if empty, a file's content and name tell
  bool undirected = false;
  bool reverse = false;
  bool drop_loops = false;
  std::vector<std::string> columns{};  // none, or two: each a name, or a number from 1
  std::string weight{};                // the column or attribute of the weights, likewise
  bool count_repeats = false;          // without that, each edge gets the weight 1
  bool stored_ranks = false;           // take those of Hadoop records
  std::optional<std::uint64_t>
      skip{};  // lines at the top of each file; even 0 settles a doubt about the first
  std::optional<bool> marked_rows_are_data{};  // for rows such as "#cats bob"; by default the other rows tell
  std::vector<std::string> node_files{};
  std::string members{};        // a shell pattern for the files to take from a folder or an archive
  std::string base_url{};       // where a folder of HTML pages is served: a URL, or a path such as "/docs/"
  bool takes_nofollow = false;  // the links that its pages mark so
  bool may_spill = false;       // to scratch files, if the graph cannot be ranked in memory
  bool in_parts = false;  // several processes will each read their own, so a stored graph is left unread
  std::optional<std::uint64_t> memory{};  // for the graph; by default what memory_limit() leaves

  bool gives_weights() const { return !weight.empty() || count_repeats; }
};

std::vector<std::string_view> input_formats();

enum class Direction { kDirected, kUndirected, kMixed, kNone };

// How one file was understood.
struct FileReport {
  std::string name;
  std::string format;  // in words: "edge list"
  Direction direction = Direction::kDirected;
  std::vector<std::string> notes;  // "separated by tabs", "weights not used"
  std::string first_source;        // empty if the file has no edge
  std::string first_target;
};

struct EdgeCounts {
  EdgeIndex listed = 0;  // less those that were dropped
  EdgeIndex dropped_loops = 0;
  EdgeIndex weightless = 0;  // dropped too
};

struct Input {
  LabelledEdges graph;
  // The edges of a saved graph or of one that was spilled, and its labels unless `graph` has them.
  std::shared_ptr<const StoredGraph> stored{};
  std::vector<FileReport> files{};
  EdgeCounts counts{};
  Buffer<double> stored_ranks{};  // by node; 0 for one without a record

  LabelTable labels() const;
  // Brings all of it into `graph`. Throws Error if there is no room for `what`, which needs that.
  void load(std::string_view what);
  // Puts all of it into `stored`, and returns that.
  std::shared_ptr<const StoredGraph> store();
};

// Told the edges read so far, from any thread but by one at a time.
using ReadObserver = std::function<void(EdgeIndex edges)>;

// Reads files, archives, folders of parts and a folder of HTML pages as one graph, on all threads. The path
// "-" is standard input.
Input read_graph(std::span<const std::string> paths, const ReadOptions& options = {},
                 const ReadObserver& observer = {});

// All that it would open.
std::vector<std::string> input_files(std::span<const std::string> paths, const ReadOptions& options);

}  // namespace pr_gpu
