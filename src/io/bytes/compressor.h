// libarchive's compressors, with nothing in the output that changes from run to run.
#pragma once

#include <exception>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

struct archive;

namespace pr_gpu {

class Compressor {
 public:
  using Sink = std::function<void(std::string_view)>;

  // Null unless the path ends in .gz, .zst, .xz or .bz2.
  static std::unique_ptr<Compressor> for_path(const std::string& path, Sink sink);

  Compressor(int (*add_filter)(archive*), Sink sink);
  Compressor(const Compressor&) = delete;
  Compressor& operator=(const Compressor&) = delete;
  ~Compressor();

  void write(std::string_view bytes);
  void finish();

 private:
  void check(long status) const;

  Sink sink_;  // empty once the output is abandoned
  std::exception_ptr failure_;
  std::unique_ptr<archive, int (*)(archive*)> archive_;
};

}  // namespace pr_gpu
