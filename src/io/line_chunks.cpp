// A thread reads a block, puts the unfinished line of the block before in front of it, and
// hands its own unfinished line on. Only that hand-over is serial, and for a pipe the read.
#include "io/line_chunks.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <condition_variable>
#include <exception>
#include <memory>
#include <mutex>
#include <numeric>
#include <optional>
#include <vector>

#include "pr_gpu/error.h"
#include "support/parallel.h"
#include "support/text.h"

namespace pr_gpu {
namespace {

// The first blocks are small, so that a small file is shared out too, and touches little memory.
constexpr std::size_t kSmallBlock = 1 << 17;
constexpr std::size_t kSmallBlocks = 128;
constexpr std::size_t kBlock = 1 << 20;
constexpr std::size_t kHeadroom = kLongestLine + 1;  // a line, and a CR that an LF may follow

std::uint64_t block_start(std::uint64_t index) {
  const std::uint64_t small = std::min(index, kSmallBlocks);
  return small * kSmallBlock + (index - small) * kBlock;
}

std::size_t block_size(std::uint64_t index) { return block_start(index + 1) - block_start(index); }

// The length of the lines that are known to be whole.
std::size_t whole_lines(std::string_view text) {
  if (text.ends_with('\r')) text.remove_suffix(1);
  const auto last_end =
      std::find_if(text.rbegin(), text.rend(), [](char c) { return c == '\n' || c == '\r'; });
  return text.rend() - last_end;
}

class ChunkReader {
 public:
  ChunkReader(const InputFile& file, ChunkParser& parser) : file_(file), parser_(parser) {}

  void run() {
    bool content = false;
    Chunk first{};
    while (!content && !stopped()) {
      attempt(first, [&] {
        if (!fetch(first, 0)) return;
        content = parser_.inspect(first);
        if (!content) parse(first);
      });
    }
    parallel_for(!content    ? 0
                 : stopped() ? 1
                             : rooms_.size(),
                 [&](std::size_t room) {
                   if (room == 0) attempt(first, [&] { parse(first); });
                   for (Chunk chunk{}; !stopped();) {
                     attempt(chunk, [&] {
                       if (fetch(chunk, room)) parse(chunk);
                     });
                   }
                 });
    if (!failure_) return;
    try {
      std::rethrow_exception(failure_->exception);
    } catch (const BadLine& bad) {
      lines_.resize(failure_->chunk.index);
      throw Error(bad.message(file_.name(), failure_->chunk.text, std::reduce(lines_.begin(), lines_.end())));
    }
  }

 private:
  using Room = std::array<char, kHeadroom + kBlock + 1 + Chunk::kPadding>;

  struct Failure {
    Chunk chunk;  // still in its thread's room, since that thread stops
    std::exception_ptr exception;
  };

  bool stopped() {
    const std::scoped_lock lock(mutex_);
    return ended_ || failure_;
  }

  template <class Work>
  void attempt(const Chunk& chunk, Work work) {
    try {
      work();
    } catch (...) {
      const std::scoped_lock lock(mutex_);
      if (!failure_ || chunk.index < failure_->chunk.index) failure_ = {chunk, std::current_exception()};
      turn_changed_.notify_all();
    }
  }

  void parse(const Chunk& chunk) {
    const std::uint64_t lines = parser_.parse(chunk);
    const std::scoped_lock lock(mutex_);
    lines_.resize(std::max(lines_.size(), chunk.index + 1));
    lines_[chunk.index] = lines;
  }

  bool fetch(Chunk& chunk, std::size_t room) {
    if (!rooms_[room]) rooms_[room] = std::make_unique_for_overwrite<Room>();
    std::unique_lock lock(read_mutex_);
    chunk.index = blocks_++;
    std::span<char> block = std::span(*rooms_[room]).subspan(kHeadroom, block_size(chunk.index));
    if (file_.random_access()) {
      lock.unlock();
      block = block.first(file_.read(block_start(chunk.index), block));
    } else {
      // A terminal would wait for more after its end.
      block = block.first(drained_ ? 0 : file_.read(block_start(chunk.index), block));
      drained_ = block.size() < block_size(chunk.index);
      lock.unlock();
    }
    return complete_lines(chunk, block);
  }

  // False if an earlier block ended the file or failed.
  bool complete_lines(Chunk& chunk, std::span<char> block) {
    std::unique_lock lock(mutex_);
    const auto moot = [&] { return ended_ || (failure_ && failure_->chunk.index < chunk.index); };
    turn_changed_.wait(lock, [&] { return turn_ == chunk.index || moot(); });
    if (moot()) return false;

    char* const begin = block.data() - unfinished_.size();
    char* const end = block.data() + block.size();
    std::ranges::copy(unfinished_, begin);
    std::fill_n(end, 1 + Chunk::kPadding, '\n');
    const std::string_view text(begin, end);
    const std::size_t whole = whole_lines(text);
    // A line that is too long goes to the parser as it is, to be refused.
    ended_ = block.size() < block_size(chunk.index) || text.size() - whole > kHeadroom;
    chunk.text = {begin, ended_ ? text.size() + 1 : whole};
    unfinished_ = text.substr(whole);
    ++turn_;
    turn_changed_.notify_all();
    return true;
  }

  const InputFile& file_;
  ChunkParser& parser_;
  std::vector<std::unique_ptr<Room>> rooms_ = std::vector<std::unique_ptr<Room>>(thread_count());

  std::mutex read_mutex_;
  std::uint64_t blocks_ = 0;
  bool drained_ = false;

  std::mutex mutex_;  // for all below
  std::condition_variable turn_changed_;
  std::uint64_t turn_ = 0;
  std::string unfinished_;
  bool ended_ = false;
  std::vector<std::uint64_t> lines_;  // by chunk
  std::optional<Failure> failure_;
};

}  // namespace

std::string_view take_line(std::string_view& text) {
  // Short looks ahead keep a file whose lines all end in CR from being searched to its end for each.
  constexpr std::size_t kLook = 256;
  std::size_t end = std::string_view::npos;
  std::size_t at = 0;
  for (; at < text.size(); at += kLook) {
    const std::string_view look = text.substr(at, kLook);
    end = look.find('\n');
    end = std::min(end, look.substr(0, end).find('\r'));
    if (end != std::string_view::npos) break;
  }
  const std::string_view line = text.substr(0, end == std::string_view::npos ? end : at + end);
  text.remove_prefix(line.size());
  text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min<std::size_t>(text.size(), 1));
  if (line.size() > kLongestLine) {
    throw BadLine{line, "is longer than the limit of " + byte_size(kLongestLine) + "; give each row a line"};
  }
  return line;
}

std::string BadLine::message(std::string_view file, std::string_view text, std::uint64_t lines_before) const {
  std::uint64_t number = lines_before + 1;
  for (const char* at = text.data(); at < line.data(); ++at) {
    if (*at == '\n' || (*at == '\r' && at[1] != '\n')) ++number;
  }
  return fmt::format("{}:{}: {} {}", file, number, excerpt(line), problem);
}

void parse_in_chunks(const InputFile& file, ChunkParser& parser) { ChunkReader(file, parser).run(); }

}  // namespace pr_gpu
