// A thread reads a block, puts the unfinished line of the block before in front of it, and hands its own
// unfinished line on. Only that hand-over is serial, and for a pipe or a decompressor the read.
#include "io/line_chunks.h"

#include <algorithm>
#include <condition_variable>
#include <exception>
#include <mutex>
#include <numeric>
#include <optional>
#include <utility>
#include <vector>

#include "io/scan.h"
#include "pr_gpu/error.h"
#include "support/parallel.h"

namespace pr_gpu {
namespace {

// The first blocks are small, so that a small file is shared out too, and touches little memory.
constexpr std::size_t kSmallBlock = 1 << 17;
constexpr std::size_t kSmallBlocks = 128;
constexpr std::size_t kBlock = 1 << 20;
constexpr std::size_t kHeadroom = 1 << 16;
constexpr std::size_t kTailroom = 1 + Chunk::kPadding;

std::uint64_t block_start(std::uint64_t index) {
  const std::uint64_t small = std::min(index, kSmallBlocks);
  return small * kSmallBlock + (index - small) * kBlock;
}

std::size_t block_size(std::uint64_t index) { return block_start(index + 1) - block_start(index); }

class ChunkReader {
 public:
  ChunkReader(Source& source, const LineRules& rules, const ChunkParser& parser)
      : source_(source), rules_(rules), parser_(parser) {}

  void run() {
    std::vector<Room> rooms(source_.peek(kSmallBlock).size() < kSmallBlock ? 1 : thread_count());
    parallel_for(rooms.size(), [&](std::size_t room) {
      for (Chunk chunk{}; !stopped();) {
        try {
          if (fetch(chunk, rooms[room])) parse(chunk);
        } catch (...) {
          const std::scoped_lock lock(mutex_);
          if (!failure_ || chunk.index < failure_->chunk.index) failure_ = {chunk, std::current_exception()};
          turn_changed_.notify_all();
        }
      }
    });
    if (!failure_) return;
    try {
      std::rethrow_exception(failure_->exception);
    } catch (const BadLine& bad) {
      lines_.resize(failure_->chunk.index);
      throw Error(bad.message(source_.name(), failure_->chunk.text,
                              std::reduce(lines_.begin(), lines_.end(), source_.lines())));
    }
  }

 private:
  struct Room {
    Buffer<char> block;
    Buffer<char> long_text;  // where the unfinished line does not fit in front of the block
  };

  struct Failure {
    Chunk chunk;  // still in its thread's room, since that thread stops
    std::exception_ptr exception;
  };

  bool stopped() {
    const std::scoped_lock lock(mutex_);
    return ended_ || failure_;
  }

  void parse(const Chunk& chunk) {
    const std::uint64_t lines = parser_(chunk);
    const std::scoped_lock lock(mutex_);
    lines_.resize(std::max(lines_.size(), chunk.index + 1));
    lines_[chunk.index] = lines;
  }

  bool fetch(Chunk& chunk, Room& room) {
    std::unique_lock lock(read_mutex_);
    chunk.index = blocks_++;
    room.block.clear();
    room.block.resize(kHeadroom + block_size(chunk.index) + kTailroom);
    std::span<char> block = std::span(room.block).subspan(kHeadroom, block_size(chunk.index));
    if (source_.random_access()) {
      lock.unlock();
      block = block.first(source_.read(block_start(chunk.index), block));
    } else {
      // A terminal would wait for more after its end, and a decoder that has failed must be left alone.
      block = block.first(std::exchange(drained_, true) ? 0 : source_.read(block_start(chunk.index), block));
      drained_ = block.size() < block_size(chunk.index);
      lock.unlock();
    }
    return complete_lines(chunk, block, room);
  }

  // False if there is nothing to parse.
  bool complete_lines(Chunk& chunk, std::span<char> block, Room& room) {
    std::unique_lock lock(mutex_);
    const auto moot = [&] { return ended_ || (failure_ && failure_->chunk.index < chunk.index); };
    turn_changed_.wait(lock, [&] { return turn_ == chunk.index || moot(); });
    if (moot()) return false;

    const bool last = block.size() < block_size(chunk.index);
    std::span<char> joined;
    if (unfinished_.size() <= kHeadroom) {
      joined = {std::ranges::copy_backward(unfinished_, block.data()).out, block.data() + block.size()};
    } else {
      unfinished_.insert(unfinished_.end(), block.begin(), block.end());
      const std::string_view news = std::string_view(unfinished_.data(), unfinished_.size())
                                        .substr(unfinished_.size() - block.size() - 1);
      if (!last && unfinished_.size() <= rules_.longest && find_byte(news, 0, '\n', '\r') == news.size()) {
        end_turn();
        return false;
      }
      room.long_text.swap(unfinished_);
      room.long_text.resize(room.long_text.size() + kTailroom);
      joined = std::span(room.long_text).first(room.long_text.size() - kTailroom);
    }
    std::fill_n(joined.data() + joined.size(), kTailroom, '\n');
    const std::string_view text(joined.data(), joined.size());
    const std::size_t whole = rules_.whole(text);
    // A line that is too long goes to the parser as it is, to be refused.
    ended_ = last || text.size() - whole > rules_.longest + 1;
    chunk.text = {text.data(), ended_ ? text.size() + 1 : whole};
    if (!ended_) unfinished_.assign(text.begin() + whole, text.end());
    end_turn();
    return true;
  }

  void end_turn() {
    ++turn_;
    turn_changed_.notify_all();
  }

  Source& source_;
  const LineRules& rules_;
  const ChunkParser& parser_;

  std::mutex read_mutex_;
  std::uint64_t blocks_ = 0;
  bool drained_ = false;

  std::mutex mutex_;  // for all below
  std::condition_variable turn_changed_;
  std::uint64_t turn_ = 0;
  Buffer<char> unfinished_;
  bool ended_ = false;
  std::vector<std::uint64_t> lines_;  // by chunk
  std::optional<Failure> failure_;
};

}  // namespace

void parse_in_chunks(Source& source, const LineRules& rules, const ChunkParser& parser) {
  ChunkReader(source, rules, parser).run();
}

}  // namespace pr_gpu
