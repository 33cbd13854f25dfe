// The fields of the records that several commands print. A format for people gets a choice of them.
#pragma once

#include "cli/output/table.hpp"
#include "zeroword/v1/records.pb.h"
#include "zeroword/v1/search.pb.h"

namespace zeroword::cli {

Row hit_row(const v1::Hit& hit, Format format);
// `also` names further fields: those that a format for people would leave out, and "ns", "cycles" or
// "instructions".
Row prime_row(const v1::Prime& prime, Format format, const std::vector<std::string>& also = {});
// For people, `smoothness` and `cost` hold the values that programs find only in `smoothness_hex` and
// `cost_hex`.
void show_large_figures(Row& prime);
// An estimate has no value for a time or the machine. `with_estimates` adds the fields that only they have.
Row measurement_row(const v1::Measurement& measurement, bool with_estimates = false);
Row job_row(const v1::Job& job);

std::string state_text(const v1::Job& job);  // "running"
double fraction_done(const v1::Job& job);

}  // namespace zeroword::cli
