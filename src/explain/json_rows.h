// What the explanation's JSON and the report's data share.
#pragma once

#include <nlohmann/json.hpp>

#include <string>

namespace pr_gpu {

using OrderedJson = nlohmann::ordered_json;

// An array of what `describe` makes of each row.
template <class Rows, class Describe>
OrderedJson json_rows(const Rows& rows, Describe describe) {
  OrderedJson array = OrderedJson::array();
  for (const auto& row : rows) array.push_back(describe(row));
  return array;
}

// Bytes that are not UTF-8 become U+FFFD. An indent of -1 gives one line.
inline std::string json_text(const OrderedJson& json, int indent) {
  return json.dump(indent, ' ', false, OrderedJson::error_handler_t::replace);
}

}  // namespace pr_gpu
