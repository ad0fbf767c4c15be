// Stands where the GPU backend does in a build without the CUDA toolkit.
#include "gpu.h"
#include "surf.h"

namespace pr_gpu::gpu {

constexpr const char* kReason = "this build has no CUDA support";

Card open_card(int /*index*/) { throw Unfit(kReason); }

int card_count() { return 0; }

std::unique_ptr<Backend> make_backend(const EdgeList& /*edges*/, const Card& /*card*/, EdgeIndex /*piece*/,
                                      const PartFacts& /*part*/) {
  throw Unfit(kReason);
}

std::unique_ptr<Backend> make_backend(const EdgeArrays& /*arrays*/, const ReadOptions& /*options*/,
                                      NodeNumbers& /*numbers*/, const Card& /*card*/) {
  throw Unfit(kReason);
}

std::unique_ptr<Mapper> make_mapper(const Card& /*card*/) { throw Unfit(kReason); }

Buffer<std::uint64_t> count_visits(const Walk& /*walk*/, const Card& /*card*/,
                                   const SurfObserver& /*observer*/) {
  throw Unfit(kReason);
}

std::string describe_build() { return "no CUDA"; }

}  // namespace pr_gpu::gpu
