// WebGraph's BV format (Boldi and Vigna, "The WebGraph framework I", 2004), with its default codes. A node's
// sorted successors are blocks copied from one of the few nodes before it, then intervals, then the rest as
// gaps.
#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "io/bytes/decoders.h"
#include "io/formats/entries.h"
#include "io/formats/formats.h"
#include "pr_gpu/error.h"
#include "support/text.h"

namespace pr_gpu {
namespace {

constexpr std::uint64_t kWidestWindow = 1 << 16;

// Highest bit first.
class Bits {
 public:
  explicit Bits(Source& source) : source_(source) {}

  [[noreturn]] void refuse(std::string_view cause) const { refuse_damaged(source_, cause); }

  std::uint64_t unary() {
    std::uint64_t zeros = 0;
    for (; word_ == 0; refill(1)) zeros += std::exchange(held_, 0);
    const int last = std::countl_zero(word_);
    drop(last + 1);
    return zeros + last;
  }

  std::uint64_t gamma() {
    const std::uint64_t width = unary();
    return (take(width) | std::uint64_t{1} << width) - 1;
  }

  std::uint64_t zeta(std::uint64_t k) {
    const std::uint64_t shift = unary() * k;
    const std::uint64_t value = take(shift + k - 1);
    const std::uint64_t least = std::uint64_t{1} << shift;
    return value < least ? value + least - 1 : (value << 1 | take(1)) - 1;
  }

 private:
  static constexpr unsigned kWidest = 48;

  std::uint64_t take(std::uint64_t width) {
    if (width > kWidest) refuse("a number is too long");
    if (held_ < width) refill(width);
    const std::uint64_t value = word_ >> 1 >> (63 - width);
    drop(width);
    return value;
  }

  void drop(unsigned bits) {
    word_ <<= bits;
    held_ -= bits;
  }

  void refill(unsigned needed) {
    for (; held_ <= kWidest; held_ += 8, bytes_.remove_prefix(1)) {
      if (bytes_.empty()) {
        bytes_ = source_.peek(1);
        source_.consume(bytes_.size());
        if (bytes_.empty()) break;
      }
      word_ |= std::uint64_t{static_cast<unsigned char>(bytes_[0])} << (56 - held_);
    }
    if (held_ < needed) refuse("it ends early");
  }

  Source& source_;
  std::string_view bytes_;
  std::uint64_t word_ = 0;  // its highest held_ bits come next, and the rest are 0
  unsigned held_ = 0;
};

struct Parameters {
  std::uint64_t nodes;
  std::uint64_t arcs;
  std::uint64_t window;
  std::uint64_t shortest_interval;
  std::uint64_t zeta;
};

Parameters parameters_of(const Source& source, std::string_view properties) {
  const auto refuse = [&](const std::string& problem) {
    throw Error(fmt::format("{}: {}", source.name(), problem));
  };
  if (properties.empty())
    refuse("this binary graph needs its .properties file beside it, with the same name; get that too");
  const auto text = [&](std::string_view key, const char* otherwise) {
    return property(properties, key).value_or(otherwise);
  };
  if (!text("graphclass", "BVGraph").ends_with("BVGraph") || text("version", "0") != "0" ||
      !text("compressionflags", "").empty() || text("endianness", "big") != "big") {
    refuse(
        "its properties ask for another class, version, byte order or codes than BVGraph's defaults; "
        "recompress it with those");
  }
  const auto number = [&](std::string_view key, const char* otherwise, std::uint64_t least,
                          std::uint64_t most) {
    const std::optional<std::uint64_t> value = parse_number<std::uint64_t>(text(key, otherwise));
    if (value < least || value > most)
      refuse(fmt::format("its properties must give {} from {} to {}; correct them", key, least, most));
    return value.value_or(0);
  };
  return {number("nodes", "", 0, INT64_MAX), number("arcs", "", 0, INT64_MAX),
          number("windowsize", "", 0, kWidestWindow), number("minintervallength", "", 0, INT32_MAX),
          number("zetak", "3", 1, 16)};
}

class Decoder {
 public:
  Decoder(Source& source, const Parameters& parameters)
      : bits_(source), parameters_(parameters), recent_(parameters.window + 1), arcs_left_(parameters.arcs) {}

