// Matrix Market's coordinate format. Entry (i, j) is a link from i to j.
#include <fmt/format.h>

#include "io/formats/entries.h"
#include "io/formats/formats.h"
#include "pr_gpu/error.h"
#include "support/text.h"

namespace pr_gpu {

bool fits_matrix_market(const Sample& sample) {
  if (sample.rows.empty()) return false;
  const std::vector<std::uint64_t> size = numbers_in(sample.rows[0]);
  return size.size() == 3 && size[0] == size[1];
}

void read_matrix_market(Source& source, Reading& reading) {
  // Some collections leave the banner out.
  std::vector<std::string> banner = reading.preamble.matrix;
  if (banner.empty()) banner = {"matrixmarket", "matrix", "coordinate", "pattern", "general"};
  banner.resize(5);
  if (banner[2] != "coordinate") {
    throw Error(
        fmt::format("{} has the layout {}, in which a zero may or may not be an edge; save it as a sparse "
                    "matrix, in the coordinate layout",
                    source.name(), excerpt(banner[2])));
  }
  if (banner[4] == "symmetric" || banner[4] == "skew-symmetric" || banner[4] == "hermitian") {
    reading.mirror();
  } else if (banner[4] != "general") {
    throw Error(fmt::format("{} has the symmetry {}; end its banner in general or symmetric", source.name(),
                            excerpt(banner[4])));
  }

  if (reading.wants_weights() && (banner[3] == "complex" || banner[4] == "skew-symmetric")) {
    throw Error(fmt::format("{} has complex or negative values, which cannot be weights; leave out --weight",
                            source.name()));
  }

  const std::string_view line = take_header(source, "%");
  const std::vector<std::uint64_t> size = numbers_in(line);
  if (size.size() != 3) source.refuse(line, "is not a matrix's rows, columns and entries; correct it");
  if (size[0] != size[1])
    source.refuse(line,
                  "is the size of a matrix that is not square, so its rows and columns are not the same "
                  "nodes; give a square one");
  if (const auto problem = reading.refusal_of(size[0])) source.refuse(line, *problem);
  check_count(source, size[2],
              read_entries(source, reading, {.sources = size[0], .targets = size[0], .ignored = "%"}),
              "edge");
  reading.declare_nodes(1, size[0]);
}

}  // namespace pr_gpu
