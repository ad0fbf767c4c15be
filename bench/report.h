// The figures as a Markdown table, which can be printed a graph at a time, or as JSON.
#pragma once

#include <span>
#include <string>

#include "measure.h"

namespace pr_gpu::bench {

std::string table_head(const Platform& platform);
std::string table_rows(const GraphResult& result, const Platform& platform);

std::string json_report(std::span<const GraphResult> results, const Platform& platform);

}  // namespace pr_gpu::bench
