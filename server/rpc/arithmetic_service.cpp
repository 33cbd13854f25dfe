// The handler of zeroword.v1.Arithmetic. The call's thread reads, a second writes, and a Pipeline lies
// between.
#include <fmt/format.h>
#include <malloc.h>

#include "host/base/cores.hpp"
#include "host/base/stop_scope.hpp"
#include "host/calc/calculator.hpp"
#include "host/calc/evaluator.hpp"
#include "host/calc/exchange.hpp"
#include "host/calc/pairer.hpp"
#include "host/calc/pipeline.hpp"
#include "host/calc/recent.hpp"
#include "host/calc/signatures.hpp"
#include "host/codegen/package/generate.hpp"
#include "host/codegen/run/cache.hpp"
#include "host/codegen/run/guest/execution.hpp"
#include "host/primality/verify.hpp"
#include "host/protocols/formulas.hpp"
#include "server/rpc/call.hpp"
#include "server/rpc/convert.hpp"
#include "server/rpc/wire.hpp"
#include "zeroword/v1/arithmetic.grpc.pb.h"

namespace zeroword::rpc {
namespace {

using CalculateStream = grpc::ServerReaderWriter<v1::CalculateResponse, v1::CalculateRequest>;

// A backend holds memory on its device.
constexpr std::size_t kRecentFields = 8, kRecentAccelerated = 2;

// Each batch passes through fresh buffers. By default glibc returns them to the system at once, and the page
// faults then cost a stream of inversions a fifth of its speed.
void keep_freed_buffers() {
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
  mallopt(M_TRIM_THRESHOLD, 64 << 20);
  mallopt(M_TOP_PAD, 16 << 20);
}

std::string key_of(const calc::BackendRequest& request, std::string_view kind) {
  std::string key =
      fmt::format("{} {} {} {}:{}", request.p.hex(), request.nonresidue, request.radix, kind.size(), kind);
  for (const std::string& name : request.algorithms) key += fmt::format("{}:{}", name.size(), name);
  return key;
}

Integer kernel_prime(const std::string& text) {
  const WrittenNumber prime = read_number(text);
  codegen::require_kernel_size(prime.value);  // before the test, which is slow for a large number
  require_probable_prime(prime);
  return prime.value;
}

calc::BackendRequest request_of_setup(const v1::CalculationSetup& setup) {
  calc::BackendRequest request{.radix = setup.radix(),
                               .algorithms = {setup.algorithms().begin(), setup.algorithms().end()},
                               .nonresidue = setup.nonresidue()};
  if (!setup.has_formula()) request.calculation = calc::find_calculation(setup.op());
  const bool is_exchange = request.calculation.kind == calc::Kind::kExchange;
  request.p = is_exchange ? calc::prime_of_exchange(request.calculation) : kernel_prime(setup.prime());
  if (is_exchange && !setup.prime().empty() && read_number(setup.prime()).value != request.p)
    throw InputError(fmt::format("{} has a prime of its own: give none", request.calculation.name));
  codegen::require_nonresidue(request.p, request.nonresidue);
  if (request.nonresidue == 0) request.nonresidue = codegen::default_nonresidue(request.p);
  if (request.calculation.kind == calc::Kind::kPairing) request.calculation = calc::pairing_over(request.p);
  if (request.calculation.kind == calc::Kind::kSignature) {
    protocols::sqisign::find_level(request.p);
    if (request.nonresidue != -1) throw InputError("SQIsign's field has i^2 = -1: leave out --nonresidue");
  }
  if (setup.has_formula())
    request.calculation = calc::formula_calculation(
        formulas_of(formula_file_of(setup.formula()), request.p, request.nonresidue), setup.op());
  return request;
}

void generate_library(const v1::GenerateRequest& message, const calc::Accelerator& gpu,
                      grpc::ServerWriter<v1::GenerateEvent>& writer, const std::stop_token& stop) {
  constexpr std::size_t kPieceBytes = 1 << 20;
  package::Request request{{.p = kernel_prime(message.prime()),
                            .target = message.target().empty() ? "auto" : message.target(),
                            .radix = message.radix(),
                            .algorithms = {message.algorithms().begin(), message.algorithms().end()},
                            .name = message.name().empty() ? "fp" : message.name(),
                            .goal = field::find_goal(message.goal()),
                            .nonresidue = message.nonresidue()},
                           message.ladder(),
                           message.tower()};
  codegen::require_nonresidue(request.field.p, message.nonresidue());
  request.wants_proof = !message.no_proof();
  if (!message.language().empty()) request.language = message.language();
  if (!message.api().empty()) request.api = message.api();
  if (message.has_formula())
    request.formulas = {message.formula().name(), formulas_of(formula_file_of(message.formula()),
                                                              request.field.p, message.nonresidue())};
  // Making a backend compares it with FLINT.
  const auto check_on_gpu = [&](const package::Request& wanted) -> std::optional<std::string> {
    if (auto obstacle = gpu.why_unavailable()) return obstacle;
    const auto check = [&](const calc::Calculation& each) {
      gpu.make({wanted.field.p, each, wanted.field.radix, wanted.field.algorithms, wanted.field.nonresidue});
    };
    for (const char* name : {"fp2-sqrt", "fp2-inv", "fp2-pow"}) check(calc::find_calculation(name));
    for (const formula::Formula& each : wanted.formulas.value_or(package::FormulaSet()).formulas) {
      if (!each.arguments.empty()) check(calc::formula_calculation({&each, 1}, each.name));
    }
    return std::nullopt;
  };
  const package::Library library =
      package::generate(request, gpu.make ? package::GpuCheck(check_on_gpu) : nullptr, stop);

  v1::GenerateEvent event;
  v1::GeneratedLibrary& summary = *event.mutable_library();
  summary.set_target(std::string(library.plan.target->name));
  summary.set_lanes(library.plan.target->lanes);
  summary.set_radix(library.plan.layout.radix());
  summary.set_algorithm(library.algorithms);
  summary.set_measured(library.is_measured);
  summary.set_checked(library.is_checked);
  summary.set_proved(library.tested_only.empty());
  summary.set_tested_only(library.tested_only);
  summary.set_warning(utf8(library.warning));
  send(writer, event);
  for (const field::SourceFile& file : library.files) {
    for (std::size_t at = 0; at < file.text.size(); at += kPieceBytes) {
      event.mutable_piece()->set_name(file.name);
      event.mutable_piece()->set_text(file.text.substr(at, kPieceBytes));
      send(writer, event);
    }
  }
}

void write_results(CalculateStream& stream, calc::Pipeline& pipeline, std::size_t result_bytes) {
  v1::CalculateResponse response;
  std::uint64_t rows_before = 0;
  try {
    while (std::optional<calc::Answer> answer = pipeline.pop()) {
      v1::ResultBatch& results = *response.mutable_results();
      results.set_values(std::move(answer->results.values));
      results.mutable_absent()->Assign(answer->results.absent.begin(), answer->results.absent.end());
      results.set_accelerated_rows(answer->accelerated_rows);
      if (!stream.Write(response)) throw Interrupted();
      if (answer->results.refusal) throw calc::BadOperand(rows_before, *answer->results.refusal);
      rows_before += results.values().size() / result_bytes;
    }
  } catch (const Interrupted&) {
    throw;
  } catch (const std::exception& error) {
    // No status can be sent while the other thread is reading, and the caller may be waiting for results.
    response.set_failure(utf8(error.what()));
    stream.Write(response);
    throw;
  }
}

void read_batches(CalculateStream& stream, calc::Pipeline& pipeline) {
  for (v1::CalculateRequest request; stream.Read(&request);) {
    if (!request.has_batch()) throw InputError("every request after the first must be a `batch`");
    v1::OperandBatch& batch = *request.mutable_batch();
    pipeline.push({std::move(*batch.mutable_operands()), {batch.pairs().begin(), batch.pairs().end()}});
  }
}

// Bad input is reported after the results before it, unless those fail.
void stream_through(CalculateStream& stream, calc::Pipeline& pipeline, std::size_t result_bytes) {
  std::exception_ptr read_failure, write_failure;
  std::jthread writer([&] {
    try {
      write_results(stream, pipeline, result_bytes);
    } catch (...) {
      write_failure = std::current_exception();
      pipeline.abort(write_failure);
    }
  });
  try {
    read_batches(stream, pipeline);
  } catch (...) {
    read_failure = std::current_exception();
  }
  pipeline.close();
  writer.join();
  if (write_failure) std::rethrow_exception(write_failure);
  if (read_failure) std::rethrow_exception(read_failure);
}

class ArithmeticService final : public v1::Arithmetic::Service {
 public:
  explicit ArithmeticService(Backend& backend) : backend_(backend) {}

