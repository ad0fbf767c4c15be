// Users' text enters the page only as strings of its JSON, in which no "<" is left to end the element.
#include "explain/report_page.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>

#include "explain/json_rows.h"
#include "support/text.h"

namespace pr_gpu {
namespace {

constexpr std::size_t kLongestName = 240;
// The numbers take at most 2 MB, and the code a tenth of one.
constexpr std::size_t kBytesForNames = 600'000;

std::string script_safe(const OrderedJson& json) {
  std::string text;
  for (const char c : json_text(json, -1)) c == '<' ? text += "\\u003c" : text += c;
  return text;
}

// Without its middle, since URLs differ at their ends.
std::string shortened(std::string_view text, std::size_t longest) {
  if (text.size() <= longest) return printable(text);
  const auto character_at = [&](std::size_t at) {
    for (int moves = 0; moves < 3 && at > 0 && (text[at] & 0xC0) == 0x80; ++moves) --at;
    return at;
  };
  return printable(text.substr(0, character_at(longest / 2))) + "…" +
         printable(text.substr(character_at(text.size() - std::max<std::size_t>(longest / 2, 1))));
}

// Each text once, however often the page names it.
class NameTable {
 public:
  std::size_t operator()(std::string_view text) {
    const auto [entry, is_new] = places_.try_emplace(text, texts_.size());
    if (is_new) texts_.push_back(text);
    return entry->second;
  }

  OrderedJson json() const {
    for (std::size_t longest = kLongestName;; longest = longest * 3 / 4) {
      OrderedJson names = json_rows(texts_, [&](std::string_view text) { return shortened(text, longest); });
      if (longest == 0 || script_safe(names).size() <= kBytesForNames) return names;
    }
  }

 private:
  std::map<std::string_view, std::size_t> places_;
  std::vector<std::string_view> texts_;
};

class PageData {
 public:
  PageData(const Report& report, const Labels& labels) : report_(report), labels_(labels) {
    for (const Report::Node& node : report.nodes) places_.emplace(node.node, places_.size());
  }

  OrderedJson json() {
    const Report::Setting& chosen = report_.stops[report_.chosen];
    const Drains& drains = chosen.result.drains;
    const auto node_json = [&](const Report::Node& node) {
      const bool in_body = is_body_of_graph(node.trap_size, report_.size.nodes);
      return OrderedJson{{"name", name_of_node(node.node)},
                         {"group", node.group},
                         {"in", chosen.origins[places_[node.node]].in_links},
                         {"out", node.out_links},
                         {"trapped", node.trap_size > 0 && !in_body},
                         {"in_body", in_body}};
    };
    const auto group_json = [&](const Report::Group& group) {
      return OrderedJson{{"name", names_(group.name)}, {"nodes", group.nodes}};
    };
    return {
        {"size",
         {{"nodes", report_.size.nodes},
          {"edges", report_.size.edges},
          {"dead_ends", drains.dead_ends.count},
          {"without_in_links", drains.without_in_links.count},
          {"traps", drains.traps.count},
          {"trapped", drains.traps.nodes}}},
        {"leaders", Report::kLeaders},
        {"nodes", json_rows(report_.nodes, node_json)},
        {"links", json_rows(report_.links,
                            [](Edge link) {
                              return OrderedJson{link.source, link.target};
                            })},
        {"links_among_drawn", report_.links_among_drawn},
        {"groups", json_rows(report_.groups, group_json)},
        {"chosen", report_.chosen},
        {"stops", json_rows(report_.stops, [&](const Report::Setting& stop) { return stop_json(stop); })},
        {"names", names_.json()},
    };
  }

 private:
  std::size_t name_of_node(NodeId node) { return names_(labels_[node]); }

  static OrderedJson snapshot_json(const Report::Snapshot& shot, int digits) {
    return {{"step", shot.step},
            {"ranks", fmt::format("{:.{}g}", fmt::join(shot.ranks, " "), digits)},
            {"groups", shot.group_ranks},
            {"dead_ends", shot.drains.dead_ends.rank},
            {"without_in_links", shot.drains.without_in_links.rank},
            {"traps", shot.drains.traps.rank}};
  }

  OrderedJson origin_json(const Origin& origin) {
    std::vector<double> parts = {origin.from_jumps, origin.from_dead_ends, origin.from_other_links,
                                 origin.unsettled};
    for (const Holding& link : origin.largest) parts.push_back(link.rank);
    return {
        {"sources", json_rows(origin.largest, [&](const Holding& link) { return name_of_node(link.node); })},
        {"parts", fmt::format("{:.5g}", fmt::join(parts, " "))}};
  }

  OrderedJson move_json(const Report::Move& move) {
    constexpr std::array kWays = {"start", "link", "jump", "dead_end"};
    const auto drawn = places_.find(move.node);
    return {{"node", drawn != places_.end() ? OrderedJson(drawn->second) : OrderedJson()},
            {"name", name_of_node(move.node)},
            {"by", kWays[static_cast<int>(move.way)]}};
  }

  OrderedJson stop_json(const Report::Setting& stop) {
    constexpr int kAllDigits = 17;
    constexpr int kFrameDigits = 4;
    return {
        {"beta", stop.beta},
        {"converged", stop.solution.converged},
        {"delta", stop.solution.last.delta},
        {"result", snapshot_json(stop.result, kAllDigits)},
        {"places", stop.places},
        {"origins", json_rows(stop.origins, [&](const Origin& origin) { return origin_json(origin); })},
        {"deltas", stop.deltas},
        {"frames", json_rows(stop.frames,
                             [](const Report::Snapshot& shot) { return snapshot_json(shot, kFrameDigits); })},
        {"walk", json_rows(stop.walk, [&](const Report::Move& move) { return move_json(move); })},
    };
  }

  const Report& report_;
  const Labels& labels_;
  std::map<NodeId, std::size_t> places_;  // of the drawn nodes
  NameTable names_;
};

}  // namespace

std::string report_page(const PageFiles& files, const PageHeading& heading, const Report& report,
                        const Labels& labels) {
  OrderedJson data = PageData(report, labels).json();
  data["title"] = shortened(heading.title, kLongestName);
  data["notes"] = heading.notes;
  data["licences"] = fmt::to_string(fmt::join(files.licences, "\n\n"));
  std::string scripts = "<script id=\"data\" type=\"application/json\">" + script_safe(data) + "</script>";
  for (const std::vector<std::string_view>& sources : {files.libraries, files.scripts}) {
    for (const std::string_view source : sources) scripts += fmt::format("\n<script>\n{}</script>", source);
  }
  return fmt::format(fmt::runtime(files.html),
                     fmt::arg("style", fmt::format("<style>\n{}</style>", files.style)),
                     fmt::arg("scripts", scripts));
}

}  // namespace pr_gpu
