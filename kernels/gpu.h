// The GPU backend, as host code sees it. No CUDA type appears here.
#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "backend/backend.h"
#include "backend/mapper.h"
#include "pr_gpu/error.h"

namespace pr_gpu::gpu {

// There is no such card, or it cannot run this build's kernels.
class Unfit : public Error {
 public:
  explicit Unfit(const std::string& reason)
      : Error("cannot use the GPU: " + reason + "; use --device cpu"), reason_(reason) {}
  const char* reason() const { return reason_.what(); }

 private:
  std::runtime_error reason_;  // a string that copies without throwing
};

struct Card {
  int index = 0;
  std::string name;
};

// Starts CUDA on the card. Throws Unfit.
Card open_card(int index);

// 0 if CUDA cannot start.
int card_count();

// Edges that the builder sorts, or lays out, at a time. Its workspace is 16 bytes for each: 256 MiB.
inline constexpr EdgeIndex kBuildPiece = EdgeIndex{1} << 24;

// What the edges of a process's part do not tell.
struct PartFacts {
  std::optional<Border> border;
  Buffer<NodeId> out_degree;  // of its own nodes
};

// Builds the graph on the card; any weights must be with_even_weights(). Null if there is no room to
// build, solve and order it.
std::unique_ptr<Backend> make_backend(const EdgeList& edges, const Card& card, EdgeIndex piece = kBuildPiece,
                                      const PartFacts& part = {});

// The same from arrays that lie on the card. It throws Error if there is no room.
std::unique_ptr<Backend> make_backend(const EdgeArrays& arrays, const ReadOptions& options,
                                      NodeNumbers& numbers, const Card& card);

std::unique_ptr<Mapper> make_mapper(const Card& card);

// For --version: "CUDA 13.0 sm_80 sm_90".
std::string describe_build();

}  // namespace pr_gpu::gpu
