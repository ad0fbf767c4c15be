// The processes of one run, and their collectives. Process 0 *leads*.
//
// Every collective opens with a roll call. A process that has failed or is done answers the next one,
// whatever the others are about to do, and they all throw Disbanded. So no error can leave one waiting.
#pragma once

#include <array>
#include <optional>
#include <span>
#include <string>
#include <type_traits>
#include <vector>

#include "cluster/launch.h"
#include "cluster/mpi_library.h"
#include "pr_gpu/buffer.h"
#include "pr_gpu/error.h"

namespace pr_gpu::cluster {

// Another process has left. On the leader, this says which and why.
class Disbanded : public Error {
 public:
  using Error::Error;
};

// Items for each process, which lie one after another.
class Shares {
 public:
  // Throws Error if MPI cannot count that many.
  explicit Shares(std::span<const std::uint64_t> counts);

  std::size_t count(int process) const { return counts_[process]; }
  std::size_t start(int process) const { return starts_[process]; }
  std::size_t total() const { return starts_.back(); }
  MpiLibrary::Shares view() const { return {counts_.data(), starts_.data()}; }

 private:
  std::vector<int> counts_;
  std::vector<int> starts_ = {0};
};

class Team {
 public:
  // Starts MPI.
  explicit Team(const Launch& launch);
  Team(const Team&) = delete;
  Team& operator=(const Team&) = delete;
  ~Team();

  // Throws Error unless all processes were launched as one team, with the same `command`.
  void meet(std::string_view command);

  int index() const { return world_.index; }
  int size() const { return world_.size; }
  bool leads() const { return index() == 0; }
  bool takes_device_memory() const { return world_.takes_device_memory; }
  int machines() const { return machines_; }
  int index_on_machine() const { return index_on_machine_; }
  int size_on_machine() const { return size_on_machine_; }

  // The others throw Disbanded. It does nothing if one has left before.
  void leave(std::string_view why);

  // Gives all the leader's.
  template <class T>
  void share(T& value) {
    if constexpr (std::is_trivially_copyable_v<T>) {
      share_bytes(std::as_writable_bytes(std::span(&value, 1)));
    } else {
      std::size_t size = value.size();
      share(size);
      value.resize(size);
      share_bytes(std::as_writable_bytes(std::span(value)));
    }
  }

  // Each process's.
  template <class T>
  std::vector<T> collect(const T& mine) {
    static_assert(std::is_trivially_copyable_v<T>);
    std::vector<T> all(size());
    call_roll();
    mpi_.gather_all(&mine, all.data(), sizeof(T));
    return all;
  }

  // Returns the seconds that it waited for the others to be ready.
  double exchange(const void* out, const Shares& sent, void* in, const Shares& received,
                  std::size_t item_bytes);

  // What each process has for this one, if this one has `sent` for them.
  Shares answer(const Shares& sent);

  // Process `to` gets the items of process `from`, and all others get none.
  template <class T>
  Buffer<T> hand(int from, int to, std::span<const T> items) {
    const std::uint64_t count = collect(items.size())[from];
    Buffer<T> received(index() == to ? count : 0);
    exchange(items.data(), only(to, index() == from ? count : 0), received.data(),
             only(from, received.size()), sizeof(T));
    return received;
  }

 private:
  using Message = std::array<char, 2048>;

  Shares only(int process, std::uint64_t count) const;
  void call_roll();
  // Returns why the first process that is leaving does, if any is. It allocates nothing, since the
  // reason may be that memory ran out.
  std::optional<Message> take_roll(const std::string_view* why_leaving) noexcept;
  void share_bytes(std::span<std::byte> bytes);

  const MpiLibrary& mpi_;
  MpiLibrary::World world_;
  int launched_;
  int machines_ = 1;
  int index_on_machine_ = 0;
  int size_on_machine_ = 1;
  bool is_disbanded_ = false;
};

}  // namespace pr_gpu::cluster
