// The link matrix in cuSPARSE's formats, with 32-bit indices, built with Thrust. A row is a target.
#pragma once

#include <optional>

#include "pr_gpu/graph.h"
#include "runtime.cuh"

namespace pr_gpu::bench {

inline constexpr int kSliceRows = 32;

struct SparseMatrix {
  GraphSize size;
  gpu::DeviceArray<int> offsets;  // by row, or by slice
  gpu::DeviceArray<int> columns;  // in sliced ELL, a slice's lie column by column and are padded with -1
  gpu::DeviceArray<NodeId> out_degree;
  gpu::DeviceArray<NodeId> row_of_node;  // empty where they are the same
};

// Both return nothing if the entries do not fit 32-bit indices.
std::optional<SparseMatrix> build_csr(const EdgeList& edges, const gpu::Stream& stream);

// Rows are sorted by length within windows, which keeps both the padding and the loss of locality small.
std::optional<SparseMatrix> to_sliced_ell(SparseMatrix csr, const gpu::Stream& stream);

}  // namespace pr_gpu::bench
