// The folder of --checkpoint: what the run is of, its graph once that is parsed, and each solve's last state.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include <chrono>
#include <filesystem>
#include <memory>

#include "checkpoint/pace.h"
#include "pr_gpu/read.h"
#include "solve/keeper.h"
#include "support/file.h"

namespace pr_gpu {

class Checkpoint final : private Keeper {
 public:
  // By the option that gives it, each thing that a result depends on.
  using Settings = std::vector<std::pair<std::string, std::string>>;

  // Makes the folder, and locks it. Throws UsageError if it would disturb one of the run's other `paths`.
  Checkpoint(const std::filesystem::path& folder, std::span<const std::string> paths);
  ~Checkpoint() override;

  // Throws Error if it was made with other values.
  void require(const Settings& settings);

  // As read_graph(), but with a stored graph, which is parsed only once. Throws Error if the
  // checkpoint is of other files.
  Input read(std::span<const std::string> paths, const ReadOptions& options, const ReadObserver& observer);

  // After all settings were required. From then on the run can be resumed.
  void begin();

  // For the solves of a run, which are numbered from 0.
  Keeper& keeper(std::size_t solve);

  // Once the results are written.
  void remove();

  bool was_found() const { return was_found_; }
  const SavingPace& pace() const { return pace_; }

 private:
  std::optional<SolveState> load(NodeId nodes) override;
  void offer(NodeId nodes, const std::function<SolveState()>& state) override;

  std::filesystem::path path_of(std::string_view name) const;
  void lock();
  void read_manifest();
  template <class Read>
  auto unless_damaged(Read read) const;
  SolveState sound_state(const std::filesystem::path& path, NodeId nodes) const;
  void write_copy(Input input);
  Input read_copy(const ReadOptions& options) const;
  void remove_contents(std::error_code& failure) const;
  [[noreturn]] void refuse(const std::string& why) const;
  double now() const;

  std::filesystem::path folder_;
  std::unique_ptr<File> lock_;
  std::unique_ptr<nlohmann::json> manifest_;
  bool was_found_ = false;
  std::filesystem::path state_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  SavingPace pace_;
};

}  // namespace pr_gpu
