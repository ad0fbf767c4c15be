// The baseline, with every advantage that the product has and that SpMV allows: unit values and stored
// shares, one fused kernel for the update and its totals, and no look from the host within a batch of steps.
#include <cusparse.h>
#include <thrust/fill.h>

#include <algorithm>

#include "algorithms.cuh"
#include "cusparse_backend.cuh"
#include "sparse_matrix.cuh"
#include "totals.cuh"

namespace pr_gpu::bench {
namespace {

using gpu::DeviceArray;
using gpu::ReleaseWith;

constexpr int kThreads = 256;
constexpr int kNodesPerThread = 4;
// An SpMV cannot be told to halt, so a solve wastes the rest of its last batch.
constexpr std::size_t kStepsPerBatch = 4;

void check(cusparseStatus_t status, const char* call) {
  if (status != CUSPARSE_STATUS_SUCCESS)
    throw Error(std::string(call) + ": " + cusparseGetErrorString(status));
}

struct Vectors {
  const double* gathered;
  const NodeId* row_of_node;
  const NodeId* out_degree;
  double* rank;
  double* share;
  NodeId nodes;
};

__global__ __launch_bounds__(kThreads) void update(Vectors vectors, double beta, double halt_at_delta,
                                                   const CarefulTotals* before, CarefulTotals* block_totals) {
  if (before->delta.value() <= halt_at_delta) return;
  const UpdateRule rule(beta, 1, before->dead_end_mass.value(), vectors.nodes, {});
  const NodeId first = blockIdx.x * kThreads * kNodesPerThread + threadIdx.x;
  double gathered[kNodesPerThread];
  double old_rank[kNodesPerThread];
  NodeId out_degree[kNodesPerThread];
#pragma unroll
  for (int i = 0; i < kNodesPerThread; ++i) {
    const NodeId node = min(first + i * kThreads, vectors.nodes - 1);
    gathered[i] = vectors.gathered[vectors.row_of_node != nullptr ? vectors.row_of_node[node] : node];
    old_rank[i] = first + i * kThreads < vectors.nodes ? vectors.rank[node] : 0;
    out_degree[i] = vectors.out_degree[node];
  }
  StepTotals totals{};
#pragma unroll
  for (int i = 0; i < kNodesPerThread; ++i) {
    const NodeId node = first + i * kThreads;
    if (node >= vectors.nodes) break;
    double residual = 0;
    const NodeState state = rule(gathered[i], rule.common, old_rank[i], out_degree[i], residual, totals);
    vectors.rank[node] = state.rank;
    vectors.share[node] = state.share;
  }
  gpu::publish_totals<kThreads>(totals, block_totals + blockIdx.x);
}

__global__ __launch_bounds__(kThreads) void start(Vectors vectors, CarefulTotals* block_totals) {
  StepTotals totals{};
  for (int i = 0; i < kNodesPerThread; ++i) {
    const NodeId node = (blockIdx.x * kNodesPerThread + i) * kThreads + threadIdx.x;
    if (node >= vectors.nodes) break;
    const NodeState state = add_node(1.0 / vectors.nodes, vectors.out_degree[node], totals);
    vectors.rank[node] = state.rank;
    vectors.share[node] = state.share;
  }
  gpu::publish_totals<kThreads>(totals, block_totals + blockIdx.x);
}

template <class Value>
class CusparseBackend final : public Backend {
 public:
  CusparseBackend(SparseMatrix matrix, cusparseSpMVAlg_t algorithm)
      : matrix_(std::move(matrix)),
        algorithm_(algorithm),
        values_(matrix_.columns.size()),
        rank_(matrix_.size.nodes),
        share_(rank_.size()),
        gathered_(rank_.size()),
        blocks_(ceil_div(rank_.size(), kThreads * kNodesPerThread)),
        totals_(blocks_, kStepsPerBatch) {
    size_ = matrix_.size;
    thrust::fill_n(gpu::on(stream_), values_.data(), values_.size(), Value{1});
    stream_.zero(gathered_.data(), gathered_.size());
    cusparseHandle_t handle = nullptr;
    check(cusparseCreate(&handle), "cusparseCreate");
    handle_.reset(handle);
    check(cusparseSetStream(handle, stream_), "cusparseSetStream");
    describe_matrix();
    x_ = describe_vector(share_);
    y_ = describe_vector(gathered_);
    reset({});

    std::size_t bytes = 0;
    check(call(cusparseSpMV_bufferSize, &bytes), "cusparseSpMV_bufferSize");
    buffer_ = DeviceArray<std::byte>(bytes);
#if CUDART_VERSION >= 12040
    const cusparseStatus_t prepared = call(cusparseSpMV_preprocess, buffer_.data());
    if (prepared != CUSPARSE_STATUS_NOT_SUPPORTED) check(prepared, "cusparseSpMV_preprocess");
#endif
    stream_.wait();
  }

  // cuSPARSE may add a hub up serially, and is not held to the product's rounding.
  double step_rounding() const override { return 1e-9; }

  // The benchmark's surfer is the default one.
  Totals reset(const Surfer& /*surfer*/) override {
    start<<<blocks_, kThreads, 0, stream_>>>(vectors(), totals_.block_totals());
    gpu::check_launch("starting a solve");
    return totals_.restart(stream_);
  }

