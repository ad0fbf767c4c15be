// Arrays, both ways and without copies.
#pragma once

#include <nanobind/ndarray.h>

#include <algorithm>
#include <array>
#include <memory>

#include "pr_gpu/arrays.h"

namespace pr_gpu::python {

namespace nb = nanobind;

// On any device, through the buffer protocol or DLPack.
using AnyVector = nb::ndarray<nb::ndim<1>, nb::ro>;

template <class T>
using HostVector = nb::ndarray<const T, nb::ndim<1>, nb::c_contig, nb::device::cpu>;

template <class T>
using NumpyVector = nb::ndarray<nb::numpy, T, nb::ndim<1>>;

template <class T>
NumpyVector<T> to_numpy(Buffer<T> values) {
  auto held = std::make_unique<Buffer<T>>(std::move(values));
  const nb::capsule owner(held.get(), [](void* buffer) noexcept { delete static_cast<Buffer<T>*>(buffer); });
  Buffer<T>& owned = *held.release();
  return {owned.data(), {owned.size()}, owner};
}

template <class T>
std::span<const T> span_of(const HostVector<T>& vector) {
  return {vector.data(), vector.size()};
}

inline Column column_of(const AnyVector& vector) {
  // In the order of Column::Type.
  constexpr std::array kTypes = {nb::dtype<std::int32_t>(), nb::dtype<std::uint32_t>(),
                                 nb::dtype<std::int64_t>(), nb::dtype<std::uint64_t>(),
                                 nb::dtype<float>(),        nb::dtype<double>()};
  const auto* const type = std::ranges::find(kTypes, vector.dtype());
  if (type == kTypes.end())
    throw nb::type_error("an array on a GPU must hold numbers of 32 or 64 bits; convert it");
  return {vector.data(), static_cast<Column::Type>(type - kTypes.begin()), vector.stride(0)};
}

}  // namespace pr_gpu::python
