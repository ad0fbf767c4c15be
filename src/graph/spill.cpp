#include "graph/spill.h"

#include <algorithm>

#include "graph/numbering.h"
#include "support/limits.h"

namespace pr_gpu {

void Spill::begin_epoch(const Labels& sorted) {
  const auto epoch = static_cast<NodeId>(epoch_starts_.size() - 1);
  epochs_->add_run(sorted.size(), [&](std::size_t i) {
    return RowMerger::Row{{numbering_key(sorted[i]), epoch}, sorted[i]};
  });
  epoch_starts_.push_back(epochs_->rows());
}

void Spill::add(const Run& run) {
  records_.push_back({run.place, edges_.append(run.edges), weights_.append(run.weights),
                      run.names.size() > 0 ? names_.append(run.names) : 0,
                      static_cast<std::uint32_t>(run.edges.size()),
                      static_cast<std::uint32_t>(run.names.size()),
                      run.by_value ? 0 : static_cast<std::uint32_t>(epoch_starts_.size() - 2), run.by_value,
                      run.declares, !run.weights.empty()});
}

bool Spill::has_text(std::string_view label) const { return epochs_->contains(numbering_key(label), label); }

// A piece has one epoch.
void Spill::load_pieces(std::span<const Record> records, bool is_last,
                        const std::function<void(RunPiece&, std::uint32_t)>& visit) const {
  const EdgeIndex most = std::min<EdgeIndex>(working_memory() / 512, 1 << 24);
  while (!records.empty()) {
    std::size_t count = 0;
    EdgeIndex size = 0;
    for (; count < records.size() && records[count].epoch == records[0].epoch && size < most; ++count)
      size += records[count].edges + EdgeIndex{4} * records[count].names;
    RunPiece piece;
    std::span<Edge> room = piece.storage.emplace_back(size);
    for (const Record& record : records.first(count)) {
      piece.runs.push_back(
          {record.place, room.first(record.edges), record.by_value, record.declares, {}, {}});
      room = room.subspan(record.edges);
    }
    parallel_for(count, [&](std::size_t index) {
      const Record& record = records[index];
      Run& run = piece.runs[index];
      edges_.read(record.first_edge, run.edges);
      if (record.is_weighted) run.weights = weights_.load(record.first_weight, record.edges);
      if (record.names > 0) run.names = names_.load(record.first_name, record.first_name + record.names);
      if (is_last) edges_.discard(record.first_edge, record.edges);
      if (is_last && record.is_weighted) weights_.discard(record.first_weight, record.edges);
    });
    visit(piece, records[0].epoch);
    records = records.subspan(count);
  }
}

void Spill::take_runs_by_value(const std::function<void(std::span<Run>)>& visit) {
  std::vector<Record> records;
  std::ranges::copy_if(records_, std::back_inserter(records), &Record::by_value);
  std::erase_if(records_, [](const Record& record) { return record.by_value; });
  load_pieces(records, true, [&](RunPiece& piece, std::uint32_t) { visit(piece.runs); });
}

void Spill::number_by_value(std::uint32_t largest) {
  std::ranges::sort(records_, {}, &Record::place);
  Bitmap seen(largest);
  load_pieces(records_, false, [&](RunPiece& piece, std::uint32_t) {
    parallel_for(piece.runs.size(), [&](std::size_t run) {
      seen.insert<&Edge::source>(piece.runs[run].edges);
      seen.insert<&Edge::target>(piece.runs[run].edges);
    });
  });
  values_.emplace(std::move(seen));
  check_node_count(values_->size());
  constexpr std::uint64_t kRange = 1 << 18;
  for (std::uint64_t first = 0; first <= largest; first += kRange)
    labels_.append(values_->spell(first, std::min(first + kRange, largest + std::uint64_t{1})));
  if (values_->size() > largest) values_.reset();  // each value is its own number
}

void Spill::number_by_label() {
  std::ranges::sort(records_, {}, [](const Record& record) { return std::pair(record.epoch, record.place); });
  node_of_row_ = DiskArray<NodeId>::scratch(epochs_->rows());
  std::vector<Buffer<NodeId>> pending(epoch_starts_.size() - 1);
  std::vector<std::uint64_t> next = epoch_starts_;
  const auto flush = [&](std::size_t epoch) {
    node_of_row_.write(next[epoch], pending[epoch]);
    next[epoch] += pending[epoch].size();
    pending[epoch].clear();
  };
  LabelAppender labels(labels_);
  std::string last;
  std::uint64_t nodes = 0;
  epochs_->merge([&](const RowMerger::Row& row) {
    if (nodes == 0 || row.label != last) {
      check_node_count(++nodes);
      labels.push_back(last = row.label);
    }
    pending[row.item.node].push_back(static_cast<NodeId>(nodes - 1));
    if (pending[row.item.node].size() == 1024) flush(row.item.node);
    return true;
  });
  labels.flush();
  for (std::size_t epoch = 0; epoch < pending.size(); ++epoch) flush(epoch);
  epochs_.reset();
}

void Spill::for_each_piece(bool is_last, const std::function<void(RunPiece&)>& visit) const {
  Buffer<NodeId> nodes;
  std::optional<std::uint32_t> loaded;
  load_pieces(records_, is_last, [&](RunPiece& piece, std::uint32_t epoch) {
    const bool by_value = piece.runs[0].by_value;
    if (!by_value && std::exchange(loaded, epoch) != epoch) {
      nodes = Buffer<NodeId>();
      nodes = node_of_row_.load(epoch_starts_[epoch], epoch_starts_[epoch + 1] - epoch_starts_[epoch]);
    }
    parallel_for(piece.runs.size(), [&](std::size_t run) {
      if (!by_value) renumber(piece.runs[run].edges, nodes);
      if (values_) values_->renumber(piece.runs[run].edges);
    });
    visit(piece);
  });
}

}  // namespace pr_gpu
