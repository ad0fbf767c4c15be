#include "cli/read_options.h"

#include <algorithm>
#include <array>
#include <filesystem>

#include "io/bytes/members.h"
#include "io/bytes/output_file.h"
#include "io/bytes/source.h"
#include "io/fields.h"
#include "io/site/recognition.h"
#include "io/site/site.h"
#include "support/file.h"
#include "support/text.h"

namespace pr_gpu::cli {
namespace {

namespace fs = std::filesystem;

constexpr std::array kReadOptions = {
    Option{"input-format", "F",
           "edges, adjacency, degrees, hadoop, json, mtx, konect, dimacs, metis, pajek, graphml, gml, "
           "webgraph, parquet, html or nodes (default: by content and name)"},
    Option{"undirected", "", "each edge goes both ways"},
    Option{"reverse", "", "each edge goes the other way"},
    kSelfLoopsOption,
    Option{"columns", "A,B", "the source's and the target's column: names, or numbers from 1"},
    Option{"weight", "COL",
           "split a node's rank by its edges' weights: a name, or a column's number (3 in a matrix)"},
    Option{"repeats", "R", "merge (default) or count the edges that are listed more than once"},
    Option{"nodes", "FILE", "nodes without edges, and names for numeric ids; may be repeated"},
    Option{"skip", "N", "drop the first N lines of each file; 0 says that the first is an edge"},
    Option{"marked-rows", "R", "data or comments: what rows such as \"#cats bob\" are"},
    Option{"member", "NAME", "the files to take from an archive or a folder; may hold * and ?"},
    kBaseUrlOption,
    kNofollowOption,
    Option{"memory", "SIZE", "use at most this much, such as 256M or 16G (default: what the machine allows)"},
    Option{"scratch", "DIR", "where what does not fit in memory goes (default: $TMPDIR, else /var/tmp)"},
};

bool is_no_column(std::string_view text) {
  return text.empty() || (all_digits(text) && parse_number<std::uint16_t>(text).value_or(0) == 0);
}

std::vector<std::string> parse_columns(const std::string& text) {
  Row row;
  row.split(text, Separator::kComma);
  if (row.columns != 2 || row.fields.size() != 2 || row[0] == row[1] ||
      std::ranges::any_of(row.fields, is_no_column, &Field::raw)) {
    throw UsageError("--columns must be two different names or numbers from 1, as in 2,3, not " +
                     excerpt(text));
  }
  return {row.fields[0].unquoted(), row.fields[1].unquoted()};
}

}  // namespace

std::vector<Option> with_read_options(std::span<const Option> own) {
  std::vector<Option> options(own.begin(), own.end());
  options.insert(options.end(), kReadOptions.begin(), kReadOptions.end());
  options.push_back(kHelpOption);
  return options;
}

ReadOptions link_options(const Arguments& arguments) {
  ReadOptions options;
  options.drop_loops =
      arguments.choice<bool>("self-loops", {{"keep", false}, {"drop", true}}).value_or(false);
  options.base_url = arguments.text("base-url").value_or("");
  options.takes_nofollow =
      arguments.choice<bool>("nofollow", {{"drop", false}, {"keep", true}}).value_or(false);
  return options;
}

ReadOptions read_options(const Arguments& arguments) {
  ReadOptions options = link_options(arguments);
  const std::vector<std::string_view> formats = input_formats();
  if (const std::optional<std::size_t> index = arguments.position("input-format", formats))
    options.format = formats[*index];
  options.undirected = arguments.is_set("undirected");
  options.reverse = arguments.is_set("reverse");
  if (const std::optional<std::string> columns = arguments.text("columns"))
    options.columns = parse_columns(*columns);
  if (const std::optional<std::string> weight = arguments.text("weight")) {
    if (is_no_column(*weight))
      throw UsageError("--weight must be a column's name or its number from 1, not " + excerpt(*weight));
    options.weight = *weight;
  }
  options.count_repeats =
      arguments.choice<bool>("repeats", {{"merge", false}, {"count", true}}).value_or(false);
  options.skip = arguments.whole("skip", 0);
  options.marked_rows_are_data = arguments.choice<bool>("marked-rows", {{"data", true}, {"comments", false}});
  options.node_files = arguments.texts("nodes");
  options.members = arguments.text("member").value_or("");
  options.may_spill = true;
  return options;
}

void set_resources(const Arguments& arguments) {
  if (const std::optional<std::uint64_t> bytes = arguments.size("memory", kLeastMemory))
    set_memory_limit(*bytes);
  if (const std::optional<std::string> folder = arguments.text("scratch")) {
    if (folder->empty()) throw UsageError("--scratch must name a folder");
    set_scratch_folder(*folder);
    File::scratch();  // it fails now, if at all
  }
  set_threads(arguments);
}

Input read_showing(std::span<const std::string> paths, const ReadOptions& options, Progress& progress) {
  return read_graph(paths, options, [&](EdgeIndex edges) {
    progress.show([&] { return "reading: " + counted(edges, "edge"); });
  });
}

void refuse_overwriting(std::vector<std::string> inputs, const ReadOptions& options,
                        const std::vector<std::string>& outputs) {
  inputs.insert(inputs.end(), options.node_files.begin(), options.node_files.end());
  std::ranges::replace(inputs, std::string("-"), std::string("/dev/stdin"));
  std::vector<std::string> taken;
  for (const std::string& input : inputs) {
    std::error_code failure;
    const bool lists_nodes = std::ranges::count(options.node_files, input) > 0;
    if (!lists_nodes && is_site(input, options)) {
      // Listing its pages takes time, and a new file is none of them.
      if (std::ranges::any_of(outputs, [&](const auto& path) { return fs::is_regular_file(path, failure); }))
        std::ranges::move(Site(input).page_files(), std::back_inserter(taken));
      continue;
    }
    for (const std::string& file : fs::is_directory(input, failure)
                                       ? files_in(input, lists_nodes ? "" : options.members)
                                       : std::vector{input}) {
      taken.insert(taken.end(), {file, file + ".graph", file + ".properties",
                                 fs::path(file).replace_extension(".properties")});
      if (extension_of(file) == ".e") taken.push_back(fs::path(file).replace_extension(".v"));
      if (extension_of(file) == ".properties") taken.push_back(fs::path(file).replace_extension(".graph"));
    }
  }
  for (const std::string& output : outputs) {
    if (same_file(output, "/dev/stdout") || same_file(output, "/dev/stderr")) continue;  // it is appended to
    if (std::ranges::any_of(taken, [&](const std::string& other) { return same_file(other, output); })) {
      throw UsageError(printable(output) +
                       " would be overwritten, and this run uses it too; choose another name");
    }
    taken.push_back(output);
  }
}

}  // namespace pr_gpu::cli
