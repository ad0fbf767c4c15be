// A command's options, parsed by cxxopts. Values are converted here, so that a wrong one is named with its
// option.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "pr_gpu/graph.h"

namespace pr_gpu::cli {

struct Option {
  std::string_view names;  // "o,output"
  std::string_view value;  // "FILE"; empty for a switch
  std::string_view help;
};

template <class Value>
struct Choice {
  std::string_view name;
  Value value;
};

// All that can go wrong here throws UsageError.
class Arguments {
 public:
  // `command` is what a user types before --help.
  Arguments(std::string_view command, std::span<const Option> options, int argc, const char* const* argv);
  ~Arguments();

  // The table of options.
  std::string help() const;

  const std::vector<std::string>& operands() const;
  bool is_set(const std::string& name) const;
  std::optional<std::string> text(const std::string& name) const;
  // Of an option that may be repeated.
  std::vector<std::string> texts(const std::string& name) const;
  std::optional<double> real(const std::string& name) const;
  // With commas between them, or with the option repeated.
  std::vector<double> reals(const std::string& name) const;
  // It may be written as 1e6.
  std::optional<std::uint64_t> whole(const std::string& name, std::uint64_t least,
                                     std::uint64_t most = UINT64_MAX) const;

  // Bytes, or with K, M, G or T for powers of 1024.
  std::optional<std::uint64_t> size(const std::string& name, std::uint64_t least) const;

  // Of its value among the names.
  std::optional<std::size_t> position(const std::string& name, std::span<const std::string_view> names) const;

  template <class Value>
  std::optional<Value> choice(const std::string& name, std::initializer_list<Choice<Value>> choices) const {
    std::vector<std::string_view> names;
    for (const Choice<Value>& entry : choices) names.push_back(entry.name);
    const std::optional<std::size_t> index = position(name, names);
    return index ? std::make_optional(choices.begin()[*index].value) : std::nullopt;
  }

 private:
  struct Parsed;

  std::unique_ptr<Parsed> parsed_;
};

inline constexpr Option kHelpOption = {"h,help", "", "print this help"};
inline constexpr Option kQuietOption = {"q,quiet", "", "print no summary and no progress"};
inline constexpr Option kToleranceOption = {
    "tol", "T", "stop when a step moves the ranks by at most T in L1 (default 1e-12)"};
inline constexpr Option kMethodOption = {"method", "M",
                                         "auto (the fastest route) or power (plain power steps)"};
inline constexpr Option kGpuOption = {"gpu", "N", "the card to use, from 0"};
inline constexpr Option kThreadsOption = {"threads", "N",
                                          "CPU threads (default: up to all); results do not depend on it"};

inline constexpr Option kBlocksOption = {"blocks", "K",
                                         "solve in K by K blocks (default: only where memory is short)"};

// From --blocks.
std::optional<std::uint32_t> block_count(const Arguments& arguments);
// From --tol and --method.
SolveOptions solve_options(const Arguments& arguments);
// From --device and --gpu.
DeviceOptions device_options(const Arguments& arguments);
// Obeys --threads, as far as the memory limit allows.
void set_threads(const Arguments& arguments);

}  // namespace pr_gpu::cli
