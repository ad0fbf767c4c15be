// From paths to one graph: which files there are, which of them are read side by side, and whether they go
// together.
#include "pr_gpu/read.h"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <deque>
#include <filesystem>
#include <map>

#include "io/bytes/input_file.h"
#include "io/bytes/members.h"
#include "io/bytes/unpack.h"
#include "io/formats/formats.h"
#include "io/saved_graph.h"
#include "io/shaping.h"
#include "io/site/reader.h"
#include "io/site/recognition.h"
#include "pr_gpu/error.h"
#include "pr_gpu/vectors.h"
#include "support/text.h"

namespace pr_gpu {
namespace {

namespace fs = std::filesystem;

std::string beside(const std::string& path, const char* extension) {
  return fs::path(without_compression(path)).replace_extension(extension);
}

bool is_file(const std::string& path) {
  std::error_code failure;
  return path != "-" && fs::is_regular_file(path, failure);
}

// A saved graph is read in no order, so one that is packed or piped is first copied.
std::shared_ptr<File> copy_to_scratch(const Source& source) {
  std::shared_ptr<File> copy = File::scratch();
  Buffer<char> block(1 << 20);
  for (std::size_t size = block.size(); size == block.size();) {
    size = source.read(copy->size(), block);
    copy->write(copy->claim(size), std::as_bytes(std::span(block).first(size)));
  }
  copy->rename(source.name());
  return copy;
}

// One file as it lies on the disk, or the folder of a site.
class GivenFile {
 public:
  GivenFile(std::string path, bool lists_nodes) : path_(std::move(path)), lists_nodes_(lists_nodes) {}
  explicit GivenFile(Site site) : path_(site.folder()), lists_nodes_(false), site_(std::move(site)) {}

  // A large plain file is read on all threads. Others could not keep them busy.
  bool wants_one_thread() const {
    if (!is_file(path_)) return false;
    Source source = open_file(path_);
    return fs::file_size(path_) < 1 << 22 || is_packed(source);
  }

  // All that it opens.
  std::vector<std::string> paths() const {
    if (site_) return site_->page_files();
    const std::optional<std::string> other = properties_path();
    return other ? std::vector{path_, *other} : std::vector{path_};
  }

  void read(Destination& destination, std::uint32_t index) {
    if (site_) {
      const Source folder(printable(path_), path_, "");
      return read_site(*site_, readings.emplace_back(destination, Place{index, 0, 0}, folder));
    }
    if (const std::optional<std::string> other = properties_path()) {
      Source source = open_file(*other);
      keep_properties(source);
    }
    Source file = open_file(path_, &destination.bytes_read);
    const auto read_member = [&](Source& source) {
      Reading& reading = readings.emplace_back(
          destination, Place{index, static_cast<std::uint32_t>(readings.size()), 0}, source);
      const std::string& format = destination.options.format;
      if (source.peek(kSavedSignature.size()).starts_with(kSavedSignature) ||
          (format.empty() && extension_of(source.path()) == ".prg")) {
        const bool is_plain = &source == &file && is_file(path_);
        saved = open_saved(is_plain ? File::open(path_, source.name()) : copy_to_scratch(source));
        if (is_plain) saved->path = fs::absolute(path_);
        return;
      }
      if (lists_nodes_ || format == "nodes" || (format.empty() && extension_of(source.path()) == ".v"))
        reading.report.direction = Direction::kNone;
      read_any_format(source, reading, properties_for(source.path()));
    };

    std::deque<Source> waiting;
    unpack(file, lists_nodes_ ? "" : destination.options.members, [&](Source& source) {
      const std::string kind = extension_of(source.path());
      if (kind == ".properties") return keep_properties(source);
      // In an archive, WebGraph's properties may come after its bits.
      if (kind == ".graph" && source.name() != file.name() && properties_for(source.path()).empty()) {
        waiting.emplace_back(source.name(), source.path(), source.peek_all());
      } else {
        read_member(source);
      }
    });
    for (Source& source : waiting) read_member(source);

    // LDBC says there whether its edges are directed.
    for (Reading& reading : readings) {
      if (extension_of(reading.path) == ".e" && property(properties_for(reading.path), "directed") == "false")
        reading.mirror();
    }
  }

  // 0 for a pipe.
  std::uint64_t size() const { return is_file(path_) ? fs::file_size(path_) : 0; }

  std::deque<Reading> readings;
  std::optional<StoredGraph> saved;

 private:
  std::optional<std::string> properties_path() const {
    const std::string extension = extension_of(without_compression(path_));
    const std::string other = beside(path_, ".properties");
    return (extension == ".graph" || extension == ".e") && is_file(other) ? std::optional(other)
                                                                          : std::nullopt;
  }

