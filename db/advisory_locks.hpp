// The first key of each advisory lock that we take: "zw" and a number, to stay clear of other programs' keys.
// The view `presence` knows two of them, so none may change.
#pragma once

namespace zeroword::advisory_lock {

inline constexpr int migration = 0x7a770000;
inline constexpr int search = 0x7a770001;
inline constexpr int owner = 0x7a770002;
inline constexpr int job_creation = 0x7a770003;
// 0x7a770010 is taken by the SQL function meet_again.

}  // namespace zeroword::advisory_lock
