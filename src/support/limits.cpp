#include "support/limits.h"

#include <sys/resource.h>
#include <sys/sysinfo.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <string>

#include "support/arithmetic.h"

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

}  // namespace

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
  return std::min<std::uint64_t>(ram - ram / 16 + machine.totalswap * machine.mem_unit,
                                 address_space.rlim_cur);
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
