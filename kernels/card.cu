// Finding a card that can run this build, and saying why not where there is none.
#include <string>

#include "gpu.h"
#include "step.cuh"
#include "support/text.h"

namespace pr_gpu::gpu {
namespace {

void require(cudaError_t status, const std::string& otherwise) {
  if (status == cudaSuccess) return;
  cudaGetLastError();
  throw Unfit(otherwise + " (" + cudaGetErrorString(status) + ")");
}

}  // namespace

Card open_card(int index) {
  int driver = 0;
  require(cudaDriverGetVersion(&driver), "the NVIDIA driver does not answer");
  if (driver == 0) throw Unfit("no NVIDIA driver is installed");
  int cards = 0;
  require(cudaGetDeviceCount(&cards), "CUDA " + version_text(CUDART_VERSION) +
                                          " finds no card with a driver for " + version_text(driver));
  if (index >= cards) {
    throw Unfit("there is no card " + std::to_string(index) + " among the " + counted(cards, "card") +
                " here, which are numbered from 0");
  }
  cudaDeviceProp properties{};
  require(cudaGetDeviceProperties(&properties, index), "card " + std::to_string(index) + " does not answer");
  const std::string name = properties.name;
  require(cudaSetDevice(index), "CUDA cannot start on the " + name);
  require(load_step_kernel(), "the " + name + " cannot load this build's code for " + describe_build());
  return {index, name};
}

int card_count() {
  int cards = 0;
  if (cudaGetDeviceCount(&cards) == cudaSuccess) return cards;
  cudaGetLastError();
  return 0;
}

std::string describe_build() {
  std::string text = "CUDA " + version_text(CUDART_VERSION);
  for (const int architecture : {__CUDA_ARCH_LIST__}) text += " sm_" + std::to_string(architecture / 10);
  return text;
}

}  // namespace pr_gpu::gpu
