#include "write_edges.h"

#include <fmt/compile.h>
#include <fmt/format.h>

#include "graph/numbering.h"
#include "io/bytes/output_file.h"
#include "support/parallel.h"

namespace pr_gpu::bench {
namespace {

void append_label(NodeId node, Spelling spelling, fmt::memory_buffer& text) {
  if (spelling == Spelling::kUrls) {
    fmt::format_to(fmt::appender(text), FMT_COMPILE("https://www.site{}.example/docs/{}.html"), node / 20'000,
                   node % 20'000);
  } else {
    const std::uint64_t odd = spelling == Spelling::kSparse ? 0x9E3779B97F4A7C15 : 1;
    fmt::format_to(fmt::appender(text), FMT_COMPILE("{}"), node * odd);
  }
}

}  // namespace

void write_edges(EdgeList edges, Spelling spelling, const std::string& path) {
  number_by_value(edges, edges.nodes - 1);  // without gaps, which would cost the peers their fastest readers
  OutputFile file(path);
  PerThread<fmt::memory_buffer> texts;
  parallel_in_order(
      edges.runs.size(),
      [&](std::size_t run) {
        fmt::memory_buffer& text = texts.local();
        text.clear();
        for (const Edge edge : edges.runs[run]) {
          append_label(edge.source, spelling, text);
          text.push_back('\t');
          append_label(edge.target, spelling, text);
          text.push_back('\n');
        }
      },
      [&](std::size_t) {
        file.write({texts.local().data(), texts.local().size()});
      });
  file.commit();
}

}  // namespace pr_gpu::bench
