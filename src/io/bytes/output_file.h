// Where results go. A regular file appears whole or not at all; anything else is written directly. A name
// that ends in .gz, .zst, .xz or .bz2 gets compressed bytes.
#pragma once

#include <atomic>
#include <string>
#include <string_view>

#include "io/bytes/compressor.h"
#include "pr_gpu/error.h"

namespace pr_gpu {

// The reader of a pipe has gone, as `head` does.
class ClosedPipe : public Error {
 public:
  using Error::Error;
};

class OutputFile {
 public:
  // The path "-" is standard output. It fails now, before any work, if the file cannot be made.
  // With the `owner` of a run that was killed, it takes the place of that run's draft.
  explicit OutputFile(const std::string& path, std::string_view owner = "");
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  // Without a commit(), what was at the path stays as it was.
  ~OutputFile();

  bool is_terminal() const;
  void write(std::string_view bytes);
  void commit();

  // Removes the drafts of all open files. Safe in a signal handler.
  static void discard_all();

 private:
  void open_draft(const std::string& path, std::string_view owner);
  void release_draft();
  void write_raw(std::string_view bytes);

  std::string name_;
  std::string destination_;  // with symbolic links followed
  std::string draft_;        // beside it, so that a rename replaces it
  std::atomic<const char*>* registration_ = nullptr;
  int descriptor_ = -1;
  std::unique_ptr<Compressor> compressor_;
};

// Whether two paths lead to one regular file, or would if it existed. "-" leads to none.
bool same_file(const std::string& a, const std::string& b);

}  // namespace pr_gpu
