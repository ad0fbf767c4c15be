// One line on a terminal that says what is going on, once a run has taken a second.
#pragma once

#include <condition_variable>
#include <mutex>
#include <string>
#include <thread>

namespace pr_gpu::cli {

class Progress {
 public:
  // It does nothing unless it is wanted and standard error is a terminal.
  explicit Progress(bool wanted);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress() { stop(); }

  // `describe` returns the text, and is not called if nobody would see it.
  template <class Describe>
  void show(Describe describe) {
    if (!painter_.joinable()) return;
    const std::scoped_lock lock(mutex_);
    text_ = describe();
  }

  // Erases the line for good.
  void stop();

 private:
  void paint();

  std::mutex mutex_;
  std::condition_variable wake_;
  std::string text_;
  bool stopped_ = false;
  std::thread painter_;
};

}  // namespace pr_gpu::cli
