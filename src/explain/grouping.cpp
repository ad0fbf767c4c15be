// Groups from the labels themselves.
#include "explain/grouping.h"

#include <algorithm>
#include <cctype>

#include "graph/dictionary.h"
#include "io/site/site.h"
#include "support/text.h"

namespace pr_gpu {
namespace {

// A URL without its query and its fragment, or a path, whose folders may have a # in their names.
struct LabelParts {
  std::string_view host;
  std::string_view path;

  explicit LabelParts(std::string_view label) : path(label.substr(0, label.find('?'))) {
    const std::size_t slash = path.find('/');
    if (slash == std::string_view::npos || !path.substr(slash).starts_with("//")) return;
    if ((slash > 0 && path[slash - 1] != ':') || path.find('#') < slash) return;
    path = path.substr(0, path.find('#')).substr(slash + 2);
    take_host();
  }

  void take_host() {
    host = path.substr(0, path.find('/'));
    path.remove_prefix(host.size());
    host.remove_prefix(host.rfind('@') + 1);
    // The colons of an IPv6 address are in brackets.
    host = host.substr(0, host.find(':', host.find(']') + 1));
  }

  // As "example.org" and "example.org/a" do, but not "index.html", "../a" or "3.11/a".
  bool starts_with_host() const {
    const std::size_t slash = path.find('/');
    const std::size_t dot = path.rfind('.', slash);
    return (slash != std::string_view::npos || !is_named_like_a_page(std::string(path))) &&
           dot < std::min(slash, path.size() - 1) && dot > 0 &&
           std::isalpha(static_cast<unsigned char>(path[dot + 1])) != 0;
  }

  // "example.org/a/b/" for https://Example.org/a/b/c.html.
  std::string folders() const {
    if (!host.empty() && path.empty()) return lower_case(host) + '/';
    return lower_case(host).append(path.substr(0, path.rfind('/') + 1));
  }
};

Labels hosts_of(const Labels& labels) {
  Labels names;
  for (std::size_t node = 0; node < labels.size(); ++node) {
    LabelParts parts(labels[node]);
    if (parts.host.empty() && parts.starts_with_host()) parts.take_host();
    names.push_back(parts.host.empty() ? "(no host)" : lower_case(parts.host));
  }
  return names;
}

// The length of the folders that all labels lie in.
std::size_t shared_folders(const Labels& labels) {
  std::string shared = labels.size() > 0 ? LabelParts(labels[0]).folders() : "";
  for (std::size_t node = 1; node < labels.size() && !shared.empty(); ++node) {
    const std::string own = LabelParts(labels[node]).folders();
    shared.erase(std::mismatch(shared.begin(), shared.end(), own.begin(), own.end()).first, shared.end());
  }
  return shared.rfind('/') + 1;
}

Labels folders_of(const Labels& labels) {
  const std::size_t shared = shared_folders(labels);
  Labels names;
  for (std::size_t node = 0; node < labels.size(); ++node) {
    const LabelParts parts(labels[node]);
    const std::string folders = parts.folders();
    // Neither a host nor the root is a folder.
    const std::size_t slash = folders.find('/', std::max(shared, parts.host.size() + 1));
    const std::string name = folders.substr(0, slash == std::string::npos ? slash : slash + 1);
    names.push_back(name.empty() ? "/" : name);
  }
  return names;
}

}  // namespace

Groups named_groups(const Labels& names) {
  Dictionary dictionary;
  Buffer<NodeId> of_node = dictionary.intern(names);
  Dictionary::Sorted sorted = dictionary.take_sorted();
  for (NodeId& group : of_node) group = sorted.node_of_id[group];
  return {std::move(sorted.labels), std::move(of_node)};
}

Groups groups_by(GroupBy rule, const Labels& labels) {
  return named_groups(rule == GroupBy::kHost ? hosts_of(labels) : folders_of(labels));
}

Groups evident_groups(const Labels& labels) {
  bool are_urls = true;
  for (std::size_t node = 0; node < labels.size() && are_urls; ++node)
    are_urls = !LabelParts(labels[node]).host.empty();
  Groups groups = are_urls ? groups_by(GroupBy::kHost, labels) : Groups();
  if (groups.names.size() < 2) groups = groups_by(GroupBy::kFolder, labels);
  if (groups.names.size() < 2) return {};
  return groups;
}

}  // namespace pr_gpu
