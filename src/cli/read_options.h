// The options that say how to read a graph, for every command that does.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "cli/arguments.h"
#include "cli/progress.h"
#include "pr_gpu/read.h"

namespace pr_gpu::cli {

inline constexpr Option kSelfLoopsOption = {"self-loops", "L",
                                            "keep (default) or drop the edges from a node to itself"};
inline constexpr Option kBaseUrlOption = {
    "base-url", "URL", "where a folder of HTML pages is served, so that links to that address stay inside"};
inline constexpr Option kNofollowOption = {"nofollow", "N",
                                           "drop (default) or keep the HTML links that are marked nofollow"};

// A command's own options, and then these.
std::vector<Option> with_read_options(std::span<const Option> own);

// From --self-loops, --base-url and --nofollow alone.
ReadOptions link_options(const Arguments& arguments);
ReadOptions read_options(const Arguments& arguments);
// Obeys --memory, --scratch and --threads.
void set_resources(const Arguments& arguments);

Input read_showing(std::span<const std::string> paths, const ReadOptions& options, Progress& progress);

// Throws UsageError if an output is an input, lies in a folder that is one, or is another output.
void refuse_overwriting(std::vector<std::string> inputs, const ReadOptions& options,
                        const std::vector<std::string>& outputs);

}  // namespace pr_gpu::cli
