// A report as one HTML file, of less than 3 MB.
#pragma once

#include <string>
#include <vector>

#include "explain/page_files.h"
#include "explain/report.h"

namespace pr_gpu {

struct PageHeading {
  std::string title;
  std::vector<std::string> notes;  // of the model
};

std::string report_page(const PageFiles& files, const PageHeading& heading, const Report& report,
                        const Labels& labels);

}  // namespace pr_gpu
