// Which of the files in a folder or an archive are the graph.
#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <vector>

namespace pr_gpu {

// Without a pattern it leaves out what is hidden or only accompanies a graph, such as _SUCCESS and README,
// and the rest must be parts: their names differ only in their numbers.
class MemberChoice {
 public:
  // `container` is for messages.
  MemberChoice(std::string container, std::string pattern);

  // Asked of each path within the container, in turn. Throws Error for one that is no part of the first.
  bool takes(const std::string& path);

  // Throws Error if it took none.
  void finish() const;

 private:
  std::string container_;
  std::string pattern_;
  std::string first_;
  bool any_ = false;
};

// Whether a path within a folder is hidden, or only accompanies a graph.
bool is_passed_over(const std::string& path);

// Visits the paths within a folder of the files at any depth, in no order, until `visit` returns false.
// Hidden folders are not entered.
void for_each_file(const std::string& folder, const std::function<bool(std::string)>& visit);

// The chosen files at any depth, in the order of their numbers.
std::vector<std::string> files_in(const std::string& folder, const std::string& pattern);

// What the names of a graph's parts have in common.
std::string family_of(const std::string& path);

// "graph.csv" for "graph.csv.gz".
std::string without_compression(const std::string& path);

}  // namespace pr_gpu
