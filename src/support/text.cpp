#include "support/text.h"

#include <fmt/format.h>

#include <array>
#include <cctype>
#include <cerrno>
#include <system_error>

namespace pr_gpu {
namespace {

// Of a C1 control at the start of UTF-8, or of a character that overrides the direction of the text after it.
std::size_t wide_control_bytes(std::string_view text) {
  const auto is_within = [&](std::string_view first, std::string_view last) {
    const std::string_view start = text.substr(0, first.size());
    return start >= first && start <= last;
  };
  if (is_within("\xC2\x80", "\xC2\x9F")) return 2;
  constexpr std::array kDirections = {'\xE2', '\x80', '\xAA', '\xE2', '\x80', '\xAE',
                                      '\xE2', '\x81', '\xA6', '\xE2', '\x81', '\xA9'};
  const auto mark = [&](std::size_t index) { return std::string_view(&kDirections[3 * index], 3); };
  return is_within(mark(0), mark(1)) || is_within(mark(2), mark(3)) ? 3 : 0;
}

}  // namespace

std::string printable(std::string_view text) {
  std::string shown;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    const auto byte = static_cast<unsigned char>(c);
    if (const std::size_t length = wide_control_bytes(text.substr(at)); length > 0) {
      for (const char part : text.substr(at, length))
        shown += fmt::format("\\x{:02x}", static_cast<unsigned char>(part));
      at += length - 1;
    } else if (c == '\t') {
      shown += "\\t";
    } else if (std::iscntrl(byte) != 0) {
      shown += fmt::format("\\x{:02x}", byte);
    } else {
      shown += c;
    }
  }
  return shown;
}

std::string excerpt(std::string_view text) {
  constexpr std::size_t kLongest = 60;
  if (text.size() <= kLongest) return '"' + printable(text) + '"';
  std::size_t cut = kLongest;
  while (cut > 0 && (text[cut] & 0xC0) == 0x80) --cut;  // not inside a UTF-8 character
  return '"' + printable(text.substr(0, cut)) + "...\"";
}

std::string counted(std::uint64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", fmt::group_digits(count), noun, count == 1 ? "" : "s");
}

std::string byte_size(std::uint64_t bytes) {
  if (bytes < 1024) return fmt::format("{} B", bytes);
  constexpr std::array kUnits = {"KiB", "MiB", "GiB", "TiB"};
  double size = static_cast<double>(bytes) / 1024;
  std::size_t unit = 0;
  for (; size >= 1024 && unit + 1 < kUnits.size(); ++unit) size /= 1024;
  return fmt::format("{:.1f} {}", size, kUnits[unit]);
}

std::string system_failure(std::string_view action, std::string_view name) {
  const std::string cause = std::generic_category().message(errno);
  return fmt::format("cannot {} {}: {}", action, printable(name), cause);
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return lower;
}

}  // namespace pr_gpu
