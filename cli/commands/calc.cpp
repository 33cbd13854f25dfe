// zeroword calc. One thread parses and sends, while the other receives and prints.
#include <fmt/core.h>

#include <algorithm>
#include <thread>
#include <utility>

#include "cli/client.hpp"
#include "cli/commands/commands.hpp"
#include "cli/input.hpp"
#include "cli/kernel_flags.hpp"
#include "host/base/errors.hpp"
#include "host/base/unicode.hpp"
#include "host/calc/digits.hpp"
#include "host/calc/line_splitter.hpp"
#include "host/calc/pairer.hpp"
#include "host/calc/row_parser.hpp"
#include "host/primality/verify.hpp"
#include "host/protocols/formulas.hpp"
#include "server/rpc/convert.hpp"
#include "server/rpc/wire.hpp"
#include "zeroword/v1/arithmetic.grpc.pb.h"

namespace zeroword::cli {
namespace {

using CalcStream = grpc::ClientReaderWriter<v1::CalculateRequest, v1::CalculateResponse>;

// The line of each row, for a refusal that comes from the server. It grows only where lines are skipped.
class RowLines {
 public:
  void add_row(std::uint64_t line) {
    if (runs_.empty() || line_of(rows_) != line) runs_.push_back({rows_, line});
    ++rows_;
  }

  std::uint64_t line_of(std::uint64_t row) const {
    const auto run =
        std::find_if(runs_.rbegin(), runs_.rend(), [&](const Run& each) { return each.row <= row; });
    return run == runs_.rend() ? 0 : run->line + (row - run->row);
  }

 private:
  struct Run {
    std::uint64_t row, line;
  };

  std::vector<Run> runs_;
  std::uint64_t rows_ = 0;
};

void send_batch(CalcStream& stream, calc::Batch& batch) {
  if (batch.operands.empty()) return;
  v1::CalculateRequest request;
  request.mutable_batch()->mutable_operands()->swap(batch.operands);
  request.mutable_batch()->mutable_pairs()->Add(batch.pairs.begin(), batch.pairs.end());
  if (!stream.Write(request)) throw Interrupted();
  request.mutable_batch()->mutable_operands()->swap(batch.operands);
  batch.operands.clear();
  batch.pairs.clear();
}

void tell_unread_columns(const calc::Header& header) {
  for (const std::string& title : header.unread_titles()) {
    if (!title.empty())
      tell(fmt::format("The column '{}' names no operand, and is not read.", excerpt_of(title)));
  }
}

// Whatever has arrived is sent before more is awaited: a typed line goes alone, and a file in large batches.
void send_lines(CalcStream& stream, Input& input, calc::RowParser& parser, RowLines* row_lines,
                const std::stop_token& stop) {
  constexpr std::size_t kBatchBytes = 128 << 10;
  calc::LineSplitter lines;
  calc::Batch batch;
  bool has_told_columns = false;
  for (bool has_more = true; has_more;) {
    const std::string_view bytes = input.read(stop);
    has_more = !bytes.empty();
    lines.feed(bytes);
    try {
      while (const auto line = lines.next()) {
        const std::size_t size_before = batch.operands.size();
        parser.parse(*line, batch);
        if (parser.header() && !std::exchange(has_told_columns, true)) tell_unread_columns(*parser.header());
        if (row_lines != nullptr && batch.operands.size() > size_before)
          row_lines->add_row(lines.line_number());
        if (batch.operands.size() >= kBatchBytes) send_batch(stream, batch);
      }
    } catch (const InputError& error) {
      send_batch(stream, batch);
      throw InputError(fmt::format("line {}: {}", lines.line_number(), error.what()));
    }
    send_batch(stream, batch);
  }
}

void add_numbered_columns(Row& row, std::string_view name, int count) {
  for (int i = 0; i < count; ++i) row.push_back({fmt::format("{}{}", name, i), {}});
}

Row result_columns(const calc::Calculation& calculation) {
  if (calculation.kind != calc::Kind::kPairing && !calculation.formula)
    return calculation.result_numbers() == 1 ? Row{{"result", {}}} : Row{{"re", {}}, {"im", {}}};
  Row row;
  if (!calculation.formula) add_numbered_columns(row, "e", calculation.degree);
  if (calculation.formula) {
    for (const std::string& title : calc::column_titles(calculation.formula->results))
      row.push_back({title, {}});
  }
  return row;
}

// A header that the input of a pairing may have.
Row point_columns(const calc::Calculation& calculation) {
  Row row{{"x", {}}, {"y", {}}};
  for (const char* name : {"x", "y"}) add_numbered_columns(row, name, calculation.degree / 6);
  return row;
}

void append_verdict(std::string& text, std::string_view number) {
  text += number[0] == 1 ? "valid" : "invalid";
}

class ResultPrinter {
 public:
  ResultPrinter(Format format, const calc::Calculation& calculation, Row columns)
      : format_(format),
        append_(calculation.kind == calc::Kind::kExchange    ? calc::append_byte_string
                : calculation.kind == calc::Kind::kSignature ? append_verdict
                                                             : calc::append_hex),
        row_(std::move(columns)),
        table_(format, row_) {}

