// All that `explain` has found, told to a person and to a script.
#pragma once

#include <string>

#include "pr_gpu/explain.h"
#include "pr_gpu/graph.h"

namespace pr_gpu {

struct Explanation {
  const Labels& labels;
  const Labels& group_names;  // empty without groups
  GraphSize size;
  double beta;
  Solution solution;
  Drains drains;
  GroupFlows flows;
  std::vector<Origin> origins;
};

std::string explanation_text(const Explanation& explanation);
// Bytes that are not UTF-8 become U+FFFD.
std::string explanation_json(const Explanation& explanation);

}  // namespace pr_gpu
