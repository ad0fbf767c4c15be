// JSON adjacency lists, {"A": ["B", "C"], "C": []}, streamed.
#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <istream>
#include <streambuf>

#include "io/fields.h"
#include "io/formats/formats.h"
#include "pr_gpu/error.h"
#include "support/text.h"

namespace pr_gpu {
namespace {

using Json = nlohmann::json;

class SourceBuffer final : public std::streambuf {
 public:
  explicit SourceBuffer(Source& source) : source_(source) {}

  // The parser holds all that it has read since the last string, so that must be bounded.
  void note_token() { since_token_ = 0; }

 private:
  int_type underflow() override {
    since_token_ += egptr() - eback();
    if (since_token_ > 2 * kLongestLine)
      throw Error(fmt::format("{} has a label that is longer than the limit of {}; shorten it",
                              source_.name(), byte_size(kLongestLine)));
    source_.consume(egptr() - eback());
    const std::string_view text = source_.peek(1).substr(0, 1 << 17);
    char* const begin = const_cast<char*>(text.data());
    setg(begin, begin, begin + text.size());
    return text.empty() ? traits_type::eof() : traits_type::to_int_type(text[0]);
  }

  Source& source_;
  std::size_t since_token_ = 0;
};

class Adjacency final : public nlohmann::json_sax<Json> {
 public:
  Adjacency(Reading& reading, SourceBuffer& buffer) : reading_(reading), buffer_(buffer), batches_(reading) {}

  void finish() {
    batches_.flush();
    reading_.note(empty_, "empty label", " skipped");
  }

  bool start_object(std::size_t /*size*/) override { return depth_++ == 0 || refuse("an object"); }
  bool end_object() override { return true; }
  bool start_array(std::size_t /*size*/) override { return depth_++ == 1 || refuse("a list"); }
  bool end_array() override { return --depth_, true; }

  bool key(std::string& label) override {
    buffer_.note_token();
    source_ = label;
    label.empty() ? void(++empty_) : batches_.declare(source_);
    return true;
  }
  bool string(std::string& label) override { return add(label); }
  bool number_integer(std::int64_t label) override { return add(std::to_string(label)); }
  bool number_unsigned(std::uint64_t label) override { return add(std::to_string(label)); }
  bool number_float(double /*value*/, const std::string& label) override { return add(label); }
  bool null() override { return depth_ == 1 || add(""); }
  bool boolean(bool value) override { return refuse(value ? "true" : "false"); }
  bool binary(Json::binary_t& /*value*/) override { return refuse("binary data"); }

  bool parse_error(std::size_t /*position*/, const std::string& /*token*/,
                   const Json::exception& error) override {
    const std::string_view cause = error.what();
    throw Error(fmt::format("{} is not valid JSON ({}); correct it, or get a whole copy",
                            reading_.report.name, printable(cause.substr(cause.find("] ") + 2, 160))));
  }

 private:
  bool add(std::string_view target) {
    buffer_.note_token();
    if (depth_ != 2) refuse(excerpt(target));
    source_.empty() || target.empty() ? void(++empty_) : batches_.add(source_, target);
    return true;
  }

  [[noreturn]] bool refuse(std::string_view found) const {
    throw Error(fmt::format(
        R"({} has {} {}; give one object with a list of labels for each node, as in {{"A": ["B", "C"], "C": []}})",
        reading_.report.name, found, source_.empty() ? "at its top" : "under " + excerpt(source_)));
  }

  Reading& reading_;
  SourceBuffer& buffer_;
  SerialBatches batches_;
  int depth_ = 0;
  std::string source_;
  std::uint64_t empty_ = 0;
};

}  // namespace

bool is_json(std::string_view start) {
  const auto take = [&] {
    start.remove_prefix(std::min(start.size(), start.find_first_not_of(" \t\r\n")));
    const std::string_view first = start.substr(0, 1);
    start.remove_prefix(first.size());
    return first;
  };
  const std::string_view first = take();
  // A dictionary as Python prints it is refused as JSON, rather than cut up as a table.
  const bool has_number_keys =
      first == "{" && !holds_any(start.substr(0, start.find(':')), "}") && holds_any(start, ":");
  const std::string_view second = take();
  return (first == "{" && (holds_any(second, "\"'}") || has_number_keys)) ||
         (first == "[" && holds_any(second, "[{("));
}

void read_json(Source& source, Reading& reading) {
  SourceBuffer buffer(source);
  std::istream stream(&buffer);
  Adjacency adjacency(reading, buffer);
  Json::sax_parse(stream, &adjacency);
  adjacency.finish();
}

}  // namespace pr_gpu
