// Groups from a table. The graph's labels say how its rows are cut: the separator and the column that name
// the most nodes are the ones meant.
#include <algorithm>
#include <array>
#include <optional>
#include <set>
#include <unordered_map>

#include "explain/grouping.h"
#include "io/fields.h"
#include "io/label_match.h"
#include "io/label_spelling.h"
#include "io/lines.h"
#include "pr_gpu/error.h"
#include "pr_gpu/vectors.h"
#include "support/text.h"

namespace pr_gpu {
namespace {

constexpr std::array kGroupSeparators = {Separator::kTab, Separator::kSemicolon, Separator::kComma,
                                         Separator::kBar, Separator::kBlanks};
// The first that a header has is taken.
constexpr std::array kGroupHeadings = {"group", "community", "cluster", "category", "section",
                                       "class", "partition", "topic",   "team",     "type"};
constexpr std::array kMemberHeadings = {"node", "label", "url", "page", "address", "vertex", "id", "name"};

std::optional<std::size_t> column_headed(std::span<const char* const> headings, const Row& row) {
  for (const std::string heading : headings) {
    for (std::size_t column = 0; column < row.fields.size(); ++column) {
      std::string name = lower_case(row.fields[column].unquoted());
      std::erase_if(name, [](char c) { return c == ' ' || c == '_' || c == '#'; });
      if (name == heading || name == heading + "s" || name == heading + "id" || name == heading + "name")
        return column;
    }
  }
  return std::nullopt;
}

// Two that differ only in case, blanks or a final full stop.
std::optional<std::string> alike_names(const Labels& names) {
  std::unordered_map<std::string, std::size_t> seen;
  for (std::size_t group = 0; group < names.size(); ++group) {
    std::string plain = lower_case(names[group]);
    std::erase_if(plain, [](char c) { return c == ' '; });
    if (plain.ends_with('.')) plain.pop_back();
    const auto [entry, is_new] = seen.try_emplace(plain, group);
    if (!is_new) return excerpt(names[entry->second]) + " and " + excerpt(names[group]);
  }
  return std::nullopt;
}

// Cells, and then the nodes that they name, all found in one pass over the labels.
class MatchedCells {
 public:
  void add(const Field& cell) {
    const std::string unquoted = cell.unquoted();
    for (const std::string_view reading : {cell.raw, without_formula_guard(unquoted)}) {
      std::string spelled;
      append_tsv_label(reading, spelled);
      spellings_.push_back(spelled);
    }
  }
  void match(const Labels& labels) { nodes_ = match_labels(spellings_, labels); }
  NodeId operator[](std::size_t cell) const {
    return nodes_[2 * cell + (nodes_[2 * cell] == kNoNode ? 1 : 0)];
  }

 private:
  Labels spellings_;  // as each cell stands, and as CSV spells it
  Buffer<NodeId> nodes_;
};

class GroupReader {
 public:
  GroupReader(const SeedFile& file, const Labels& labels) : file_(file), labels_(labels) {
    for (std::size_t line = 0; line < file.lines.size(); ++line) {
      if (!is_blank_row(file.lines[line]) && !is_comment(file.lines[line])) lines_.push_back(line);
    }
    find_labels();
    match_rows();
    find_groups();
  }

  ListedGroups read() {
    ListedGroups listed;
    std::vector<std::size_t> unknown;
    std::vector<std::string> names(labels_.size());
    for (std::size_t index = first_row_; index < lines_.size(); ++index) {
      const Row row = row_at(index, separator_);
      const NodeId node = nodes_[index];
      if (row.fields.size() > width_)
        refuse(index,
               "has more fields than the rows above; put quotes around a label or a group that holds " +
                   std::string(name_of(separator_)));
      if (node == kNoNode) {
        if (row.columns < 2 && holds_any(file_.lines[lines_[index]], "\t;,|"))
          refuse(index, "is not separated by " + std::string(name_of(separator_)) +
                            ", as the other rows are; correct it");
        unknown.push_back(lines_[index]);
        continue;
      }
      const std::string name = group_column_ < row.fields.size() ? row.fields[group_column_].unquoted() : "";
      if (name.empty()) continue;
      if (!names[node].empty() && names[node] != name)
        refuse(index, "gives a second group to a node that is in " + excerpt(names[node]) + "; keep one");
      names[node] = name;
    }
    Labels all;
    for (const std::string& name : names) {
      all.push_back(name.empty() ? "(no group)" : name);
      listed.unlisted_nodes += name.empty() ? 1 : 0;
    }
    listed.groups = named_groups(all);
    if (!unknown.empty()) {
      listed.warnings.push_back(file_.name + " has " + counted(unknown.size(), "row") +
                                " with no node of the graph, such as " + excerpt(file_.lines[unknown[0]]) +
                                "; such rows are left out");
    }
    if (const std::optional<std::string> pair = alike_names(listed.groups.names))
      listed.warnings.push_back(file_.name + " has the groups " + *pair +
                                "; if they are one, spell them alike");
    return listed;
  }

