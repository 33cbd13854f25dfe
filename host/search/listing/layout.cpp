#include "host/search/listing/layout.hpp"

#include <algorithm>
#include <numeric>

namespace zeroword {
namespace {

// A plan ends here even where the spec goes on: at a millisecond each, these take two million years.
constexpr std::uint64_t kMostListingShards = std::uint64_t{1} << 56;
constexpr std::uint64_t kWeightOfFullShard = 64;

}  // namespace

ListingLayout::ListingLayout(const Spec& spec, const SmoothNumbers& smooth)
    : thin_(smooth), is_by_cofactor_(spec.cofactor && spec.order == Order::kCofactor) {
  BoxCutter cutter(spec, smooth, thin_);
  const Range cofactors = spec.cofactor.value_or(Range{1, 1});
  if (spec.order == Order::kSize) {
    add_by_size(cutter, cofactors);
  } else if (spec.cofactor) {
    add_by_cofactor(cutter, cofactors);
  }
  // Hits that can give no prime come last, where they delay none.
  const bool is_ordered = spec.cofactor || spec.order == Order::kSize;
  add(cutter.boxes_of({.cofactors = cofactors, .lengths = is_ordered ? Lengths::kBarren : Lengths::kAll}),
      is_ordered);
  if (entries_.empty()) add({Box{.band = {.cofactors = {1, 0}}}});
  has_tried_thin_boxes_ = cutter.has_made_thin_boxes();
}

void ListingLayout::add_by_cofactor(BoxCutter& cutter, Range cofactors) {
  // Ties go by p. Where one cofactor is much work, the first is likely to hold all that --limit asks for.
  if (const Range first{cofactors.low, cofactors.low};
      cutter.work_of({first}) > ListingWork{4} * kWorkInShard) {
    add_by_size(cutter, first);
    cofactors.low += 2;
  }
  while (!cofactors.empty() && !is_full()) {
    const std::int64_t last =
        add_longest(cutter, cofactors, [&](std::int64_t end) { return Band{{cofactors.low, end}}; });
    cofactors.low = (last + 1) | 1;
  }
}

void ListingLayout::add_by_size(BoxCutter& cutter, Range cofactors) {
  const Integer least = cutter.least_neighbour();
  Range bits{least.bits(), Band().bits.high};
  auto mantissa = static_cast<std::int64_t>((least << (kMantissaBits + 1) >> least.bits()).low_word());
  while (!bits.empty() && !is_full()) {
    const Range one{bits.low, bits.low};
    if (mantissa == kLeastMantissa && cutter.work_of({cofactors, one}) <= budget()) {
      bits.low =
          1 + add_longest(cutter, bits, [&](std::int64_t end) { return Band{cofactors, {bits.low, end}}; });
      continue;
    }
    // The user asked for no order by size, and the least step in it would take longer than all before.
    if (is_by_cofactor_ && cutter.work_of({cofactors, one, {mantissa, mantissa}}) >
                               std::max(ListingWork{4} * kWorkInShard, work_)) {
      ties_go_by_shard_ = true;
      add(cutter.boxes_of({cofactors, one, {mantissa, kEveryMantissa.high}}), false);
      add(cutter.boxes_of({cofactors, {bits.low + 1, bits.high}}), false);
      return;
    }
    mantissa = 1 + add_longest(cutter, {mantissa, kEveryMantissa.high},
                               [&](std::int64_t end) { return Band{cofactors, one, {mantissa, end}}; });
    if (mantissa <= kEveryMantissa.high) continue;
    mantissa = kLeastMantissa;
    ++bits.low;
  }
}

std::int64_t ListingLayout::add_longest(BoxCutter& cutter, Range ends,
                                        const std::function<Band(std::int64_t)>& band_to) {
  // Even the thinnest band visits all its smooth numbers, and that should not be most of its work.
  const ListingWork most = std::max(budget(), 2 * cutter.work_of(band_to(ends.low)));
  std::int64_t fits = cutter.work_of(band_to(ends.high)) <= most ? ends.high : ends.low, too_far = ends.high;
  while (too_far - fits > 1) {
    const std::int64_t middle = std::midpoint(fits, too_far);
    (cutter.work_of(band_to(middle)) <= most ? fits : too_far) = middle;
  }
  add(cutter.boxes_of(band_to(fits)));
  return fits;
}

void ListingLayout::add(const std::vector<Box>& boxes, bool is_one_group) {
  const std::optional<std::uint64_t> group = is_one_group ? std::optional(shards_) : std::nullopt;
  for (const Box& box : boxes) {
    if (is_full()) return;
    const ListingWork rows =
        std::min(static_cast<ListingWork>(box.smooth.parts) * box.cofactors.parts, ListingWork{1} << 80);
    const ListingWork shards = rows * box.exponents.parts;
    const auto weight = static_cast<std::uint64_t>(std::clamp<ListingWork>(
        box.work / shards * kWeightOfFullShard / kWorkInShard, 1, kWeightOfFullShard));
    entries_.push_back({box, shards_, group, entries_.empty() ? 0 : weight_before(shards_), weight});
    shards_ += static_cast<std::uint64_t>(std::min<ListingWork>(shards, kMostListingShards - shards_));
    work_ += box.work;
  }
}

// The first bands are short, for a small limit. Beyond some weeks of work, they grow faster.
ListingWork ListingLayout::budget() const {
  if (work_ >> 50 != 0) return 4 * work_;
  return std::max(std::clamp<ListingWork>(work_, kWorkInShard / 16, kWorkInShard), work_ / 8);
}

int ListingLayout::version() const { return ties_go_by_shard_ || has_tried_thin_boxes_ ? 2 : 1; }

bool ListingLayout::is_full() const { return shards_ == kMostListingShards; }

const ListingLayout::Entry& ListingLayout::entry_of(std::uint64_t shard) const {
  return *std::prev(std::ranges::upper_bound(entries_, shard, {}, &Entry::first_shard));
}

std::uint64_t ListingLayout::weight_before(std::uint64_t shard) const {
  const Entry& entry = entry_of(shard);
  return entry.first_weight + (shard - entry.first_shard) * entry.weight;
}

}  // namespace zeroword
