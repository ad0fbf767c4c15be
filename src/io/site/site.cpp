#include "io/site/site.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <deque>
#include <filesystem>
#include <utility>

#include "io/bytes/input_file.h"
#include "io/site/page.h"
#include "pr_gpu/error.h"
#include "support/text.h"

namespace pr_gpu {
namespace {

namespace fs = std::filesystem;

// In the order in which a server tries them.
constexpr std::array<std::string_view, 4> kPageExtensions = {".html", ".htm", ".xhtml", ".shtml"};
// A mirror keeps these on the pages that they made.
constexpr std::array<std::string_view, 8> kScriptExtensions = {"",     ".php", ".asp", ".aspx",
                                                               ".jsp", ".cgi", ".cfm", ".pl"};

}  // namespace

bool is_page(const std::string& name, const std::string& file) {
  if (is_named_like_a_page(name)) return true;
  const std::string bare = name.substr(0, name.find('?'));
  if (!is_named_like_a_page(bare) && std::ranges::count(kScriptExtensions, extension_of(bare)) == 0)
    return false;
  std::array<char, 1024> start{};
  return starts_like_html({start.data(), open_file(file).read(0, start)});
}

bool is_named_like_a_page(const std::string& path) {
  return std::ranges::count(kPageExtensions, extension_of(path)) > 0;
}

class Site::Lister {
 public:
  explicit Lister(Site& site) : site_(site), root_(fs::canonical(site.folder_)) {}

  void list() {
    add_folder("", root_);
    for (; !links_.empty(); links_.pop_front()) {
      const Link& link = links_.front();
      std::error_code failure;
      const fs::path target = fs::canonical(site_.file_of(link.path), failure);
      if (failure || holds_the_site(target)) continue;
      const Entry entry = add(link.path, link.name, target, fs::status(target).type());
      site_.folders_[link.folder][link.name] = entry;
    }
  }

 private:
  struct Link {
    std::uint32_t folder;
    std::string name;
    std::string path;
  };

  // Such a link would bring in all that lies around it.
  bool holds_the_site(const fs::path& folder) const {
    return folder != root_ &&
           std::mismatch(folder.begin(), folder.end(), root_.begin(), root_.end()).first == folder.end();
  }

  // `real` is its path without symbolic links.
  Entry add(const std::string& path, const std::string& name, const std::string& real, fs::file_type type) {
    if (const auto known = listed_.find(real); known != listed_.end()) return known->second;
    if (type == fs::file_type::directory) return add_folder(path + "/", real);
    if (type != fs::file_type::regular || !is_page(name, real)) return {Kind::kOtherFile};
    site_.pages_.push_back(path);
    return listed_[real] = {Kind::kPage, static_cast<std::uint32_t>(site_.pages_.size() - 1)};
  }

  Entry add_folder(const std::string& prefix, const std::string& real) {
    const auto index = static_cast<std::uint32_t>(site_.folders_.size());
    site_.folders_.emplace_back();
    listed_[real] = {Kind::kFolder, index};
    std::vector<std::pair<std::string, fs::file_type>> names;
    // These ask the disk for no more than the listing.
    for (const fs::directory_entry& file : fs::directory_iterator(real)) {
      names.emplace_back(file.path().filename(), file.is_symlink()        ? fs::file_type::symlink
                                                 : file.is_directory()    ? fs::file_type::directory
                                                 : file.is_regular_file() ? fs::file_type::regular
                                                                          : fs::file_type::unknown);
    }
    std::ranges::sort(names);
    const std::string real_prefix = real + "/";
    for (const auto& [name, type] : names) {
      if (name.starts_with('.')) continue;
      if (type == fs::file_type::symlink) {
        links_.push_back({index, name, prefix + name});
      } else {
        const Entry entry = add(prefix + name, name, real_prefix + name, type);
        site_.folders_[index][name] = entry;
      }
    }
    return {Kind::kFolder, index};
  }

  Site& site_;
  fs::path root_;
  std::unordered_map<std::string, Entry> listed_;
  std::deque<Link> links_;  // they wait until all that has a path of its own is listed
};

Site::Site(std::string folder) : folder_(std::move(folder)) {
  try {
    Lister(*this).list();
  } catch (const fs::filesystem_error& error) {
    throw Error(fmt::format("cannot read {}: {}", printable(error.path1().string()), error.code().message()));
  }
}

std::string Site::file_of(const std::string& page) const {
  return folder_ + (folder_.ends_with('/') ? "" : "/") + page;
}

std::vector<std::string> Site::page_files() const {
  std::vector<std::string> files(pages_.size());
  std::ranges::transform(pages_, files.begin(), [&](const std::string& page) { return file_of(page); });
  return files;
}

Site::Entry Site::entry_in(Entry folder, const std::string& name) const {
  if (folder.kind != Kind::kFolder) return {};
  const auto found = folders_[folder.index].find(name);
  return found == folders_[folder.index].end() ? Entry{} : found->second;
}

// `suffix` follows the name of the file.
Site::Entry Site::served_for(Entry folder, const std::string& name, const std::string& suffix) const {
  const Entry exact = entry_in(folder, name + suffix);
  if (exact.kind == Kind::kPage || exact.kind == Kind::kOtherFile) return exact;
  const Entry inner = name.empty() ? folder : entry_in(folder, name);
  const auto first_page = [&](Entry within, const std::string& stem, const auto& endings) {
    for (const std::string_view ending : endings) {
      const Entry entry = entry_in(within, std::string(stem).append(ending));
      if (entry.kind == Kind::kPage) return entry;
    }
    return Entry{};
  };
  Entry index = suffix.empty() ? first_page(inner, "index", kPageExtensions)
                               : first_page(inner, "index.html" + suffix, std::array{"", ".html"});
  if (index.kind != Kind::kPage && suffix.empty()) index = first_page(inner, "index", kScriptExtensions);
  return index.kind == Kind::kPage ? index : first_page(folder, name + suffix, kPageExtensions);
}

Site::Entry Site::find(std::span<const std::string> path, const std::optional<std::string>& query) const {
  Entry folder{Kind::kFolder, 0};
  for (const std::string& name : path.first(path.size() - 1)) folder = entry_in(folder, name);
  if (query) {
    // wget keeps the query in the file's name.
    std::string suffix = "?";
    for (const char c : *query) suffix += c == '/' ? "%2F" : std::string_view(&c, 1);
    if (const Entry entry = served_for(folder, path.back(), suffix); entry.kind != Kind::kMissing)
      return entry;
  }
  return served_for(folder, path.back(), "");
}

}  // namespace pr_gpu
