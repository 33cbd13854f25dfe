// The program: its commands, and the one place where an error becomes an exit status.
#include <unistd.h>

#include <cstdio>

#include "cli/commands/commands.hpp"
#include "cli/completion/candidates.hpp"
#include "cli/output/terminal.hpp"
#include "cli/signals.hpp"
#include "host/base/errors.hpp"
#include "server/rpc/wire.hpp"

namespace zeroword::cli {

Command program() {
  return {
      .name = "zeroword",
      .summary =
          "Finds, proves, stores and measures primes p = 2^x*m +/- 1 whose zero words save\n"
          "multiplications.",
      .options = {{"format", "FORMAT", "table (the default), csv, json, jsonl or latex"},
                  {"server", "HOST:PORT", "use the `zeroword serve` at this address ($ZEROWORD_SERVER)",
                   true},
                  {"token-file", "FILE", "the server's token ($ZEROWORD_TOKEN_FILE)"},
                  {"tls-ca", "FILE", "use TLS, and trust the authority in FILE ($ZEROWORD_TLS_CA)"},
                  {"tls", "", "use TLS, and trust the system's authorities ($ZEROWORD_TLS=1)"},
                  {"db", "URL", "use this PostgreSQL database, not the private one ($ZEROWORD_DB)"}},
      .notes = R"(Examples:
  zeroword search --primes 3..19 --bench
  zeroword list --bits 700..800 --sort cost --format csv
  zeroword show p751
  zeroword verify '2^372*3^239-1'

The private database and the kernel cache live in $ZEROWORD_HOME.
Exit status: 0 done, 1 failed or not prime, 2 bad input, 130 interrupted.)",
      .commands = {search_command(), jobs_command(), worker_command(), list_command(), show_command(),
                   verify_command(), import_command(), bench_command(), gen_command(), calc_command(),
                   serve_command(), db_command(), doctor_command(), completion_command(), manual_command()}};
}

namespace {

int fail(const std::exception& error, int status) {
  std::fflush(stdout);
  std::fprintf(stderr, "%s %s\n", styled("error:", Style::kRed, STDERR_FILENO).c_str(), error.what());
  return status;
}

int run_program(int count, const char* const* words) {
  int status = 0;
  try {
    handle_signals();
    rpc::silence_library_logs();
    status = dispatch(program(), std::string(rpc::version()), count, words);
    flush_results();
    return status;
  } catch (const ClosedPipe&) {
    return status;
  } catch (const Interrupted&) {
    return kInterruptedStatus;
  } catch (const InputError& error) {
    return fail(error, 2);
  } catch (const NotFoundError& error) {
    return fail(error, 2);
  } catch (const std::exception& error) {
    return fail(error, 1);
  }
}

}  // namespace
}  // namespace zeroword::cli

int main(int count, char** words) { return zeroword::cli::run_program(count, words); }
