// Recursive descent that evaluates as it reads: a whole number is computed, and an element is recorded. Each
// function is read once, after those that it calls.
#include "host/codegen/formula/parser.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <set>
#include <utility>

#include "host/base/errors.hpp"
#include "host/base/unicode.hpp"
#include "host/codegen/formula/tokens.hpp"
#include "host/codegen/library/addition_chain.hpp"
#include "host/number/notation.hpp"

namespace zeroword::formula {
namespace {

constexpr int kDeepestNesting = 64;
constexpr std::size_t kLongestName = 64;
constexpr std::size_t kMostFunctions = 1024;
constexpr std::size_t kMostConstantBits = 64 << 20;

// An element, a tuple, or else a whole number. A type is a Value whose elements have only a degree.
struct Value {
  std::optional<Term> element;
  std::shared_ptr<const std::vector<Value>> items;
  Integer whole;
  int size = 1;  // with all that it holds

  bool is_whole() const { return !element && !items; }
};

using Variables = std::map<std::string_view, Value>;

struct Definition {
  std::string_view name;
  std::span<const Line> lines;
  std::vector<Value> argument_types;
  Value result_type;
  int operations = 0;
  std::size_t constant_bits = 0;
  std::optional<Formula> formula;
};

struct File {
  SourceText source;
  int top_degree = 2;
  Variables constants;
  std::map<std::string_view, Definition> functions;
  int operations = 0;
  std::size_t constant_bits = 0;  // of every use of a whole number, since each makes a copy
};

bool is_keyword(std::string_view word) {
  static const std::set<std::string_view> words{
      "False", "None",     "True",  "and",    "as",   "assert", "async",  "await",    "break",
      "class", "continue", "def",   "del",    "elif", "else",   "except", "finally",  "for",
      "from",  "global",   "if",    "import", "in",   "is",     "lambda", "nonlocal", "not",
      "or",    "pass",     "raise", "return", "try",  "while",  "with",   "yield"};
  return words.contains(word);
}

std::string type_name(const Value& type) {
  if (!type.items) return type.is_whole() ? "a whole number" : type.element->degree == 1 ? "Fp" : "Fp2";
  std::vector<std::string> names;
  for (const Value& item : *type.items) names.push_back(type_name(item));
  return shortened(fmt::format("tuple[{}]", fmt::join(names, ", ")), 80);
}

std::string shape_of(const Value& type) {
  if (!type.items) return std::to_string(type.element->degree);
  std::string shape = "(";
  for (const Value& item : *type.items) shape += shape_of(item);
  return shape + ")";
}

// The type's shape, with what `next` gives for each of its elements.
template <typename Next>
Value filled(const Value& type, const Next& next) {
  if (!type.items) return {Term(next(type.is_whole() ? 1 : type.element->degree))};
  std::vector<Value> items;
  for (const Value& item : *type.items) items.push_back(filled(item, next));
  return {.items = std::make_shared<const std::vector<Value>>(std::move(items)), .size = type.size};
}

// Reads one function, or one line outside all.
class Reader {
 public:
  explicit Reader(File& file, std::string_view name = "")
      : file_(file), builder_(std::string(name)), variables_(name.empty() ? file.constants : locals_) {}

  void read_function(Definition& function) {
    const int operations_before = file_.operations;
    const std::size_t bits_before = file_.constant_bits;
    token_ = &function.lines[0].tokens[2];
    read_arguments(function);
    if (accept("->")) result_type_ = type();
    expect(":");
    const std::span<const Line> body = function.lines.subspan(1);
    if (!at_end() && !body.empty())
      file_.source.refuse(body[0].tokens[0].text, "this line is indented for no reason");
    if (!at_end()) statements();
    for (const Line& line : body) {
      token_ = line.tokens.data();
      if (line.indentation != body[0].indentation)
        refuse("this line is not indented as the function's first is");
      statements();
    }
    if (!has_returned_) file_.source.refuse(function.name, fmt::format("{} returns nothing", function.name));
    function.result_type = *result_type_;
    function.operations = file_.operations - operations_before;
    function.constant_bits = file_.constant_bits - bits_before;
    function.formula = std::move(builder_).finish();
    function.formula->signature = {std::move(arguments_), shape_of(*result_type_)};
  }

  void read_outside(const Line& line) {
    token_ = line.tokens.data();
    if (!line.indentation.empty()) refuse("this line is indented, but no function is open");
    statements();
  }

