#include "io/site/recognition.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <filesystem>

#include "io/bytes/input_file.h"
#include "io/bytes/members.h"
#include "io/site/page.h"
#include "io/site/site.h"
#include "pr_gpu/error.h"
#include "support/text.h"

namespace pr_gpu {
namespace {

// No graph comes in these, nor with them.
bool is_web_asset(const std::string& path) {
  constexpr std::array<std::string_view, 11> kExtensions = {
      ".css", ".js", ".svg", ".jpg", ".jpeg", ".gif", ".ico", ".webp", ".woff", ".woff2", ".ttf"};
  constexpr std::array<std::string_view, 3> kNames = {"robots.txt", "sitemap.xml", "CNAME"};
  return std::ranges::count(kExtensions, extension_of(path)) > 0 || std::ranges::count(kNames, path) > 0;
}

bool has_relative_link(const std::string& file) {
  constexpr std::size_t kSampleBytes = 1 << 18;
  Source page = open_file(file);
  return std::ranges::any_of(links_in(page.peek(kSampleBytes)).links, [](const PageLinks::Link& link) {
    const std::string_view start = link.href.substr(0, link.href.find_first_of("?#"));
    return !start.empty() && start.find(':') == std::string_view::npos && !start.starts_with("//");
  });
}

struct FolderSurvey {
  std::size_t pages = 0;
  bool are_linked = false;
  bool has_assets = false;
  bool has_data = false;

  explicit FolderSurvey(const std::string& folder) {
    for_each_file(folder, [&](const std::string& name) {
      const std::string file = folder + '/' + name;
      std::error_code failure;
      if (std::filesystem::is_regular_file(file, failure) &&
          is_page(std::filesystem::path(name).filename(), file)) {
        ++pages;
        are_linked = are_linked || has_relative_link(file);
      } else if (is_web_asset(name)) {
        has_assets = true;
      } else if (!is_passed_over(name)) {
        has_data = true;
      }
      return !is_linked_site() || !has_assets;
    });
  }

  bool is_linked_site() const { return pages > 1 && are_linked; }
};

// Empty unless its other files are the parts of one graph.
std::vector<std::string> parts_in(const std::string& folder) {
  try {
    return files_in(folder, "");
  } catch (const Error&) {
    return {};
  }
}

}  // namespace

bool is_site(const std::string& path, const ReadOptions& options) {
  std::error_code failure;
  if (path == "-" || !std::filesystem::is_directory(path, failure)) return false;
  if (!options.format.empty()) return options.format == "html";
  if (!options.base_url.empty()) return true;
  if (!options.members.empty()) return false;
  const FolderSurvey survey(path);
  if (survey.pages == 0 || (survey.has_data && !survey.is_linked_site())) return false;
  const std::vector<std::string> parts =
      survey.has_data && !survey.has_assets ? parts_in(path) : std::vector<std::string>();
  if (parts.empty()) return true;
  throw Error(
      fmt::format("{} holds linked pages, and {}, which may be a graph; give --input-format html for the "
                  "pages, or --member with a name or a pattern for the graph",
                  printable(path), printable(parts[0])));
}

}  // namespace pr_gpu
