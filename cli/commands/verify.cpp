// zeroword verify
#include <algorithm>

#include "cli/certificate_file.hpp"
#include "cli/client.hpp"
#include "cli/commands/commands.hpp"
#include "host/base/errors.hpp"
#include "host/codegen/package/verify.hpp"
#include "server/rpc/wire.hpp"
#include "zeroword/v1/catalog.grpc.pb.h"

namespace zeroword::cli {
namespace {

template <class Answer>
void print_verdict(const char* verdict, const Answer& answer, Format format) {
  Row fields{{"verdict", verdict},
             {"expression", Cell::formula(answer.expression())},
             {"bits", answer.bits()},
             {"proof", Cell::optional(answer.proof())},
             {"reason", Cell::optional(answer.reason())}};
  if (!is_for_people(format)) fields.push_back({"p", answer.number()});
  print_if_read([&] { write_record(format, fields); });
}

int check_certificate_file(const Arguments& arguments, Format format) {
  v1::CheckCertificateRequest request;
  request.set_certificate(read_certificate(arguments.text("check")));
  const v1::CertificateCheck check = Client(arguments).call(&v1::Catalog::Stub::CheckCertificate, request);
  print_verdict(check.valid() ? "prime" : "invalid certificate", check, format);
  return check.valid() ? 0 : 1;
}

Row kernel_row(const package::KernelVerdict& kernel) {
  return {{"kernel", printable(kernel.symbol)},
          {"file", printable(kernel.file)},
          {"verdict", !kernel.failure.empty() ? "not proved"
                      : kernel.is_tested_only ? "tested only"
                                              : "proved"},
          {"reason", Cell::optional(printable(kernel.failure))}};
}

// The files are here, so no service is asked.
int verify_kernels(const Arguments& arguments) {
  arguments.forbid_together("library", {"check", "certificate", "force"});
  if (!arguments.operands.empty()) throw InputError("--library takes no number: the header states the prime");
  const Format format = format_of(arguments);
  const std::vector<package::KernelVerdict> kernels = package::verify_directory(arguments.text("library"));
  print_if_read([&] {
    Table table(format, kernel_row({}));
    for (const package::KernelVerdict& kernel : kernels) table.add(kernel_row(kernel));
    table.finish();
  });
  return std::ranges::all_of(kernels, [](const auto& kernel) { return kernel.failure.empty(); }) ? 0 : 1;
}

int verify_number(const Arguments& arguments) {
  if (arguments.has("library")) return verify_kernels(arguments);
  arguments.forbid_together("check", {"certificate"});
  const Format format = format_of(arguments);
  if (arguments.has("check") != arguments.operands.empty()) {
    throw InputError("give either a number or --check FILE, or --library DIR; see 'zeroword verify --help'");
  }
  if (arguments.has("check")) return check_certificate_file(arguments, format);

  v1::VerifyNumberRequest request;
  request.set_number(rpc::utf8(arguments.operands.front()));
  const v1::Verdict verdict = Client(arguments).call(&v1::Catalog::Stub::VerifyNumber, request);
  const bool proved = verdict.primality() == v1::Verdict::PROVED;
  const bool probable = verdict.primality() == v1::Verdict::PROBABLE;
  if (proved && arguments.has("certificate")) write_certificate(arguments, verdict.certificate());
  print_verdict(proved ? "prime" : probable ? "probable prime" : "not prime", verdict, format);
  if (probable && arguments.has("certificate")) throw Error("--certificate: there is no proof to write");
  return proved || probable ? 0 : 1;
}

}  // namespace

Command verify_command() {
  return {
      .name = "verify",
      .summary = "Prove that a number is prime, or that a library's kernels are right",
      .operands = {"[PRIME]", 0, 1},
      .options = {{"certificate", "FILE", "write the proof to FILE"},
                  {"force", "", "let --certificate replace a file that is neither empty nor a certificate"},
                  {"check", "FILE", "check the certificate in FILE, instead of a number"},
                  {"library", "DIR",
                   "prove the kernels of the generated library in DIR, instead of a number"}},
      .notes =
          R"(The exit status is 1 where the number is not prime, the certificate not valid, or a kernel not proved.

Examples:
  zeroword verify '2^372*3^239-1' --certificate p751.proof
  zeroword verify --check p751.proof
  zeroword gen p751 --out p751 && zeroword verify --library p751)",
      .run = verify_number};
}

}  // namespace zeroword::cli