 private:
  [[noreturn]] void refuse(const std::string& cause, const Token* at = nullptr) const {
    file_.source.refuse((at != nullptr ? at : token_)->text, cause);
  }

  [[noreturn]] void refuse_token(std::string_view expected) const {
    const std::string_view text = token_->text;
    if (text == "^") refuse("'^' is not a power in Python: write **");
    if (text == "/" || text == "//") refuse("a formula cannot divide: take the inverse as an argument");
    if (is_keyword(text)) refuse(fmt::format("a formula is straight-line, and '{}' cannot stand here", text));
    refuse(fmt::format("expected {}, not {}", expected,
                       at_end() ? "the end of the line" : "'" + excerpt_of(text) + "'"));
  }

  bool at_end() const { return token_->kind == Token::Kind::kEndOfLine; }
  bool at_end_of_statement() const { return at_end() || token_->text == ";"; }
  bool accept(std::string_view text) {
    if (token_->text != text) return false;
    ++token_;
    return true;
  }
  void expect(std::string_view sign) {
    if (!accept(sign)) refuse_token(fmt::format("'{}'", sign));
  }

  std::string_view name() {
    if (token_->kind != Token::Kind::kName || is_keyword(token_->text)) refuse_token("a name");
    if (token_->text.size() > kLongestName)
      refuse(fmt::format("a name has at most {} characters", kLongestName));
    return token_++->text;
  }

  template <typename Read>
  Value nested(const Read& read) {
    if (++depth_ > kDeepestNesting) refuse(fmt::format("more than {} levels of nesting", kDeepestNesting));
    Value value = read();
    --depth_;
    return value;
  }

  // Items with commas between them, and perhaps after the last.
  template <typename Read>
  std::vector<Value> list(const Read& read) {
    std::vector<Value> items;
    do {
      const std::string_view next = token_->text;
      if (!items.empty() && (at_end_of_statement() || next == ")" || next == "]" || next == "=")) break;
      items.push_back(nested(read));
    } while (accept(","));
    return items;
  }

  Value tuple_of(std::vector<Value> items) const {
    int size = 1;
    for (const Value& item : items) size += item.size;
    if (size > 4 * kMostParameters)
      refuse(fmt::format("a tuple holds at most {} values", 4 * kMostParameters - 1));
    return {.items = std::make_shared<const std::vector<Value>>(std::move(items)), .size = size};
  }

  Value type() {
    if (accept("Fp")) return {Term{.degree = 1}};
    if (accept("Fp2")) return {Term{.degree = file_.top_degree}};
    if (!accept("tuple") && !accept("Tuple")) refuse_token("Fp, Fp2 or tuple[...]");
    expect("[");
    Value value = tuple_of(list([&] { return type(); }));
    expect("]");
    return value;
  }

  // Appends the value's elements, each with the degree that the type gives it.
  void flatten(const Value& value, const Value& type, std::vector<Term>& terms, const Token* at) {
    const bool fits =
        type.items ? value.items && value.items->size() == type.items->size()
                   : !value.items && (value.is_whole() || value.element->degree <= type.element->degree);
    if (!fits) refuse(fmt::format("this is {}, where {} is declared", type_name(value), type_name(type)), at);
    if (!type.items) {
      terms.emplace_back(element(value, at)).degree = type.element->degree;
      return;
    }
    for (std::size_t i = 0; i < type.items->size(); ++i)
      flatten((*value.items)[i], (*type.items)[i], terms, at);
  }

  void count_parameter() {
    count_operations(1, token_);
    if (++parameters_ > kMostParameters)
      refuse(fmt::format("a function has at most {} arguments and results", kMostParameters));
  }

  void read_arguments(Definition& function) {
    expect("(");
    while (!accept(")")) {
      const Token* at = token_;
      const std::string label(name());
      if (variables_.contains(label)) refuse(fmt::format("{} is an argument already", label), at);
      if (!accept(":")) refuse(fmt::format("{0} needs a type: write {0}: Fp or {0}: Fp2", label), at);
      const Value& declared = function.argument_types.emplace_back(type());
      arguments_.push_back({label, shape_of(declared)});
      int count = 0;
      variables_[at->text] = filled(declared, [&](int degree) {
        count_parameter();
        return builder_.argument(declared.items ? fmt::format("{}_{}", label, count++) : label, degree);
      });
      if (token_->text != ")") expect(",");
    }
  }

