// The edge of the process: signals, and the one place where errors become exit statuses.
#pragma once

#include <string_view>

namespace pr_gpu::cli {

enum class Status { kDone = 0, kFailed = 1, kWrongUsage = 2, kNotConverged = 3, kCheckFailed = 4 };

using Program = Status (*)(int argc, const char* const* argv);

struct Failure {
  Status status;
  const char* sentence;
};

// Within a handler, for whose duration the sentence lasts.
Failure failure_in_flight();

// Runs it, and returns what main() should.
int run_program(std::string_view name, Program program, int argc, const char* const* argv);

// Both write all of the text. A failure is an error on standard output, and is ignored on standard error.
void print_result(std::string_view text);
void print_notice(std::string_view text);

}  // namespace pr_gpu::cli
