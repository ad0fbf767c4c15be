// Graphs by their labels, for the tests of the readers.
#pragma once

#include <algorithm>
#include <set>
#include <sstream>
#include <string>
#include <utility>

#include "pr_gpu/error.h"
#include "pr_gpu/read.h"
#include "support.h"

namespace pr_gpu::test {

using testing::HasSubstr;

// A node without edges is paired with "".
using Edges = std::set<std::pair<std::string, std::string>>;

inline Edges edges_in(const LabelledEdges& graph) {
  Edges edges;
  std::vector<bool> linked(graph.edges.nodes);
  for (const auto run : graph.edges.runs) {
    for (const Edge edge : run) {
      edges.emplace(graph.labels[edge.source], graph.labels[edge.target]);
      linked[edge.source] = linked[edge.target] = true;
    }
  }
  for (NodeId node = 0; node < graph.edges.nodes; ++node) {
    if (!linked[node]) edges.emplace(graph.labels[node], "");
  }
  return edges;
}

// "a>b b=c d": an edge, one both ways, and a node without any.
inline Edges drawn(const std::string& picture) {
  Edges edges;
  std::istringstream words(picture);
  for (std::string word; words >> word;) {
    std::ranges::replace(word, '~', ' ');
    const std::size_t at = word.find_first_of(">=");
    const std::string source = word.substr(0, at);
    const std::string target = at == std::string::npos ? "" : word.substr(at + 1);
    edges.emplace(source, target);
    if (at != std::string::npos && word[at] == '=') edges.emplace(target, source);
  }
  return edges;
}

class WithReader : public InFolder {
 protected:
  Input input_of(const std::string& text) const {
    return read_graph(std::vector{write(name, text)}, options);
  }

  // A refusal shows as an edge too.
  Edges edges_of(const std::string& text) const {
    try {
      return edges_in(input_of(text).graph);
    } catch (const Error& error) {
      return {{"refused", error.what()}};
    }
  }

  std::string refusal_of(const std::string& text) const {
    try {
      input_of(text);
    } catch (const Error& error) {
      return error.what();
    }
    return "it was read";
  }

  using Cases = std::vector<std::pair<std::string, std::string>>;

  // With each kind of line end, without the last one, and with a byte-order mark.
  void expect_graphs(const Cases& cases) const {
    for (const auto& [text, picture] : cases) {
      for (const std::string end : {"\n", "\r\n", "\r"}) {
        std::string saved = end == "\r\n" ? "\xEF\xBB\xBF" : "";
        for (const char c : text.substr(0, text.size() - (end == "\r" && text.back() == '\n' ? 1 : 0)))
          saved += c == '\n' ? end : std::string(1, c);
        EXPECT_EQ(edges_of(saved), drawn(picture)) << testing::PrintToString(saved);
      }
    }
  }

  void expect_refusals(const Cases& cases) const {
    for (const auto& [text, cause] : cases)
      EXPECT_THAT(refusal_of(text), HasSubstr(cause)) << text.substr(0, 80);
  }

  std::string name = "g.txt";
  ReadOptions options;
};

}  // namespace pr_gpu::test
