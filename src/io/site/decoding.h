// From an attribute as a page spells it to its text.
#pragma once

#include <string>
#include <string_view>
#include <unordered_map>

namespace pr_gpu {

// For one thread.
class AttributeDecoder {
 public:
  // In UTF-8, with character references replaced. Bytes stay as they are without a charset that they fit.
  // The result lasts until the next call.
  std::string_view decoded(std::string_view value, std::string_view charset);

 private:
  const std::string& meaning_of(std::string_view reference);

  std::unordered_map<std::string, std::string> references_;
  std::string text_;
};

}  // namespace pr_gpu
