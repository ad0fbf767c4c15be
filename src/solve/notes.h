// The few numbers that a solve must know to go on, by name. One list of them serves for writing and reading.
#pragma once

#include <fmt/format.h>

#include <map>
#include <sstream>
#include <string>

#include "pr_gpu/error.h"
#include "support/text.h"

namespace pr_gpu {

class Notes {
 public:
  // To be written.
  Notes() = default;
  // To be read.
  explicit Notes(const std::string& text) : is_read_(true) {
    std::istringstream lines(text);
    for (std::string name, value; lines >> name >> value;) values_[name] = value;
  }

  // Each number reads back exactly.
  template <class Number>
  void keep(const std::string& name, Number& number) {
    if (!is_read_) {
      values_[name] = fmt::to_string(number);
      return;
    }
    const std::optional<Number> read = parse_number<Number>(values_[name]);
    if (!read) throw Error("the checkpoint lacks its " + name + "; delete it to start afresh");
    number = *read;
  }

  void keep(const std::string& name, bool& flag) {
    int number = flag ? 1 : 0;
    keep(name, number);
    flag = number != 0;
  }

  void keep(const std::string& name, std::optional<double>& number) {
    if (is_read_) number = values_.contains(name) ? std::optional(0.0) : std::nullopt;
    if (number) keep(name, *number);
  }

  std::string text() const {
    std::string lines;
    for (const auto& [name, value] : values_) lines += fmt::format("{} {}\n", name, value);
    return lines;
  }

 private:
  bool is_read_ = false;
  std::map<std::string, std::string> values_;
};

}  // namespace pr_gpu
