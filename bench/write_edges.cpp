#include "write_edges.h"

#include <fmt/compile.h>
#include <fmt/format.h>

#include "graph/value_set.h"
#include "io/bytes/output_file.h"
#include "support/arithmetic.h"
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

void write_edges(const Formula& formula, Spelling spelling, const std::string& path) {
  constexpr EdgeIndex kRun = 1 << 16;
  const std::size_t runs = ceil_div(formula.count, kRun);
  const auto make_run = [&](std::size_t run) {
    Buffer<Edge> edges(std::min(kRun, formula.count - run * kRun));
    formula.fill(run * kRun, edges);
    return edges;
  };
  // Gaps in the numbers would cost the peers their fastest readers.
  Bitmap seen(static_cast<std::uint32_t>(formula.numbers - 1));
  parallel_for(runs, [&](std::size_t run) {
    const Buffer<Edge> edges = make_run(run);
    seen.insert<&Edge::source>(edges);
    seen.insert<&Edge::target>(edges);
  });
  const ValueSet numbers(std::move(seen));

  OutputFile file(path);
  PerThread<fmt::memory_buffer> texts;
  parallel_in_order(
      runs,
      [&](std::size_t run) {
        fmt::memory_buffer& text = texts.local();
        text.clear();
        Buffer<Edge> edges = make_run(run);
        numbers.renumber(edges);
        for (const Edge edge : edges) {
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
