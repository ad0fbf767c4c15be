// A graph built on a device, ready for any number of solves.
#pragma once

#include <cstddef>
#include <functional>
#include <future>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "pr_gpu/arrays.h"
#include "pr_gpu/label_table.h"
#include "pr_gpu/resources.h"
#include "pr_gpu/solve.h"

namespace pr_gpu {

class Backend;
struct StoredGraph;
namespace cluster {
class Team;
}

enum class Device { kAuto, kGpu, kCpu, kReference };

std::string_view name_of(Device device);

inline constexpr std::uint32_t kMostBlocks = 1024;

struct DeviceOptions {
  Device device = Device::kAuto;
  int gpu = 0;  // which card
  // Solve in k×k blocks. Without it that is done, with a k that fits, if the device's memory or the
  // host's is too small for the graph.
  std::optional<std::uint32_t> blocks{};
};

struct BlockReport {
  std::uint32_t bands = 0;  // k, or 0 for a graph in memory
  std::uint64_t bytes = 0;
  std::uint64_t bytes_on_card = 0;
  bool vectors_on_disk = false;

  // Of several processes together.
  void operator+=(const BlockReport& other);
};

// A power step over several processes, in seconds and in the bytes that all of them send.
struct Round {
  double combine = 0;      // making the sums and shares that others need
  double exchange = 0;     // sending them
  double gather = 0;       // the pass over a process's own edges, and the update
  double synchronise = 0;  // the leader's order, δ and Δ
  double exchanged_bytes = 0;
  double synchronised_bytes = 0;

  double seconds() const { return combine + exchange + gather + synchronise; }
};

struct ClusterReport {
  int processes = 1;
  int machines = 1;
  int gpus = 0;  // the processes that use one
  bool is_cuda_aware = false;
  EdgeIndex most_edges = 0;  // that one holds
  Round predicted{};
  Round measured{};  // the mean
  std::uint64_t steps = 0;

  void add_step(const Round& round);
};

struct Placement {
  Device device = Device::kCpu;  // never kAuto
  std::string card;              // the GPU's name
  std::string why_not_gpu;       // set where kAuto passed the GPU over
  BlockReport blocks{};
  ClusterReport cluster{};
};

struct GraphSize {
  NodeId nodes = 0;
  EdgeIndex edges = 0;  // repeats merged
  NodeId dead_ends = 0;
};

// Whether a graph of at least this many edges would be tried on the GPU.
bool wants_gpu(const DeviceOptions& options, EdgeIndex edges);

// Starts CUDA in the background, so that the wait overlaps with reading. The future throws if the card is
// unfit.
std::future<void> start_gpu(const DeviceOptions& options);

// What a ranking is to leave out, and how it is scaled.
struct Selection {
  double scale = 1;
  bool without_zeros = false;
  std::span<const Seed> excluded{};  // as in a Query
};

// Told of each query's solution in turn. It returns whether to go on.
using QueryObserver = std::function<bool(std::size_t query, const Solution&)>;

class Graph {
 public:
  Graph(EdgeList edges, const DeviceOptions& options);
  Graph(const StoredGraph& graph, const DeviceOptions& options);
  // From arrays in the memory of the options' card, as edges_of() and shape_edges() would give it. No edge
  // goes through the host, so it must fit there.
  Graph(const EdgeArrays& on_card, const ReadOptions& shape, const DeviceOptions& options,
        NodeNumbers& numbers);
  // On the leader, while the others serve.
  Graph(const StoredGraph& graph, const DeviceOptions& options, cluster::Team& team);
  ~Graph();

  const GraphSize& size() const;
  const Placement& placement() const { return placement_; }

  // Throws CheckError if a step does not conserve the rank sum.
  Solution solve(const SolveOptions& options, const StepObserver& observer = {});

  // Solves with each query as the teleport vector and the start, several at a time.
  void solve_each(std::span<const Query> queries, const SolveOptions& options, const QueryObserver& observer);

  // By node, of the last solve or of the query that an observer was last told of.
  Buffer<double> ranks() const;
  // The `top` highest of them, bit-equal ranks in the byte order of their labels.
  Ranking ranking(const Labels& labels, std::size_t top, const Selection& selection = {});
  void ranking(const LabelTable& labels, std::size_t top, const Selection& selection, const RankSink& sink);

 private:
  Placement placement_;
  std::unique_ptr<Backend> backend_;
  std::unique_ptr<Backend> batch_;  // while it holds the ranks,
  std::size_t vector_ = 0;          // in this vector
};

}  // namespace pr_gpu
