// The only file that sees Arrow.
#include <arrow/api.h>
#include <arrow/compute/cast.h>
#include <arrow/io/api.h>
#include <parquet/arrow/reader.h>
#include <parquet/arrow/writer.h>

#include <algorithm>
#include <numeric>

#include "io/parquet/library.h"
#include "pr_gpu/error.h"

namespace pr_gpu {
namespace {

// Turns Arrow's failures into sentences.
class Task {
 public:
  explicit Task(std::string what) : what_(std::move(what)) {}

  void check(const arrow::Status& status) const {
    if (status.ok()) return;
    if (status.IsOutOfMemory()) throw std::bad_alloc();
    std::string cause = status.message().substr(0, 200);
    std::ranges::replace_if(
        cause, [](unsigned char c) { return c < ' '; }, ' ');
    throw Error("cannot " + what_ + ": " + cause);
  }

  template <class Value>
  Value operator()(arrow::Result<Value> result) const {
    check(result.status());
    return std::move(result).ValueUnsafe();
  }

 private:
  std::string what_;
};

std::unique_ptr<parquet::arrow::FileReader> open(const Task& task, std::string_view bytes) {
  parquet::ReaderProperties properties;
  properties.set_page_checksum_verification(true);
  parquet::arrow::FileReaderBuilder builder;
  task.check(builder.Open(std::make_shared<arrow::io::BufferReader>(std::make_shared<arrow::Buffer>(bytes)),
                          properties));
  return task(builder.Build());
}

std::vector<std::string> column_names(const std::string& name, std::string_view bytes) {
  const auto reader = open(Task("read " + name + " as Parquet"), bytes);
  const parquet::SchemaDescriptor& schema = *reader->parquet_reader()->metadata()->schema();
  std::vector<std::string> names(schema.num_columns());
  for (int column = 0; column < schema.num_columns(); ++column)
    names[column] = schema.GetColumnRoot(column)->name();
  return names;
}

void read(const std::string& name, std::string_view bytes, const std::vector<std::size_t>& columns,
          const ParquetLibrary::RowSink& sink) {
  const Task task("read " + name + " as Parquet");
  const auto reader = open(task, bytes);
  std::vector<int> groups(reader->num_row_groups());
  std::iota(groups.begin(), groups.end(), 0);
  const std::vector<std::string> names = column_names(name, bytes);
  const auto batches = task(reader->GetRecordBatchReader(groups, {columns.begin(), columns.end()}));
  std::vector<std::shared_ptr<arrow::Array>> texts(columns.size());
  std::vector<std::string_view> row(columns.size());
  while (const std::shared_ptr<arrow::RecordBatch> batch = task(batches->Next())) {
    for (std::size_t i = 0; i < columns.size(); ++i) {
      const std::shared_ptr<arrow::Array> values = batch->GetColumnByName(names[columns[i]]);
      if (!values) task.check(arrow::Status::Invalid("two columns have one name"));
      // Labels are bytes, whether or not they are UTF-8.
      texts[i] =
          task(arrow::compute::Cast(*values, arrow::large_utf8(), arrow::compute::CastOptions::Unsafe()));
    }
    for (std::int64_t at = 0; at < batch->num_rows(); ++at) {
      for (std::size_t i = 0; i < columns.size(); ++i) {
        const auto& text = static_cast<const arrow::LargeStringArray&>(*texts[i]);
        row[i] = text.IsNull(at) ? std::string_view() : text.GetView(at);
      }
      sink(row);
    }
  }
}

// Holds what was written until it is drained, so that the sink's exceptions do not pass through Arrow.
class Pending final : public arrow::io::OutputStream {
 public:
  arrow::Status Close() override { return arrow::Status::OK(); }
  bool closed() const override { return false; }
  arrow::Result<std::int64_t> Tell() const override { return position_; }
  arrow::Status Write(const void* data, std::int64_t size) override {
    bytes_.append(static_cast<const char*>(data), size);
    position_ += size;
    return arrow::Status::OK();
  }

  std::string drain() { return std::exchange(bytes_, {}); }

 private:
  std::string bytes_;
  std::int64_t position_ = 0;
};

void write_ranks(const std::function<void(const ParquetLibrary::RanksSink&)>& feed,
                 const std::function<void(std::string_view)>& sink) {
  constexpr std::size_t kGroup = 1 << 20;
  const Task task("write Parquet");
  const auto schema = arrow::schema(
      {arrow::field("label", arrow::large_utf8(), false), arrow::field("rank", arrow::float64(), false)});
  const auto output = std::make_shared<Pending>();
  const auto properties = parquet::WriterProperties::Builder()
                              .compression(arrow::Compression::SNAPPY)
                              ->disable_dictionary()
                              ->build();
  const auto writer =
      task(parquet::arrow::FileWriter::Open(*schema, arrow::default_memory_pool(), output, properties));
  feed([&](std::span<const double> ranks, const auto& label) {
    for (std::size_t first = 0; first < ranks.size(); first += kGroup) {
      const auto count = static_cast<std::int64_t>(std::min(kGroup, ranks.size() - first));
      arrow::LargeStringBuilder labels;
      arrow::DoubleBuilder values;
      for (std::int64_t i = 0; i < count; ++i) task.check(labels.Append(label(first + i)));
      task.check(values.AppendValues(&ranks[first], count));
      const auto table = arrow::Table::Make(schema, {task(labels.Finish()), task(values.Finish())});
      if (!table->ValidateFull().ok())
        throw Error("a label is not UTF-8, which Parquet needs; use --format tsv or csv");
      task.check(writer->WriteTable(*table, count));
      sink(output->drain());
    }
  });
  task.check(writer->Close());
  sink(output->drain());
}

}  // namespace
}  // namespace pr_gpu

extern "C" const pr_gpu::ParquetLibrary pr_gpu_parquet = {pr_gpu::column_names, pr_gpu::read,
                                                          pr_gpu::write_ranks};
