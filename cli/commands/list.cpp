// zeroword list
#include <fmt/core.h>

#include <algorithm>

#include "cli/client.hpp"
#include "cli/commands/commands.hpp"
#include "cli/output/cell.hpp"
#include "cli/rows.hpp"
#include "host/base/errors.hpp"
#include "host/protocols/workload.hpp"
#include "server/rpc/wire.hpp"
#include "zeroword/v1/catalog.grpc.pb.h"

namespace zeroword::cli {
namespace {

constexpr std::uint64_t kRowsInATable = 50;
// Counting further would make a table as slow as the catalogue is large.
constexpr std::uint64_t kRowsCounted = 1000;

void set_range(const Range& range, v1::Range* message) {
  message->set_low(range.low);
  message->set_high(range.high);
}

v1::PrimeQuery query_from(const Arguments& arguments) {
  const auto text = [&](const char* flag) { return rpc::utf8(arguments.text(flag)); };
  v1::PrimeQuery query;
  if (const auto job = arguments.number("job", kJobIds)) query.set_job(*job);
  if (arguments.text("x", "any") != "any") {
    for (const Range& range : parse_ranges(text("x"), "--x", kAnyInt32)) set_range(range, query.add_x());
  }
  if (arguments.has("bits")) set_range(parse_range(text("bits"), "--bits", kAnyInt32), query.mutable_bits());
  if (const auto word = arguments.number("word", kAnyInt32)) query.set_word(*word);
  query.set_zero_words(arguments.number("zero-words", kAnyInt32).value_or(0));
  query.set_free_words(arguments.number("free-words", kAnyInt32).value_or(0));
  query.set_spare_bits(arguments.number("spare-bits", kAnyInt32).value_or(0));
  if (arguments.has("smoothness")) query.set_smoothness(text("smoothness"));
  query.set_named(arguments.has("named"));
  query.set_sort(text("sort"));
  query.set_op(text("op"));
  query.set_target(text("target"));
  if (const auto radix = arguments.number("radix", kAnyInt32)) query.set_radix(*radix);
  query.set_machine(text("machine"));
  query.set_core(text("core"));
  if (const auto limit = arguments.number("limit", kJobIds)) query.set_limit(*limit);
  return query;
}

bool is_estimated_figure(const std::string& field) {
  return field.ends_with("cycles") || field == "instructions";
}
bool is_timed_figure(const std::string& field) { return field == "ns" || field.ends_with("_ns"); }
bool is_figure(const std::string& field) { return is_estimated_figure(field) || is_timed_figure(field); }

// A table shows the fields that the question is about.
std::vector<std::string> fields_asked_about(const Arguments& arguments) {
  std::string sort = arguments.text("sort");
  if (sort.starts_with('-')) sort.erase(0, 1);
  std::replace(sort.begin(), sort.end(), '-', '_');
  const bool by_estimate = is_estimated_figure(sort);
  const bool by_time = is_timed_figure(sort);
  for (const char* flag : {"op", "target", "radix"}) {
    if (arguments.has(flag) && !by_time && !by_estimate)
      throw InputError(fmt::format("--{} goes with --sort ns, cycles or instructions", flag));
  }
  if (arguments.has("machine") && !by_time) throw InputError("--machine goes with --sort ns");
  if (arguments.has("core") && !by_estimate)
    throw InputError("--core goes with --sort cycles or instructions");
  std::vector<std::string> fields{sort};
  if (arguments.has("spare-bits")) fields.emplace_back("spare_bits");
  if (arguments.has("smoothness")) fields.emplace_back("smoothness");
  if (arguments.has("named")) fields.insert(fields.end(), {"name", "scheme"});
  return fields;
}

int list_published(const Arguments& arguments, Format format) {
  arguments.forbid_together(
      "published", {"job", "x", "bits", "word", "zero-words", "free-words", "smoothness", "spare-bits",
                    "named", "sort", "op", "target", "radix", "machine", "core", "limit"});
  const v1::ListPrimesResponse published =
      Client(arguments).call(&v1::Catalog::Stub::ListPublished, v1::ListPublishedRequest());
  if (arguments.has("count")) {
    write_value(format, {"count", published.primes_size()});
    return 0;
  }
  std::vector<std::string> names{"name", "scheme", "bits", "x", "source"};
  if (!is_for_people(format)) names.insert(names.end(), {"expression", "sign", "p"});
  const auto row_of = [&](const v1::Prime& prime) {
    Row row = select(prime_row(prime, Format::kJson), names);
    row.insert(is_for_people(format) ? row.begin() + 2 : row.end(), {"date", prime.date()});
    return row;
  };
  Table table(format, row_of({}));
  for (const v1::Prime& prime : published.primes()) table.add(row_of(prime));
  table.finish();
  return 0;
}

int list_primes(const Arguments& arguments) {
  const Format format = format_of(arguments);
  if (arguments.has("published")) return list_published(arguments, format);
  const v1::PrimeQuery query = query_from(arguments);
  const std::vector<std::string> also = fields_asked_about(arguments);
  Client client(arguments);
  const auto count = [&](const v1::PrimeQuery& of) {
    return client.call(&v1::Catalog::Stub::CountPrimes, of).count();
  };
  if (arguments.has("count")) {
    write_value(format, {"count", count(query)});
    return 0;
  }

  const bool shortened = format == Format::kTable && !query.has_limit();
  v1::PrimeQuery shown = query;
  if (shortened) shown.set_limit(kRowsInATable);
  Table table(format, prime_row({}, format, also));
  client.stream(&v1::Catalog::Stub::StreamPrimes, shown, [&](const v1::PrimeBatch& batch) {
    for (const v1::Prime& prime : batch.primes()) table.add(prime_row(prime, format, also));
  });
  table.finish();
  const protocols::Workload* workload = protocols::workload_of_operation(query.op());
  if (workload != nullptr && !workload->note.empty())
    tell(fmt::format("note: {}: {}", workload->name, workload->note));
  if (format == Format::kTable && is_figure(also.front()) && !query.has_job())
    tell(
        "Only the catalogue is ranked: `echo p751 | zeroword import -` adds a prime that was measured by "
        "name.");
  if (shortened && table.size() == kRowsInATable) {
    shown.set_limit(kRowsCounted + 1);
    if (const std::uint64_t all = count(shown); all > kRowsCounted) {
      tell(
          fmt::format("The first {} of more than {}; --count tells how many, and --limit or another --format "
                      "prints more.",
                      kRowsInATable, counted(kRowsCounted, "prime")));
    } else if (all > kRowsInATable) {
      tell(fmt::format("The first {} of {}; --limit or another --format prints more.", kRowsInATable,
                       counted(all, "prime")));
    }
  }
  return 0;
}

}  // namespace

Command list_command() {
  return {
      .name = "list",
      .summary = "Query the catalogue of primes",
      .options = {{"job", "ID", "the primes that this job found, in the form that it found them"},
                  {"x", "A..B[,...]", "x is in one of these ranges"},
                  {"bits", "A..B", "the bit length of p"},
                  {"word", "W", "count words and spare bits in this size, 8 to 64 (that of the search)"},
                  {"zero-words", "K", "at least K words of m are zero"},
                  {"free-words", "N", "the lowest N words of m are 1, 0, ..., 0"},
                  {"smoothness", "N", "no prime of m is larger than N"},
                  {"spare-bits", "N", "at least N bits of p's top word are unused"},
                  {"named", "", "the primes that have a name, published or imported"},
                  {"published", "", "instead of the catalogue, all that zeroword knows by name"},
                  {"sort", "FIELD", "a field or a figure, as below; -FIELD descends (p)"},
                  {"op", "NAME", "for a figure: the operation or workload (reduce)"},
                  {"target", "NAME", "for a figure: the target (any)"},
                  {"radix", "BITS", "for a figure: the bits in a limb (any)"},
                  {"machine", "NAME", "for a time: the machine (this one, else the one that measured last)"},
                  {"core", "NAME", "for an estimate: the core (the target's, else the latest)"},
                  {"limit", "N", "at most N rows (50 in a table, else all)"},
                  {"count", "", "print only the number of primes"}},
      .notes = R"(Fields: expression, bits, x, m_bits, zero_words, spare_bits, smoothness, cost,
proof, factors, p, m, sign, word, name, scheme and source. A table shows a few;
csv, json and jsonl have all, and `zeroword import` reads them back.
Figures, from `zeroword bench`: ns, latency_ns and throughput_ns are measured;
cycles, latency_cycles and instructions are estimates. A prime goes by its best
stored figure, and of a chain only the length that was measured last counts.

Examples:
  zeroword list --x 384 --sort cost --limit 10
  zeroword list --sort ns --target avx2
  zeroword list --sort latency_ns --op ladder
  zeroword list --sort cycles --target armv7 --core cortex-a9
  zeroword list --job 1 --format csv > primes.csv)",
      .run = list_primes};
}

}  // namespace zeroword::cli
