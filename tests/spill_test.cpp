// A graph that is read through scratch files is the one that is read in memory.
#include <fmt/format.h>

#include <random>

#include "graph/store_builder.h"
#include "pr_gpu/write.h"
#include "read_support.h"

namespace pr_gpu::test {
namespace {

std::string saved(const StoredGraph& graph) {
  std::string bytes;
  save_graph(graph, [&](std::string_view part) { bytes += part; });
  return bytes;
}

class Spilling : public WithReader {
 protected:
  Spilling() { options.may_spill = true; }

  void expect_same(const std::string& text, std::uint64_t memory = 1 << 18) {
    options.memory.reset();
    Input held = input_of(text);
    options.memory = memory;
    Input spilled = input_of(text);
    ASSERT_EQ(held.stored, nullptr);
    ASSERT_NE(spilled.stored, nullptr);
    EXPECT_TRUE(saved(*held.store()) == saved(*spilled.store())) << text.substr(0, 80);
    EXPECT_EQ(held.counts.listed, spilled.counts.listed);
    EXPECT_EQ(held.counts.dropped_loops, spilled.counts.dropped_loops);
    EXPECT_EQ(held.files[0].first_source, spilled.files[0].first_source);
    EXPECT_EQ(held.files[0].notes, spilled.files[0].notes);
  }

  template <class Spell>
  static std::string random_rows(Spell spell) {
    std::mt19937 random(3);
    std::string text;
    for (int row = 0; row < 60'000; ++row) {
      const unsigned source = random() % 9000;
      const unsigned target = random() % 100 * (random() % 100);
      text += fmt::format("{}\t{}\t{}\n", spell(source), spell(target), random() % 4 * 0.1);
    }
    return text;
  }
};

TEST_F(Spilling, LabelsOfEveryKindGetTheSameNumbers) {
  expect_same(random_rows([](unsigned id) { return id; }));
  expect_same(random_rows([](unsigned id) { return id * 400'009; }));
  expect_same(random_rows([](unsigned id) { return id * 0x9E3779B97F4A7C15; }));
  expect_same(random_rows([](unsigned id) { return fmt::format("https://site{}.example/{}", id % 7, id); }));
  expect_same(random_rows([](unsigned id) { return fmt::format("{}{}", id % 3 == 0 ? "0" : "", id / 2); }));
  expect_same("1 2\n", 1);
}

TEST_F(Spilling, OptionsAndMarkedRowsAreObeyed) {
  const std::string text = "x\t#cats\t1\n" + random_rows([](unsigned id) { return fmt::format("n{}", id); });
  expect_same(text + "#cats\tbob\t2\n");
  options.reverse = options.drop_loops = options.count_repeats = true;
  expect_same(text);
  options.weight = "3";
  options.undirected = true;
  expect_same(text);
}

TEST_F(Spilling, NamesAreGivenAndMadeDistinct) {
  std::string nodes = "9001\tcity 7 (7)\n9002\t12\n";
  for (int id = 0; id < 9000; id += id == 11 ? 2 : 1) nodes += fmt::format("{}\tcity {}\n", id, id % 8000);
  options.node_files = {write("nodes.tsv", nodes)};
  expect_same(random_rows([](unsigned id) { return id; }));
  options.node_files.push_back(write("more.tsv", "5\ttown\n"));
  EXPECT_THAT(refusal_of("1 2\n"), HasSubstr("is named both"));
}

TEST_F(Spilling, ChecksOfTheWholeGraphStillRefuse) {
  options.memory = 1;
  std::string text = "30 30\n";
  for (int node = 0; node < 30; ++node) text += fmt::format("{} {}\n", node, (node + 1) % 30);
  EXPECT_THAT(refusal_of(text), HasSubstr("--skip 1"));
  EXPECT_THAT(refusal_of("a\tb,c\nb\ta\nc\ta\n"), HasSubstr("--input-format adjacency"));
}

TEST(StoreBuilder, ManyShortRunsGiveTheGraphOfOne) {
  for (const std::string recipe : {"rmat:3e4", "grid:1e4", "star:5e3", "dense:2e4"}) {
    for (const bool weighted : {false, true}) {
      EdgeList edges = generated(recipe);
      for (double& weight :
           weighted ? std::span<double>(edges.weights.emplace_back(edges.size())) : std::span<double>())
        weight = 0.1 * static_cast<double>((&weight - edges.weights[0].data()) % 5);
      const auto build = [&](std::uint64_t room) {
        StoredGraph graph = build_stored(
            {edges.nodes, edges.size(), 0, weighted}, [&](const EdgeSink& sink) { sink(edges); }, room);
        return std::tuple(graph.offsets.load(0, graph.nodes + 1), graph.sources.load(0, graph.edges()),
                          graph.weights.load(0, graph.weights.size()), graph.out_degree.load(0, graph.nodes),
                          graph.dead_ends);
      };
      EXPECT_TRUE(build(1 << 14) == build(1 << 30)) << recipe;
    }
  }
}

}  // namespace
}  // namespace pr_gpu::test
