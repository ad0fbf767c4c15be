// From paths to one graph: which files there are, which of them are read side by side, and what is done once
// all are in.
#include "pr_gpu/read.h"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <deque>
#include <filesystem>
#include <map>

#include "graph/numbering.h"
#include "graph/orientation.h"
#include "graph/weighting.h"
#include "io/bytes/input_file.h"
#include "io/bytes/members.h"
#include "io/bytes/unpack.h"
#include "io/formats/formats.h"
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

// One file as it lies on the disk.
class GivenFile {
 public:
  GivenFile(std::string path, bool lists_nodes) : path_(std::move(path)), lists_nodes_(lists_nodes) {}

  // A large plain file is read on all threads. Others could not keep them busy.
  bool wants_one_thread() const {
    if (!is_file(path_)) return false;
    Source source = open_file(path_);
    return fs::file_size(path_) < 1 << 22 || is_packed(source);
  }

  void read(Destination& destination, std::uint32_t index) {
    const std::string extension = extension_of(without_compression(path_));
    if (const std::string other = beside(path_, ".properties");
        (extension == ".graph" || extension == ".e") && is_file(other)) {
      Source source = open_file(other);
      keep_properties(source);
    }
    const auto read_member = [&](Source& source) {
      Reading& reading = readings.emplace_back(
          destination, Place{index, static_cast<std::uint32_t>(readings.size()), 0}, source);
      const std::string& format = destination.options.format;
      if (lists_nodes_ || format == "nodes" || (format.empty() && extension_of(source.path()) == ".v"))
        reading.report.direction = Direction::kNone;
      read_any_format(source, reading, properties_for(source.path()));
    };

    Source file = open_file(path_);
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

  std::deque<Reading> readings;

 private:
  void keep_properties(Source& source) {
    properties_[source.path()] = source.peek(kLongestLine).substr(0, kLongestLine);
  }
  std::string_view properties_for(const std::string& path) {
    return properties_[beside(path, ".properties")];
  }

  std::string path_;
  bool lists_nodes_;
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
  if (collected.graph.edges.nodes > 0) return;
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

void orient(Collected& collected, std::deque<GivenFile>& files, const ReadOptions& options) {
  std::vector<std::size_t> mirrored;
  for (std::size_t run = 0; run < collected.places.size(); ++run) {
    const Place place = collected.places[run];
    if (files[place.input].readings[place.member].is_mirrored()) mirrored.push_back(run);
  }
  if (options.reverse) reverse(collected.graph.edges);
  mirror(collected.graph.edges, mirrored);
}

}  // namespace

Input read_graph(std::span<const std::string> paths, const ReadOptions& options,
                 const ReadObserver& observer) {
  std::deque<GivenFile> files;
  list_files(paths, false, options.members, files);
  list_files(options.node_files, true, "", files);
  // LDBC lists the nodes beside the edges.
  for (const std::string& path : paths) {
    const std::string nodes = beside(path, ".v");
    if (extension_of(path) == ".e" && options.node_files.empty() && is_file(nodes) &&
        std::ranges::count(paths, nodes) == 0)
      files.emplace_back(nodes, true);
  }
  Destination destination{options, observer};
  read_files(files, destination);

  std::vector<Reading*> readings;
  for (GivenFile& file : files) {
    for (Reading& reading : file.readings) readings.push_back(&reading);
  }
  refuse_unlike_parts(readings, options);
  add_marked_rows(readings, destination.collector);
  Collected collected = std::move(destination.collector).finish();
  refuse_if_nothing_to_rank(readings, collected);
  for (Reading* const reading : readings) {
    if (reading->check) reading->check(collected);
    if (options.undirected && reading->report.direction != Direction::kUndirected &&
        reading->report.direction != Direction::kNone)
      reading->mirror();
  }
  orient(collected, files, options);

  Input input{std::move(collected.graph)};
  EdgeList& edges = input.graph.edges;
  if (options.drop_loops) input.counts.dropped_loops = drop_loops(edges);
  input.counts.weightless = drop_weightless(edges);
  input.counts.listed = edges.size();
  if (options.count_repeats && options.weight.empty()) count_repeats(edges);
  if (options.stored_ranks) {
    destination.stored_ranks.name = readings.size() == 1 ? readings[0]->report.name : "the input";
    input.stored_ranks = stored_start(destination.stored_ranks, input.graph.labels);
  }
  const Labels ids = collected.names.empty()
                         ? Labels()
                         : std::exchange(input.graph.labels, with_names(input.graph.labels, collected.names));
  for (Reading* const reading : readings) {
    FileReport& report = input.files.emplace_back(std::move(reading->report));
    for (std::string* const label : {&report.first_source, &report.first_target}) {
      if (const std::optional<NodeId> node = find_node(ids, *label)) *label = input.graph.labels[*node];
    }
    if (options.reverse && report.direction != Direction::kNone) {
      std::swap(report.first_source, report.first_target);
      report.notes.emplace_back("reversed");
    }
  }
  return input;
}

}  // namespace pr_gpu
