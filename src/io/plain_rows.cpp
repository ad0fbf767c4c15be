#include "io/plain_rows.h"

#include <emmintrin.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

#include "io/line_chunks.h"
#include "support/dispatch.h"

namespace pr_gpu {
namespace {

// Bit i is set if byte i of 32 is no digit, and so is every bit above those. One such look finds both ends of
// both numbers, so the next row need not wait for this one's arithmetic.
inline std::uint64_t non_digits(const char* at) {
  const auto of_half = [](const char* half) -> std::uint64_t {
    const __m128i bytes = _mm_loadu_si128(reinterpret_cast<const __m128i*>(half));
    // The digits become the ten smallest signed bytes.
    return _mm_movemask_epi8(
        _mm_cmpgt_epi8(_mm_add_epi8(bytes, _mm_set1_epi8(0x80 - '0')), _mm_set1_epi8(-128 + 9)));
  };
  return of_half(at) | of_half(at + 16) << 16 | ~std::uint64_t{0} << 32;
}

// Of one to eight digits. Neighbouring digits are joined, then neighbouring pairs, then the two halves.
inline std::uint64_t short_value(const char* digits, unsigned length) {
  std::uint64_t word = 0;
  std::memcpy(&word, digits, sizeof(word));
  word = (word << (64 - 8 * length) & 0x0F0F0F0F0F0F0F0F) * (10 << 8 | 1) >> 8 & 0x00FF00FF00FF00FF;
  word = word * (100 << 16 | 1) >> 16 & 0x0000FFFF0000FFFF;
  return word * (10'000ULL << 32 | 1) >> 32;
}

// False unless the digits are the plain spelling of a value below 2^32.
inline bool to_number(const char* digits, unsigned length, std::uint32_t& number) {
  if (length - 1 >= 10 || (digits[0] == '0' && length > 1)) return false;
  const std::uint64_t value =
      length <= 8 ? short_value(digits, length)
                  : short_value(digits, length - 8) * 100'000'000 + short_value(digits + length - 8, 8);
  number = static_cast<std::uint32_t>(value);
  return value <= UINT32_MAX;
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

inline bool skip_line_end(const char*& at, const char* end) {
  if (*at != '\n') {
    if (*at != '\r') return false;
    if (at + 1 < end && at[1] == '\n') ++at;
  }
  ++at;
  return true;
}

// The bytes from `at` up to the first blank, control character, quote or separator.
inline std::string_view word_at(const char* at, char separator) {
  for (const char* look = at;; look += 16) {
    const __m128i bytes = _mm_loadu_si128(reinterpret_cast<const __m128i*>(look));
    const auto equal = [&](char c) { return _mm_cmpeq_epi8(bytes, _mm_set1_epi8(c)); };
    const __m128i low = _mm_cmpeq_epi8(_mm_min_epu8(bytes, _mm_set1_epi8(' ')), bytes);
    const unsigned stops = _mm_movemask_epi8(_mm_or_si128(low, _mm_or_si128(equal('"'), equal(separator))));
    if (stops != 0) return {at, look + std::countr_zero(stops)};
  }
}

// Not where a comment, a byte-order mark or another separator may be meant.
inline bool is_plain(std::string_view word) {
  const auto separates = [](char c) { return c == ',' || c == ';'; };
  return !word.empty() && word.size() < kLongestLine / 2 && word[0] != '#' && word[0] != '%' &&
         word[0] != '\xEF' && !separates(word.front()) && !separates(word.back());
}

// One row of two plain words.
bool take_words(std::string_view& text, const Dialect& dialect, EdgeBatch& batch) {
  const auto separator = static_cast<char>(dialect.separator);
  const std::string_view source = word_at(text.data(), separator);
  if (!is_plain(source) || text[source.size()] != separator) return false;
  const std::string_view target = word_at(source.end() + 1, separator);
  const char* at = target.end();
  if (!is_plain(target) || !skip_numbers(at, dialect.width - 2, separator)) return false;
  if (std::ranges::count(dialect.headings, std::string_view(text.data(), at)) > 0 ||
      !skip_line_end(at, text.end()))
    return false;
  batch.add(source, target);
  text = {at, text.end()};
  return true;
}

PR_GPU_FOR_EACH_CPU std::uint64_t take_numbers(std::string_view& text, const Dialect& dialect,
                                               EdgeBatch& batch) {
  const auto separator = static_cast<char>(dialect.separator);
  const std::size_t further = dialect.width - 2;
  const char* row = text.data();
  const char* const end = row + text.size();
  std::array<Edge, 256> edges;
  std::uint64_t rows = 0;
  while (row < end) {
    const std::uint64_t stops = non_digits(row);
    const unsigned gap = std::countr_zero(stops);
    const unsigned stop = std::countr_zero(stops & (stops - 1));
    Edge& edge = edges[rows % edges.size()];
    if (!to_number(row, gap, edge.source) || row[gap] != separator ||
        !to_number(row + gap + 1, stop - gap - 1, edge.target))
      break;
    const char* at = row + stop;
    if (!skip_numbers(at, further, separator)) break;
    if (!skip_line_end(at, end)) break;
    row = at;
    if (++rows % edges.size() == 0) batch.add(edges);
  }
  if (rows > 0) batch.add(std::span(edges).first(rows % edges.size()));
  text = {row, end};
  return rows;
}

}  // namespace

std::uint64_t take_plain_rows(std::string_view& text, const Dialect& dialect, EdgeBatch& batch) {
  if (dialect.source_column != 0 || dialect.target_column != 1) return 0;
  for (std::uint64_t rows = 0;; ++rows) {
    rows += take_numbers(text, dialect, batch);
    if (text.empty() || !take_words(text, dialect, batch)) return rows;
  }
}

}  // namespace pr_gpu
