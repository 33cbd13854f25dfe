#include "server/rpc/ranking.hpp"

#include <algorithm>
#include <map>
#include <tuple>

#include "host/bench/benchmark.hpp"
#include "server/rpc/convert.hpp"

namespace zeroword::rpc {
namespace {

bool is_simd32(const Measurement& row) { return row.is_simd32(); }
bool is_generic(const Measurement& row) { return row.algorithm.starts_with("generic"); }

template <class Condition>
const Measurement* fastest_with(const std::vector<const Measurement*>& rows, Condition condition) {
  // A kernel that is slow on purpose stands only where there is no other.
  const auto key = [](const Measurement* row) { return std::pair(row->is_comparison(), row->figure()); };
  const Measurement* best = nullptr;
  for (const Measurement* row : rows) {
    if (condition(*row) && (best == nullptr || key(row) < key(best))) best = row;
  }
  return best;
}

template <class Message>
Message with_rank(const std::vector<RankedMeasurement>& ranking, std::size_t index) {
  const auto shares_rank = [&](std::size_t other) {
    return other < ranking.size() && ranking[other].rank == ranking[index].rank &&
           ranking[other].measurement.op == ranking[index].measurement.op &&
           ranking[other].measurement.core == ranking[index].measurement.core;
  };
  Message message;
  message.set_rank(ranking[index].rank);
  message.set_tied((index > 0 && shares_rank(index - 1)) || shares_rank(index + 1));
  return message;
}

}  // namespace

std::vector<v1::RankedMeasurement> ranked_kernels(const std::vector<Measurement>& rows) {
  const std::vector<RankedMeasurement> ranking = rank_measurements(rows);
  std::vector<v1::RankedMeasurement> messages;
  for (std::size_t i = 0; i < ranking.size(); ++i) {
    v1::RankedMeasurement& message = messages.emplace_back(with_rank<v1::RankedMeasurement>(ranking, i));
    *message.mutable_measurement() = message_of(ranking[i].measurement);
  }
  return messages;
}

std::vector<v1::RankedPrime> ranked_primes(const std::vector<Measurement>& rows) {
  std::map<std::tuple<Integer, std::string, std::string>, std::vector<const Measurement*>> kernels;
  for (const Measurement& row : rows) kernels[{row.p, row.op, row.core}].push_back(&row);
  const auto any = [](const Measurement&) { return true; };
  const bool all_have_simd32 = std::all_of(kernels.begin(), kernels.end(), [](const auto& entry) {
    const Measurement& row = *entry.second.front();
    return row.estimated || row.op != "reduce" || fastest_with(entry.second, is_simd32) != nullptr;
  });

  std::vector<Measurement> leaders;
  leaders.reserve(kernels.size());
  for (const Measurement& row : rows) {
    const std::vector<const Measurement*>& own = kernels.at({row.p, row.op, row.core});
    if (own.front() != &row) continue;
    const bool by_simd32 = all_have_simd32 && !row.estimated && row.op == "reduce";
    leaders.push_back(by_simd32 ? *fastest_with(own, is_simd32) : *fastest_with(own, any));
  }
  const std::vector<RankedMeasurement> ranking = rank_measurements(std::move(leaders));

  std::vector<v1::RankedPrime> messages;
  for (std::size_t i = 0; i < ranking.size(); ++i) {
    const Measurement& leader = ranking[i].measurement;
    const std::vector<const Measurement*>& own = kernels.at({leader.p, leader.op, leader.core});
    const auto generic_peer = [&](const Measurement& row) {
      return is_generic(row) && row.target == leader.target && row.radix == leader.radix;
    };
    v1::RankedPrime& message = messages.emplace_back(with_rank<v1::RankedPrime>(ranking, i));
    *message.mutable_fastest() = message_of(*fastest_with(own, any));
    if (const Measurement* row = fastest_with(own, is_simd32)) *message.mutable_simd32() = message_of(*row);
    if (const Measurement* row = fastest_with(own, generic_peer))
      *message.mutable_generic() = message_of(*row);
  }
  return messages;
}

}  // namespace zeroword::rpc
