// GraphML, streamed through expat. Nodes are named by their ids, and nested graphs are flattened.
#include <expat.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <exception>
#include <memory>

#include "io/fields.h"
#include "io/formats/formats.h"
#include "io/weights.h"
#include "pr_gpu/error.h"
#include "support/text.h"

namespace pr_gpu {
namespace {

constexpr std::size_t kDeepestElement = 1000;

class GraphmlParser {
 public:
  explicit GraphmlParser(Reading& reading) : reading_(reading), batches_(reading) {
    if (!parser_) throw std::bad_alloc();
    XML_SetUserData(parser_.get(), this);
    XML_SetElementHandler(parser_.get(), on_start, on_end);
    if (reading.wants_weights()) XML_SetCharacterDataHandler(parser_.get(), on_text);
  }

  void parse(Source& source) {
    for (bool last = false; !last;) {
      const std::string_view text = source.peek(kLongestLine).substr(0, kLongestLine);
      last = text.empty();
      const XML_Status status =
          XML_Parse(parser_.get(), text.data(), static_cast<int>(text.size()), last ? 1 : 0);
      if (failure_) std::rethrow_exception(failure_);
      if (status != XML_STATUS_OK)
        refuse(fmt::format("the XML is broken ({}); correct it, or get a whole copy",
                           XML_ErrorString(XML_GetErrorCode(parser_.get()))));
      source.consume(text.size());
      // Expat holds a tag until it is whole.
      fed_ += static_cast<XML_Index>(text.size());
      if (fed_ - XML_GetCurrentByteIndex(parser_.get()) > XML_Index{16 * kLongestLine})
        refuse("a tag is longer than the limit of " + byte_size(16 * kLongestLine) + "; shorten it");
    }
    batches_.flush();
    reading_.note_weights(!weight_keys_.empty());
  }

 private:
  struct Scope {
    bool is_data;     // what it holds is not GraphML
    bool undirected;  // its edges' default
    enum class Role { kNone, kEdge, kWeightKey, kWeight, kDefaultWeight } role;
  };
  using Role = Scope::Role;

  // An edge is added at its end, since its weight is within it.
  struct OpenEdge {
    std::string source;
    std::string target;
    bool both_ways;
    double weight;
  };

  // An exception may not pass through expat.
  template <class Handle>
  static void guarded(void* data, Handle handle) noexcept {
    auto& self = *static_cast<GraphmlParser*>(data);
    try {
      if (!self.failure_) handle(self);
    } catch (...) {
      self.failure_ = std::current_exception();
      XML_StopParser(self.parser_.get(), XML_FALSE);
    }
  }

  static void on_start(void* data, const char* name, const char** attributes) noexcept {
    const std::string_view qualified = name;
    guarded(data,
            [&](GraphmlParser& self) { self.start(qualified.substr(qualified.rfind(':') + 1), attributes); });
  }

  static void on_end(void* data, const char* /*name*/) noexcept {
    guarded(data, [](GraphmlParser& self) { self.end(); });
  }

  static void on_text(void* data, const char* text, int length) noexcept {
    guarded(data, [&](GraphmlParser& self) {
      if (self.scopes_.back().role < Role::kWeight) return;
      if (self.weight_text_.size() > kLongestLine)
        self.refuse("a weight is longer than the limit; correct it");
      self.weight_text_.append(text, length);
    });
  }

  void end() {
    const Role role = scopes_.back().role;
    scopes_.pop_back();
    if (role == Role::kEdge) {
      const OpenEdge& edge = open_edges_.back();
      batches_.add_either<std::string_view>(
          edge.source, edge.target, edge.both_ways,
          reading_.wants_weights() ? std::optional(edge.weight) : std::nullopt);
      open_edges_.pop_back();
    } else if (role >= Role::kWeight && reading_.wants_weights()) {
      std::ranges::replace(weight_text_, '\n', ' ');
      const std::string text(trimmed(std::exchange(weight_text_, {})));
      const std::optional<double> weight = weight_number(text);
      if (const std::optional<std::string> problem = weight_problem(text, weight))
        refuse("an edge " + *problem);
      (role == Role::kWeight ? open_edges_.back().weight : default_weight_) = weight.value_or(0);
    }
  }

