// Where a link leads, as a browser would work it out.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace pr_gpu {

// An absolute URL, in parts that are decoded. It has no fragment.
struct Address {
  std::string origin;             // empty if it has no path, as with mailto:. That of http is also https's
  std::vector<std::string> path;  // the last is a file's name, or empty
  std::optional<std::string> query;
};

// As URL libraries want it. Browsers also take blanks, backslashes and any other character.
std::string strict_url(std::string_view href);

// For a path on the disk, in which no character has a meaning but the slash.
std::string escaped_path(std::string_view path);

// Debian has uriparser only as a shared library, so a module links it, and other runs do not need it.
struct UrlLibrary {
  // Both take strict URLs, and return nothing for a malformed one.
  std::optional<std::string> (*joined_url)(const std::string& base, const std::string& reference);
  std::optional<Address> (*address_of)(const std::string& base, const std::string& reference);
};

// Throws Error if it cannot be loaded.
const UrlLibrary& url_library();

}  // namespace pr_gpu
