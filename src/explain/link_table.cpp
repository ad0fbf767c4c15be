#include "explain/link_table.h"

#include "graph/csc.h"
#include "graph/weighting.h"

namespace pr_gpu {

LinkTable::LinkTable(EdgeList edges) {
  check_weights(edges);
  Csc links = out_links(edges.is_weighted() ? with_even_weights(std::move(edges)) : std::move(edges));
  offsets_ = std::move(links.offsets);
  targets_ = std::move(links.sources);
  weights_ = std::move(links.weights);
}

}  // namespace pr_gpu
