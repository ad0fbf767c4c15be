// The fast path for what large adjacency lists hold: rows of plain numbers.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>

#include "graph/batches.h"
#include "io/formats/lists.h"

namespace pr_gpu {

class PlainLists {
 public:
  explicit PlainLists(const ListStyle& style);

  // Takes such rows from the start of `text`, which is the rest of a Chunk, and returns how many. It gives
  // what the general path would, and stops at any row that it is not sure of. `room` has an edge for every
  // two bytes.
  std::uint64_t take(std::string_view& text, std::span<Edge> room, EdgeBatch& edges, NodeBatch& nodes) const;

 private:
  struct Opening {
    std::uint32_t source = 0;
    std::uint32_t degree = 0;
    bool in_brackets = false;
  };

  bool separates(char c) const { return separators_[static_cast<unsigned char>(c)]; }
  bool take_opening(const char*& at, Opening& opening) const;
  bool take_targets(const char*& at, std::uint32_t source, Edge*& to) const;
  bool take_closing(const char*& at, const Opening& opening, std::size_t targets) const;

  const ListStyle& style_;
  bool applies_;
  std::array<bool, 256> separators_{};
};

}  // namespace pr_gpu
