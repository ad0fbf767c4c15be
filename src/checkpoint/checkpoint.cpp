#include "checkpoint/checkpoint.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <nlohmann/json.hpp>
#include <sys/file.h>
#include <sys/stat.h>

#include <fstream>
#include <thread>

#include "checkpoint/durable.h"
#include "checkpoint/state_file.h"
#include "io/saved_graph.h"
#include "io/site/recognition.h"
#include "io/site/site.h"
#include "pr_gpu/error.h"
#include "pr_gpu/write.h"
#include "support/text.h"
#include "support/vector_reader.h"

namespace pr_gpu {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(FileReport, name, format, direction, notes, first_source, first_target)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(EdgeCounts, listed, dropped_loops, weightless)

namespace {

// The folder may hold other files too.
constexpr std::string_view kPrefix = "pr_gpu-checkpoint.";

bool is_ours(const std::filesystem::path& path) {
  const std::string name = path.filename();
  if (!name.starts_with(kPrefix)) return false;
  std::string_view kind = std::string_view(name).substr(kPrefix.size());
  if (kind.ends_with(".part")) kind.remove_suffix(5);
  return kind == "json" || kind == "prg" || kind == "start" || kind == "lock" ||
         (kind.starts_with("state-") && parse_number<std::size_t>(kind.substr(6)));
}

void refuse_clash(const std::filesystem::path& folder, const std::string& path) {
  std::error_code failure;
  const auto resolved = [&](const std::filesystem::path& any) {
    return std::filesystem::weakly_canonical(std::filesystem::absolute(any, failure), failure);
  };
  const std::filesystem::path file = resolved(path);
  const std::string ours = resolved(folder) / "";
  if ((is_ours(file) && file.parent_path() / "" == ours) ||
      (std::filesystem::is_directory(file, failure) && ours.starts_with((file / "").string())))
    throw UsageError("the checkpoint's files would be in the way of " + printable(path) +
                     "; name another folder");
}

Checkpoint::Settings settings_of(const ReadOptions& options) {
  const auto given = [](const auto& value) { return value ? fmt::to_string(*value) : ""; };
  return {{"--input-format", options.format},
          {"--undirected", fmt::to_string(options.undirected)},
          {"--reverse", fmt::to_string(options.reverse)},
          {"--self-loops", fmt::to_string(options.drop_loops)},
          {"--columns", fmt::to_string(fmt::join(options.columns, "\n"))},
          {"--weight", options.weight},
          {"--repeats", fmt::to_string(options.count_repeats)},
          {"--start-stored", fmt::to_string(options.stored_ranks)},
          {"--skip", given(options.skip)},
          {"--marked-rows", given(options.marked_rows_are_data)},
          {"--nodes", fmt::to_string(options.node_files.size())},
          {"--member", options.members}};
}

// By their bytes, so that files which were copied afresh for a new job are the same.
std::vector<std::uint64_t> fingerprints(std::span<const std::string> paths, const ReadOptions& options) {
  std::vector<std::uint64_t> prints;
  for (const std::string& path : input_files(paths, options)) {
    std::error_code failure;
    if (path == "-" || std::filesystem::is_other(path, failure))
      throw UsageError(
          "--checkpoint cannot tell whether a pipe holds the same graph; save it with pr_gpu convert");
    prints.push_back(fingerprint(File::open(path, printable(path))));
  }
  // A page's name is part of the graph.
  for (const std::string& path : paths) {
    if (!is_site(path, options)) continue;
    prints.push_back(checksum_of(fmt::format("{}\n{}\n{}", fmt::join(Site(path).pages(), "\n"),
                                             options.base_url, options.takes_nofollow)));
  }
  return prints;
}

}  // namespace

Checkpoint::Checkpoint(const std::filesystem::path& folder, std::span<const std::string> paths)
    : folder_(folder), manifest_(std::make_unique<nlohmann::json>()) {
  std::error_code failure;
  for (const std::string& path : paths) refuse_clash(folder, path);
  std::filesystem::create_directories(folder, failure);
  if (failure) throw Error(fmt::format("cannot make {}: {}", printable(folder.string()), failure.message()));
  lock();
  was_found_ = std::filesystem::exists(path_of("json"));
  was_found_ ? read_manifest() : remove_contents(failure);
  if (failure) refuse("cannot be cleared (" + failure.message() + ")");
}

// Without the manifest, the rest is of no use.
Checkpoint::~Checkpoint() {
  std::error_code failure;
  if (std::filesystem::exists(path_of("json"), failure) || failure) return;
  remove_contents(failure);
  std::filesystem::remove(path_of("lock"), failure);
}

std::filesystem::path Checkpoint::path_of(std::string_view name) const {
  return folder_ / fmt::format("{}{}", kPrefix, name);
}

void Checkpoint::refuse(const std::string& why) const {
  throw Error(fmt::format("the checkpoint in {} {}; name another folder, or delete it to start afresh",
                          printable(folder_.string()), why));
}

// The processes of an mpirun that was killed take a moment to end. Some shared file systems have no locks.
void Checkpoint::lock() {
  constexpr int kTries = 100;
  const std::string name = printable(folder_.string());
  const int descriptor = open(path_of("lock").c_str(), O_RDWR | O_CREAT | O_CLOEXEC, DEFFILEMODE);
  if (descriptor < 0) throw Error(system_failure("write to", name));
  lock_ = std::make_unique<File>(descriptor, name);
  for (int tries = 0; flock(descriptor, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK; ++tries) {
    if (tries == kTries)
      throw Error("another run is using the checkpoint in " + name + "; name another folder");
    std::this_thread::sleep_for(std::chrono::milliseconds(30));
  }
}

void Checkpoint::read_manifest() {
  nlohmann::json& manifest = *manifest_ =
      nlohmann::json::parse(std::ifstream(path_of("json")), nullptr, false);
  if (!manifest.is_object() || !manifest["version"].is_number_unsigned()) refuse("is damaged");
  if (manifest["version"] > kCheckpointVersion) {
    refuse(fmt::format("is of version {}, and this pr_gpu reads up to {}", manifest["version"].dump(),
                       kCheckpointVersion));
  }
  const nlohmann::json checksum = manifest["checksum"];
  manifest.erase("checksum");
  if (checksum != checksum_of(manifest.dump())) refuse("is damaged");
}

// Values are kept as checksums, since they may be long, and need not be UTF-8.
void Checkpoint::require(const Settings& settings) {
  for (const auto& [option, value] : settings) {
    nlohmann::json& kept = (*manifest_)["settings"][option];
    if (was_found_ && kept != checksum_of(value)) refuse("was made with another " + option);
    kept = checksum_of(value);
  }
}

Input Checkpoint::read(std::span<const std::string> paths, const ReadOptions& options,
                       const ReadObserver& observer) {
  const nlohmann::json inputs = fingerprints(paths, options);
  if (was_found_ && (*manifest_)["inputs"] != inputs) refuse("is of another graph");
  (*manifest_)["inputs"] = inputs;
  require(settings_of(options));
  if (!manifest_->contains("copy")) {
    Input input = read_graph(paths, options, observer);
    if (input.stored && !input.stored->path.empty()) return input;
    write_copy(std::move(input));
  }
  return read_copy(options);
}

void Checkpoint::write_copy(Input input) {
  const std::shared_ptr<const StoredGraph> graph = input.store();
  write_durably(path_of("prg"), [&](const TextSink& sink) { save_graph(*graph, sink); });
  if (!input.stored_ranks.empty())
    write_state(path_of("start"), graph->nodes, {{}, {}, reader_of(input.stored_ranks)});
  (*manifest_)["copy"] = {{"fingerprint", fingerprint(File::open(path_of("prg"), "the checkpoint"))},
                          {"files", input.files},
                          {"counts", input.counts}};
}

// A file that cannot be read is as bad. Its own message would give advice that does not hold here.
template <class Read>
auto Checkpoint::unless_damaged(Read read) const {
  try {
    return read();
  } catch (const Error&) {
    refuse("is damaged, or cannot be read");
  }
}

SolveState Checkpoint::sound_state(const std::filesystem::path& path, NodeId nodes) const {
  // NOLINTNEXTLINE(clang-analyzer-cplusplus.NewDeleteLeaks): it loses track of a returned std::function
  return unless_damaged([&] { return read_state(path, nodes); });
}

Input Checkpoint::read_copy(const ReadOptions& options) const {
  const nlohmann::json& copy = manifest_->at("copy");
  const std::string path = path_of("prg");
  if (copy.at("fingerprint") != unless_damaged([&] { return fingerprint(File::open(path, path)); }))
    refuse("is damaged");
  Input input = unless_damaged([&] {
    return read_graph({&path, 1}, {.may_spill = true, .in_parts = options.in_parts});
  });
  // Only this process is sure to see the folder.
  StoredGraph graph = *input.stored;
  graph.path.clear();
  input.stored = std::make_shared<StoredGraph>(std::move(graph));
  copy.at("files").get_to(input.files);
  copy.at("counts").get_to(input.counts);
  if (options.stored_ranks)
    input.stored_ranks = sound_state(path_of("start"), input.stored->nodes).ranks(0, input.stored->nodes);
  return input;
}

void Checkpoint::begin() {
  if (was_found_) return;
  (*manifest_)["version"] = kCheckpointVersion;
  // The reports' labels are only shown, so bytes that are no UTF-8 may be replaced.
  nlohmann::json manifest =
      nlohmann::json::parse(manifest_->dump(-1, ' ', false, nlohmann::json::error_handler_t::replace));
  manifest["checksum"] = checksum_of(manifest.dump());
  write_durably(path_of("json"), [&](const TextSink& sink) { sink(manifest.dump(2) + '\n'); });
}

Keeper& Checkpoint::keeper(std::size_t solve) {
  state_ = path_of(fmt::format("state-{}", solve));
  return *this;
}

std::optional<SolveState> Checkpoint::load(NodeId nodes) {
  if (!std::filesystem::exists(state_)) return std::nullopt;
  return sound_state(state_, nodes);
}

double Checkpoint::now() const {
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
}

void Checkpoint::offer(NodeId nodes, const std::function<SolveState()>& state) {
  const double begin = now();
  if (!pace_.is_due(begin, sizeof(double) * static_cast<double>(nodes))) return;
  write_state(state_, nodes, state());
  pace_.record(begin, now());
}

void Checkpoint::remove() { std::filesystem::remove(path_of("json")); }

void Checkpoint::remove_contents(std::error_code& failure) const {
  for (std::filesystem::directory_iterator entry(folder_, failure); !failure && entry != end(entry);) {
    const std::filesystem::path& path = entry->path();
    if (is_ours(path) && path != path_of("lock")) std::filesystem::remove(path, failure);
    if (!failure) entry.increment(failure);
  }
}

}  // namespace pr_gpu
