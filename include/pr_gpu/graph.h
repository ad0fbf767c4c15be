// A graph built on a device, ready for any number of solves.
#pragma once

#include <cstddef>
#include <future>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "pr_gpu/edges.h"
#include "pr_gpu/solve.h"
#include "pr_gpu/threads.h"

namespace pr_gpu {

class Backend;

enum class Device { kAuto, kGpu, kCpu, kReference };

std::string_view name_of(Device device);

struct DeviceOptions {
  Device device = Device::kAuto;
  int gpu = 0;  // which card
};

struct Placement {
  Device device = Device::kCpu;  // never kAuto
  std::string card;              // the GPU's name
  std::string why_not_gpu;       // set where kAuto passed the GPU over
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

class Graph {
 public:
  Graph(EdgeList edges, const DeviceOptions& options);
  ~Graph();

  const GraphSize& size() const;
  const Placement& placement() const { return placement_; }

  // Throws CheckError if a step does not conserve the rank sum.
  Solution solve(const SolveOptions& options, const StepObserver& observer = {});

  // The last solve's ranks, by node.
  Buffer<double> ranks() const;
  // Its `top` highest times `scale`, bit-equal ranks in the byte order of their labels.
  Ranking ranking(const Labels& labels, std::size_t top, double scale = 1);

 private:
  Placement placement_;
  std::unique_ptr<Backend> backend_;
};

}  // namespace pr_gpu
