// KONECT's out.* files: "% sym unweighted", perhaps "% edges sources targets", then the edges.
#include "io/formats/entries.h"
#include "io/formats/formats.h"
#include "pr_gpu/error.h"

namespace pr_gpu {

void read_konect(Source& source, Reading& reading) {
  const Preamble& preamble = reading.preamble;
  if (preamble.konect.empty())
    throw Error(source.name() + " does not start with % sym, % asym or % bip; give another --input-format");
  const std::vector<std::uint64_t>& sizes = preamble.konect_sizes;
  EntryRules rules{.two_sided = preamble.konect[0] == "bip", .ignored = "%#"};
  if (sizes.empty() && !rules.two_sided) return read_table(source, reading);

  // Where a one-sided network gives two counts, they are those of the nodes with out-links and with in-links.
  if (sizes.size() > 1 && (rules.two_sided ? sizes.size() == 3 : sizes[1] == sizes.back())) {
    rules.sources = sizes[1];
    rules.targets = sizes.back();
    const std::uint64_t nodes = std::min<std::uint64_t>(sizes[1], UINT32_MAX) +
                                (rules.two_sided ? std::min<std::uint64_t>(sizes[2], UINT32_MAX) : 0);
    if (const auto problem = reading.refusal_of(nodes)) throw Error(source.name() + " " + *problem);
  }
  const std::uint64_t entries = read_entries(source, reading, rules);
  if (!sizes.empty() && entries < sizes[0]) check_count(source, sizes[0], entries, "edge");
  if (!rules.two_sided) return reading.declare_nodes(1, rules.sources.value_or(0));

  reading.report.notes.emplace_back("bipartite");
  SerialBatches batches(reading);
  for (const bool right : {false, true}) {
    for (std::uint64_t node = 1; node <= (right ? rules.targets : rules.sources).value_or(0); ++node)
      batches.declare(label_on_side(right, node));
  }
  batches.flush();
}

}  // namespace pr_gpu
