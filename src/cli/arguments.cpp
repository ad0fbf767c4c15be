#include "cli/arguments.h"

#include <cxxopts.hpp>
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "io/fields.h"
#include "pr_gpu/error.h"
#include "support/limits.h"
#include "support/text.h"

namespace pr_gpu::cli {
namespace {

[[noreturn]] void refuse(const std::string& name, std::string_view expected, std::string_view given) {
  throw UsageError(fmt::format("--{} must be {}, not {}", name, expected, excerpt(given)));
}

[[noreturn]] void refuse_missing_value(const std::string& name) {
  throw UsageError(fmt::format("--{} needs a value after it", name));
}

}  // namespace

struct Arguments::Parsed {
  cxxopts::Options options{""};
  cxxopts::ParseResult result;
};

Arguments::Arguments(std::string_view command, std::span<const Option> options, int argc,
                     const char* const* argv)
    : parsed_(std::make_unique<Parsed>()) {
  parsed_->options.custom_help("").set_width(100);
  for (const Option& option : options) {
    parsed_->options.add_options()(
        std::string(option.names), std::string(option.help),
        option.value.empty() ? cxxopts::value<bool>() : cxxopts::value<std::string>(),
        std::string(option.value));
  }
  try {
    parsed_->result = parsed_->options.parse(argc, argv);
  } catch (const cxxopts::exceptions::exception& error) {
    const std::string problem = printable(error.what());
    throw UsageError(
        fmt::format("{}{}; see {} --help", lower_case(problem.substr(0, 1)), problem.substr(1), command));
  }
}

Arguments::~Arguments() = default;

std::string Arguments::help() const {
  const std::string table = parsed_->options.help({}, false);
  return "Options:\n" + table.substr(table.find_first_not_of('\n'));
}

const std::vector<std::string>& Arguments::operands() const { return parsed_->result.unmatched(); }

bool Arguments::is_set(const std::string& name) const { return parsed_->result[name].as<bool>(); }

std::optional<std::string> Arguments::text(const std::string& name) const {
  if (parsed_->result.count(name) == 0) return std::nullopt;
  const auto& value = parsed_->result[name].as<std::string>();
  const bool is_option = value.size() > 1 && value[0] == '-' && !parse_number<double>(value);
  if (value.empty() || is_option) refuse_missing_value(name);
  return value;
}

std::vector<std::string> Arguments::texts(const std::string& name) const {
  std::vector<std::string> values;
  for (const cxxopts::KeyValue& given : parsed_->result.arguments()) {
    if (given.key() != name) continue;
    if (given.value().empty() || given.value().starts_with("--")) refuse_missing_value(name);
    values.push_back(given.value());
  }
  return values;
}

std::optional<double> Arguments::real(const std::string& name) const {
  const std::optional<std::string> given = text(name);
  if (!given) return std::nullopt;
  const std::optional<double> value = parse_number<double>(*given);
  if (!value) refuse(name, "a number such as 0.5 or 1e-9", *given);
  return value;
}

std::vector<double> Arguments::reals(const std::string& name) const {
  std::vector<double> values;
  for (const std::string& given : texts(name)) {
    Row row;
    row.split(given, Separator::kComma);
    if (row.columns == 2 && all_digits(row[0]) && all_digits(row[1]))
      throw UsageError(
          fmt::format("--{} must be a number with a decimal point, such as {}.{}; in a list, give each one",
                      name, row[0], row[1]));
    for (std::size_t column = 0; column < std::max<std::size_t>(row.columns, 1); ++column) {
      const std::optional<double> value = parse_number<double>(row[column]);
      if (!value) refuse(name, "a number such as 0.5, or several with commas between them", given);
      values.push_back(*value);
    }
  }
  return values;
}

std::optional<std::uint64_t> Arguments::whole(const std::string& name, std::uint64_t least,
                                              std::uint64_t most) const {
  const std::optional<std::string> given = text(name);
  if (!given) return std::nullopt;
  const double value = parse_number<double>(*given).value_or(NAN);
  if (value != std::floor(value) || value < static_cast<double>(least) ||
      value > std::min(static_cast<double>(most), 1e19)) {
    refuse(name,
           most == UINT64_MAX ? fmt::format("a whole number, {} or more", least)
                              : fmt::format("a whole number from {} to {}", least, most),
           *given);
  }
  return static_cast<std::uint64_t>(value);
}

std::optional<std::uint64_t> Arguments::size(const std::string& name, std::uint64_t least) const {
  const std::optional<std::string> given = text(name);
  if (!given) return std::nullopt;
  const std::string lower = lower_case(*given);
  const std::string_view number = std::string_view(lower).substr(0, lower.find_first_of("kmgtb"));
  const std::string_view unit = std::string_view(lower).substr(number.size());
  const std::size_t power = unit.empty() ? 0 : std::string_view("bkmgt").find(unit[0]);
  const std::string_view rest = unit.substr(power > 0 ? 1 : 0);
  const double bytes =
      std::ldexp(parse_number<double>(trimmed(number)).value_or(NAN), 10 * static_cast<int>(power));
  if (!(bytes >= static_cast<double>(least) && bytes < 1e19) ||
      !(rest.empty() || rest == "b" || rest == "ib"))
    refuse(name, fmt::format("a size such as 256M or 1.5G, and at least {}M", least >> 20), *given);
  return static_cast<std::uint64_t>(bytes);
}

std::optional<std::size_t> Arguments::position(const std::string& name,
                                               std::span<const std::string_view> names) const {
  const std::optional<std::string> given = text(name);
  if (!given) return std::nullopt;
  const auto found = std::ranges::find(names, lower_case(*given));
  if (found == names.end()) {
    refuse(name, fmt::format("{} or {}", fmt::join(names.first(names.size() - 1), ", "), names.back()),
           *given);
  }
  return found - names.begin();
}

std::optional<std::uint32_t> block_count(const Arguments& arguments) {
  return arguments.whole("blocks", 1, kMostBlocks);
}

SolveOptions solve_options(const Arguments& arguments) {
  SolveOptions options;
  options.tolerance = arguments.real("tol").value_or(options.tolerance);
  options.method = arguments.choice<Method>("method", {{"auto", Method::kAuto}, {"power", Method::kPower}})
                       .value_or(options.method);
  return options;
}

DeviceOptions device_options(const Arguments& arguments) {
  const auto named = [](Device device) { return Choice<Device>{name_of(device), device}; };
  DeviceOptions options;
  options.device = arguments
                       .choice("device", {named(Device::kAuto), named(Device::kGpu), named(Device::kCpu),
                                          named(Device::kReference)})
                       .value_or(Device::kAuto);
  options.gpu = static_cast<int>(arguments.whole("gpu", 0, 1023).value_or(0));
  return options;
}

void set_threads(const Arguments& arguments) {
  // Threads beyond a container's quota would spend it waiting for each other.
  const std::optional<std::uint64_t> given = arguments.whole("threads", 1, 1024);
  const std::uint64_t wanted = given ? *given : std::min<std::uint64_t>(thread_count(), processor_quota());
  set_thread_count(static_cast<int>(std::min(wanted, most_threads())));
}

}  // namespace pr_gpu::cli
