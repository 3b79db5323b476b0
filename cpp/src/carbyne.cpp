// The C interface. No exception may leave it.
#include "carbyne/carbyne.hpp"

#include <cerrno>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "java.hpp"

#define CLOSEABLE "Ljava/lang/AutoCloseable;"

namespace carbyne {
namespace {

thread_local std::string last_error;

template <typename Work>
carbyne_status guarded(std::string& error, Work work) noexcept {
  try {
    work();
    return CARBYNE_OK;
  } catch (const std::exception& failure) {
    error = failure.what();
    auto* ours = dynamic_cast<const Error*>(&failure);
    return ours ? ours->status() : CARBYNE_INTERNAL;
  }
}

jlong address(const void* pointer) { return reinterpret_cast<jlong>(pointer); }

template <typename Owner, typename Struct>
Owner take(Struct* given) {
  if (!given || !given->release) {
    throw Error(CARBYNE_INVALID_ARGUMENT, "The schema or stream is NULL, or was released. Give an open one.");
  }
  Owner owner;
  *owner.get() = std::exchange(*given, Struct{});
  return owner;
}

struct OpenScan {
  Resource reader;
  std::string error;

  // After one failure every later call fails too, so that a scan that lost rows never appears to
  // end normally.
  template <typename Struct>
  static int fill(ArrowArrayStream* stream, const char* method, Struct* out) {
    auto* scan = static_cast<OpenScan*>(stream->private_data);
    *out = Struct{};
    auto work = [&] { Java().call(method, "(" CLOSEABLE "J)V", scan->reader.get(), address(out)); };
    return scan->error.empty() && guarded(scan->error, work) == CARBYNE_OK ? 0 : EIO;
  }
};

ArrowArrayStream to_stream(OpenScan* scan) {
  return {[](ArrowArrayStream* self, ArrowSchema* out) { return OpenScan::fill(self, "exportSchema", out); },
          [](ArrowArrayStream* self, ArrowArray* out) { return OpenScan::fill(self, "exportNext", out); },
          [](ArrowArrayStream* self) { return static_cast<OpenScan*>(self->private_data)->error.c_str(); },
          [](ArrowArrayStream* self) {
            delete static_cast<OpenScan*>(self->private_data);
            self->release = nullptr;
          },
          scan};
}

// Arrow's importer for Java ignores offsets. So each slice is widened to the start of its buffers,
// and Java is told how many rows to skip.
void widen(ArrowArray* array, std::vector<jlong>& offsets) {
  offsets.push_back(array->offset);
  array->length += std::exchange(array->offset, 0);
  if (array->length > INT32_MAX) {
    throw Error(CARBYNE_LIMIT_EXCEEDED, "An array is past the limit of 2^31 values. Write smaller batches.");
  }
  if (array->n_buffers > 0 && !array->buffers[0]) array->null_count = 0;
  for (std::int64_t i = 0; i < array->n_children; i++) widen(array->children[i], offsets);
  if (array->dictionary) widen(array->dictionary, offsets);
}

void add(const Resource& writer, const Resource& rows, Batch& batch) {
  std::vector<jlong> offsets;
  widen(batch.get(), offsets);
  Java java;
  jlongArray skipped = java.longs(offsets);
  java.call("add", "(" CLOSEABLE CLOSEABLE "J[J)V", writer.get(), rows.get(), address(batch.get()), skipped);
}

}  // namespace
}  // namespace carbyne

using namespace carbyne;

carbyne_status carbyne_scan(const char* location, const char* options, ArrowArrayStream* out) {
  return guarded(last_error, [&] {
    if (!out) throw Error(CARBYNE_INVALID_ARGUMENT, "The stream to fill is NULL.");
    *out = {};
    Java java;
    jobject reader = java.open("scan", "([B[B)" CLOSEABLE, java.text(location), java.text(options));
    *out = to_stream(new OpenScan{Resource(reader), {}});
  });
}

carbyne_status carbyne_create(const char* location, const char* options, ArrowSchema* schema) {
  return guarded(last_error, [&] {
    Schema columns = take<Schema>(schema);
    Java java;
    java.call("create", "([B[BJ)V", java.text(location), java.text(options), address(columns.get()));
  });
}

carbyne_status carbyne_write(const char* location, const char* options, ArrowArrayStream* rows, int64_t* written) {
  return guarded(last_error, [&] {
    Stream stream = take<Stream>(rows);
    Java java;
    Resource writer(java.open("write", "([B[B)" CLOSEABLE, java.text(location), java.text(options)));
    Resource imported(java.open("importSchema", "(J)" CLOSEABLE, address(stream.schema().get())));
    java.call("requireFit", "(" CLOSEABLE CLOSEABLE ")V", writer.get(), imported.get());
    while (Batch batch = stream.next()) {
      if (batch->length > 0) add(writer, imported, batch);
    }
    std::int64_t count = java.count("commit", "(" CLOSEABLE ")J", writer.get());
    if (written) *written = count;
  });
}

carbyne_status carbyne_delete(const char* location, const char* condition, int64_t* deleted) {
  return guarded(last_error, [&] {
    Java java;
    std::int64_t count = java.count("delete", "([B[B)J", java.text(location), java.text(condition));
    if (deleted) *deleted = count;
  });
}

const char* carbyne_last_error(void) { return last_error.c_str(); }
