// zeroword gen. The library is tuned on this machine, whatever --server says, unless --remote is given.
#include <algorithm>

#include "cli/client.hpp"
#include "cli/commands/commands.hpp"
#include "cli/kernel_flags.hpp"
#include "cli/signals.hpp"
#include "host/base/errors.hpp"
#include "host/codegen/library/templates.hpp"
#include "host/codegen/package/directory.hpp"
#include "host/primality/verify.hpp"
#include "server/rpc/wire.hpp"
#include "zeroword/v1/arithmetic.grpc.pb.h"

namespace zeroword::cli {
namespace {

v1::GenerateRequest generate_request(const Arguments& arguments) {
  v1::GenerateRequest request;
  request.set_prime(rpc::utf8(arguments.operands.front()));
  request.set_target(rpc::utf8(arguments.text("target", "auto")));
  request.set_name(rpc::utf8(arguments.text("name", "fp")));
  if (arguments.text("radix", "auto") != "auto")
    request.set_radix(static_cast<int>(arguments.number("radix", {1, 64}).value_or(0)));
  for (const std::string& name : arguments.names("algorithm")) request.add_algorithms(rpc::utf8(name));
  request.set_goal(goal_of(arguments));
  request.set_nonresidue(nonresidue_of(arguments));
  request.set_no_proof(arguments.has("no-proof"));
  request.set_language(rpc::utf8(arguments.text("language", "")));
  request.set_api(rpc::utf8(arguments.text("api", "")));
  request.set_ladder(arguments.has("ladder"));
  request.set_tower(static_cast<int>(arguments.number("tower", {4, 24}).value_or(0)));
  if (arguments.has("formula")) *request.mutable_formula() = formula_of(arguments);
  return request;
}

int generate_library(const Arguments& arguments) {
  const Format format = format_of(arguments);
  const Integer p = read_number(arguments.operands.front()).value;
  const v1::GenerateRequest request = generate_request(arguments);
  const std::string directory = arguments.text("out", request.name());
  field::require_name(request.name());
  if (!arguments.has("force")) package::require_room(directory, request.name(), p);

  const GracefulStop stop;
  Client client(arguments.has("remote") ? arguments : Arguments{{{"server", ""}}}, stop.token());
  if (arguments.has("remote") && !client.is_remote())
    throw InputError("--remote needs --server or ZEROWORD_SERVER");
  v1::GeneratedLibrary library;
  std::vector<field::SourceFile> files;
  client.stream(&v1::Arithmetic::Stub::Generate, request, [&](const v1::GenerateEvent& event) {
    if (event.has_library()) library = event.library();
    if (!event.has_piece()) return;
    if (files.empty() || files.back().name != event.piece().name()) files.push_back({event.piece().name()});
    files.back().text += event.piece().text();
  });
  if (!library.warning().empty()) warn(printable(library.warning()));
  if (package::yield_to_project(directory, files))
    warn("the directory has a CMakeLists.txt of its own, so the library's is not written");
  package::write_library(directory, request.name(), p, files, arguments.has("force"));

  std::vector<std::string> names(files.size());
  std::ranges::transform(files, names.begin(), &field::SourceFile::name);
  write_record(format, {{"directory", directory},
                        {"files", Cell::list(names)},
                        {"bits", p.bits()},
                        {"target", library.target()},
                        {"lanes", static_cast<int>(library.lanes())},
                        {"radix", library.radix()},
                        {"algorithm", library.algorithm()},
                        {"measured", library.measured()},
                        {"checked", library.checked()},
                        {"proved", library.proved()},
                        {"tested_only", Cell::optional(library.tested_only())}});
  return 0;
}

}  // namespace

Command gen_command() {
  return {
      .name = "gen",
      .summary = "Write constant-time Fp and Fp2 arithmetic for C, Rust or Python",
      .operands = {"PRIME", 1, 1},
      .options = {{"target", "TARGET",
                   "the instruction set (auto: x64 or aarch64 where it runs, else portable)"},
                  {"name", "NAME", "what every file, symbol, type and macro starts with (fp)"},
                  {"out", "DIR", "where the files go (NAME)"},
                  {"language", "c|rust|python", "a C library, a crate, or a package for pip (c)"},
                  {"api", "zeroword|sqisign", "sqisign adds the files that replace SQIsign's field layer"},
                  {"nonresidue", "N", "i^2 in Fp2 (-1 if p = 3 mod 4, else the least positive non-residue)"},
                  {"radix", "N", "the bits of a limb (auto: the fastest)"},
                  {"algorithm", "LIST", "OP=ALGORITHM for one operation, ALGORITHM for all (auto)"},
                  {"goal", "latency|throughput",
                   "auto times dependent calls, or independent ones (dependent)"},
                  {"ladder", "", "add the Montgomery ladder, and X25519 or X448 for their primes"},
                  {"tower", "DEGREE", "add the fields above Fp2 up to Fp4, Fp6, Fp8, Fp12 or Fp24"},
                  {"formula", "FILE", "add the functions of that file, or of a built-in set"},
                  {"no-proof", "", "do not prove the kernels: the header then says tested only"},
                  {"remote", "", "tune and check on the machine of --server"},
                  {"force", "", "replace edits, another prime's library, and other files"}},
      .notes = R"(`zeroword doctor` lists the targets, and `zeroword show` a prime's algorithms.
The kernels are proved before they are written; `zeroword verify --library DIR` does it again.
In DIR, `make` builds libNAME.a, `make check` tests it, and `make bench` times it.
With --ladder, OP may be ladder (one point) or ladder-lanes (a point in each lane).
With --tower, OP may be tower, whose algorithms are mixed, merged, lazy and plain.
With --formula, OP may be formula or formula.FUNCTION: fused, packed or plain.

Examples:
  zeroword gen p751 --out p751 && make -C p751 check
  zeroword gen p751 --language rust --name fq && cd fq && cargo test --offline
  zeroword gen p751 --language python --name fq && pip install ./fq
  zeroword gen sqisign-r2-lvl1 --api sqisign --out src/gf/opt/lvl1
  zeroword gen '5*2^248-1' --target avx512ifma --name fq
  zeroword gen p503 --target armv7 && make -C fp check CC=arm-linux-gnueabihf-gcc RUN=qemu-arm
  zeroword gen '2^255-19' --target avx2 --ladder
  zeroword gen bls12-381 --tower 12
  zeroword gen '3*2^324-1' --formula theta --target avx2
  zeroword gen p434 --algorithm mul=friendly,fp2-mul=lazy-karatsuba-rows)",
      .run = generate_library};
}

}  // namespace zeroword::cli
