#include "io/bytes/members.h"

#include <fmt/format.h>
#include <fnmatch.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <filesystem>
#include <utility>

#include "io/bytes/source.h"
#include "pr_gpu/error.h"
#include "support/text.h"

namespace pr_gpu {
namespace {

namespace fs = std::filesystem;

// Notes of any publisher, KONECT's attributes, WebGraph's indexes and LDBC's results.
constexpr std::array kCompanions = {"readme*", "licen[cs]e*", "copying*", "*.md",      "*.htm",  "*.html",
                                    "*.pdf",   "*.png",       "*.md5",    "*.md5sums", "meta.*", "ent.*",
                                    "rel.*",   "*.offsets",   "*.obl",    "*.ef",      "*-bfs",  "*-cdlp",
                                    "*-lcc",   "*-pr",        "*-sssp",   "*-wcc"};

bool matches(const char* pattern, const fs::path& path) {
  return fnmatch(pattern, path.c_str(), FNM_CASEFOLD) == 0;
}

bool is_hidden(const fs::path& path) {
  return std::ranges::any_of(
      path, [](const fs::path& part) { return part != "." && part != ".." && matches("[._]*", part); });
}

// As SuiteSparse's "a_coord.mtx" is to "a.mtx", or WebGraph's transposed "a-t.graph" to "a.graph".
bool accompanies(const fs::path& path, const fs::path& graph) {
  const std::string stem = graph.stem();
  const std::string name = path.filename();
  return (graph.extension() == ".mtx" || graph.extension() == ".graph") && name.starts_with(stem) &&
         matches("[-_][!0-9]*", name.substr(stem.size()));
}

}  // namespace

bool is_passed_over(const std::string& path) {
  const fs::path name = fs::path(without_compression(path)).filename();
  return is_hidden(path) ||
         std::ranges::any_of(kCompanions, [&](const char* pattern) { return matches(pattern, name); });
}

MemberChoice::MemberChoice(std::string container, std::string pattern)
    : container_(std::move(container)), pattern_(std::move(pattern)) {}

bool MemberChoice::takes(const std::string& path) {
  const fs::path name = fs::path(without_compression(path)).filename();
  if (is_hidden(path)) return false;
  if (name.extension() == ".properties") return true;
  if (!pattern_.empty()) {
    if (!matches(pattern_.c_str(), path) && !matches(pattern_.c_str(), fs::path(path).filename()))
      return false;
  } else if (is_passed_over(path)) {
    return false;
  } else if (name.extension() != ".v") {
    if (first_.empty()) first_ = path;
    if (accompanies(path, without_compression(first_))) return false;
    if (family_of(path) != family_of(first_)) {
      throw Error(
          fmt::format("{} holds {} and {}, which may not be parts of one graph; give --member NAME, or a "
                      "pattern such as --member '*.csv'",
                      container_, excerpt(first_), excerpt(path)));
    }
  }
  return any_ = true;
}

void MemberChoice::finish() const {
  if (any_) return;
  throw Error(pattern_.empty()
                  ? container_ + " holds no graph file; name one with --member"
                  : fmt::format("{} holds no file that matches --member {}", container_, excerpt(pattern_)));
}

void for_each_file(const std::string& folder, const std::function<bool(std::string)>& visit) {
  try {
    for (auto entry = fs::recursive_directory_iterator(folder); entry != fs::end(entry); ++entry) {
      if (is_hidden(entry->path().filename())) entry.disable_recursion_pending();
      if (!entry->is_directory() && !visit(entry->path().lexically_relative(folder))) return;
    }
  } catch (const fs::filesystem_error& error) {
    throw Error(fmt::format("cannot read {}: {}", printable(folder), error.code().message()));
  }
}

std::vector<std::string> files_in(const std::string& folder, const std::string& pattern) {
  std::vector<std::string> names;
  for_each_file(folder, [&](std::string name) {
    names.push_back(std::move(name));
    return true;
  });
  // A name comes before those that extend it.
  std::ranges::sort(names, [](const std::string& a, const std::string& b) {
    return a.size() != b.size() ? a.size() < b.size() : a < b;
  });
  MemberChoice choice(printable(folder), pattern);
  std::vector<std::string> paths;
  for (const std::string& name : names) {
    if (choice.takes(name)) paths.push_back(fs::path(folder) / name);
  }
  choice.finish();
  return paths;
}

std::string family_of(const std::string& path) {
  std::string family = matches("part-*", fs::path(path).filename())
                           ? fs::path(path).replace_filename("part").string()
                           : without_compression(path);
  std::erase_if(family, [](unsigned char c) { return std::isdigit(c) != 0; });
  return family;
}

std::string without_compression(const std::string& path) {
  constexpr std::array kCompressed = {".gz", ".bz2", ".xz", ".zst"};
  return std::ranges::count(kCompressed, extension_of(path)) > 0 ? fs::path(path).replace_extension().string()
                                                                 : path;
}

}  // namespace pr_gpu
