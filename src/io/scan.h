// Looking through text sixteen bytes at a time.
#pragma once

#include <emmintrin.h>

#include <bit>
#include <cstdint>
#include <cstring>
#include <string_view>

namespace pr_gpu {

inline __m128i sixteen_bytes(const char* at) { return _mm_loadu_si128(reinterpret_cast<const __m128i*>(at)); }

// The first position from `from` on that holds one of the bytes, or the text's size.
template <class... Bytes>
std::size_t find_byte(std::string_view text, std::size_t from, Bytes... wanted) {
  for (; from + 16 <= text.size(); from += 16) {
    const __m128i bytes = sixteen_bytes(text.data() + from);
    const unsigned found = _mm_movemask_epi8((_mm_cmpeq_epi8(bytes, _mm_set1_epi8(wanted)) | ...));
    if (found != 0) return from + std::countr_zero(found);
  }
  while (from < text.size() && ((text[from] != wanted) && ...)) ++from;
  return from;
}

// Bit i is set if byte i of 64 is one of them.
template <class... Bytes>
std::uint64_t byte_mask(const char* at, Bytes... wanted) {
  std::uint64_t mask = 0;
  for (int part = 0; part < 64; part += 16) {
    const __m128i bytes = sixteen_bytes(at + part);
    mask |= std::uint64_t{static_cast<std::uint16_t>(
                _mm_movemask_epi8((_mm_cmpeq_epi8(bytes, _mm_set1_epi8(wanted)) | ...)))}
            << part;
  }
  return mask;
}

// All below may read up to 64 bytes past the text that they look at, as a Chunk allows.

// Bit i is set if byte i of 32 is no digit, and so is every bit above those. One such look finds both ends of
// both numbers of a row, so the next row need not wait for this one's arithmetic.
inline std::uint64_t non_digits(const char* at) {
  const auto of_half = [](const char* half) -> std::uint64_t {
    // The digits become the ten smallest signed bytes.
    return _mm_movemask_epi8(_mm_cmpgt_epi8(_mm_add_epi8(sixteen_bytes(half), _mm_set1_epi8(0x80 - '0')),
                                            _mm_set1_epi8(-128 + 9)));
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

inline bool skip_line_end(const char*& at, const char* end) {
  if (*at != '\n') {
    if (*at != '\r') return false;
    if (at + 1 < end && at[1] == '\n') ++at;
  }
  ++at;
  return true;
}

// Moves `at` past a plain number, if one starts there.
inline bool take_number(const char*& at, std::uint32_t& number) {
  const unsigned length = std::countr_zero(non_digits(at));
  if (!to_number(at, length, number)) return false;
  at += length;
  return true;
}

}  // namespace pr_gpu
