// Carbyne's tables for C++17. Everything here is an inline wrapper of carbyne.h, so one build of
// the library works with any compiler.
#ifndef CARBYNE_HPP
#define CARBYNE_HPP

#include <cstdint>
#include <map>
#include <optional>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "carbyne.h"
#include "condition.hpp"

namespace carbyne {

// Any failure. Its message names the thing, the cause and the remedy.
class CARBYNE_API Error : public std::runtime_error {
 public:
  Error(carbyne_status status, const std::string& message) : std::runtime_error(message), status_(status) {}
  carbyne_status status() const noexcept { return status_; }

 private:
  carbyne_status status_;
};

// Owns one of Arrow's C structs. Code that is given get() may fill the struct, or take over its
// contents.
template <typename Struct>
class Owned {
 public:
  Owned() = default;
  Owned(Owned&& other) noexcept : raw_(std::exchange(other.raw_, Struct{})) {}
  Owned& operator=(Owned other) noexcept {
    std::swap(raw_, other.raw_);
    return *this;
  }
  ~Owned() {
    if (raw_.release) raw_.release(&raw_);
  }

  explicit operator bool() const noexcept { return raw_.release != nullptr; }
  Struct* get() noexcept { return &raw_; }
  const Struct* operator->() const noexcept { return &raw_; }

 private:
  Struct raw_{};
};

using Schema = Owned<ArrowSchema>;

// A struct array, with a child for each column.
using Batch = Owned<ArrowArray>;

// Any Arrow stream. Arrow C++ takes one in ImportRecordBatchReader, and fills one in ExportRecordBatchReader.
class Stream : public Owned<ArrowArrayStream> {
 public:
  Schema schema() {
    Schema result;
    check(open()->get_schema(get(), result.get()));
    return result;
  }

  // The next batch, which is false at the end.
  Batch next() {
    Batch result;
    check(open()->get_next(get(), result.get()));
    return result;
  }

 private:
  ArrowArrayStream* open() {
    if (!*this) throw Error(CARBYNE_INVALID_ARGUMENT, "The stream was moved or released. Open another.");
    return get();
  }

  void check(int code) {
    if (code == 0) return;
    const char* message = get()->get_last_error(get());
    throw Error(CARBYNE_STREAM_FAILED, message ? message : "The stream failed with code " + std::to_string(code));
  }
};

namespace detail {

inline void check(carbyne_status status) {
  if (status != CARBYNE_OK) throw Error(status, carbyne_last_error());
}

inline std::string array(const std::vector<std::string>& names) { return "[" + joined(names, quoted) + "]"; }

template <typename ToJson>
std::string object(const std::map<std::string, std::string>& entries, ToJson to_json) {
  auto entry = [&](const auto& each) { return detail::quoted(each.first) + ":" + to_json(each.second); };
  return "{" + joined(entries, entry) + "}";
}

}  // namespace detail

// What to read. Each step gives a new scan, and the limit counts rows that pass every condition.
class Scan {
 public:
  [[nodiscard]] Scan select(const std::vector<std::string>& columns) const {
    return with("columns", detail::array(columns));
  }
  [[nodiscard]] Scan limit(std::int64_t rows) const { return with("limit", std::to_string(rows)); }
  [[nodiscard]] Scan version(std::int64_t number) const { return with("version", std::to_string(number)); }
  [[nodiscard]] Scan as_of(const std::string& iso_time) const { return with("as_of", detail::quoted(iso_time)); }

  [[nodiscard]] Scan where(const Condition& condition) const {
    Condition both = condition_ ? *condition_ && condition : condition;
    Scan narrowed = with("where", both.json());
    narrowed.condition_ = both;
    return narrowed;
  }

  // Reads the version that is newest now, unless another was chosen.
  Stream open() const {
    Stream rows;
    std::string options = detail::object(options_, [](const std::string& json) { return json; });
    detail::check(carbyne_scan(location_.c_str(), options.c_str(), rows.get()));
    return rows;
  }

 private:
  friend class Table;

  explicit Scan(std::string location) : location_(std::move(location)) {}

  Scan with(const char* key, std::string json) const {
    Scan changed = *this;
    changed.options_[key] = std::move(json);
    return changed;
  }

  std::string location_;
  std::map<std::string, std::string> options_;
  std::optional<Condition> condition_;
};

// A table, by its location. Each write is one commit, and returns its number of rows.
class Table {
 public:
  explicit Table(std::string location) : location_(std::move(location)) {
    if (location_.find('\0') != std::string::npos) {
      throw Error(CARBYNE_INVALID_ARGUMENT, "A location cannot hold a NUL character.");
    }
  }

  // The properties are those of SQL's TBLPROPERTIES, such as SORT_COLUMNS.
  static Table create(std::string location, Schema schema, const std::vector<std::string>& partition_by = {},
                      const std::map<std::string, std::string>& properties = {}) {
    std::string options = "{\"partition_by\":" + detail::array(partition_by) +
                          ",\"properties\":" + detail::object(properties, detail::quoted) + "}";
    Table table(std::move(location));
    detail::check(carbyne_create(table.location_.c_str(), options.c_str(), schema.get()));
    return table;
  }

  Scan scan() const { return Scan(location_); }

  std::int64_t append(Stream rows) const { return write(rows, "{}"); }

  // An idempotent append: a table commits only the first of the writes that have the same label.
  std::int64_t append(Stream rows, const std::string& label) const {
    return write(rows, "{\"label\":" + detail::quoted(label) + "}");
  }

  std::int64_t overwrite(Stream rows) const { return write(rows, "{\"overwrite\":true}"); }

  std::int64_t remove(const Condition& condition) const {
    std::int64_t deleted = 0;
    detail::check(carbyne_delete(location_.c_str(), condition.json().c_str(), &deleted));
    return deleted;
  }

 private:
  std::int64_t write(Stream& rows, const std::string& options) const {
    std::int64_t written = 0;
    detail::check(carbyne_write(location_.c_str(), options.c_str(), rows.get(), &written));
    return written;
  }

  std::string location_;
};

}  // namespace carbyne
#endif
