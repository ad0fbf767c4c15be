// pr_gpu report
#include <fmt/format.h>
#include <unistd.h>

#include <array>
#include <filesystem>

#include "cli/study.h"
#include "explain/report_page.h"
#include "support/text.h"

namespace pr_gpu::cli {
namespace {

constexpr std::string_view kReportUsage =
    R"(Draws a graph and its ranks as one HTML file that works offline, with a slider for the damping.

  pr_gpu report -o report.html graph.txt
  pr_gpu report --groups teams.csv --title "Who mails whom" -o report.html mail.csv

Usage: pr_gpu report [options] -o OUTPUT [FILE...]

Of a large graph it draws the top 300 nodes, with their ranks in the whole graph. The slider starts
at --beta. Unless told otherwise, it colours URLs and paths by their hosts, or else by their folders.

)";

constexpr std::array kReportOptions = {
    Option{"o,output", "FILE", "write the page to FILE"},
    Option{"title", "TEXT", "what the page calls the graph (default: the file's name)"},
};

std::string title_of(const std::vector<std::string>& inputs) {
  if (inputs[0] == "-") return "standard input";
  const std::filesystem::path path = std::filesystem::absolute(inputs[0]).lexically_normal();
  const std::string name = (path.has_filename() ? path : path.parent_path()).filename();
  return inputs.size() > 1 ? name + " and " + counted(inputs.size() - 1, "more file") : name;
}

Status run_report(const Arguments& arguments) {
  const StudyOptions options = study_options("report", arguments);
  if (options.output == "-" && isatty(STDOUT_FILENO) != 0)
    throw UsageError("a report is for a browser; name a file for it, as in -o report.html");
  const std::string title = arguments.text("title").value_or(title_of(options.inputs));
  const PageFiles files = page_files();
  Study study(options);
  const Groups evident = study.groups().of_node.empty() ? evident_groups(study.labels()) : Groups();
  study.build();

  const Report report = make_report(
      study.graph(), study.explainer(), study.labels(), evident.of_node.empty() ? study.groups() : evident,
      study.model(),
      [&](double beta) { study.progress().show([&] { return fmt::format("solving at β = {}", beta); }); });
  for (const Report::Setting& stop : report.stops)
    study.record({fmt::format("at β = {}, ", stop.beta), stop.solution});
  return study.finish(report_page(files, {title, study.model_notes()}, report, study.labels()));
}

}  // namespace

Command report_command() { return {"report", kReportUsage, with_study_options(kReportOptions), run_report}; }

}  // namespace pr_gpu::cli