  void start(std::string_view element, const char** attributes) {
    const auto value = [&](std::string_view name) -> std::string_view {
      for (const char** pair = attributes; *pair != nullptr; pair += 2) {
        if (name == pair[0]) return pair[1];
      }
      return {};
    };
    const auto needed = [&](std::string_view name) {
      if (value(name).empty()) refuse(fmt::format("<{}> has no {}; correct it", element, name));
      return value(name);
    };
    if (scopes_.empty() && element != "graphml")
      refuse(fmt::format("the document is {}, not GraphML; save it as GraphML or an edge list",
                         excerpt(element)));
    if (scopes_.size() == kDeepestElement)
      refuse(fmt::format("elements are nested deeper than the limit of {}; correct it", kDeepestElement));
    Scope& scope = scopes_.emplace_back(scopes_.empty() ? Scope{} : Scope(scopes_.back()));
    const Role outer = std::exchange(scope.role, Role::kNone);
    if (outer == Role::kEdge && element == "data" && std::ranges::count(weight_keys_, value("key")) > 0)
      scope.role = Role::kWeight;
    if (outer == Role::kWeightKey && element == "default") scope.role = Role::kDefaultWeight;
    scope.is_data = scope.is_data || element == "data" || element == "default";
    if (scope.is_data) return;
    if (element == "key") {
      const std::string& wanted = reading_.options().weight;
      const std::string name = lower_case(value(value("attr.name").empty() ? "id" : "attr.name"));
      if (value("for") == "node" || value("for") == "graph" ||
          name != (wanted.empty() || wanted == "3" ? "weight" : lower_case(wanted)))
        return;
      // NetworkX declares one for each type of number.
      weight_keys_.emplace_back(value("id"));
      scope.role = Role::kWeightKey;
    } else if (element == "graph") {
      if (scopes_.size() == 2 && std::exchange(has_graph_, true))
        refuse("a second graph starts; save one of them by itself");
      if (!value("edgedefault").empty()) scope.undirected = value("edgedefault") == "undirected";
    } else if (element == "node") {
      batches_.declare(needed("id"));
    } else if (element == "edge") {
      const std::string_view directed = value("directed");
      open_edges_.push_back({std::string(needed("source")), std::string(needed("target")),
                             directed.empty() ? scope.undirected : directed == "false" || directed == "0",
                             default_weight_});
      scope.role = Role::kEdge;
    } else if (element == "hyperedge") {
      refuse("a hyperedge has no source and target; replace it with edges");
    }
  }

  [[noreturn]] void refuse(const std::string& problem) const {
    throw Error(
        fmt::format("{}:{}: {}", reading_.report.name, XML_GetCurrentLineNumber(parser_.get()), problem));
  }

  Reading& reading_;
  SerialBatches batches_;
  std::unique_ptr<XML_ParserStruct, void (*)(XML_Parser)> parser_{XML_ParserCreate(nullptr), XML_ParserFree};
  std::exception_ptr failure_;
  XML_Index fed_ = 0;
  std::vector<Scope> scopes_;
  bool has_graph_ = false;
  std::vector<OpenEdge> open_edges_;
  std::vector<std::string> weight_keys_;
  std::string weight_text_;
  double default_weight_ = 1;
};

}  // namespace

bool is_xml(std::string_view start) {
  start.remove_prefix(std::min(start.size(), start.find_first_not_of(" \t\r\n")));
  const std::string lower = lower_case(start.substr(0, 16));
  return std::ranges::any_of(std::array{"<?xml", "<graphml", "<gexf", "<!--", "<!doctype", "<html"},
                             [&](const char* tag) { return lower.starts_with(tag); });
}

void read_graphml(Source& source, Reading& reading) { GraphmlParser(reading).parse(source); }

}  // namespace pr_gpu
