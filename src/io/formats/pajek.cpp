// Pajek's .net, and the network of a .paj project: *Vertices, then any of *Arcs, *Edges, *Arcslist,
// *Edgeslist and *Matrix.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>

#include "io/fields.h"
#include "io/formats/entries.h"
#include "io/formats/formats.h"
#include "io/weights.h"
#include "support/text.h"

namespace pr_gpu {
namespace {

constexpr std::array kOtherObjects = {"*partition", "*vector", "*permutation", "*cluster", "*hierarchy"};

std::string keyword_of(std::string_view line) {
  return lower_case(line.substr(0, std::min<std::size_t>(line.find_first_of(" \t:"), 32)));
}

class PajekParser {
 public:
  PajekParser(const Source& source, Reading& reading)
      : source_(source), reading_(reading), batches_(reading) {}

  void parse(std::string_view line) {
    line_ = line;
    rest_ = trimmed(line);
    if (rest_.empty() || rest_[0] == '%' || rest_[0] == '#') return;
    if (rest_[0] == '*') return start_section();
    if (section_ == Section::kNone)
      throw BadLine{line, "comes before *Vertices; correct it, or give another --input-format"};
    if (section_ == Section::kVertices) name_vertex();
    if (section_ == Section::kMatrix) parse_cells();
    if (section_ != Section::kPairs && section_ != Section::kLists) return;
    const NodeId source = take_vertex();
    do {
      const NodeId target = take_vertex();
      batches_.add_either(source, target, both_ways_, weight_of(section_ == Section::kPairs ? rest_ : ""));
    } while (section_ == Section::kLists && !rest_.empty());
    has_weights_ = has_weights_ || !rest_.empty();
    ++entries_;
  }

  void finish() {
    end_section();
    batches_.flush();
    reading_.declare_nodes(1, nodes_.value_or(0));
    reading_.note_weights(has_weights_);
  }

 private:
  enum class Section { kNone, kVertices, kPairs, kLists, kMatrix, kOther };

  // It is 1 unless a number comes before any drawing options, such as "c Blue".
  std::optional<double> weight_of(std::string_view values) const {
    if (!reading_.wants_weights()) return std::nullopt;
    const std::string_view text = take_field(values, Separator::kBlanks).raw;
    const bool is_option =
        !weight_number(text) && (text.empty() || std::isalpha(static_cast<unsigned char>(text[0])) != 0);
    return is_option ? 1 : parse_weight(text, line_);
  }

  void start_section() {
    end_section();
    const std::string keyword = keyword_of(rest_);
    const std::vector<std::uint64_t> numbers = numbers_in(rest_, 1);
    if (keyword == "*network") {
      if (nodes_) throw BadLine{line_, "starts a second network; save one of them by itself"};
      section_ = Section::kNone;
    } else if (section_ == Section::kOther || std::ranges::count(kOtherObjects, keyword) > 0) {
      section_ = Section::kOther;
    } else if (keyword == "*vertices" && !nodes_ && !numbers.empty() && numbers.back() <= numbers[0]) {
      if (const auto problem = reading_.refusal_of(numbers[0])) throw BadLine{line_, *problem};
      nodes_ = numbers[0];
      first_mode_ = numbers.size() > 1 ? numbers.back() : 0;
      section_ = Section::kVertices;
    } else if (nodes_ && keyword == "*matrix") {
      section_ = Section::kMatrix;
      both_ways_ = first_mode_ > 0;
      declared_ = (both_ways_ ? first_mode_ : *nodes_) * (*nodes_ - first_mode_);
    } else if (nodes_ && (keyword == "*arcs" || keyword == "*edges" || keyword == "*arcslist" ||
                          keyword == "*edgeslist")) {
      section_ = keyword.ends_with("list") ? Section::kLists : Section::kPairs;
      both_ways_ = keyword.starts_with("*edges");
      if (section_ == Section::kPairs && numbers.size() == 1) declared_ = numbers[0];
    } else {
      throw BadLine{line_,
                    "is not a section that can come here; give *Vertices and their number once, then *Arcs, "
                    "*Edges, their lists or *Matrix"};
    }
  }

  void end_section() {
    if (entries_ < declared_)
      check_count(source_, declared_, entries_, section_ == Section::kMatrix ? "cell" : "edge");
    entries_ = declared_ = 0;
  }

  NodeId take_vertex() {
    const std::uint64_t number =
        parse_number<std::uint64_t>(take_field(rest_, Separator::kBlanks).raw).value_or(0);
    if (number - 1 < nodes_.value_or(0)) return static_cast<NodeId>(number);
    throw BadLine{line_, fmt::format("lacks a vertex number from 1 to {}; correct it", nodes_.value_or(0))};
  }

  void name_vertex() {
    const NodeId vertex = take_vertex();
    rest_ = trimmed(rest_);
    std::string_view name = rest_.substr(0, rest_.find_first_of(" \t"));
    if (rest_.starts_with('"')) {
      // Quotes within a label are not escaped, so it ends at one that a blank follows.
      std::size_t end = 0;
      do {
        end = rest_.find('"', end + 1);
      } while (end < rest_.size() - 1 && !holds_any(rest_.substr(end + 1, 1), " \t"));
      if (end == std::string_view::npos)
        throw BadLine{line_, "opens a quote that it does not close; close it"};
      name = rest_.substr(1, end - 1);
    }
    batches_.declare(std::to_string(vertex), name);
    reading_.has_own_ids = true;
  }

  void parse_cells() {
    const std::uint64_t width = nodes_.value_or(0) - first_mode_;
    for (; !rest_.empty(); ++entries_) {
      const std::string_view cell = take_field(rest_, Separator::kBlanks).raw;
      const std::optional<double> value = parse_number<double>(cell);
      if (!value || entries_ == declared_)
        throw BadLine{line_, "has something other than the matrix's numbers; correct it"};
      if (*value != 0)
        batches_.add_either<NodeId>(entries_ / width + 1, first_mode_ + entries_ % width + 1, both_ways_,
                                    weight_of(cell));
      has_weights_ = has_weights_ || reading_.wants_weights() || (*value != 0 && *value != 1);
    }
  }

  const Source& source_;
  Reading& reading_;
  SerialBatches batches_;
  std::string_view line_;
  std::string_view rest_;
  std::optional<std::uint64_t> nodes_;
  std::uint64_t first_mode_ = 0;  // the rows of a two-mode network
  Section section_ = Section::kNone;
  bool both_ways_ = false;
  std::uint64_t entries_ = 0;  // of this section
  std::uint64_t declared_ = 0;
  bool has_weights_ = false;
};

}  // namespace

bool is_pajek(const Sample& sample) {
  const std::string keyword = sample.rows.empty() ? "" : keyword_of(trimmed(sample.rows[0]));
  return keyword == "*vertices" || keyword == "*network" || std::ranges::count(kOtherObjects, keyword) > 0;
}

void read_pajek(Source& source, Reading& reading) {
  reading.offer_the_value();
  PajekParser parser(source, reading);
  source.for_each_line(long_lines(), [&](std::string_view line) { parser.parse(line); });
  parser.finish();
}

}  // namespace pr_gpu