  void statements() {
    do {
      if (has_returned_) refuse("this comes after the function's return");
      statement();
      if (!at_end_of_statement()) refuse_token("an operator or the end of the line");
    } while (accept(";") && !at_end());
  }

  void statement() {
    if (accept("import") || accept("from")) {
      while (!at_end_of_statement()) ++token_;
    } else if (token_->kind == Token::Kind::kString) {
      while (token_->kind == Token::Kind::kString) ++token_;
    } else if (&variables_ == &locals_ && accept("return")) {
      return_results();
    } else {
      assignment();
    }
  }

  void return_results() {
    const Token* at = token_;
    const Value value = expressions();
    if (!result_type_) result_type_ = filled(value, [](int degree) { return Term{.degree = degree}; });
    std::vector<Term> terms;
    flatten(value, *result_type_, terms, at);
    for (std::size_t i = 0; i < terms.size(); ++i) {
      count_parameter();
      builder_.result(terms.size() == 1 ? "r" : fmt::format("r{}", i), terms[i]);
    }
    has_returned_ = true;
  }

  // The first '=' from here to the end of the statement, or null.
  const Token* next_equals() const {
    for (const Token* each = token_; each->kind != Token::Kind::kEndOfLine && each->text != ";"; ++each) {
      if (each->text == "=") return each;
      if (each->kind == Token::Kind::kName && each[1].text == "(") break;
    }
    return nullptr;
  }

  void assignment() {
    const Token* first = token_;
    const std::string_view sign = first->kind == Token::Kind::kName ? first[1].text : "";
    if (sign == "+=" || sign == "-=" || sign == "*=" || sign == "**=") {
      const Value before = primary();
      const Token* at = token_++;
      assign(first, operate(sign.substr(0, sign.size() - 1), before, expressions(), at));
      return;
    }
    if (sign == ":") {
      name();
      expect(":");
      const std::optional<Value> declared = accept("int") ? std::nullopt : std::optional(type());
      expect("=");
      const Token* at = token_;
      const Value value = expressions();
      std::vector<Term> unused;
      if (declared) flatten(value, *declared, unused, at);
      assign(first, value);
      return;
    }
    std::vector<const Token*> targets;
    while (const Token* equals = next_equals()) {
      if (is_keyword(token_->text)) refuse_token("");
      targets.push_back(std::exchange(token_, equals + 1));
    }
    if (targets.empty() && is_keyword(first->text)) refuse_token("");
    if (targets.empty()) refuse("a line holds an assignment, a return, a def or an import");
    const Value value = expressions();
    const Token* end = token_;
    for (const Token* target : targets) {
      token_ = target;
      bind(value);
      expect("=");
    }
    token_ = end;
  }

  // In Python, a name that a function binds is local to all of it.
  void assign(const Token* at, const Value& value) {
    if (globals_read_.contains(at->text))
      refuse(fmt::format("{} was read as a constant of the file, so this function cannot set it", at->text),
             at);
    count_constant_bits(value.whole.bits(), at);
    variables_[at->text] = value;
  }

  // Gives the value to the names here, which may be a tuple of them.
  void bind(const Value& value) {
    const Token* first = token_;
    const auto target = [&](const Value* item) {
      if (!accept("(")) {
        name();
        if (item != nullptr) assign(token_ - 1, *item);
        return Value();
      }
      if (item != nullptr) bind(*item);
      for (int open = 1; open > 0 && !at_end(); ++token_)
        open += token_->text == "(" ? 1 : token_->text == ")" ? -1 : 0;
      return Value();
    };
    const std::size_t count = list([&] { return target(nullptr); }).size();
    const bool is_tuple = count > 1 || token_[-1].text == ",";
    if (is_tuple && (!value.items || value.items->size() != count))
      refuse(fmt::format("{} cannot be unpacked into {} names", type_name(value), count), first);
    token_ = first;
    std::size_t next = 0;
    list([&] { return target(is_tuple ? &(*value.items)[next++] : &value); });
    if (token_->text != ")" && token_->text != "=") refuse_token("'='");
  }

  Value expressions() {
    std::vector<Value> items = list([&] { return sum(); });
    return items.size() == 1 && token_[-1].text != "," ? items[0] : tuple_of(std::move(items));
  }

  Value sum() {
    Value value = product();
    for (const Token* at = token_; accept("+") || accept("-"); at = token_)
      value = operate(at->text, value, product(), at);
    return value;
  }

