// zeroword serve
#include <sys/resource.h>

#include <csignal>
#include <cstdlib>

#include "cli/client.hpp"
#include "cli/commands/commands.hpp"
#include "cli/connection.hpp"
#include "cli/signals.hpp"
#include "host/base/errors.hpp"

namespace zeroword::cli {
namespace {

void accept_tokens(const Arguments& arguments, const std::string& flag, const std::string& variable,
                   guard::Role role, guard::Tokens& tokens) {
  const GivenTokens given = given_tokens(arguments, flag, variable);
  for (const std::string& token : given.tokens) tokens.add(token, role, given.source);
  // A failed $(cat FILE) must not leave the server open.
  for (const std::string& name : {variable, variable + "_FILE"}) {
    if (given.tokens.empty() && std::getenv(name.c_str()) != nullptr) {
      throw InputError(name + " is empty: give it a value, or unset it");
    }
  }
  unsetenv(variable.c_str());  // the compiler and PostgreSQL would inherit it
}

guard::Policy policy_of(const Arguments& arguments) {
  if (arguments.has("tls") || arguments.has("tls-ca")) {
    throw InputError("--tls and --tls-ca are for clients: serve takes --tls-cert and --tls-key");
  }
  if (arguments.has("tls-cert") != arguments.has("tls-key")) {
    throw InputError("--tls-cert and --tls-key need each other");
  }
  guard::Policy policy;
  if (arguments.has("tls-cert")) {
    policy.tls = guard::read_identity(arguments.text("tls-cert"), arguments.text("tls-key"));
  }
  accept_tokens(arguments, "token-file", "ZEROWORD_TOKEN", guard::Role::kFull, policy.tokens);
  accept_tokens(arguments, "read-token-file", "ZEROWORD_READ_TOKEN", guard::Role::kReadOnly, policy.tokens);
  policy.log = guard::Log(guard::parse_log_level(arguments.text("log-level", "info")));
  if (const auto calls = arguments.number("max-calls", {1, 10'000}))
    policy.max_calls = static_cast<int>(*calls);
  if (const auto size = arguments.number("max-buffer-mb", {64, 1 << 20})) {
    policy.max_buffer_mebibytes = static_cast<int>(*size);
  }
  if (const auto time = arguments.number("max-stall", {1, 86'400}))
    policy.stall = std::chrono::seconds(*time);
  if (const auto time = arguments.number("grace", {0, 3'600})) policy.grace = std::chrono::seconds(*time);
  return policy;
}

// Each connection takes a descriptor, and the usual soft limit is 1,024.
void allow_all_descriptors() {
  rlimit limit{};
  if (getrlimit(RLIMIT_NOFILE, &limit) != 0) return;
  limit.rlim_cur = std::max(limit.rlim_cur, std::min<rlim_t>(limit.rlim_max, 1 << 16));
  setrlimit(RLIMIT_NOFILE, &limit);
}

int run_server(const Arguments& arguments) {
  if (arguments.has("server")) throw InputError("serve takes its address from --listen, not from --server");
  const Format format = format_of(arguments);
  rpc::ServerOptions options = local_service(arguments);
  options.listen = rpc::Address::parse(arguments.text("listen", "127.0.0.1:50051"), "--listen");
  options.policy = policy_of(arguments);
  if (arguments.has("no-token") && !options.policy.tokens.empty())
    throw InputError("--no-token cannot be used with a token, whether from a flag or from a variable");
  if (arguments.has("no-token") && !options.listen->is_loopback())
    throw InputError("--no-token is for loopback alone, and " + options.listen->host + " is not on it");
  options.makes_token = options.policy.tokens.empty() && !arguments.has("no-token");
  if (const auto jobs = arguments.number("max-jobs", {1, 1'000}))
    options.jobs.most_jobs = static_cast<int>(*jobs);
  if (const auto size = arguments.number("max-cache-mb", {1, 1 << 20})) {
    setenv("ZEROWORD_CACHE_MB", std::to_string(*size).c_str(), 1);
  }
  options.resumes_jobs = arguments.has("resume");
  allow_all_descriptors();

  GracefulStop stop;
  const rpc::Server server(options);
  write_value(format, {"address", server.address().text()});
  flush_results();
  const int signal = stop.wait(options.policy.grace);
  // SIGTERM is how a service manager ends a service, and no fault.
  return signal == SIGTERM ? 0 : kInterruptedStatus;
}

}  // namespace

Command serve_command() {
  return {.name = "serve",
          .summary = "Run the gRPC service",
          .options = {{"listen", "HOST:PORT", "127.0.0.1:50051; off loopback, with TLS and a token"},
                      {"resume", "", "go on with the jobs that are interrupted"},
                      {"tls-cert", "FILE", "the server's certificate chain, in PEM"},
                      {"tls-key", "FILE", "the private key of --tls-cert"},
                      {"read-token-file", "FILE", "read-only tokens ($ZEROWORD_READ_TOKEN)"},
                      {"no-token", "", "let every user of this machine in; only on loopback"},
                      {"max-calls", "N", "calls and streams open at once (256)"},
                      {"max-jobs", "N", "searches that run or wait (32)"},
                      {"max-stall", "SECONDS", "how long a caller may read nothing (300)"},
                      {"max-buffer-mb", "N", "memory for all connections (1024)"},
                      {"max-cache-mb", "N", "the kernel cache (256, $ZEROWORD_CACHE_MB)"},
                      {"grace", "SECONDS", "how long open calls may go on after a stop (3)"},
                      {"log-level", "LEVEL", "debug, info (the default), warning, error or off"}},
          .notes = R"(Prints the address that it listens on; port 0 picks a free one. It logs JSON
lines to stderr. Every call but health needs a token. Unless --token-file, which
holds its full tokens, or --read-token-file gives any, it makes one for you
alone: your commands need no flag, and its log names the file for other clients.

Example:
  zeroword serve &
  zeroword --server 127.0.0.1:50051 search --primes 3..19 --detach)",
          .run = run_server};
}

}  // namespace zeroword::cli