  grpc::Status Calculate(grpc::ServerContext* context, CalculateStream* stream) override {
    return answer_stoppably(backend_, *context, [&](const std::stop_token& stop) {
      try {
        calculate(*stream, stop);
      } catch (const calc::BadOperand& bad) {
        context->AddTrailingMetadata("zeroword-bad-row", std::to_string(bad.row));
        context->AddTrailingMetadata("zeroword-bad-number", std::to_string(bad.number));
        throw;
      }
    });
  }

  grpc::Status Generate(grpc::ServerContext* context, const v1::GenerateRequest* request,
                        grpc::ServerWriter<v1::GenerateEvent>* writer) override {
    return answer_stoppably(backend_, *context, [&](const std::stop_token& stop) {
      const StopScope scope(stop);
      generate_library(*request, backend_.options.arithmetic, *writer, stop);
    });
  }

 private:
  void calculate(CalculateStream& stream, const std::stop_token& stop) {
    v1::CalculateRequest first;
    if (!stream.Read(&first) || !first.has_setup()) throw InputError("the first request must be a `setup`");
    const v1::CalculationSetup& setup = first.setup();
    const calc::BackendRequest request = request_of_setup(setup);
    const calc::Calculation& calculation = request.calculation;
    const bool is_pairing = calculation.kind == calc::Kind::kPairing;
    // What else decides the code.
    const std::string function =
        setup.has_formula() ? codegen::digest(setup.formula().SerializeAsString()) + setup.op() : "";
    const std::string target = setup.target().empty() ? "auto" : setup.target();
    const bool is_exchange = calculation.kind == calc::Kind::kExchange;
    if (is_exchange && target == "cuda") throw InputError("target cuda has no ladder");
    if (is_pairing && target == "cuda") throw InputError("target cuda has no pairing");
    const bool is_signature = calculation.kind == calc::Kind::kSignature;
    if (is_signature && target == "cuda") throw InputError("target cuda verifies no signature");

    v1::CalculateResponse response;
    v1::CalculationReady& ready = *response.mutable_ready();
    std::shared_ptr<const field::Field> field;
    std::unique_ptr<calc::Backend> processor;
    calc::Backends backends;
    // A radix or an algorithm that is chosen under `auto` is meant for the processor.
    if (target == "cuda" || (target == "auto" && calculation.kind < calc::Kind::kExchange &&
                             request.radix == 0 && request.algorithms.empty()))
      backends = with_accelerator(request, function);
    if (target == "cuda") {
      backends.accelerator = [loaded = backends.accelerator(stop)](const std::stop_token&) { return loaded; };
      ready.set_target(target);
      ready.set_lanes(1);
    } else {
      const field::Request wanted{.p = request.p,
                                  .target = target,
                                  .radix = request.radix,
                                  .algorithms = request.algorithms,
                                  .nonresidue = request.nonresidue};
      const std::string key = key_of(request, target + function);
      if (is_exchange) {
        const auto loaded =
            ladders_.get(key, [wanted] { return ladder::load(wanted, codegen::KernelCache()); }, stop);
        field = {loaded, &loaded->field()};
        processor = std::make_unique<calc::Exchanger>(*loaded);
      } else if (is_pairing) {
        const auto loaded = pairings_.get(
            key,
            [wanted] { return std::make_shared<const calc::PairingField>(field::likeliest_plan(wanted)); },
            stop);
        field = {loaded, &loaded->fields.field};
        processor = std::make_unique<calc::Pairer>(*loaded);
        ready.set_curve(pairing::describe(loaded->curve));
        ready.set_generators(loaded->generators);
      } else if (is_signature) {
        const auto loaded = signatures_.get(
            key,
            [wanted] { return std::make_shared<const calc::SignatureField>(field::likeliest_plan(wanted)); },
            stop);
        field = {loaded, &loaded->batch.field};
        processor = std::make_unique<calc::SignatureChecker>(*loaded);
      } else if (calculation.formula) {
        const auto loaded = formulas_.get(
            key, [wanted, calculation] { return calc::load_formula(wanted, *calculation.formula); }, stop);
        field = {loaded, &loaded->field()};
        processor = std::make_unique<calc::Evaluator>(*loaded);
      } else {
        field = fields_.get(
            key,
            [wanted] {
              return std::make_shared<const field::Field>(field::likeliest_plan(wanted),
                                                          codegen::KernelCache());
            },
            stop);
        processor = std::make_unique<calc::Calculator>(*field, calculation);
      }
      backends.processor = processor.get();
      backends.threads = static_cast<int>(
          std::min<std::uint32_t>(setup.threads() == 0 ? UINT32_MAX : setup.threads(), workers_.size()));
      if (field->is_in_guest()) backends.threads = 1;  // it answers one call at a time
      ready.set_emulator(codegen::emulator_of(*field->plan().target));
      ready.set_target(std::string(field->plan().target->name));
      ready.set_lanes(field->lanes());
      ready.set_threads(backends.threads);
    }
    ready.set_p(request.p.hex());
    ready.set_number_bytes((request.p.bits() + 7) / 8);
    ready.set_nonresidue(request.nonresidue);
    if (!stream.Write(response)) throw Interrupted();

    keep_freed_buffers();
    calc::Pipeline pipeline(request.p, calculation, std::move(backends), workers_, stop);
    stream_through(stream, pipeline, std::size_t{ready.number_bytes()} * calculation.result_numbers());
    // Reading also ends when the server stops, and that must not look like the end of the work.
    if (stop.stop_requested()) throw Interrupted();
  }

