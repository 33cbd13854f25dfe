// The handler of zeroword.v1.Arithmetic.
#include "host/calc/calculator.hpp"
#include "host/primality/verify.hpp"
#include "server/rpc/call.hpp"
#include "zeroword/v1/arithmetic.grpc.pb.h"

namespace zeroword::rpc {
namespace {

using CalculateStream = grpc::ServerReaderWriter<v1::CalculateResponse, v1::CalculateRequest>;

field::Plan plan_of(const v1::CalculationSetup& setup) {
  const WrittenNumber number = read_number(setup.prime());
  kernels::require_kernel_size(number.value);  // before the test, which is slow for a large number
  require_probable_prime(number);
  return field::likeliest_plan({.p = number.value,
                                .target = setup.target().empty() ? "auto" : setup.target(),
                                .radix = setup.radix(),
                                .algorithms = {setup.algorithms().begin(), setup.algorithms().end()}});
}

v1::CalculateResponse ready_response(const field::Field& field) {
  v1::CalculateResponse response;
  v1::CalculationReady& ready = *response.mutable_ready();
  ready.set_p(field.plan().layout.p().hex());
  ready.set_number_bytes(field.bytes());
  ready.set_target(std::string(field.plan().target->name));
  ready.set_lanes(field.lanes());
  ready.set_nonresidue(field.plan().layout.nonresidue());
  return response;
}

v1::CalculateResponse results_response(calc::Results results) {
  v1::CalculateResponse response;
  response.mutable_results()->set_values(std::move(results.values));
  response.mutable_results()->mutable_absent()->Add(results.absent.begin(), results.absent.end());
  return response;
}

void calculate(CalculateStream& stream, const std::stop_token& stop) {
  const auto reply = [&](const v1::CalculateResponse& response) {
    if (!stream.Write(response)) throw Interrupted();
  };
  v1::CalculateRequest request;
  if (!stream.Read(&request) || !request.has_setup()) throw InputError("the first request must be a `setup`");
  const calc::Calculation& calculation = calc::find_calculation(request.setup().op());
  const field::Field field(plan_of(request.setup()), kernels::KernelCache());
  calc::Calculator calculator(field, calculation);
  reply(ready_response(field));
  while (stream.Read(&request)) {
    if (!request.has_batch()) throw InputError("every request after the first must be a `batch`");
    const auto& pairs = request.batch().pairs();
    reply(results_response(calculator.run(request.batch().operands(),
                                          {pairs.data(), static_cast<std::size_t>(pairs.size())}, stop)));
  }
  // Reading also ends when the server stops, and that must not look like the end of the work.
  if (stop.stop_requested()) throw Interrupted();
}

class ArithmeticService final : public v1::Arithmetic::Service {
 public:
  explicit ArithmeticService(Backend& backend) : backend_(backend) {}

  grpc::Status Calculate(grpc::ServerContext* context, CalculateStream* stream) override {
    return answer_stoppably(backend_, *context,
                            [&](const std::stop_token& stop) { calculate(*stream, stop); });
  }

 private:
  Backend& backend_;
};

}  // namespace

std::unique_ptr<grpc::Service> arithmetic_service(Backend& backend) {
  return std::make_unique<ArithmeticService>(backend);
}

}  // namespace zeroword::rpc
