#include "support/limits.h"

#include <fmt/format.h>
#include <sys/resource.h>
#include <sys/sysinfo.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <string>

#include "pr_gpu/error.h"
#include "support/arithmetic.h"
#include "support/text.h"

namespace pr_gpu {
namespace {

namespace fs = std::filesystem;

// The least that read(folder, whether it is version 2) gives for this process's control group and those above
// it.
template <class Read>
std::uint64_t tightest(const std::string& controller, Read read) {
  std::uint64_t limit = UINT64_MAX;
  std::ifstream groups("/proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    const bool unified = line.starts_with("0::");
    const auto lists = [&](char after) { return line.find(':' + controller + after) != std::string::npos; };
    if (!unified && !lists(':') && !lists(',')) continue;
    const fs::path root = fs::path("/sys/fs/cgroup") / (unified ? "" : controller);
    for (fs::path group = fs::path(line.substr(line.find(":/") + 1)).relative_path();;
         group = group.parent_path()) {
      limit = std::min(limit, read(root / group, unified));
      if (group.empty()) break;
    }
  }
  return limit;
}

// 0 for none, which is spelled "max" or -1.
std::int64_t number_in(std::ifstream& file) {
  std::int64_t number = 0;
  file >> number;
  return std::max<std::int64_t>(number, 0);
}

constexpr std::uint64_t kThreadBytes = 8 << 20;
constexpr std::uint64_t kMostReserved = 1 << 30;

// For the threads' buffers and, where it is at its most, for CUDA.
std::uint64_t reserve_of(std::uint64_t limit) { return std::min(limit / 8, kMostReserved); }

std::uint64_t& limit_in_force() {
  static std::uint64_t limit = usable_memory();
  return limit;
}

}  // namespace

void set_memory_limit(std::uint64_t bytes) { limit_in_force() = std::min(bytes, usable_memory()); }
std::uint64_t memory_limit() { return limit_in_force(); }

std::uint64_t working_memory(std::uint64_t limit) {
  return limit - reserve_of(limit) - std::min(kProgramBytes, limit / 2);
}

std::uint64_t limit_for(std::uint64_t working) {
  return working + kProgramBytes + std::min(ceil_div(working + kProgramBytes, 7), kMostReserved);
}

std::uint64_t most_threads() { return std::max<std::uint64_t>(memory_limit() / 8 / kThreadBytes, 1); }

void require_memory(std::string_view what, std::uint64_t bytes) {
  if (bytes <= working_memory()) return;
  throw Error(
      fmt::format("{} needs about {} of memory, and {} may be used; raise --memory, or use a larger machine",
                  what, byte_size(limit_for(bytes)), byte_size(memory_limit())));
}

std::uint64_t usable_memory() {
  const std::uint64_t allowed = tightest("memory", [](const fs::path& group, bool unified) -> std::uint64_t {
    std::ifstream file(group / (unified ? "memory.max" : "memory.limit_in_bytes"));
    const std::int64_t bytes = number_in(file);
    return bytes > 0 ? bytes : UINT64_MAX;
  });
  struct sysinfo machine {};
  sysinfo(&machine);
  const std::uint64_t ram = std::min<std::uint64_t>(machine.totalram * machine.mem_unit, allowed);
  rlimit address_space{};
  getrlimit(RLIMIT_AS, &address_space);
  return std::min<std::uint64_t>(ram - ram / 16, address_space.rlim_cur);
}

void share_machine(int processes) {
  set_memory_limit(usable_memory() / processes);
  const std::uint64_t processors = std::min<std::uint64_t>(get_nprocs(), processor_quota());
  set_thread_count(static_cast<int>(std::clamp<std::uint64_t>(processors / processes, 1, thread_count())));
}

std::uint64_t processor_quota() {
  return tightest("cpu", [](const fs::path& group, bool unified) -> std::uint64_t {
    std::ifstream file(group / (unified ? "cpu.max" : "cpu.cfs_quota_us"));
    const std::int64_t quota = number_in(file);
    if (quota == 0) return UINT64_MAX;
    if (!unified) file = std::ifstream(group / "cpu.cfs_period_us");
    return ceil_div(quota, std::max<std::int64_t>(number_in(file), 1));
  });
}

}  // namespace pr_gpu