  Value product() {
    Value value = factor();
    for (const Token* at = token_; accept("*"); at = token_) value = operate("*", value, factor(), at);
    if (token_->text == "^" || token_->text == "/" || token_->text == "//") refuse_token("");
    return value;
  }

  Value factor() {
    const Token* at = token_;
    const auto operand = [&] { return nested([&] { return factor(); }); };
    if (accept("-") || accept("+")) return operate(at->text, {}, operand(), at);
    Value base = primary();
    at = token_;
    return accept("**") ? operate("**", base, operand(), at) : base;
  }

  Value primary() {
    const Token* at = token_;
    if (at->kind == Token::Kind::kNumber) return {.whole = literal(token_++)};
    if (accept("(")) {
      Value value = expressions();
      expect(")");
      return value;
    }
    if (at->kind != Token::Kind::kName) refuse_token("a name, a number or '('");
    const std::string_view label = name();
    if (accept("(")) return call(at);
    for (const Variables* scope : {&variables_, &file_.constants}) {
      const auto variable = scope->find(label);
      if (variable == scope->end()) continue;
      if (scope != &variables_) globals_read_.insert(label);
      return variable->second;
    }
    refuse(fmt::format("{} has no value here", label), at);
  }

  Value call(const Token* at) {
    if (&variables_ != &locals_) refuse("outside a function, only whole numbers are computed", at);
    if (variables_.contains(at->text) || !file_.functions.contains(at->text))
      refuse(fmt::format("{} is not a function of this file", at->text), at);
    const Definition& callee = file_.functions.at(at->text);
    if (!callee.formula) refuse(fmt::format("this call of {} is recursive", at->text), at);
    std::vector<Term> terms;
    std::size_t count = 0;
    if (token_->text != ")") {
      list([&] {
        const Token* argument = token_;
        const Value value = sum();
        if (count < callee.argument_types.size())
          flatten(value, callee.argument_types[count], terms, argument);
        ++count;
        return Value();
      });
    }
    expect(")");
    if (count != callee.argument_types.size())
      refuse(fmt::format("{} takes {} arguments, not {}", at->text, callee.argument_types.size(), count), at);
    count_operations(callee.operations, at);
    count_constant_bits(callee.constant_bits, at);
    terms = builder_.call(*callee.formula, terms);
    std::size_t next = 0;
    return filled(callee.result_type,
                  [&](int degree) { return Term{&builder_, terms[next++].node, degree}; });
  }

  Integer literal(const Token* at) const {
    std::string digits(at->text);
    std::erase(digits, '_');
    const bool is_hex = digits.starts_with("0x") || digits.starts_with("0X");
    const std::size_t first = is_hex ? 2 : 0;
    if (digits.size() == first || digits.find_first_not_of(is_hex ? "0123456789abcdefABCDEF" : "0123456789",
                                                           first) != std::string::npos)
      refuse(fmt::format("'{}' is not a whole number in decimal or hexadecimal", excerpt_of(at->text)), at);
    if (!is_hex && digits[0] == '0' && digits.find_first_not_of('0') != std::string::npos)
      refuse("a decimal number cannot begin with 0", at);
    if (is_hex) digits[1] = 'x';
    require_bits(static_cast<int>(digits.size() - first), at);
    Integer value = Integer::from_text(digits);
    require_bits(value.bits(), at);
    return value;
  }

  void require_bits(const Integer& bits, const Token* at) const {
    if (bits > max_number_bits) refuse(fmt::format("a number has at most {} bits", max_number_bits), at);
  }

  void count_operations(int count, const Token* at) {
    file_.operations += count;
    if (file_.operations > kMostOperations)
      refuse(fmt::format("a file has at most {} operations, once its calls are expanded", kMostOperations),
             at);
  }

  void count_constant_bits(std::size_t bits, const Token* at) {
    file_.constant_bits += bits;
    if (file_.constant_bits > kMostConstantBits)
      refuse(fmt::format("a file's whole numbers take at most {} MiB, counting each use",
                         kMostConstantBits >> 23),
             at);
  }

  Term element(const Value& value, const Token* at) {
    if (value.items) refuse("a tuple is no element: unpack it first", at);
    count_constant_bits(value.whole.bits(), at);
    return value.element ? *value.element : builder_.constant(value.whole);
  }

