#include "report.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "support/text.h"

namespace pr_gpu::bench {
namespace {

using Json = nlohmann::ordered_json;

struct Rates {
  double edges_per_second;
  double bytes_per_second;
  double share_of_copy;

  Rates(const Measurement& measurement, const GraphResult& result, const Platform& platform)
      : edges_per_second(static_cast<double>(result.size.edges) / measurement.pass.median),
        bytes_per_second(result.floor_bytes() / measurement.pass.median),
        share_of_copy(bytes_per_second / platform.copy_bandwidth) {}
};

bool fits_in_cache(const GraphResult& result, const Platform& platform) {
  return result.floor_bytes() <= static_cast<double>(platform.cache_bytes);
}

// How many times faster the product is than the best baseline.
std::optional<Json> speedups(const GraphResult& result) {
  const Measurement& ours = result.product;
  const Measurement* const best = result.best_baseline();
  if (best == nullptr || !best->solve || !ours.failure.empty() || !ours.solve) return std::nullopt;
  return Json{{"pass", best->pass.median / ours.pass.median},
              {"solve", best->solve->median / ours.solve->median},
              {"build_and_solve",
               (best->build_seconds + best->solve->median) / (ours.build_seconds + ours.solve->median)}};
}

std::string milliseconds(const Timing& timing) {
  return fmt::format("{:.4g} ({:.0f}%)", timing.median * 1e3, timing.spread * 100);
}

std::string row(const Measurement& measurement, const GraphResult& result, const Platform& platform,
                const std::string& note) {
  const std::string start = fmt::format("| {:<14} | {:>13} | {:<19} |", printable(result.graph),
                                        fmt::group_digits(result.size.edges), measurement.contender);
  if (!measurement.failure.empty())
    return fmt::format("{} | | | | | | | no result: {} |\n", start, measurement.failure);
  const Rates rates(measurement, result, platform);
  return fmt::format("{} {:>8.4g} | {:>14} | {:>9.3g} | {:>6.4g} | {:>6.0f}% | {:>14} | {:>5} | {} |\n",
                     start, measurement.build_seconds * 1e3, milliseconds(measurement.pass),
                     rates.edges_per_second / 1e9, rates.bytes_per_second / 1e9, rates.share_of_copy * 100,
                     measurement.solve ? milliseconds(*measurement.solve) : "",
                     measurement.solve ? fmt::to_string(measurement.steps) : "", note);
}

Json to_json(const Measurement& measurement, const GraphResult& result, const Platform& platform) {
  if (!measurement.failure.empty())
    return {{"name", measurement.contender}, {"failure", measurement.failure}};
  const Rates rates(measurement, result, platform);
  Json json = {{"name", measurement.contender},
               {"build_seconds", measurement.build_seconds},
               {"pass_seconds", measurement.pass.median},
               {"pass_spread", measurement.pass.spread},
               {"edges_per_second", rates.edges_per_second},
               {"bytes_per_second", rates.bytes_per_second},
               {"share_of_copy", rates.share_of_copy}};
  if (measurement.solve) {
    json.update({{"solve_seconds", measurement.solve->median},
                 {"solve_spread", measurement.solve->spread},
                 {"iterations", measurement.steps}});
  }
  return json;
}

}  // namespace

std::string table_head(const Platform& platform) {
  return fmt::format(
      "{}; {}; {} of cache; copies at {:.4g} GB/s; checked against {}.\n"
      "Times are in ms: one build, and the median and spread of the passes and solves.\n\n"
      "| graph          |         edges | contender           |    build |           pass | G edges/s |   "
      "GB/s |"
      " of copy |          solve | steps | notes |\n"
      "| -------------- | ------------: | ------------------- | -------: | -------------: | --------: | "
      "-----: |"
      " ------: | -------------: | ----: | ----- |\n",
      platform.name, platform.software, byte_size(platform.cache_bytes), platform.copy_bandwidth / 1e9,
      platform.oracle.name);
}

std::string table_rows(const GraphResult& result, const Platform& platform) {
  std::vector<std::string> notes;
  if (const std::optional<Json> ratios = speedups(result)) {
    notes.push_back(
        fmt::format("against the best baseline: pass {:.2f}x, solve {:.2f}x, build and solve {:.2f}x",
                    ratios->at("pass").get<double>(), ratios->at("solve").get<double>(),
                    ratios->at("build_and_solve").get<double>()));
  }
  if (fits_in_cache(result, platform)) notes.emplace_back("fits in the cache");
  std::string rows = row(result.product, result, platform, fmt::to_string(fmt::join(notes, "; ")));
  for (const Measurement& baseline : result.baselines) {
    rows += row(baseline, result, platform, &baseline == result.best_baseline() ? "the best baseline" : "");
  }
  return rows;
}

std::string json_report(std::span<const GraphResult> results, const Platform& platform) {
  Json graphs = Json::array();
  for (const GraphResult& result : results) {
    Json contenders = Json::array({to_json(result.product, result, platform)});
    for (const Measurement& baseline : result.baselines)
      contenders.push_back(to_json(baseline, result, platform));
    graphs.push_back({{"graph", result.graph},
                      {"nodes", result.size.nodes},
                      {"edges", result.size.edges},
                      {"fits_in_cache", fits_in_cache(result, platform)},
                      {"speedup", speedups(result).value_or(Json())},
                      {"contenders", contenders}});
  }
  const Json report = {{"device", platform.name},
                       {"software", platform.software},
                       {"cache_bytes", platform.cache_bytes},
                       {"copy_bytes_per_second", platform.copy_bandwidth},
                       {"graphs", graphs}};
  return report.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace pr_gpu::bench