  // For each node in turn.
  const std::vector<NodeId>& successors(std::uint64_t node) {
    std::vector<NodeId>& list = recent_[node % recent_.size()];
    list.clear();
    const std::uint64_t degree = bits_.gamma();
    if (degree > std::min(parameters_.nodes, arcs_left_)) bits_.refuse("a degree is too large");
    arcs_left_ -= degree;
    if (degree > 0 && parameters_.window > 0) copy_blocks(node, list);
    if (list.size() > degree) bits_.refuse("a list is longer than its degree");
    if (list.size() < degree && parameters_.shortest_interval > 0)
      merge(list, [&] { add_intervals(node, degree - list.size()); });
    merge(list, [&] {
      for (std::uint64_t left = degree - list.size(); left > 0; --left) {
        const std::uint64_t gap = bits_.zeta(parameters_.zeta);
        add(part_.empty() ? near(node, gap) : part_.back() + gap + 1);
      }
    });
    return list;
  }

 private:
  // Even numbers count upwards, and odd ones down.
  static std::uint64_t near(std::uint64_t node, std::uint64_t code) {
    return code % 2 == 0 ? node + code / 2 : node - (code + 1) / 2;
  }

  void add(std::uint64_t successor) {
    if (successor >= parameters_.nodes) bits_.refuse("a link leads to no node");
    part_.push_back(static_cast<NodeId>(successor));
  }

  template <class Fill>
  void merge(std::vector<NodeId>& list, Fill fill) {
    part_.clear();
    fill();
    if (part_.empty()) return;
    merged_.resize(list.size() + part_.size());
    std::ranges::merge(list, part_, merged_.begin());
    list.swap(merged_);
  }

  // Blocks are copied and skipped in turn, and the last one is implied.
  void copy_blocks(std::uint64_t node, std::vector<NodeId>& list) {
    const std::uint64_t back = bits_.unary();
    if (back == 0) return;
    if (back > std::min(node, parameters_.window)) bits_.refuse("a reference leads outside the window");
    std::span<const NodeId> rest = recent_[(node - back) % recent_.size()];
    const std::uint64_t blocks = bits_.gamma();
    for (std::uint64_t block = 0; block <= blocks; ++block) {
      const std::uint64_t length = block == blocks ? rest.size() : bits_.gamma() + (block > 0 ? 1 : 0);
      if (length > rest.size()) bits_.refuse("a block is too long");
      if (block % 2 == 0) list.insert(list.end(), rest.data(), rest.data() + length);
      rest = rest.subspan(length);
    }
  }

  void add_intervals(std::uint64_t node, std::uint64_t most) {
    for (std::uint64_t left = bits_.gamma(); left > 0; --left) {
      const std::uint64_t gap = bits_.gamma();
      const std::uint64_t first = part_.empty() ? near(node, gap) : part_.back() + gap + 2;
      const std::uint64_t length = bits_.gamma() + parameters_.shortest_interval;
      if (part_.size() + length > most) bits_.refuse("a list is longer than its degree");
      for (std::uint64_t i = 0; i < length; ++i) add(first + i);
    }
  }

  Bits bits_;
  Parameters parameters_;
  std::vector<std::vector<NodeId>> recent_;
  std::vector<NodeId> part_;
  std::vector<NodeId> merged_;
  std::uint64_t arcs_left_;
};

}  // namespace

void read_webgraph(Source& source, Reading& reading, std::string_view properties) {
  const Parameters parameters = parameters_of(source, properties);
  if (const auto problem = reading.refusal_of(parameters.nodes, parameters.arcs))
    throw Error(source.name() + " " + *problem);
  Decoder decoder(source, parameters);
  SerialBatches batches(reading);
  for (NodeId node = 0; node < parameters.nodes; ++node) {
    const std::vector<NodeId>& successors = decoder.successors(node);
    if (successors.empty()) batches.declare(node);
    for (const NodeId successor : successors) batches.add(node, successor);
  }
  batches.flush();
  check_count(source, parameters.arcs, reading.edges(), "edge");
}

}  // namespace pr_gpu
