#include "checkpoint/durable.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "pr_gpu/error.h"
#include "support/file.h"
#include "support/text.h"

namespace pr_gpu {

void write_durably(const std::filesystem::path& path, const std::function<void(const TextSink&)>& write) {
  const std::string name = printable(path.string());
  const std::string draft = path.string() + ".part";
  const auto require = [&](bool is_done) {
    if (!is_done) throw Error(system_failure("write", name));
  };
  try {
    const int descriptor = open(draft.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, DEFFILEMODE);
    require(descriptor >= 0);
    File file(descriptor, name);
    write([&](std::string_view bytes) {
      file.write(file.claim(bytes.size()), std::as_bytes(std::span(bytes)));
    });
    require(fsync(descriptor) == 0 && rename(draft.c_str(), path.c_str()) == 0);
  } catch (...) {
    unlink(draft.c_str());
    throw;
  }
  // Later files rely on this one, so its name must reach the disk before theirs.
  const int folder = open(path.parent_path().c_str(), O_RDONLY | O_CLOEXEC);
  fsync(folder);
  close(folder);
}

}  // namespace pr_gpu
