#include "cli/progress.h"

#include <fmt/format.h>
#include <unistd.h>

#include <chrono>

#include "cli/process.h"
#include "support/stopwatch.h"

namespace pr_gpu::cli {

Progress::Progress(bool wanted) {
  if (wanted && isatty(STDERR_FILENO) != 0) painter_ = std::thread([this] { paint(); });
}

void Progress::paint() {
  using std::chrono_literals::operator""ms;
  Stopwatch watch;
  double seconds = 0;
  std::unique_lock lock(mutex_);
  for (auto pause = 1000ms; !wake_.wait_for(lock, pause, [&] { return stopped_; }); pause = 200ms) {
    seconds += watch.lap();
    print_notice(fmt::format("\r{:.0f} s  {}\x1b[K", seconds, text_));
  }
  if (seconds > 0) print_notice("\r\x1b[K");
}

void Progress::stop() {
  if (!painter_.joinable()) return;
  {
    const std::scoped_lock lock(mutex_);
    stopped_ = true;
  }
  wake_.notify_one();
  painter_.join();
}

}  // namespace pr_gpu::cli
