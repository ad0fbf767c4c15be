// Checked CUDA calls, and owners for what they return.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <memory>
#include <string>
#include <utility>

#include "pr_gpu/buffer.h"
#include "pr_gpu/error.h"

namespace pr_gpu::gpu {

class OutOfDeviceMemory : public Error {
 public:
  OutOfDeviceMemory() : Error("the GPU ran out of memory; free some, or use --device cpu") {}
};

inline void check(cudaError_t status, const char* doing) {
  if (status == cudaSuccess) return;
  cudaGetLastError();  // so that it is not blamed on a later launch
  throw Error(std::string("the GPU failed while ") + doing + ": " + cudaGetErrorString(status) +
              "; try --device cpu");
}

inline void check_launch(const char* doing) { check(cudaGetLastError(), doing); }

// 12040 is "12.4".
inline std::string version_text(int version) {
  return std::to_string(version / 1000) + "." + std::to_string(version % 1000 / 10);
}

inline void use_card(int index) { check(cudaSetDevice(index), "selecting the card"); }

inline std::uint32_t card_attribute(cudaDeviceAttr which) {
  int card = 0;
  int value = 0;
  check(cudaGetDevice(&card), "describing itself");
  check(cudaDeviceGetAttribute(&value, which, card), "describing itself");
  return static_cast<std::uint32_t>(value);
}

inline std::size_t free_memory() {
  std::size_t free = 0;
  std::size_t total = 0;
  check(cudaMemGetInfo(&free, &total), "measuring its memory");
  return free;
}

// Lets a kernel have that much dynamic shared memory on the current card.
template <class... Parameters>
void allow_shared(void (*kernel)(Parameters...), std::size_t bytes) {
  check(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, static_cast<int>(bytes)),
        "reserving shared memory");
}

// A deleter that calls `Release`. There is nothing to do about a failure there.
template <auto Release>
struct ReleaseWith {
  template <class Handle>
  void operator()(Handle handle) const {
    Release(handle);
  }
};

template <class T>
class DeviceArray;

class Stream {
 public:
  Stream() {
    cudaStream_t stream = nullptr;
    check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "creating a stream");
    stream_.reset(stream);
  }
  operator cudaStream_t() const { return stream_.get(); }
  void wait() const { check(cudaStreamSynchronize(*this), "running its kernels"); }

  // These wait for the copy. Large arrays go by Ferry.
  template <class T>
  void download(T* host, const T* device, std::size_t count) const {
    check(cudaMemcpyAsync(host, device, count * sizeof(T), cudaMemcpyDeviceToHost, *this), "downloading");
    wait();
  }
  template <class T>
  Buffer<T> download(const DeviceArray<T>& device) const {
    Buffer<T> host(device.size());
    download(host.data(), device.data(), host.size());
    return host;
  }
  template <class T>
  void upload(T* device, const T* host, std::size_t count) const {
    check(cudaMemcpyAsync(device, host, count * sizeof(T), cudaMemcpyHostToDevice, *this), "uploading");
    wait();
  }

  template <class T>
  T read(const T* device) const {
    T value;
    download(&value, device, 1);
    return value;
  }
  template <class T>
  void zero(T* device, std::size_t count) const {
    check(cudaMemsetAsync(device, 0, count * sizeof(T), *this), "clearing memory");
  }
  template <class T>
  void copy(T* to, const T* from, std::size_t count) const {
    check(cudaMemcpyAsync(to, from, count * sizeof(T), cudaMemcpyDeviceToDevice, *this), "copying");
  }

 private:
  std::unique_ptr<CUstream_st, ReleaseWith<cudaStreamDestroy>> stream_;
};

class Event {
 public:
  Event() {
    cudaEvent_t event = nullptr;
    check(cudaEventCreateWithFlags(&event, cudaEventDisableTiming), "creating an event");
    event_.reset(event);
  }
  void record(cudaStream_t stream) { check(cudaEventRecord(event_.get(), stream), "recording an event"); }
  void wait() const { check(cudaEventSynchronize(event_.get()), "running its kernels"); }
  // What is queued on `stream` from now on waits for the latest record().
  void hold(cudaStream_t stream) const {
    check(cudaStreamWaitEvent(stream, event_.get()), "joining streams");
  }

 private:
  std::unique_ptr<CUevent_st, ReleaseWith<cudaEventDestroy>> event_;
};

inline void* allocate_on_device(std::size_t bytes) {
  void* block = nullptr;
  const cudaError_t status = cudaMalloc(&block, bytes > 0 ? bytes : 1);
  if (status == cudaErrorMemoryAllocation) {
    cudaGetLastError();
    throw OutOfDeviceMemory();
  }
  check(status, "allocating memory");
  return block;
}

// Uninitialised. Freeing it waits for the kernels that use it.
template <class T>
class DeviceArray {
 public:
  DeviceArray() = default;
  explicit DeviceArray(std::size_t size)
      : data_(static_cast<T*>(allocate_on_device(size * sizeof(T)))), size_(size) {}
  T* data() const { return data_.get(); }
  std::size_t size() const { return size_; }

 private:
  std::unique_ptr<T, ReleaseWith<cudaFree>> data_;
  std::size_t size_ = 0;
};

template <class T>
using PinnedArray = std::unique_ptr<T[], ReleaseWith<cudaFreeHost>>;

template <class T>
PinnedArray<T> allocate_pinned(std::size_t size) {
  void* block = nullptr;
  check(cudaMallocHost(&block, size * sizeof(T)), "pinning host memory");
  return PinnedArray<T>(static_cast<T*>(block));
}

// Temporary storage for CUB, which grows to what the calls ask for.
class Workspace {
 public:
  // `call(storage, bytes)` is a CUB entry point, with the other arguments bound.
  template <class Call>
  void run(const char* doing, Call call) {
    std::size_t bytes = 0;
    check(call(nullptr, bytes), doing);
    if (storage_.data() == nullptr || bytes > storage_.size()) {
      storage_ = {};
      storage_ = DeviceArray<std::byte>(bytes);
    }
    check(call(storage_.data(), bytes), doing);
  }

 private:
  DeviceArray<std::byte> storage_;
};

}  // namespace pr_gpu::gpu