 private:
  Row row_at(std::size_t index, Separator separator) const {
    Row row;
    row.split(file_.lines[lines_[index]], separator);
    return row;
  }

  // By distinct nodes, since groups that are numbers look like nodes too.
  void find_labels() {
    constexpr std::size_t kSampledRows = 2000;
    constexpr std::size_t kMostColumns = 32;
    MatchedCells cells;
    std::vector<std::size_t> places;
    for (std::size_t cut = 0; cut < kGroupSeparators.size(); ++cut) {
      for (std::size_t index = 0; index < lines_.size(); index += lines_.size() / kSampledRows + 1) {
        const Row row = row_at(index, kGroupSeparators[cut]);
        for (std::size_t column = 0;
             row.fields.size() > 1 && column < std::min(row.fields.size(), kMostColumns); ++column) {
          cells.add(row.fields[column]);
          places.push_back(cut * kMostColumns + column);
        }
      }
    }
    cells.match(labels_);
    std::vector<std::set<NodeId>> named(kGroupSeparators.size() * kMostColumns);
    for (std::size_t cell = 0; cell < places.size(); ++cell) {
      if (cells[cell] != kNoNode) named[places[cell]].insert(cells[cell]);
    }
    const auto best = std::ranges::max_element(named, {}, &std::set<NodeId>::size);
    if (best->empty()) refuse_as_unrelated();
    separator_ = kGroupSeparators[(best - named.begin()) / kMostColumns];
    label_column_ = (best - named.begin()) % kMostColumns;
  }

  void match_rows() {
    nodes_ = {};
    for (std::size_t index = 0; index < lines_.size(); ++index) {
      const Row row = row_at(index, separator_);
      nodes_.add(label_column_ < row.fields.size() ? row.fields[label_column_] : Field{});
    }
    nodes_.match(labels_);
    for (first_match_ = first_row_; first_match_ < lines_.size(); ++first_match_) {
      if (nodes_[first_match_] != kNoNode && row_at(first_match_, separator_).fields.size() > 1) return;
    }
    refuse_as_unrelated();
  }

  // A header names the groups' column, and may overrule the labels'. Without one there must be two columns.
  void find_groups() {
    for (std::size_t index = 0; index <= first_match_; ++index) {
      const Row row = row_at(index, separator_);
      const std::optional<std::size_t> group = column_headed(kGroupHeadings, row);
      const std::optional<std::size_t> member = column_headed(kMemberHeadings, row);
      if (!group || !(member || (index + 1 == first_match_ && row.fields.size() > 1))) continue;
      first_row_ = index + 1;
      width_ = row.columns;
      group_column_ = *group;
      // A column of row numbers may name as many nodes, but has no heading.
      if (member &&
          (label_column_ == *group || row[label_column_].find_first_not_of('"') == std::string_view::npos))
        label_column_ = *member;
      return match_rows();
    }
    if (row_at(first_match_, separator_).fields.size() > 2) {
      refuse(first_match_,
             "has more than a label and a group; separate two columns by a tab, or add a header that calls "
             "one \"group\"");
    }
    group_column_ = 1 - label_column_;
    // Of the lines above the first node, those with other widths are titles.
    for (first_row_ = first_match_; first_row_ > 0 && row_at(first_row_ - 1, separator_).fields.size() == 2;)
      --first_row_;
  }

  [[noreturn]] void refuse_as_unrelated() const {
    throw Error(file_.name + " gives no node of the graph a group; give rows of a label, such as " +
                excerpt(labels_[0]) + ", and its group");
  }

  [[noreturn]] void refuse(std::size_t index, const std::string& problem) const {
    const std::string& text = file_.lines[lines_[index]];
    throw Error(BadLine{text, problem}.message(file_.name, text, lines_[index]));
  }

  const SeedFile& file_;
  const Labels& labels_;
  std::vector<std::size_t> lines_;  // those that hold rows, which the indexes below count
  MatchedCells nodes_;
  Separator separator_ = Separator::kTab;
  std::size_t label_column_ = 0;
  std::size_t group_column_ = 1;
  std::size_t width_ = 2;
  std::size_t first_row_ = 0;
  std::size_t first_match_ = 0;
};

}  // namespace

ListedGroups groups_in(const SeedFile& file, const Labels& labels) {
  return GroupReader(file, labels).read();
}

}  // namespace pr_gpu
