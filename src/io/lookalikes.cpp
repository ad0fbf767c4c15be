#include "io/lookalikes.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <set>
#include <vector>

#include "io/line_chunks.h"
#include "pr_gpu/error.h"
#include "support/text.h"

namespace pr_gpu {
namespace {

struct Signature {
  std::string_view start;
  std::string_view problem;
};

constexpr std::array kSignatures = {
    Signature{"\x1F\x8B", "is compressed; pipe it in through gzip -dc"},
    Signature{"\xFD"
              "7zXZ",
              "is compressed; pipe it in through xz -dc"},
    Signature{"\x28\xB5\x2F\xFD", "is compressed; pipe it in through zstd -dc"},
    Signature{"BZh91AY", "is compressed; pipe it in through bzip2 -dc"},
    Signature{"PK\x03\x04", "is a zip archive or a workbook; unpack it, or save it as CSV"},
    Signature{"\xFF\xFE", "is UTF-16 text; save it as UTF-8"},
    Signature{"\xFE\xFF", "is UTF-16 text; save it as UTF-8"},
    Signature{"%%MatrixMarket",
              "is a Matrix Market file; give an edge list, a source and a target on each line"},
    Signature{"%MatrixMarket",
              "is a Matrix Market file; give an edge list, a source and a target on each line"},
    Signature{"<?xml", "is XML; give an edge list, a source and a target on each line"},
    Signature{"{\"", "is JSON; give an edge list, a source and a target on each line"},
};

constexpr std::array<std::string_view, 10> kConnectors = {
    "->", "-->", "=>", "\xE2\x86\x92", "--", "<-", "<->", "-", "|", ":"};

}  // namespace

void refuse_other_formats(std::string_view start, const std::string& name) {
  for (const Signature& signature : kSignatures) {
    if (trimmed(start).starts_with(signature.start))
      throw Error(fmt::format("{} {}", name, signature.problem));
  }
}

void refuse_other_shapes(std::span<const std::string_view> sample, const Dialect& dialect) {
  std::vector<std::pair<std::string_view, Row>> rows;
  std::set<std::string_view> sources;
  for (const std::string_view line : sample) {
    Row row;
    if (std::ranges::count(dialect.headings, trimmed(line)) > 0 || !dialect.split(line, row)) continue;
    sources.insert(row.fields[dialect.source_column].raw);
    rows.emplace_back(line, std::move(row));
  }

  const bool colons =
      std::ranges::all_of(sources, [](std::string_view source) { return source.ends_with(':'); });
  std::size_t loose_lists = 0;
  Row parts;
  for (const auto& [line, row] : rows) {
    const Field& target = row.fields[dialect.target_column];
    if (row.fields.size() > 2 && std::ranges::count(kConnectors, target.raw) > 0 &&
        !sources.contains(target.raw)) {
      throw BadLine{line, "has " + excerpt(target.raw) +
                              " where its target should be; put only a space, a tab or "
                              "a comma between the two labels"};
    }
    const bool numeric = all_digits(row.fields[dialect.source_column].raw);
    parts.split(target.quoted ? target.inside_quotes() : target.raw, Separator::kAny);
    const auto is_node = [&](const Field& part) {
      return sources.contains(part.raw) || (numeric && all_digits(part.raw));
    };
    const bool is_list = parts.fields.size() > 1 && !sources.contains(target.raw) &&
                         std::ranges::all_of(parts.fields, is_node);
    // "Mexico City" may be one label though both words are others, so such rows count only in numbers.
    const bool loose = !numeric && (target.quoted || target.raw.find(' ') != std::string_view::npos);
    if (colons || (is_list && (!loose || 2 * ++loose_lists >= rows.size() + 1))) {
      throw BadLine{line,
                    "looks like a row of an adjacency list; give one source and one target on each line"};
    }
  }
}

}  // namespace pr_gpu
