// The files of a site, and which of them a web server would give for an address.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

namespace pr_gpu {

bool is_named_like_a_page(const std::string& path);
// By its name or, where a mirror may have kept another, by the start of the regular file.
bool is_page(const std::string& name, const std::string& file);

class Site {
 public:
  enum class Kind { kMissing, kPage, kOtherFile, kFolder };

  struct Entry {
    Kind kind = Kind::kMissing;
    std::uint32_t index = 0;  // among the pages or the folders
  };

  // Lists the folder. What symbolic links give several paths is listed once, if possible by a path without
  // any.
  explicit Site(std::string folder);

  const std::string& folder() const { return folder_; }
  // Their paths within the folder, in an order that follows from the names alone.
  const std::vector<std::string>& pages() const { return pages_; }
  std::string file_of(const std::string& page) const;
  std::vector<std::string> page_files() const;

  // `path` is as in an Address, from the folder on. The result is no folder.
  Entry find(std::span<const std::string> path, const std::optional<std::string>& query) const;

 private:
  class Lister;
  using Folder = std::unordered_map<std::string, Entry>;

  Entry entry_in(Entry folder, const std::string& name) const;
  Entry served_for(Entry folder, const std::string& name, const std::string& suffix) const;

  std::string folder_;
  std::vector<std::string> pages_;
  std::vector<Folder> folders_;  // the first is the site's own
};

}  // namespace pr_gpu
