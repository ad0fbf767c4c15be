#include "io/bytes/source.h"

#include <algorithm>
#include <filesystem>
#include <utility>

#include "pr_gpu/error.h"
#include "support/text.h"

namespace pr_gpu {
namespace {

constexpr std::size_t kLook = 1 << 17;

}  // namespace

Source::Source(std::string name, std::string path, std::unique_ptr<ByteStream> stream)
    : name_(std::move(name)), path_(std::move(path)), stream_(std::move(stream)) {}

Source::Source(std::string name, std::string path, std::string_view bytes)
    : name_(std::move(name)), path_(std::move(path)), head_(bytes.begin(), bytes.end()), ended_(true) {}

std::string_view Source::peek(std::size_t bytes) {
  const std::size_t kept = held().size();
  if (kept >= bytes || ended_) return held();
  head_.erase(head_.begin(), head_.end() - static_cast<std::ptrdiff_t>(kept));
  begin_ = 0;
  head_.resize(std::max(bytes, kLook));
  const std::size_t got = stream_->read(fetched_, std::span(head_).subspan(kept));
  fetched_ += got;
  ended_ = kept + got < head_.size();
  head_.resize(kept + got);
  return held();
}

std::string_view Source::peek_all() {
  while (!ended_) peek(2 * held().size() + 1);
  return held();
}

std::string_view Source::peek_lines(const LineRules& rules) {
  for (std::size_t bytes = kLook;; bytes *= 2) {
    const std::string_view text = peek(bytes).substr(0, bytes);
    if (text.size() < bytes) return text;
    if (const std::size_t whole = rules.whole(text); whole > 0) return text.substr(0, whole);
    if (bytes > rules.longest + 1) return text;
  }
}

std::optional<std::string_view> Source::take_line(const LineRules& rules) {
  std::string_view text = peek(1);
  // The byte after a CR matters too.
  while (!ended_ && rules.end_of_first(text) + 1 >= text.size() && text.size() <= rules.longest + 1) {
    text = peek(std::min(2 * text.size(), rules.longest + 2));
  }
  if (text.empty()) return std::nullopt;
  try {
    const std::string_view line = rules.take(text);
    consume(held().size() - text.size());
    ++lines_;
    return line;
  } catch (const BadLine& bad) {
    refuse(bad);
  }
}

void Source::for_each_line(const LineRules& rules, const std::function<void(std::string_view)>& visit) {
  try {
    while (const std::optional<std::string_view> line = take_line(rules)) visit(*line);
  } catch (const BadLine& bad) {
    refuse(bad.line, bad.problem);
  }
}

void Source::refuse(std::string_view line, const std::string& problem) const {
  throw Error(BadLine{line, problem}.message(name_, line, lines_ - 1));
}

void Source::refuse(const BadLine& bad) const { throw Error(bad.message(name_, held(), lines_)); }

std::size_t Source::read(std::uint64_t offset, std::span<char> room) const {
  const std::size_t kept = held().size();
  const std::size_t copied = offset < kept ? held().copy(room.data(), room.size(), offset) : 0;
  if (ended_ || copied == room.size()) return copied;
  return copied + stream_->read(fetched_ + offset + copied - kept, room.subspan(copied));
}

std::string extension_of(const std::string& path) {
  return lower_case(std::filesystem::path(path).extension().string());
}

}  // namespace pr_gpu
