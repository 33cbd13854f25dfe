#include "host/search/exhaustive/self_test.hpp"

#include <fmt/core.h>

#include "host/base/errors.hpp"
#include "host/base/stop_scope.hpp"
#include "host/search/cpu_device.hpp"
#include "host/search/exhaustive/checked_engine.hpp"

namespace zeroword {
namespace {

struct KnownAnswer {
  Plan plan;
  std::size_t hits;
  std::uint64_t sum;  // of the hits, modulo 2^64
};

const std::vector<KnownAnswer>& known_answers() {
  static const std::vector<KnownAnswer> answers = [] {
    const auto plan = [](const char* fixed, const char* m_bits, const char* word) {
      const SpecFlags flags{
          {"primes", "3..11"}, {"fixed", fixed}, {"m-bits", m_bits}, {"word", word}, {"hits", "true"}};
      return Plan::make(resolve_spec(flags).spec);
    };
    // The answers are from a plain enumeration with big integers.
    return std::vector<KnownAnswer>{
        // Around the m of Bos and Friedberger's two primes (their section 5.3).
        {plan("3^141*5^2*7^15*11*17^3*29^3*37^2*43", "360..390", "32"), 4, 0x3bb0a26da73f8ed0},
        {plan("3^181*5^10*7^4*13^10*17^5*19*31^2*43*47^3", "450..479", "32"), 9, 0x365bb54218deda41},
        // Narrow words, where hits are dense.
        {plan("1", "60..80", "14"), 9, 0x32db2d512b38d135},
        {plan("13^257", "960..1024", "16"), 48, 0x1e831123debfb5f8}};
  }();
  return answers;
}

}  // namespace

void require_known_answers(EngineKind kind, const Device& device) {
  for (const KnownAnswer& answer : known_answers()) {
    const std::vector<Hit> hits = CheckedEngine(answer.plan, kind, device).hits({0, answer.plan.shards()});
    std::uint64_t sum = 0;
    for (const Hit& hit : hits) sum += hit.m.low_word();
    if (hits.size() != answer.hits || sum != answer.sum) {
      throw Error(
          fmt::format("engine {} on {} is faulty: it fails its known-answer test, with {} hits for {}",
                      name_of(kind), device.name(), hits.size(), answer.hits));
    }
  }
}

std::vector<EngineCheck> check_engines(const Accelerators& accelerators) {
  std::vector<EngineCheck> checks;
  const auto check = [&](const std::string& name, const Device* device, const std::string& why_absent) {
    for (const EngineKind kind : {EngineKind::kDirect, EngineKind::kSieve}) {
      StopScope::check();
      EngineCheck result{name_of(kind), name, EngineCheck::Outcome::kSkipped, why_absent};
      try {
        if (device != nullptr) {
          require_known_answers(kind, *device);
          result = {name_of(kind), name, EngineCheck::Outcome::kPassed, ""};
        }
      } catch (const Error& error) {
        result = {name_of(kind), name, EngineCheck::Outcome::kFailed, error.what()};
      }
      checks.push_back(std::move(result));
    }
  };
  for (const auto& cpu : cpu_devices()) {
    check(cpu->name(), cpu->available() ? cpu.get() : nullptr, "this CPU lacks the instruction set");
  }
  const DeviceSurvey survey = survey_of(accelerators);
  for (const auto& device : survey.devices) check(device->name(), device.get(), "");
  if (survey.devices.empty()) check("cuda", nullptr, survey.why_none);
  return checks;
}

}  // namespace zeroword
