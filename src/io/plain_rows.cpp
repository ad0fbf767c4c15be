#include "io/plain_rows.h"

#include <bit>
#include <cstring>

namespace pr_gpu {
namespace {

static_assert(std::endian::native == std::endian::little);

// Reads the plain spelling of a value below 2^32, and moves `at` past it. It looks at up to 11 bytes.
inline bool take_number(const char*& at, std::uint32_t& number) {
  constexpr std::uint64_t kEachByte = 0x0101010101010101;
  std::uint64_t word = 0;
  std::memcpy(&word, at, sizeof(word));
  word ^= kEachByte * '0';
  const std::uint64_t non_digits = (word | (word + kEachByte * (0x80 - 10))) & kEachByte * 0x80;
  int length = std::countr_zero(non_digits) / 8;
  if (length == 0 || (*at == '0' && length > 1)) return false;

  // Neighbouring digits are joined, then neighbouring pairs, then the two halves.
  word <<= 64 - 8 * length;
  word = (word * (10 << 8 | 1)) >> 8 & 0x00FF00FF00FF00FF;
  word = (word * (100 << 16 | 1)) >> 16 & 0x0000FFFF0000FFFF;
  std::uint64_t value = (word * (10'000ULL << 32 | 1)) >> 32;
  if (length == 8) {
    for (; length < 11 && at[length] >= '0' && at[length] <= '9'; ++length)
      value = 10 * value + (at[length] - '0');
    if (value > UINT32_MAX) return false;
  }
  at += length;
  number = static_cast<std::uint32_t>(value);
  return true;
}

// Moves `at` past `count` more fields that look like numbers.
inline bool skip_numbers(const char*& at, std::size_t count, char separator) {
  const auto in_number = [](char c) { return (c >= '0' && c <= '9') || c == '.' || c == '-' || c == 'e'; };
  for (; count > 0; --count) {
    if (at[0] != separator || !in_number(at[1])) return false;
    for (at += 2; in_number(*at);) ++at;
  }
  return true;
}

}  // namespace

std::uint64_t take_plain_rows(std::string_view& text, const Dialect& dialect, EdgeBatch& batch) {
  if (dialect.source_column != 0 || dialect.target_column != 1) return 0;
  const auto separator = static_cast<char>(dialect.separator);
  const std::size_t further = dialect.width - 2;
  const char* row = text.data();
  const char* const end = row + text.size();
  std::uint64_t rows = 0;
  for (; row < end; ++rows) {
    const char* at = row;
    std::uint32_t source = 0;
    std::uint32_t target = 0;
    if (!take_number(at, source) || *at++ != separator || !take_number(at, target)) break;
    if (!skip_numbers(at, further, separator)) break;
    if (*at != '\n') {
      if (*at != '\r') break;
      if (at + 1 < end && at[1] == '\n') ++at;
    }
    batch.add(source, target);
    row = at + 1;
  }
  text = {row, end};
  return rows;
}

}  // namespace pr_gpu
