// From timing samples to a figure with an interval.
#pragma once

#include <span>
#include <vector>

namespace zeroword {

struct Timing {
  double mean = 0;
  double low = 0;
  double high = 0;
};

// The mean of the samples, which are in the order taken, without those beyond 2.5 standard deviations.
// Neighbouring samples share the state of the machine, so the interval comes from the means of eight
// consecutive blocks (Student's t, 99%). It is never narrower than ±2%, for what differs between runs and no
// number of samples within one shows, such as the core and the load on its sibling.
Timing summarise_samples(std::span<const double> samples);

// The sample that has this share of the others below it.
double quantile(std::vector<double> samples, double share);

}  // namespace zeroword
