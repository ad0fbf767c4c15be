// GML: keys with numbers, strings or lists in brackets as their values. Nodes are named by their labels.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <unordered_set>

#include "io/fields.h"
#include "io/formats/formats.h"
#include "io/scan.h"
#include "io/weights.h"
#include "pr_gpu/error.h"
#include "support/text.h"

namespace pr_gpu {
namespace {

constexpr std::size_t kDeepestList = 1000;

// The length of the token that starts the text, or npos if it may go on.
std::size_t token_length(std::string_view text) {
  if (text[0] == '[' || text[0] == ']') return 1;
  const std::size_t end = text[0] == '"'   ? find_byte(text, 1, '"') + 1
                          : text[0] == '#' ? find_byte(text, 0, '\n', '\r')
                                           : find_byte(text, 0, ' ', '\t', '\n', '\r', '[', ']', '"');
  return end < text.size() ? end : std::string_view::npos;
}

class Tokens {
 public:
  explicit Tokens(Source& source) : source_(source), lines_(source.lines()) {}

  // Empty at the end. It lasts until the next call.
  std::string_view next() {
    for (std::string_view text; !(text = source_.peek(2)).empty();) {
      if (holds_any(text.substr(0, 1), " \t\r\n")) {
        lines_ += text[0] == '\n' || (text[0] == '\r' && !text.starts_with("\r\n")) ? 1 : 0;
        source_.consume(1);
        continue;
      }
      if (token_length(text) == std::string_view::npos) text = source_.peek(kLongestLine + 2);
      const std::string_view token = text.substr(0, token_length(text));
      if (token.size() > kLongestLine)
        refuse(token, "is longer than the limit of " + byte_size(kLongestLine) + "; shorten it");
      if (token[0] == '"' && (token.size() < 2 || token.back() != '"'))
        refuse(token, "opens a quote that it does not close; get a whole copy");
      source_.consume(token.size());
      if (token[0] == '"') lines_ += count_line_ends(token);
      if (token[0] != '#') return token;
    }
    return {};
  }

  [[noreturn]] void refuse(std::string_view token, const std::string& problem) const {
    throw Error(BadLine{token, problem}.message(source_.name(), token, lines_));
  }

 private:
  Source& source_;
  std::uint64_t lines_;
};

std::optional<std::string> character_of(std::string_view entity) {
  constexpr std::array<std::array<std::string_view, 2>, 5> kNamed = {
      {{"amp", "&"}, {"lt", "<"}, {"gt", ">"}, {"quot", "\""}, {"apos", "'"}}};
  for (const auto& [name, character] : kNamed) {
    if (entity == name) return std::string(character);
  }
  const bool hex = entity.starts_with("#x");
  if (!entity.starts_with('#')) return std::nullopt;
  std::uint32_t code = 0;
  const bool whole =
      std::from_chars(entity.data() + (hex ? 2 : 1), entity.end(), code, hex ? 16 : 10).ptr == entity.end();
  if (!whole || code == 0 || code > 0x10FFFF || (code >= 0xD800 && code < 0xE000)) return std::nullopt;
  return std::filesystem::path(std::u32string(1, code)).string();
}

// A string's characters, with "&amp;" and "&#233;" decoded, or a number as it stands.
std::string text_of(std::string_view token) {
  if (!token.starts_with('"')) return std::string(token);
  std::string text;
  for (token = token.substr(1, token.size() - 2); !token.empty();) {
    const std::size_t end = token[0] == '&' ? token.substr(0, 12).find(';') : std::string_view::npos;
    const std::optional<std::string> character =
        end == std::string_view::npos ? std::nullopt : character_of(token.substr(1, end - 1));
    text += character.value_or(std::string(1, token[0]));
    token.remove_prefix(character ? end + 1 : 1);
  }
  return text;
}

class GmlParser {
 public:
  GmlParser(Source& source, Reading& reading) : tokens_(source), reading_(reading), batches_(reading) {}