  Value operate(std::string_view sign, const Value& a, const Value& b, const Token* at) {
    if (sign == "**") return power(a, b, at);
    count_operations(1, at);
    const auto apply = [&](const auto& x, const auto& y) {
      return sign == "+" ? x + y : sign == "-" ? x - y : x * y;
    };
    if (!a.is_whole() || !b.is_whole()) {
      const Term x = element(a, at);
      return {apply(x, element(b, at))};
    }
    Value value{.whole = apply(a.whole, b.whole)};
    require_bits(value.whole.bits(), at);
    return value;
  }

  Value power(const Value& base, const Value& exponent, const Token* at) {
    const Integer& n = exponent.whole;
    if (!exponent.is_whole() || n < 0) refuse("an exponent is a whole constant that is not negative", at);
    if (base.is_whole()) {
      count_operations(1, at);
      require_bits(n * (base.whole.bits() - 1), at);
      // Of 0, 1 and −1, only the exponent's parity matters.
      Value value{.whole = base.whole.pow(n > max_number_bits ? 2 + n.low_word() % 2 : n.low_word())};
      require_bits(value.whole.bits(), at);
      return value;
    }
    const field::AdditionChain chain = field::addition_chain(n);
    count_operations(std::max(1, chain.squarings() + chain.multiplications()), at);
    std::vector<Term> slots(chain.slots(), element(base, at));
    slots[0].node = builder_.constant(1).node;
    for (const field::ChainStep& step : chain.steps) {
      Term value = slots[step.from];
      for (int i = 0; i < step.squarings; ++i) value = square(value);
      slots[step.to] = step.factor < 0 ? value : value * slots[step.factor];
    }
    return {slots[chain.steps.back().to]};
  }

  File& file_;
  Builder builder_;
  Variables locals_;
  Variables& variables_;
  std::set<std::string_view> globals_read_;
  const Token* token_ = nullptr;
  int depth_ = 0;
  int parameters_ = 0;
  std::vector<Signature::Argument> arguments_;
  std::optional<Value> result_type_;
  bool has_returned_ = false;
};

// Callees first. A callee that is still waiting is recursive, which its caller reports.
void read_with_callees(File& file, Definition& root, std::set<const Definition*>& seen) {
  std::vector<std::pair<Definition*, bool>> waiting{{&root, false}};
  while (!waiting.empty()) {
    const auto [function, has_callees] = waiting.back();
    waiting.pop_back();
    if (has_callees) Reader(file, function->name).read_function(*function);
    if (!seen.insert(function).second) continue;
    waiting.emplace_back(function, true);
    for (const Line& line : function->lines) {
      for (const Token& token : line.tokens) {
        const auto callee = file.functions.find(token.text);
        if (callee != file.functions.end() && (&token)[1].text == "(")
          waiting.emplace_back(&callee->second, false);
      }
    }
  }
}

}  // namespace

std::vector<Formula> parse_formulas(std::string_view text, std::string_view name, int top_degree) {
  if (text.size() > kMostFileBytes)
    throw InputError(fmt::format("{}: a formula file has at most 1 MiB", excerpt_of(name, 200)));
  File file{{text, name}, top_degree};
  const std::vector<Line> lines = file.source.lines();
  std::vector<Definition*> functions;
  for (auto line = lines.begin(); line != lines.end();) {
    if (line->tokens[0].text != "def" || !line->indentation.empty()) {
      Reader(file).read_outside(*line++);
      continue;
    }
    const Token& label = line->tokens[1];
    if (label.kind != Token::Kind::kName || is_keyword(label.text) || label.text.size() > kLongestName)
      file.source.refuse(label.text, fmt::format("expected a name of at most {} characters", kLongestName));
    if (functions.size() == kMostFunctions)
      file.source.refuse(label.text, fmt::format("a file has at most {} functions", kMostFunctions));
    const auto end =
        std::find_if(line + 1, lines.end(), [](const Line& each) { return each.indentation.empty(); });
    const auto [entry, is_new] = file.functions.try_emplace(label.text, Definition{label.text, {line, end}});
    if (!is_new) file.source.refuse(label.text, fmt::format("{} is defined twice", label.text));
    functions.push_back(&entry->second);
    line = end;
  }
  std::set<const Definition*> seen;
  for (Definition* function : functions) read_with_callees(file, *function, seen);
  std::vector<Formula> formulas;
  for (Definition* function : functions) {
    if (!function->name.starts_with('_')) formulas.push_back(std::move(*function->formula));
  }
  if (formulas.empty())
    file.source.refuse(text.substr(text.size()),
                       "the file defines no function, but for any whose name begins with an underscore");
  return formulas;
}

}  // namespace zeroword::formula