  std::vector<Totals> advance(const StepRequest& request) override {
    const std::size_t batch = std::min(request.most_steps, kStepsPerBatch);
    for (std::size_t step = 0; step < batch; ++step) {
      check(call(cusparseSpMV, buffer_.data()), "cusparseSpMV");
      update<<<blocks_, kThreads, 0, stream_>>>(vectors(), request.beta,
                                                step == 0 ? -1 : request.halt_at_delta, totals_.before(step),
                                                totals_.block_totals());
      gpu::check_launch("updating the ranks");
      totals_.reduce(step, stream_);
    }
    return totals_.collect(batch, request.halt_at_delta, stream_);
  }

  Buffer<double> ranks(std::size_t /*vector*/) const override { return stream_.download(rank_); }

 private:
  using DenseVector = std::unique_ptr<cusparseDnVecDescr, ReleaseWith<cusparseDestroyDnVec>>;

  Vectors vectors() const {
    return {
        gathered_.data(), matrix_.row_of_node.data(), matrix_.out_degree.data(), rank_.data(), share_.data(),
        size_.nodes};
  }

  void describe_matrix() {
    constexpr cudaDataType kType = sizeof(Value) == sizeof(float) ? CUDA_R_32F : CUDA_R_64F;
    constexpr cusparseIndexType_t kIndex = CUSPARSE_INDEX_32I;
    cusparseSpMatDescr_t description = nullptr;
    if (matrix_.row_of_node.data() == nullptr) {
      check(cusparseCreateCsr(&description, size_.nodes, size_.nodes, size_.edges, matrix_.offsets.data(),
                              matrix_.columns.data(), values_.data(), kIndex, kIndex,
                              CUSPARSE_INDEX_BASE_ZERO, kType),
            "cusparseCreateCsr");
    } else {
#if CUDART_VERSION >= 12020
      check(cusparseCreateSlicedEll(&description, size_.nodes, size_.nodes, size_.edges, values_.size(),
                                    kSliceRows, matrix_.offsets.data(), matrix_.columns.data(),
                                    values_.data(), kIndex, kIndex, CUSPARSE_INDEX_BASE_ZERO, kType),
            "cusparseCreateSlicedEll");
#endif
    }
    a_.reset(description);
  }

  static DenseVector describe_vector(const DeviceArray<double>& values) {
    cusparseDnVecDescr_t description = nullptr;
    check(cusparseCreateDnVec(&description, values.size(), values.data(), CUDA_R_64F), "cusparseCreateDnVec");
    return DenseVector(description);
  }

  // The three SpMV entry points differ in their last argument only. They compute y = 1·A·x + 0·y.
  template <class Entry, class Last>
  cusparseStatus_t call(Entry entry, Last last) const {
    const double one = 1;
    const double zero = 0;
    return entry(handle_.get(), CUSPARSE_OPERATION_NON_TRANSPOSE, &one, a_.get(), x_.get(), &zero, y_.get(),
                 CUDA_R_64F, algorithm_, last);
  }

  gpu::Stream stream_;
  SparseMatrix matrix_;
  cusparseSpMVAlg_t algorithm_;
  DeviceArray<Value> values_;
  DeviceArray<double> rank_;
  DeviceArray<double> share_;
  DeviceArray<double> gathered_;
  DeviceArray<std::byte> buffer_;
  std::size_t blocks_;
  gpu::TotalsLog totals_;
  std::unique_ptr<cusparseContext, ReleaseWith<cusparseDestroy>> handle_;
  std::unique_ptr<cusparseSpMatDescr, ReleaseWith<cusparseDestroySpMat>> a_;
  DenseVector x_;
  DenseVector y_;
};

template <class Value>
Contender contender(const std::string& name, cusparseSpMVAlg_t algorithm, bool sliced) {
  return {"cuSPARSE " + name + (sizeof(Value) == sizeof(float) ? " fp32" : " fp64"),
          [=](EdgeList& edges) -> std::unique_ptr<Backend> {
            const gpu::Stream stream;
            std::optional<SparseMatrix> matrix = build_csr(edges, stream);
            if (matrix && sliced) matrix = to_sliced_ell(std::move(*matrix), stream);
            if (!matrix) return nullptr;
            return std::make_unique<CusparseBackend<Value>>(std::move(*matrix), algorithm);
          }};
}

}  // namespace

std::vector<Contender> cusparse_contenders() {
  std::vector<Contender> contenders;
  const auto add = [&](const std::string& name, cusparseSpMVAlg_t algorithm, bool sliced) {
    contenders.push_back(contender<float>(name, algorithm, sliced));
    contenders.push_back(contender<double>(name, algorithm, sliced));
  };
  add("CSR 1", CUSPARSE_SPMV_CSR_ALG1, false);
  add("CSR 2", CUSPARSE_SPMV_CSR_ALG2, false);
#if CUDART_VERSION >= 12020
  add("SELL", CUSPARSE_SPMV_SELL_ALG1, true);
#endif
  return contenders;
}

}  // namespace pr_gpu::bench