  void parse() {
    for (std::string_view token; !(token = tokens_.next()).empty();) {
      if (token == "]" && !open_.empty()) {
        close();
        continue;
      }
      if (holds_any(token.substr(0, 1), "[]\""))
        tokens_.refuse(token, "stands where a key should be; correct it");
      std::string key = lower_case(token.substr(0, 64));
      token = tokens_.next();
      if (token.empty() || token == "]") tokens_.refuse(key, "has no value; get a whole copy");
      token == "[" ? open(std::move(key)) : set(key, token);
    }
    if (!open_.empty()) tokens_.refuse(open_.back(), "is not closed; get a whole copy");
    if (!has_graph_) throw Error(reading_.report.name + " has no \"graph [\"; give another --input-format");
    for (const std::string& id : awaited_) {
      if (!ids_.contains(id))
        throw Error(fmt::format("{} has an edge at {}, which is no node's id; correct it",
                                reading_.report.name, excerpt(id)));
    }
    batches_.flush();
    reading_.has_own_ids = true;
    if (!directed_) reading_.mirror();
    reading_.note_weights(has_weights_);
  }

 private:
  struct Item {
    std::string id;
    std::string label;
    std::string name;
    std::string source;
    std::string target;
    std::optional<double> weight;
  };

  bool in_graph(std::size_t depth) const { return open_.size() == depth && open_[0] == "graph"; }

  void open(std::string key) {
    if (open_.size() == kDeepestList)
      tokens_.refuse(key, fmt::format("is nested deeper than the limit of {}; correct it", kDeepestList));
    if (open_.empty() && key == "graph" && std::exchange(has_graph_, true))
      tokens_.refuse(key, "starts a second graph; save one of them by itself");
    if (in_graph(1)) item_ = {};
    open_.push_back(std::move(key));
  }

  void set(const std::string& key, std::string_view value) {
    if (in_graph(1) && key == "directed") directed_ = text_of(value) != "0";
    if (!in_graph(2)) return;
    for (const auto& [name, field] : {std::pair("id", &item_.id),
                                      {"label", &item_.label},
                                      {"name", &item_.name},
                                      {"source", &item_.source},
                                      {"target", &item_.target}}) {
      if (key == name) *field = text_of(value);
    }
    const std::string& wanted = reading_.options().weight;
    const bool is_usual = wanted.empty() || wanted == "3";
    if (open_[1] != "edge" || (is_usual ? key != "weight" && key != "value" : key != lower_case(wanted)))
      return;
    has_weights_ = true;
    if (!reading_.wants_weights() || (item_.weight && key == "value")) return;
    item_.weight = weight_number(value);
    if (const std::optional<std::string> problem = weight_problem(value, item_.weight))
      tokens_.refuse("edge", *problem);
  }

  void close() {
    if (in_graph(2) && open_[1] == "node") {
      if (item_.id.empty()) tokens_.refuse("node", "has no id; correct it");
      if (!ids_.insert(item_.id).second) tokens_.refuse(item_.id, "is the id of two nodes; correct it");
      batches_.declare(item_.id, !item_.label.empty()  ? item_.label
                                 : !item_.name.empty() ? item_.name
                                                       : item_.id);
    } else if (in_graph(2) && open_[1] == "edge") {
      if (item_.source.empty() || item_.target.empty())
        tokens_.refuse("edge", "lacks a source or a target; correct it");
      batches_.add(item_.source, item_.target,
                   reading_.wants_weights() ? std::optional(item_.weight.value_or(1)) : std::nullopt);
      for (const std::string& id : {item_.source, item_.target}) {
        if (!ids_.contains(id)) awaited_.push_back(id);
      }
    }
    open_.pop_back();
  }

  Tokens tokens_;
  Reading& reading_;
  SerialBatches batches_;
  std::vector<std::string> open_;  // the keys of the lists around
  Item item_;
  std::unordered_set<std::string> ids_;
  std::vector<std::string> awaited_;  // by edges that came before their nodes
  bool has_graph_ = false;
  bool directed_ = false;
  bool has_weights_ = false;
};

}  // namespace

bool is_gml(std::string_view start) {
  const auto take = [&] {
    start.remove_prefix(std::min(start.size(), start.find_first_not_of(" \t\r\n")));
    const std::string_view token = start.empty() ? start : start.substr(0, token_length(start));
    start.remove_prefix(token.size());
    return lower_case(token.substr(0, 16));
  };
  for (std::string key; (key = take()) != "graph"; take()) {
    if (key != "creator" && key != "version" && key != "comment") return false;
  }
  return take() == "[";
}

void read_gml(Source& source, Reading& reading) { GmlParser(source, reading).parse(); }

}  // namespace pr_gpu
