// Where a table has its weights, and how it writes them.
#pragma once

#include "io/table/dialect.h"

namespace pr_gpu {

// "a,b,count" above "x,y,1" is a header, if that column is to hold the weights.
std::optional<Header> header_above_weights(std::span<const std::string_view> sample, Separator separator,
                                           Ends ends, const ReadOptions& options);

// Finds where --weight is: by the header, the comment above the rows or the first of them. Throws BadLine.
void find_weights(std::span<const std::string_view> sample, std::string_view comment,
                  const std::string& weight, Dialect& dialect);

}  // namespace pr_gpu
