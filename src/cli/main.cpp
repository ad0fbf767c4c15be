#include <string_view>

#include "cli/commands.h"

namespace cli = pr_gpu::cli;

namespace {

cli::Status dispatch(int argc, const char* const* argv) {
  if (argc > 1 && std::string_view(argv[1]) == "compare") return cli::compare(argc - 1, argv + 1);
  if (argc > 1 && std::string_view(argv[1]) == "convert") return cli::convert(argc - 1, argv + 1);
  if (argc > 1 && std::string_view(argv[1]) == "plan") return cli::plan(argc - 1, argv + 1);
  return cli::rank(argc, argv);
}

}  // namespace

int main(int argc, char** argv) { return cli::run_program("pr_gpu", dispatch, argc, argv); }
