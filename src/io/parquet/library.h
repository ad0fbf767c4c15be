// Arrow takes longer to load than a small graph takes to rank, so all that needs it is a module of its own,
// which is loaded when a Parquet file comes up.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace pr_gpu {

// Each throws Error. `name` is for messages.
struct ParquetLibrary {
  // Values as text, and nulls as empty.
  using RowSink = std::function<void(std::span<const std::string_view>)>;
  // Some ranks, and the label of each.
  using RanksSink =
      std::function<void(std::span<const double>, const std::function<std::string_view(std::size_t)>&)>;

  std::vector<std::string> (*column_names)(const std::string& name, std::string_view bytes);
  void (*read)(const std::string& name, std::string_view bytes, const std::vector<std::size_t>& columns,
               const RowSink& sink);
  void (*write_ranks)(const std::function<void(const RanksSink&)>& feed,
                      const std::function<void(std::string_view)>& sink);
};

bool has_parquet();

// Throws Error if this build has none.
const ParquetLibrary& parquet_library();

// By the signature, and the header of the first page or of the footer.
inline bool is_parquet(std::string_view start) { return start.starts_with("PAR1\x15"); }

}  // namespace pr_gpu
