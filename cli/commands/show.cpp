// zeroword show
#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "cli/certificate_file.hpp"
#include "cli/client.hpp"
#include "cli/commands/commands.hpp"
#include "cli/rows.hpp"
#include "host/base/errors.hpp"
#include "server/rpc/convert.hpp"
#include "server/rpc/wire.hpp"
#include "zeroword/v1/catalog.grpc.pb.h"

namespace zeroword::cli {
namespace {

Row form_fields(const v1::PrimeDetails& details, Format format) {
  Row fields = prime_row(details.prime(), Format::kJson);
  if (is_for_people(format)) {
    show_large_figures(fields);
    fields = select(fields, {"name", "scheme", "source", "expression", "bits", "x", "m_bits", "zero_words",
                             "spare_bits", "smoothness", "cost", "proof", "sign", "word"});
  }
  fields.push_back({"stored", details.stored()});
  fields.push_back({"jobs", Cell::list(details.jobs())});
  const v1::Prime& prime = details.prime();
  if (!is_for_people(format) || prime.names_size() > 1)
    fields.push_back({"names", Cell::list(prime.names())});
  if (!is_for_people(format) || !prime.date().empty())
    fields.push_back({"date", Cell::optional(prime.date())});
  for (const auto& [name, neighbour] :
       {std::pair<std::string, v1::Neighbour>{"p_minus_1", details.p_minus_1()},
        {"p_plus_1", details.p_plus_1()}}) {
    fields.push_back({name + "_factors", Cell::formula(neighbour.factors())});
    if (!is_for_people(format) || neighbour.rest() != "0x1")
      fields.push_back({name + "_rest", neighbour.rest()});
  }
  fields.push_back({"two_adicity", details.two_adicity()});
  fields.push_back({"root_of_unity", details.root_of_unity()});
  return fields;
}

Row radix_row(const v1::Radix& radix) {
  const auto limb_text = [&](std::uint64_t limb) {
    return fmt::format("0x{:0{}x}", limb, (radix.radix() + 3) / 4);
  };
  const auto limbs_cell = [&](const auto& limbs) {
    std::vector<std::string> texts;
    texts.reserve(limbs.size());
    for (const std::uint64_t limb : limbs) texts.push_back(limb_text(limb));
    return Cell::list(texts);
  };
  return {{"radix", radix.radix()},
          {"targets", Cell::list(radix.targets())},
          {"limbs", limbs_cell(radix.limbs())},
          {"multiplier", radix.multiplier()},
          {"multiplier_limbs", limbs_cell(radix.multiplier_limbs())},
          {"zero_limbs", Cell::list(radix.zero_limbs())},
          {"spare_bits", radix.spare_bits()},
          {"r_bits", radix.r_bits()},
          {"mu", limb_text(radix.mu())},
          {"r_mod_p", radix.r_mod_p()},
          {"r_squared_mod_p", radix.r_squared_mod_p()}};
}

Row savings_row(const v1::Radix& radix) {
  const v1::Radix::Savings& savings = radix.savings();
  return {{"radix", radix.radix()},
          {"limbs", radix.limbs_size()},
          {"generic", savings.generic()},
          {"aligned_x", savings.aligned_x()},
          {"free_words", savings.free_words()},
          {"zero_words", savings.zero_words()},
          {"multiplications", savings.multiplications()},
          {"spare_bits", radix.spare_bits()},
          {"lazy", radix.lazy()}};
}

// "60 of 156; saves 84 by 2^x, 12 by free words"
std::string savings_sentence(const v1::Radix& radix) {
  const v1::Radix::Savings& savings = radix.savings();
  std::string causes;
  for (const auto& [count, cause] : {std::pair{savings.aligned_x(), "2^x"},
                                     {savings.free_words(), "free words"},
                                     {savings.zero_words(), "zero words"}}) {
    if (count != 0) causes += fmt::format("{} {} by {}", causes.empty() ? "; saves" : ",", count, cause);
  }
  return fmt::format("{} of {}{}", savings.multiplications(), savings.generic(), causes);
}

void print_savings(const v1::PrimeDetails& details) {
  if (std::ranges::none_of(details.radices(), &v1::Radix::has_savings)) return;
  print(
      "\nMultiplications in a reduction, against a generic prime of this size. Where it\n"
      "is lazy, the spare bits also save a multiplication its final subtraction.\n");
  const auto row_of = [](const v1::Radix& radix) -> Row {
    return {{"radix", radix.radix()},
            {"limbs", radix.limbs_size()},
            {"spare_bits", radix.spare_bits()},
            {"lazy", radix.lazy()},
            {"multiplications", savings_sentence(radix)}};
  };
  Table table(Format::kTable, row_of({}));
  for (const v1::Radix& radix : details.radices()) {
    if (radix.has_savings()) table.add(row_of(radix));
  }
  table.finish();
}

// Limbs are too wide for columns, so each radix has a paragraph.
void print_radix(const v1::Radix& radix) {
  Row fields = radix_row(radix);
  std::erase_if(fields, [](const Field& field) { return field.name == "multiplier_limbs"; });
  std::vector<std::string> counts;
  counts.reserve(radix.counts_size());
  for (const v1::Radix::Count& count : radix.counts()) {
    counts.push_back(fmt::format("{}={}", count.algorithm(), count.multiplications()));
  }
  if (!counts.empty()) fields.push_back({"multiplications", Cell::list(counts)});
  print("\n");
  write_record(Format::kTable, fields);
}

void print_details(const v1::PrimeDetails& details, Format format) {
  Section measurements{"measurements"};
  for (const v1::Measurement& measurement : details.measurements()) {
    Row row = measurement_row(measurement);
    if (is_for_people(format))
      row = select(
          row, {"op", "target", "algorithm", "ns", "latency_ns", "throughput_ns", "baseline_ns", "machine"});
    if (is_for_people(format)) row.front().value = rpc::measurement_of(measurement).title();
    measurements.rows.push_back(row);
  }
  Section estimates{"estimates"};
  for (const v1::Measurement& estimate : details.estimates()) {
    Row row = measurement_row(estimate, true);
    if (is_for_people(format))
      row = select(
          row, {"op", "target", "algorithm", "radix", "instructions", "cycles", "latency_cycles", "core"});
    if (is_for_people(format)) row.front().value = rpc::measurement_of(estimate).title();
    estimates.rows.push_back(row);
  }
  if (format == Format::kTable) {
    write_record(format, form_fields(details, format));
    print_savings(details);
    for (const v1::Radix& radix : details.radices()) print_radix(radix);
    return write_record(format, {}, {measurements, estimates});
  }
  Section savings{"savings"};
  Section radices{"radices"};
  Section counts{"multiplications"};
  for (const v1::Radix& radix : details.radices()) {
    Row row = radix_row(radix);
    if (format == Format::kLatex) row = select(row, {"radix", "zero_limbs", "spare_bits", "r_bits", "mu"});
    radices.rows.push_back(row);
    if (radix.has_savings()) savings.rows.push_back(savings_row(radix));
    for (const v1::Radix::Count& count : radix.counts()) {
      counts.rows.push_back({{"radix", radix.radix()},
                             {"algorithm", count.algorithm()},
                             {"multiplications", count.multiplications()}});
    }
  }
  write_record(format, form_fields(details, format), {savings, radices, counts, measurements, estimates});
}

void tell_stored_notes(const v1::PrimeDetails& details) {
  std::set<std::string> notes;
  for (const auto* rows : {&details.measurements(), &details.estimates()}) {
    for (const v1::Measurement& row : *rows) {
      if (!row.note().empty())
        notes.insert(
            fmt::format("note: {}: {}", row.workload().empty() ? row.target() : row.workload(), row.note()));
    }
  }
  for (const std::string& note : notes) tell(printable(note));
}

int show_prime(const Arguments& arguments) {
  arguments.forbid_together("certificate", {"no-store"});
  const Format format = format_of(arguments);
  v1::GetPrimeRequest request;
  request.set_prime(rpc::utf8(arguments.operands.front()));
  request.set_no_store(arguments.has("no-store"));
  const v1::PrimeDetails details = Client(arguments).call(&v1::Catalog::Stub::GetPrime, request);
  if (arguments.has("certificate")) {
    if (details.certificate().empty()) {
      throw NotFoundError(
          "the catalogue has no certificate for this prime; `zeroword verify --certificate` makes one");
    }
    write_certificate(arguments, details.certificate());
  }
  print_details(details, format);
  if (is_for_people(format)) tell_stored_notes(details);
  return 0;
}

}  // namespace

Command show_command() {
  return {
      .name = "show",
      .summary = "Print a prime's form, savings, limbs, constants and timings",
      .operands = {"PRIME", 1, 1},
      .options = {{"certificate", "FILE", "write the stored proof to FILE"},
                  {"force", "", "let --certificate replace a file that is neither empty nor a certificate"},
                  {"no-store", "", "use no database"}},
      .notes = R"(The prime need not be in the catalogue. Limbs are listed lowest first.

Examples:
  zeroword show p751
  zeroword show '2^{216} \cdot 3^{137} - 1' --format json)",
      .run = show_prime};
}

}  // namespace zeroword::cli
