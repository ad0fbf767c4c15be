#include "cluster/team.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <climits>
#include <cstdio>
#include <set>

#include "support/module.h"
#include "support/stopwatch.h"
#include "support/text.h"

namespace pr_gpu::cluster {
namespace {

using HostName = std::array<char, HOST_NAME_MAX + 1>;

HostName host_name() {
  HostName name{};
  gethostname(name.data(), name.size() - 1);
  return name;
}

}  // namespace

Shares::Shares(std::span<const std::uint64_t> counts) {
  for (const std::uint64_t count : counts) {
    if (total() + count > INT_MAX)
      throw Error("a process would exchange over " + counted(INT_MAX, "value") +
                  " at once; start more of them");
    counts_.push_back(static_cast<int>(count));
    starts_.push_back(starts_.back() + counts_.back());
  }
}

Team::Team(const Launch& launch)
    : mpi_(*static_cast<const MpiLibrary*>(load_module("pr_gpu_mpi", "MPI"))),
      world_(mpi_.start()),
      launched_(launch.size) {}

Team::~Team() {
  leave("");
  mpi_.finish();
}

void Team::meet(std::string_view command) {
  if (size() != launched_) {
    throw Error(
        fmt::format("{} processes were started, and MPI has joined {}; use the mpirun of the MPI that pr_gpu "
                    "was built with, "
                    "or srun --mpi=pmix",
                    launched_, size()));
  }
  const std::vector<std::size_t> commands = collect(std::hash<std::string_view>()(command));
  if (std::ranges::count(commands, commands[0]) < size()) {
    throw UsageError(
        "the processes have different arguments, but rank one graph together; set PR_GPU_ALONE=1 for runs of "
        "their own");
  }
  const std::vector<HostName> hosts = collect(host_name());
  machines_ = static_cast<int>(std::set(hosts.begin(), hosts.end()).size());
  index_on_machine_ = static_cast<int>(std::count(hosts.begin(), hosts.begin() + index(), hosts[index()]));
  size_on_machine_ = static_cast<int>(std::ranges::count(hosts, hosts[index()]));
}

std::optional<Team::Message> Team::take_roll(const std::string_view* why_leaving) noexcept {
  const int leaver = mpi_.least(why_leaving != nullptr ? index() : size());
  if (leaver == size()) return std::nullopt;
  is_disbanded_ = true;
  Message message{};
  if (why_leaving != nullptr) {
    std::snprintf(message.data(), message.size(), "process %d on %s: %.*s", index(), host_name().data(),
                  static_cast<int>(why_leaving->size()), why_leaving->data());
  }
  mpi_.broadcast(message.data(), message.size(), leaver);
  return message;
}

void Team::leave(std::string_view why) {
  if (!is_disbanded_) take_roll(&why);
}

void Team::call_roll() {
  if (is_disbanded_) throw Disbanded("the other processes have ended");
  if (const std::optional<Message> why = take_roll(nullptr)) throw Disbanded(why->data());
}

void Team::share_bytes(std::span<std::byte> bytes) {
  call_roll();
  for (std::size_t first = 0; first < bytes.size(); first += INT_MAX)
    mpi_.broadcast(&bytes[first], static_cast<int>(std::min<std::size_t>(bytes.size() - first, INT_MAX)), 0);
}

double Team::exchange(const void* out, const Shares& sent, void* in, const Shares& received,
                      std::size_t item_bytes) {
  Stopwatch watch;
  call_roll();
  const double waited = watch.lap();
  // MPI refuses one address for both, and two null ones are that.
  mpi_.exchange(sent.total() > 0 ? out : &watch, sent.view(), in, received.view(),
                static_cast<int>(item_bytes));
  return waited;
}

Shares Team::answer(const Shares& sent) {
  std::vector<std::uint64_t> mine(size());
  std::vector<std::uint64_t> theirs(size());
  for (int process = 0; process < size(); ++process) mine[process] = sent.count(process);
  const Shares one_each(std::vector<std::uint64_t>(size(), 1));
  exchange(mine.data(), one_each, theirs.data(), one_each, sizeof(std::uint64_t));
  return Shares(theirs);
}

Shares Team::only(int process, std::uint64_t count) const {
  std::vector<std::uint64_t> counts(size());
  counts[process] = count;
  return Shares(counts);
}

}  // namespace pr_gpu::cluster
