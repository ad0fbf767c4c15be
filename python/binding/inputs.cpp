#include "inputs.h"

#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include "calling.h"
#include "graph/numbering.h"
#include "graph/stored.h"
#include "objects.h"
#include "pr_gpu/error.h"

namespace pr_gpu::python {
namespace {

using Paths = std::vector<std::filesystem::path>;

// Bytes that are no UTF-8 come and go as they do in file names.
nb::object text_of(std::string_view label) {
  PyObject* const text =
      PyUnicode_DecodeUTF8(label.data(), static_cast<Py_ssize_t>(label.size()), "surrogateescape");
  if (text == nullptr) throw nb::python_error();
  return nb::steal(text);
}

void bind_labels(nb::module_& module) {
  nb::class_<TextLabels>(module, "TextLabels")
      .def("__len__", [](const TextLabels& labels) { return labels.input.labels().size(); })
      .def("__getitem__",
           [](const TextLabels& labels, std::size_t node) {
             if (node >= labels.input.labels().size()) throw nb::index_error();
             return text_of(labels.input.labels()[node]);
           })
      .def("tolist",
           [](const TextLabels& labels) {
             nb::list all;
             labels.input.labels().for_each_piece([&](NodeId /*first*/, const Labels& piece) {
               for (std::size_t i = 0; i < piece.size(); ++i) all.append(text_of(piece[i]));
             });
             return all;
           })
      .def("search", [](const TextLabels& labels, const nb::bytes& label) {
        return find_node(labels.input.labels(), {label.c_str(), label.size()});
      });
}

Edges read(const Paths& paths, const Paths& node_files, ReadOptions options, std::optional<int> threads) {
  const std::vector<std::string> names(paths.begin(), paths.end());
  options.node_files.assign(node_files.begin(), node_files.end());
  options.may_spill = true;
  std::uint64_t bytes = 0;
  for (const std::filesystem::path& path : paths) {
    std::error_code unknown;
    bytes = std::max<std::uint64_t>(bytes + std::filesystem::file_size(path, unknown), bytes);
  }
  LongCall call(threads, bytes / 4);
  return {read_graph(names, options, [&](EdgeIndex /*edges*/) { call.listen(); })};
}

Edges from_arrays(const std::vector<AnyVector>& vectors, std::optional<NodeId> nodes,
                  const ReadOptions& options, std::optional<int> threads) {
  const AnyVector& first = vectors.at(0);
  for (const AnyVector& vector : vectors) {
    if (vector.size() != first.size() || vector.device_type() != first.device_type() ||
        vector.device_id() != first.device_id())
      throw UsageError("the edges' arrays must have one length, and lie on one device");
  }
  EdgeArrays arrays{first.size(), column_of(first), column_of(vectors.at(1)), std::nullopt, nodes};
  if (vectors.size() > 2) arrays.weights = column_of(vectors[2]);
  Edges edges;
  if (first.device_type() == nb::device::cuda::value ||
      first.device_type() == nb::device::cuda_managed::value) {
    edges.on_card = {first.device_id(), arrays, options, vectors};
    return edges;
  }
  if (first.device_type() != nb::device::cpu::value && first.device_type() != nb::device::cuda_host::value)
    throw UsageError("the edges' arrays must lie on the host or on an NVIDIA GPU");
  const LongCall call(threads, arrays.size);
  edges.input.graph.edges = edges_of(arrays, edges.numbers);
  shape_edges(edges.input.graph.edges, options);
  return edges;
}

Edges from_matrix(const AnyVector& offsets, const AnyVector& columns, const std::optional<AnyVector>& values,
                  const ReadOptions& options, std::optional<int> threads) {
  check_node_count(offsets.size() - 1);
  const std::optional<Column> weights = values ? std::optional(column_of(*values)) : std::nullopt;
  const LongCall call(threads, columns.size());
  Edges edges;
  edges.input.graph.edges = edges_of_matrix(static_cast<NodeId>(offsets.size() - 1), column_of(offsets),
                                            column_of(columns), weights, options);
  return edges;
}

std::tuple<Edges, nb::list, nb::dict> shaped(ObjectEdges objects, const ReadOptions& options) {
  Edges edges;
  edges.input.graph.edges = std::move(objects.edges);
  shape_edges(edges.input.graph.edges, options);
  return {std::move(edges), objects.labels, objects.node_of_label};
}

}  // namespace

std::uint64_t Edges::work() const {
  if (on_card) return on_card->arrays.size;
  return input.stored ? input.stored->edges() + input.stored->nodes
                      : input.graph.edges.size() + input.graph.edges.nodes;
}

void bind_inputs(nb::module_& module) {
  nb::class_<ReadOptions>(module, "ReadOptions")
      .def(nb::init<>())
      .def_rw("format", &ReadOptions::format)
      .def_rw("undirected", &ReadOptions::undirected)
      .def_rw("reverse", &ReadOptions::reverse)
      .def_rw("drop_loops", &ReadOptions::drop_loops)
      .def_rw("columns", &ReadOptions::columns)
      .def_rw("weight", &ReadOptions::weight)
      .def_rw("count_repeats", &ReadOptions::count_repeats)
      .def_rw("skip", &ReadOptions::skip, nb::arg().none())
      .def_rw("marked_rows_are_data", &ReadOptions::marked_rows_are_data, nb::arg().none())
      .def_rw("members", &ReadOptions::members);
  nb::enum_<Values>(module, "Values")
      .value("IGNORED", Values::kIgnored)
      .value("WEIGHTS", Values::kWeights)
      .value("ATTRIBUTES", Values::kAttributes)
      .value("PARALLEL_ATTRIBUTES", Values::kParallelAttributes);
  const nb::class_<Edges> opaque(module, "Edges");
  bind_labels(module);

  const auto any = nb::arg();
  const auto or_none = nb::arg().none();
  module.def("input_formats", [] {
    const std::vector<std::string_view> names = input_formats();
    return std::vector<std::string>(names.begin(), names.end());
  });
  module.def("read", read, any, any, any, or_none);
  module.def("from_arrays", from_arrays, any, or_none, any, or_none);
  module.def("from_matrix", from_matrix, any, any, or_none, any, or_none);
  module.def(
      "from_adjacency",
      [](nb::handle declared, nb::handle rows, Values values, nb::handle attribute,
         const ReadOptions& options) {
        return shaped(from_adjacency(declared, rows, values, attribute, options.undirected), options);
      },
      any, any, any, or_none, any);
  module.def("from_rows",
             [](nb::handle declared, nb::handle rows, bool takes_weights, const ReadOptions& options) {
               return shaped(from_rows(declared, rows, takes_weights), options);
             });
  module.def("edge_columns", [](const std::vector<std::string>& names, const ReadOptions& options) {
    return edge_columns("the table", names, options);
  });
}

}  // namespace pr_gpu::python
