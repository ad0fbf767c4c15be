// Gives each process its band of the leader's graph, or of one of its vectors.
#pragma once

#include "cluster/division.h"
#include "cluster/team.h"
#include "pr_gpu/surfer.h"

namespace pr_gpu::cluster {

// `graph` is the leader's. Each process opens a saved graph by itself. Any other is sent, and only that
// process's stripes_of(), and its band's offsets, out-degrees and labels, may then be read.
StoredGraph deal_graph(Team& team, const StoredGraph& graph, const Division& division);

// `values` are the leader's. The result counts from the start of the band.
DiskArray<double> deal_vector(Team& team, const VectorReader& values, const Division& division);

}  // namespace pr_gpu::cluster
