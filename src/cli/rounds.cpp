#include "cli/rounds.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <cmath>

#include "cli/summary.h"
#include "support/text.h"

namespace pr_gpu::cli {

std::string describe_round(const Round& round) {
  return fmt::format("{} = combine {} + exchange {} ({}) + gather {} + synchronise {} ({})",
                     duration(round.seconds()), duration(round.combine), duration(round.exchange),
                     byte_size(std::llround(round.exchanged_bytes)), duration(round.gather),
                     duration(round.synchronise), byte_size(std::llround(round.synchronised_bytes)));
}

nlohmann::ordered_json round_json(const Round& round) {
  return {{"seconds",
           {{"combine", round.combine},
            {"exchange", round.exchange},
            {"gather", round.gather},
            {"synchronise", round.synchronise}}},
          {"bytes",
           {{"exchange", std::llround(round.exchanged_bytes)},
            {"synchronise", std::llround(round.synchronised_bytes)}}}};
}

}  // namespace pr_gpu::cli
