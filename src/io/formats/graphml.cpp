// GraphML, streamed through expat. Nodes are named by their ids, and nested graphs are flattened.
#include <expat.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <exception>
#include <memory>

#include "io/fields.h"
#include "io/formats/formats.h"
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
    if (has_weights_) reading_.report.notes.emplace_back("weights not used");
  }

 private:
  struct Scope {
    bool is_data;     // what it holds is not GraphML
    bool undirected;  // its edges' default
  };

  static void on_start(void* data, const char* name, const char** attributes) noexcept {
    auto& self = *static_cast<GraphmlParser*>(data);
    try {
      const std::string_view qualified = name;
      if (!self.failure_) self.start(qualified.substr(qualified.rfind(':') + 1), attributes);
    } catch (...) {
      self.failure_ = std::current_exception();
      XML_StopParser(self.parser_.get(), XML_FALSE);
    }
  }

  static void on_end(void* data, const char* /*name*/) noexcept {
    auto& self = *static_cast<GraphmlParser*>(data);
    if (!self.failure_) self.scopes_.pop_back();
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
    scope.is_data = scope.is_data || element == "data" || element == "default";
    if (scope.is_data) return;
    if (element == "key") {
      has_weights_ = has_weights_ || (value("for") != "node" && lower_case(value("attr.name")) == "weight");
    } else if (element == "graph") {
      if (scopes_.size() == 2 && std::exchange(has_graph_, true))
        refuse("a second graph starts; save one of them by itself");
      if (!value("edgedefault").empty()) scope.undirected = value("edgedefault") == "undirected";
    } else if (element == "node") {
      batches_.declare(needed("id"));
    } else if (element == "edge") {
      const std::string_view directed = value("directed");
      batches_.add(needed("source"), needed("target"),
                   directed.empty() ? scope.undirected : directed == "false" || directed == "0");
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
  bool has_weights_ = false;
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