  // Touches no device until the accelerator is asked for.
  calc::Backends with_accelerator(const calc::BackendRequest& request, const std::string& function) {
    const auto make = [request, accelerator = backend_.options.arithmetic] {
      std::optional<std::string> obstacle;
      if (!accelerator.make) obstacle = "this zeroword was built without CUDA";
      if (accelerator.why_unavailable) obstacle = accelerator.why_unavailable();
      if (obstacle) throw InputError("target cuda is not available: " + *obstacle);
      return std::shared_ptr(accelerator.make(request));
    };
    const std::string key = key_of(request, function + std::string(request.calculation.name));
    return {.accelerator = [this, key,
                            make](const std::stop_token& stop) { return accelerated_.get(key, make, stop); },
            .on_accelerator_failure = [this, key] { accelerated_.forget(key); }};
  }

  Backend& backend_;
  calc::Recent<const field::Field> fields_{kRecentFields};
  calc::Recent<const ladder::Ladder> ladders_{kRecentFields};
  calc::Recent<const calc::PairingField> pairings_{kRecentFields};
  calc::Recent<const calc::SignatureField> signatures_{kRecentFields};
  calc::Recent<const formula::LoadedFormulas> formulas_{kRecentFields};
  calc::Recent<calc::Backend> accelerated_{kRecentAccelerated};
  calc::Workers workers_{usable_cores()};
};

}  // namespace

std::unique_ptr<grpc::Service> arithmetic_service(Backend& backend) {
  return std::make_unique<ArithmeticService>(backend);
}

}  // namespace zeroword::rpc
