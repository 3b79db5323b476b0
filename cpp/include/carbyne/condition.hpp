// Conditions on rows, as in: Column("seconds") > 60 && !Column("note").is_null().
#ifndef CARBYNE_CONDITION_HPP
#define CARBYNE_CONDITION_HPP

#include <charconv>
#include <cmath>
#include <cstddef>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

namespace carbyne {
namespace detail {

inline std::string quoted(std::string_view text) {
  std::string json = "\"";
  for (char each : text) {
    auto code = static_cast<unsigned char>(each);
    if (code < ' ' || each == '"' || each == '\\') {
      json.append("\\u00").append({"0123456789abcdef"[code >> 4], "0123456789abcdef"[code & 15]});
    } else {
      json += each;
    }
  }
  return json + '"';
}

template <typename Items, typename ToJson>
std::string joined(const Items& items, ToJson to_json) {
  std::string json;
  for (const auto& item : items) json.append(json.empty() ? "" : ",").append(to_json(item));
  return json;
}

}  // namespace detail

// A boolean, a number or text. Text also spells a decimal, a date or time in ISO 8601, or binary in hex.
class Value {
 public:
  // A null pointer becomes JSON's null, which is refused with the advice to use is_null.
  Value(const char* text) : json_(text ? detail::quoted(text) : "null") {}
  Value(std::nullptr_t) = delete;
  Value(const std::string& text) : json_(detail::quoted(text)) {}
  Value(std::string_view text) : json_(detail::quoted(text)) {}

  template <typename Number, typename = std::enable_if_t<std::is_arithmetic_v<Number>>>
  Value(Number number) {
    if constexpr (std::is_same_v<Number, bool>) {
      json_ = number ? "true" : "false";
    } else if constexpr (std::is_integral_v<Number>) {
      json_ = std::to_string(number);
    } else if (!std::isfinite(number)) {
      json_ = detail::quoted(std::isnan(number) ? "NaN" : number > 0 ? "Infinity" : "-Infinity");
    } else {
      char digits[32];
      auto written = std::to_chars(digits, digits + sizeof digits, static_cast<double>(number),
                                   std::chars_format::scientific);
      json_.assign(digits, written.ptr);
    }
  }

  const std::string& json() const { return json_; }

 private:
  std::string json_;
};

// A condition has the same meaning as in Spark: a null passes only is_null, and NaN is the largest
// number.
class Condition {
 public:
  // SQL's TEXT_MATCH.
  static Condition text_match(std::string_view query) { return {"text match", detail::quoted(query)}; }

  Condition operator!() const { return {"not", json()}; }
  Condition operator&&(const Condition& other) const { return join("and", other); }
  Condition operator||(const Condition& other) const { return join("or", other); }

  std::string json() const { return "[\"" + operation_ + "\"," + operands_ + "]"; }

 private:
  friend class Column;

  Condition(std::string operation, std::string operands)
      : operation_(std::move(operation)), operands_(std::move(operands)) {}

  // A run of one operator stays flat, since nesting is limited.
  Condition join(const std::string& operation, const Condition& other) const {
    auto part = [&](const Condition& side) { return side.operation_ == operation ? side.operands_ : side.json(); };
    return {operation, part(*this) + "," + part(other)};
  }

  std::string operation_;
  std::string operands_;
};

// A column or, as in "payer.town", a field of a struct.
class Column {
 public:
  explicit Column(std::string_view name) : name_(detail::quoted(name)) {}

  Condition operator==(const Value& value) const { return test("=", value.json()); }
  Condition operator!=(const Value& value) const { return test("!=", value.json()); }
  Condition operator<(const Value& value) const { return test("<", value.json()); }
  Condition operator<=(const Value& value) const { return test("<=", value.json()); }
  Condition operator>(const Value& value) const { return test(">", value.json()); }
  Condition operator>=(const Value& value) const { return test(">=", value.json()); }

  Condition in(const std::vector<Value>& values) const {
    return test("in", "[" + detail::joined(values, [](const Value& each) { return each.json(); }) + "]");
  }
  Condition is_null() const { return {"is null", name_}; }
  Condition starts_with(std::string_view text) const { return test("starts with", detail::quoted(text)); }
  Condition ends_with(std::string_view text) const { return test("ends with", detail::quoted(text)); }
  Condition contains(std::string_view text) const { return test("contains", detail::quoted(text)); }

 private:
  Condition test(const char* operation, const std::string& operand) const {
    return {operation, name_ + "," + operand};
  }

  std::string name_;
};

}  // namespace carbyne
#endif