  void keep_properties(Source& source) {
    properties_[source.path()] = source.peek(kLongestLine).substr(0, kLongestLine);
  }
  std::string_view properties_for(const std::string& path) {
    return properties_[beside(path, ".properties")];
  }

  std::string path_;
  bool lists_nodes_;
  std::optional<Site> site_;
  std::map<std::string, std::string> properties_;
};

void list_files(std::span<const std::string> paths, bool list_nodes, const std::string& members,
                std::deque<GivenFile>& files) {
  for (const std::string& path : paths) {
    std::error_code failure;
    const bool is_folder = path != "-" && fs::is_directory(path, failure);
    for (const std::string& file : is_folder ? files_in(path, members) : std::vector{path}) {
      // WebGraph's own tools take the name without its extension, and its properties stand for the graph too.
      const std::string graph = is_file(file) ? beside(file, ".graph") : file + ".graph";
      const bool is_properties = extension_of(file) == ".properties";
      const bool stands_for_graph =
          !is_folder && is_file(graph) && (is_properties || !fs::exists(file, failure));
      if (stands_for_graph && std::ranges::count(paths, graph) == 0) files.emplace_back(graph, false);
      if (!stands_for_graph && !(is_properties && (is_folder || paths.size() > 1)))
        files.emplace_back(file, list_nodes);
    }
  }
}

// Of several failures it reports the first file's.
void read_files(std::deque<GivenFile>& files, Destination& destination) {
  for (std::size_t begin = 0, end = 0; begin < files.size(); begin = end) {
    while (files.size() > 1 && end < files.size() && files[end].wants_one_thread()) ++end;
    end = std::max(end, begin + 1);
    std::vector<std::exception_ptr> failures(end - begin);
    std::atomic<std::size_t> failed = SIZE_MAX;
    parallel_for(end - begin, [&](std::size_t task) {
      try {
        if (task < failed) files[begin + task].read(destination, begin + task);
      } catch (...) {
        failures[task] = std::current_exception();
        failed = task;
      }
    });
    for (const std::exception_ptr& failure : failures) {
      if (failure) std::rethrow_exception(failure);
    }
  }
}

void add_marked_rows(std::span<Reading* const> readings, const EdgeCollector& collector) {
  std::vector<std::vector<MarkedRow>> data;
  for (Reading* const reading : readings) data.push_back(reading->marked_rows.settle(*reading, collector));
  for (std::size_t i = 0; i < readings.size(); ++i) {
    SerialBatches batches(*readings[i]);
    FileReport& report = readings[i]->report;
    for (const MarkedRow& row : data[i]) {
      if (row.labels.size() == 1) batches.declare(row.labels[0]);
      for (const std::string& target : std::span(row.labels).subspan(1))
        batches.add(row.labels[0], target, row.weight);
    }
    batches.flush();
    if (!data[i].empty() && data[i][0].at_top && data[i][0].labels.size() > 1) {
      report.first_source = data[i][0].labels[0];
      report.first_target = data[i][0].labels[1];
    }
  }
}

void refuse_if_nothing_to_rank(std::span<Reading* const> readings, const Collected& collected) {
  const auto has_edges = [](const Reading* reading) { return reading->edges() > 0; };
  const auto own = std::ranges::find_if(readings, &Reading::has_own_ids);
  if (own != readings.end() && std::ranges::count_if(readings, has_edges) > 1) {
    throw Error((*own)->report.name +
                " numbers its own nodes, so it cannot be joined with other graphs; pass each through pr_gpu "
                "convert first");
  }
  if (collected.labels().size() > 0) return;
  throw Error(fmt::format("{} no edges; give a source and a target on each line, without # or % before them",
                          readings.size() == 1 ? readings[0]->report.name + " has" : "the files have"));
}

// What the first part declares at its top, the others cannot know.
void refuse_unlike_parts(std::span<Reading* const> readings, const ReadOptions& options) {
  const Reading* first = nullptr;
  for (const Reading* const part : readings) {
    if (part->edges() == 0) continue;
    if (first == nullptr || family_of(first->path) != family_of(part->path)) first = part;
    if (part == first || part->has_header || part->preamble.lines > options.skip.value_or(0)) continue;
    const char* const flag = first->report.format != part->report.format ? "--input-format"
                             : first->needs_header                       ? "--columns"
                             : first->report.direction != Direction::kDirected &&
                                     part->report.direction == Direction::kDirected && !options.undirected
                                 ? "--undirected"
                                 : nullptr;
    if (flag == nullptr) continue;
    throw Error(
        fmt::format("{} lacks what tells how to read {}, which seems to be the first part of the same graph; "
                    "give {}, or join the parts with cat",
                    part->report.name, first->report.name, flag));
  }
}

// Returns how many edges mirroring adds, at most.
EdgeIndex mirror_if_asked(std::span<Reading* const> readings, const ReadOptions& options) {
  EdgeIndex more = 0;
  for (Reading* const reading : readings) {
    if (options.undirected && reading->report.direction != Direction::kUndirected &&
        reading->report.direction != Direction::kNone)
      reading->mirror();
    more += reading->is_mirrored() ? reading->edges() : 0;
  }
  return more;
}

Input join_texts(std::deque<GivenFile>& files, std::span<Reading* const> readings, Destination& destination) {
  const ReadOptions& options = destination.options;
  refuse_unlike_parts(readings, options);
  add_marked_rows(readings, destination.collector);
  const EdgeIndex opposites = mirror_if_asked(readings, options);
  Collected collected = std::move(destination.collector).finish(opposites);
  refuse_if_nothing_to_rank(readings, collected);
  Input input;
  for (Reading* const reading : readings) {
    if (reading->check) reading->check(collected);
    input.files.push_back(reading->report);
  }
  if (options.stored_ranks) {
    destination.stored_ranks.name = readings.size() == 1 ? readings[0]->report.name : "the input";
    input.stored_ranks = stored_start(destination.stored_ranks, collected.labels());
  }
  shape_graph(
      std::move(collected),
      [&](Place place) { return files[place.input].readings[place.member].is_mirrored(); },
      destination.edges + opposites, options, input);
  return input;
}

Input take_saved(StoredGraph saved, std::span<Reading* const> readings, const ReadOptions& options) {
  if (readings.size() > 1) {
    throw Error(saved.sources.file().name() +
                " is a saved graph, which is read by itself; give pr_gpu convert all the files to join");
  }
  Input input{.graph = {}, .files = {readings[0]->report}};
  shape_saved_graph(std::move(saved), options, input);
  return input;
}

std::deque<GivenFile> given_files(std::span<const std::string> paths, const ReadOptions& options) {
  std::deque<GivenFile> files;
  std::vector<std::string> sites;
  std::vector<std::string> others;
  for (const std::string& path : paths) (is_site(path, options) ? sites : others).push_back(path);
  if (sites.size() > 1) {
    throw UsageError(fmt::format(
        "{} and {} are two sites, whose pages may have the same names; give a folder that holds both",
        printable(sites[0]), printable(sites[1])));
  }
  if (sites.empty() && (!options.base_url.empty() || options.takes_nofollow))
    throw UsageError("--base-url and --nofollow are for a folder of HTML pages; give one, or leave them out");
  for (const std::string& folder : sites) files.emplace_back(Site(folder));
  list_files(others, false, options.members, files);
  list_files(options.node_files, true, "", files);
  // LDBC lists the nodes beside the edges.
  for (const std::string& path : paths) {
    const std::string nodes = beside(path, ".v");
    if (extension_of(path) == ".e" && options.node_files.empty() && is_file(nodes) &&
        std::ranges::count(paths, nodes) == 0)
      files.emplace_back(nodes, true);
  }
  return files;
}

}  // namespace

std::vector<std::string> input_files(std::span<const std::string> paths, const ReadOptions& options) {
  std::vector<std::string> all;
  for (const GivenFile& file : given_files(paths, options))
    std::ranges::move(file.paths(), std::back_inserter(all));
  return all;
}

Input read_graph(std::span<const std::string> paths, const ReadOptions& options,
                 const ReadObserver& observer) {
  std::deque<GivenFile> files = given_files(paths, options);
  Destination destination{options, observer};
  if (std::ranges::count(paths, "-") == 0) {
    for (const GivenFile& file : files) destination.file_bytes += file.size();
  }
  read_files(files, destination);

  std::vector<Reading*> readings;
  for (GivenFile& file : files) {
    for (Reading& reading : file.readings) readings.push_back(&reading);
  }
  const auto saved =
      std::ranges::find_if(files, [](const GivenFile& file) { return file.saved.has_value(); });
  Input input = saved != files.end() ? take_saved(saved->saved.value_or(StoredGraph()), readings, options)
                                     : join_texts(files, readings, destination);
  if (input.stored && !options.in_parts && input.stored->shape().bytes_in_memory() <= destination.memory())
    input.graph.labels = input.stored->labels.load(0, input.stored->nodes);
  if (!options.may_spill) input.load("this graph");
  for (FileReport& report : input.files) {
    if (options.reverse && report.direction != Direction::kNone) {
      std::swap(report.first_source, report.first_target);
      report.notes.emplace_back("reversed");
    }
  }
  return input;
}

}  // namespace pr_gpu
