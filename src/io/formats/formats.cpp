#include "io/formats/formats.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "io/fields.h"
#include "io/parquet/library.h"
#include "pr_gpu/error.h"
#include "support/limits.h"
#include "support/text.h"

namespace pr_gpu {
namespace {

struct InputFormat {
  std::string_view name;
  std::string_view words;
  void (*read)(Source&, Reading&);
  bool takes_weights = true;
  bool has_columns = false;
  bool has_preamble = true;
};

constexpr std::array kFormats = {
    InputFormat{"edges", "edge list", read_table, true, true},
    InputFormat{"adjacency", "adjacency list", read_adjacency, false, true},
    InputFormat{"degrees", "adjacency list with degrees", read_degrees, false},
    InputFormat{"hadoop", "Hadoop records", read_hadoop, false},
    InputFormat{"json", "JSON adjacency list", read_json, false, false, false},
    InputFormat{"mtx", "Matrix Market matrix", read_matrix_market},
    InputFormat{"konect", "KONECT network", read_konect},
    InputFormat{"dimacs", "DIMACS graph", read_dimacs},
    InputFormat{"metis", "METIS graph", read_metis},
    InputFormat{"pajek", "Pajek network", read_pajek},
    InputFormat{"graphml", "GraphML graph", read_graphml, true, false, false},
    InputFormat{"gml", "GML graph", read_gml},
    InputFormat{"webgraph", "WebGraph graph", nullptr, false, false, false},
    InputFormat{"parquet", "Parquet table", read_parquet, true, true, false},
    InputFormat{"html", "site", nullptr, false, false, false},
    InputFormat{"nodes", "node list", read_nodes},
};

const InputFormat& named(std::string_view name) {
  const auto* const format = std::ranges::find(kFormats, name, &InputFormat::name);
  if (format == kFormats.end()) throw UsageError("there is no input format " + excerpt(name));
  return *format;
}

// Empty for text that is read by lines.
std::string_view format_by_start(Source& source, std::string_view properties) {
  const std::string_view start = source.peek(1 << 12);
  if (extension_of(source.path()) == ".graph") {
    if (property(properties, "graphclass")) return "webgraph";
    const auto is_control = [](unsigned char c) { return c < '\t' || (c > '\r' && c < ' '); };
    if (std::ranges::any_of(start, is_control)) return "webgraph";
  }
  if (is_parquet(start)) return "parquet";
  if (is_json(without_mark(start))) return "json";
  return is_xml(without_mark(start)) ? "graphml" : "";
}

std::string_view format_by_rows(Source& source, const Reading& reading) {
  const Preamble& preamble = reading.preamble;
  const std::string extension = extension_of(source.path());
  if (!preamble.written_as.empty()) return preamble.written_as == "adjacency" ? "adjacency" : "edges";
  if (!preamble.matrix.empty()) return "mtx";
  if (!preamble.konect.empty() && (reading.options().columns.empty() || preamble.konect[0] == "bip"))
    return "konect";
  if (is_gml(source.peek(1 << 12))) return "gml";
  if (extension == ".adj" || extension == ".adjlist") return "adjacency";
  if (extension == ".metis") return "metis";
  const Sample sample(source, long_lines());
  if (is_pajek(sample)) return "pajek";
  if (is_dimacs(sample)) return "dimacs";
  if (is_hadoop(sample)) return "hadoop";
  if (extension == ".graph" && fits_metis(sample)) return "metis";
  if (extension == ".mtx" && fits_matrix_market(sample)) return "mtx";
  return is_colon_adjacency(sample) ? "adjacency" : "edges";
}

}  // namespace

std::vector<std::string_view> input_formats() {
  std::vector<std::string_view> names(kFormats.size());
  std::ranges::transform(kFormats, names.begin(), &InputFormat::name);
  return names;
}

LineRules long_lines() { return {std::min<std::uint64_t>(256 << 20, memory_limit() / 16)}; }

std::optional<std::string> property(std::string_view properties, std::string_view key) {
  while (!properties.empty()) {
    const std::string_view line = LineRules{SIZE_MAX}.take(properties);
    const std::size_t equals = line.find('=');
    const std::string_view name = trimmed(line.substr(0, equals));
    if (equals == std::string_view::npos || name.starts_with('#')) continue;
    if (name.substr(name.rfind('.') + 1) == key) return std::string(trimmed(line.substr(equals + 1)));
  }
  return std::nullopt;
}

void settle_format(std::string_view name, Reading& reading) {
  const InputFormat& format = named(name);
  const ReadOptions& options = reading.options();
  const bool lists_nodes = reading.report.direction == Direction::kNone;
  if (!options.columns.empty() && !format.has_columns && !lists_nodes) {
    throw UsageError(fmt::format(
        "{} is read as {}, which has no columns to choose; leave out --columns, or give --input-format",
        reading.report.name, format.name));
  }
  if (reading.wants_weights() && !format.takes_weights) {
    throw UsageError(
        fmt::format("{} is read as {}, which has no weights; leave out --weight, or give --input-format",
                    reading.report.name, format.name));
  }
  if (options.stored_ranks && format.name != "hadoop" && !lists_nodes)
    throw UsageError("--start-stored takes Hadoop records; leave out --input-format, or use --start FILE");
  reading.report.format = format.words;
}

void read_any_format(Source& source, Reading& reading, std::string_view properties) {
  const ReadOptions& options = reading.options();
  const bool lists_nodes = reading.report.direction == Direction::kNone;
  for (std::uint64_t line = lists_nodes ? 0 : options.skip.value_or(0);
       line > 0 && source.take_line(long_lines());)
    --line;

  std::string_view name = lists_nodes ? "nodes" : std::string_view(options.format);
  if (name == "html")
    throw UsageError(source.name() + " is not a folder; give the folder that holds the HTML pages");
  if (name.empty() && options.stored_ranks) name = "hadoop";
  if (name.empty()) name = format_by_start(source, properties);
  if (name.empty() || named(name).has_preamble) {
    const std::string_view start = source.peek(3);
    source.consume(start.size() - without_mark(start).size());
    read_preamble(source, reading);
  }
  const InputFormat& format = named(name.empty() ? format_by_rows(source, reading) : name);
  settle_format(format.name, reading);
  if (reading.preamble.undirected && !lists_nodes) reading.mirror();
  if (format.read == nullptr) return read_webgraph(source, reading, properties);
  format.read(source, reading);
}

}  // namespace pr_gpu