  void add(const v1::ResultBatch& results, std::size_t number_bytes) {
    std::string_view values = results.values();
    auto absent = results.absent().begin();
    text_.clear();
    for (std::uint32_t row = 0; values.size() >= row_.size() * number_bytes; ++row) {
      const bool exists = absent == results.absent().end() || *absent != row;
      if (!exists) ++absent;
      if (format_ == Format::kTable) {
        add_line(values, number_bytes, exists);
      } else {
        add_row(values, number_bytes, exists);
      }
      values.remove_prefix(row_.size() * number_bytes);
      ++rows_;
    }
    print(text_);
    flush_results();
  }

  std::uint64_t rows() const { return rows_; }

  // JSON is left visibly incomplete after a failure. A LaTeX table holds rows back, which must not be lost.
  void finish(bool has_failed) {
    if (format_ == Format::kLatex || (format_ != Format::kTable && !has_failed)) table_.finish();
  }

 private:
  void add_line(std::string_view values, std::size_t number_bytes, bool exists) {
    for (std::size_t i = 0; exists && i < row_.size(); ++i) {
      if (i > 0) text_ += ' ';
      append_(text_, values.substr(i * number_bytes, number_bytes));
    }
    text_ += exists ? "\n" : "none\n";
  }

  // In CSV an empty cell would be a blank line, which readers skip.
  void add_row(std::string_view values, std::size_t number_bytes, bool exists) {
    const bool has_null = format_ == Format::kJson || format_ == Format::kJsonLines;
    for (std::size_t i = 0; i < row_.size(); ++i) {
      std::string hex;
      append_(hex, values.substr(i * number_bytes, number_bytes));
      row_[i].value = exists ? Cell(std::move(hex)) : has_null ? Cell() : Cell("none");
    }
    table_.add(row_);
  }

