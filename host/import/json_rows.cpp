// JSON, an element at a time. The scanner only finds where each ends; nlohmann's parser reads it.
#include <nlohmann/json.hpp>

#include "host/import/formats.hpp"
#include "host/number/text.hpp"

namespace zeroword::importing {
namespace {

constexpr int kDeepestJson = 64;

void add_json_rows(const nlohmann::json& element, std::uint64_t line, std::vector<Row>& rows) {
  if (element.is_string()) return rows.push_back({.line = line, .expression = element.get<std::string>()});
  if (!element.is_object())
    refuse_line(line, "expected an object or a prime, not " + excerpt_of(element.dump()));
  Row row{.line = line};
  std::vector<Column> columns;
  const nlohmann::json* list = nullptr;
  for (const auto& item : element.items()) {
    const Column column = column_named(item.key());
    if (column == &Row::p && item.value().is_array()) list = &item.value();
    if (column == nullptr || !item.value().is_string()) continue;
    row.*column = trim_blanks(item.value().get_ref<const std::string&>());
    columns.push_back(column);
  }
  if (columns_give_a_prime(columns) || list == nullptr) return rows.push_back(std::move(row));
  for (const nlohmann::json& inner : *list) add_json_rows(inner, line, rows);  // {"primes": […]}
}

class JsonFormat final : public RowFormat {
 public:
  void add(std::string_view text, std::uint64_t line, std::vector<Row>& rows) override {
    for (std::size_t i = 0; i < text.size();) {
      if (element_.empty()) first_line_ = line;
      const std::string_view token = text.substr(i, token_size(text.substr(i), line));
      i += token.size();
      take(token, line);
      if (depth_ == 0 && !element_.empty()) parse_element(rows);
    }
    last_line_ = line;
  }

  void finish(std::vector<Row>&) override {
    if (in_array_ || depth_ > 0) refuse_line(last_line_, "the JSON breaks off here: the file is incomplete");
  }

 private:
  static std::size_t token_size(std::string_view text, std::uint64_t line) {
    if (text[0] != '"') return std::clamp<std::size_t>(text.find_first_of(" \t,:[]{}\""), 1, text.size());
    for (std::size_t i = 1; i < text.size(); i += text[i] == '\\' ? 2 : 1) {
      if (text[i] == '"') return i + 1;
    }
    refuse_line(line, "a JSON string is never closed");
  }

  void take(std::string_view token, std::uint64_t line) {
    const char first = token[0];
    if (first == ' ' || first == '\t' || (depth_ == 0 && first == ',')) return;
    if (depth_ == 0 && first == (in_array_ ? ']' : '[')) {
      in_array_ = !in_array_;
      return;
    }
    if (first == '[' || first == '{') ++depth_;
    if ((first == ']' || first == '}') && depth_ > 0) --depth_;
    // As text, a number keeps the digits that a double would lose.
    const bool is_number = first == '-' || (first >= '0' && first <= '9');
    element_ += is_number ? '"' + std::string(token) + '"' : std::string(token);
    if (depth_ > kDeepestJson) refuse_line(line, "the JSON is nested more than 64 levels deep");
    if (element_.size() > kLongestRow) refuse_line(first_line_, "one JSON element has at most 32 MiB");
  }

  void parse_element(std::vector<Row>& rows) {
    const nlohmann::json element = nlohmann::json::parse(element_, nullptr, false);
    if (element.is_discarded()) refuse_line(first_line_, "this is not valid JSON: " + excerpt_of(element_));
    element_.clear();
    add_json_rows(element, first_line_, rows);
  }

  std::string element_;
  int depth_ = 0;  // within the element
  bool in_array_ = false;
  std::uint64_t first_line_ = 0;
  std::uint64_t last_line_ = 0;
};

}  // namespace

std::unique_ptr<RowFormat> json_format() { return std::make_unique<JsonFormat>(); }

}  // namespace zeroword::importing
