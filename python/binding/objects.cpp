#include "objects.h"

#include <algorithm>
#include <cmath>

#include "graph/numbering.h"
#include "pr_gpu/error.h"

namespace pr_gpu::python {
namespace {

bool is_text(nb::handle object) { return PyUnicode_Check(object.ptr()) || PyBytes_Check(object.ptr()); }

// A pandas Series has keys, but may as well list targets.
bool is_mapping(nb::handle targets) {
  if (PyDict_Check(targets.ptr())) return true;
  if (PyList_Check(targets.ptr()) || PyTuple_Check(targets.ptr()) || !nb::hasattr(targets, "keys"))
    return false;
  if (nb::isinstance(targets, nb::module_::import_("collections.abc").attr("Mapping"))) return true;
  throw nb::type_error("a node's targets are a list, or a dict of their weights; convert them");
}

double number_in(nb::handle object) {
  const double number = PyFloat_AsDouble(object.ptr());
  if (number == -1 && PyErr_Occurred() != nullptr) throw nb::python_error();
  return number;
}

// Calls visit(key, value).
template <class Visit>
void for_each_item(nb::handle mapping, Visit visit) {
  if (PyDict_CheckExact(mapping.ptr())) {
    for (const auto [key, value] : nb::borrow<nb::dict>(mapping)) visit(nb::borrow(key), nb::borrow(value));
  } else {
    for (const nb::handle key : mapping.attr("keys")()) visit(key, nb::object(mapping[key]));
  }
}

double attribute_of(nb::handle attributes, nb::handle name) {
  if (name.is_none()) return 1;
  if (!PyDict_CheckExact(attributes.ptr())) return number_in(attributes.attr("get")(name, 1));
  PyObject* const value = PyDict_GetItemWithError(attributes.ptr(), name.ptr());
  if (value == nullptr && PyErr_Occurred() != nullptr) throw nb::python_error();
  return value == nullptr ? 1 : number_in(nb::borrow(value));
}

double weight_in(nb::handle value, nb::handle attribute) {
  return PyDict_Check(value.ptr()) ? attribute_of(value, attribute) : number_in(value);
}

class ObjectCollector {
 public:
  explicit ObjectCollector(nb::handle declared) {
    for (const nb::handle label : declared) node_of(label);
  }

  NodeId node_of(nb::handle label) {
    if (PyObject* const known = PyDict_GetItemWithError(nodes_.ptr(), label.ptr()))
      return static_cast<NodeId>(PyLong_AsUnsignedLong(known));
    if (PyErr_Occurred() != nullptr) throw nb::python_error();
    if (label.is_none() || (PyFloat_Check(label.ptr()) && std::isnan(PyFloat_AsDouble(label.ptr()))))
      throw UsageError("some edge lacks a source or a target; drop those edges first");
    const std::size_t node = labels_.size();
    check_node_count(node + 1);
    nodes_[label] = node;
    labels_.append(label);
    return static_cast<NodeId>(node);
  }

  void add(NodeId source, nb::handle target, double weight) {
    edges_.push_back({source, node_of(target)});
    weights_.push_back(weight);
    constexpr std::size_t kEdgesBetweenLooks = 1 << 16;
    if (edges_.size() % kEdgesBetweenLooks == 0 && PyErr_CheckSignals() != 0) throw nb::python_error();
  }

  // Weights of 1 matter only where edges may repeat.
  ObjectEdges finish(bool repeats_add_up) && {
    EdgeList list(static_cast<NodeId>(labels_.size()), std::move(edges_));
    if (repeats_add_up || std::ranges::count(weights_, 1) < std::ssize(weights_)) {
      const double* next = weights_.data();
      for (const std::span<Edge> run : list.runs) {
        list.weights.emplace_back(next, next + run.size());
        next += run.size();
      }
    }
    return {std::move(list), labels_, nodes_};
  }

 private:
  Buffer<Edge> edges_;
  Buffer<double> weights_;
  nb::list labels_;
  nb::dict nodes_;
};

}  // namespace

ObjectEdges from_adjacency(nb::handle declared, nb::handle rows, Values values, nb::handle attribute,
                           bool is_mirrored) {
  ObjectCollector collector(declared);
  bool has_weights = false;
  bool may_repeat = is_mirrored || values == Values::kParallelAttributes;
  for (const nb::handle row : rows) {
    const NodeId source = collector.node_of(nb::object(row[0]));
    const nb::object targets = row[1];
    if (is_text(targets))
      nb::raise_type_error("the targets of %s are one string; put them in a list",
                           nb::repr(nb::object(row[0])).c_str());
    if (!is_mapping(targets) || values == Values::kIgnored) {
      may_repeat = true;
      for (const nb::handle target : targets) collector.add(source, target, 1);
      continue;
    }
    has_weights = true;
    for_each_item(targets, [&](nb::handle target, nb::handle value) {
      if (values == Values::kParallelAttributes) {
        for_each_item(value, [&](nb::handle /*key*/, nb::handle one) {
          collector.add(source, target, attribute_of(one, attribute));
        });
      } else {
        collector.add(source, target,
                      (values == Values::kAttributes ? attribute_of : weight_in)(value, attribute));
      }
    });
  }
  return std::move(collector).finish(has_weights && may_repeat);
}

ObjectEdges from_rows(nb::handle declared, nb::handle rows, bool takes_weights) {
  ObjectCollector collector(declared);
  const nb::str attribute("weight");
  bool has_weights = false;
  for (const nb::handle row : rows) {
    const std::size_t size = is_text(row) || PySequence_Check(row.ptr()) == 0 ? 0 : nb::len(row);
    if (size != 2 && size != 3)
      nb::raise_type_error("an edge is a source, a target and perhaps a weight, not %s",
                           nb::repr(row).c_str());
    const bool has_weight = takes_weights && size == 3;
    has_weights = has_weights || has_weight;
    const NodeId source = collector.node_of(nb::object(row[0]));
    collector.add(source, nb::object(row[1]), has_weight ? weight_in(nb::object(row[2]), attribute) : 1);
  }
  return std::move(collector).finish(has_weights);
}

}  // namespace pr_gpu::python