  Format format_;
  void (*append_)(std::string& text, std::string_view bytes);
  Row row_;
  Table table_;
  std::string text_;
  std::uint64_t rows_ = 0;
};

v1::CalculateRequest setup_request(const Arguments& arguments) {
  v1::CalculateRequest request;
  v1::CalculationSetup& setup = *request.mutable_setup();
  setup.set_op(rpc::utf8(arguments.operands[0]));
  if (arguments.operands.size() > 1) setup.set_prime(rpc::utf8(arguments.operands[1]));
  setup.set_target(rpc::utf8(arguments.text("target")));
  setup.set_radix(static_cast<std::int32_t>(arguments.number("radix", {1, 64}).value_or(0)));
  if (arguments.text("threads", "auto") != "auto") setup.set_threads(*arguments.number("threads", {1, 1024}));
  for (const std::string& name : arguments.names("algorithm")) setup.add_algorithms(rpc::utf8(name));
  setup.set_nonresidue(nonresidue_of(arguments));
  if (arguments.has("formula")) *setup.mutable_formula() = formula_of(arguments);
  return request;
}

calc::Calculation named_calculation(const v1::CalculationSetup& setup) {
  if (!setup.has_formula()) return calc::find_calculation(setup.op());
  if (setup.prime().empty()) return {.name = setup.op(), .kind = calc::Kind::kFormula};
  return calc::formula_calculation(
      formulas_of(rpc::formula_file_of(setup.formula()), read_probable_prime(setup.prime()).value),
      setup.op());
}

int calculate_lines(const Arguments& arguments) {
  if (arguments.text("formula") == "-" && arguments.text("in", "-") == "-")
    throw InputError("--formula and the lines cannot both come from standard input");
  const v1::CalculateRequest setup = setup_request(arguments);
  const calc::Calculation named = named_calculation(setup.setup());
  const bool is_pairing = named.kind == calc::Kind::kPairing, wants_generators = arguments.has("generators");
  if (arguments.operands.size() == 1 && named.kind != calc::Kind::kExchange) {
    throw InputError(fmt::format("PRIME is missing, as in: zeroword calc {} {}", named.name,
                                 is_pairing                             ? "bls12-381"
                                 : named.kind == calc::Kind::kSignature ? "'3*2^324-1'"
                                                                        : "p751"));
  }
  if (wants_generators && (!is_pairing || arguments.has("in")))
    throw InputError("--generators reads no input, and is only for: zeroword calc pairing CURVE");
  const calc::Calculation calculation =
      is_pairing ? calc::pairing_over(read_probable_prime(arguments.operands[1]).value) : named;
  ResultPrinter printer(format_of(arguments), calculation,
                        wants_generators ? point_columns(calculation) : result_columns(calculation));
  Input input(arguments.text("in", "-"));
  std::exception_ptr input_failure;
  RowLines row_lines;

  const auto talk = [&](CalcStream& stream, grpc::ClientContext& context) {
    v1::CalculateResponse response;
    if (!stream.Write(setup) || !stream.Read(&response)) return;
    const std::size_t number_bytes = response.ready().number_bytes();
    if (number_bytes == 0) throw Error("the server did not describe the field");
    if (const v1::CalculationReady& ready = response.ready(); !ready.emulator().empty())
      tell(printable(fmt::format("Target {} is emulated by {}: its speed here means nothing.", ready.target(),
                                 ready.emulator())));
    if (wants_generators) {
      tell(printable(response.ready().curve()));
      v1::ResultBatch generators;
      generators.set_values(response.ready().generators());
      printer.add(generators, number_bytes);
      stream.WritesDone();
      return;
    }
    calc::RowParser parser(
        Integer::from_text(response.ready().p()), calculation,
        arguments.has("reduce") ? calc::LargeOperands::kReduce : calc::LargeOperands::kRefuse);
    std::jthread sender([&](const std::stop_token& stop) {
      try {
        send_lines(stream, input, parser, is_pairing ? &row_lines : nullptr, stop);
      } catch (...) {
        input_failure = std::current_exception();
      }
      stream.WritesDone();
    });
    try {
      while (stream.Read(&response)) {
        if (response.has_failure()) sender.request_stop();
        printer.add(response.results(), number_bytes);
      }
    } catch (...) {
      context.TryCancel();  // the sender may be blocked in a write
      throw;
    }
  };
  try {
    Client(arguments).converse(&v1::Arithmetic::Stub::Calculate, talk);
  } catch (const InputError& error) {
    // A refused row is the one after the last result.
    const std::string place = fmt::format("row {}: ", printer.rows());
    const std::string_view message = error.what();
    if (!message.starts_with(place)) throw;
    input_failure = std::make_exception_ptr(InputError(
        fmt::format("line {}: {}", row_lines.line_of(printer.rows()), message.substr(place.size()))));
  }
  printer.finish(input_failure != nullptr);
  if (input_failure) std::rethrow_exception(input_failure);
  return 0;
}

}  // namespace

Command calc_command() {
  return {
      .name = "calc",
      .summary = "Compute in Fp or Fp2 with the generated kernels, one operation a line",
      .operands = {"OP [PRIME]", 1, 2},
      .options = {{"in", "FILE", "read the lines there, and not from standard input"},
                  {"formula", "FILE", "OP is a function of that file, or of a built-in set"},
                  {"target", "TARGET", "auto, or one of those below"},
                  {"threads", "N", "CPU threads (auto: every core)"},
                  {"nonresidue", "N", "i^2 in Fp2 (-1 if p = 3 mod 4, else the least positive non-residue)"},
                  {"radix", "BITS", "the size of a limb, as for gen"},
                  {"algorithm", "LIST", "the algorithms, as for gen"},
                  {"reduce", "", "take operands modulo p, instead of refusing those of p and more"},
                  {"generators", "", "for pairing: describe the curve, and print a line of its generators"}},
      .notes = R"(OP and the numbers on each of its lines, in decimal or 0x hexadecimal:
  add sub mul                      a b
  neg half sqr inv sqrt is-square  a
  pow                              a exponent
  sop                              a0 b0 a1 b1 ..., for a0*b0 + a1*b1 + ...
With fp2- before OP, each element is two numbers: re im.
Below a header, such as e,a or im,re, the columns go by their names.
The inverse of 0 is 0. sqrt prints the even root, or "none".
With --formula, a line has the function's arguments in order, an Fp2 as re im.
x25519 and x448 take no PRIME. Their lines are `scalar u`, in RFC 7748's hexadecimal.
pairing takes a curve: bls12-381, bls24-509, 'bls12(SEED)' or 'bls24(SEED)'. Its lines are
x y of a point of G1, and then x0 x1 ... y0 y1 ... of a point of G2.
The standard points of bls12-377 need --nonresidue -5.
sqisign-verify takes a prime of SQIsign's round 3. Its lines are `pk sm` in hexadecimal,
as in NIST's known-answer files, and it prints valid or invalid.

Targets: portable x64 avx2 avx512 avx512ifma cuda armv7 armv7-neon aarch64 neon sve
avx512ifma-x1 avx512ifma-x2 sve-x1.
An Arm target that the processor lacks runs under qemu-user; auto never takes one.
ZEROWORD_SVE_BITS sets the length of the emulated SVE vectors (256).

Examples:
  echo 3 5 | zeroword calc mul p751
  zeroword calc fp2-mul bls12-381 --target x64 --in operands.csv
  echo 2 1 6 4 | zeroword calc xdbl p751 --formula montgomery-fp
  zeroword calc x25519 --in keys.txt
  zeroword calc pairing bls12-381 --generators | zeroword calc pairing bls12-381)",
      .run = calculate_lines};
}

}  // namespace zeroword::cli
