// The flags of a search, and what they say by themselves.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "host/search/spec/spec.hpp"

namespace zeroword {

enum class FlagKind {
  kSwitch,
  kSingle,
  kRange,
  kList,      // commas part its items
  kRepeated,  // a list, whose items may also come as several flags
  kOfRun,     // how to run a search, and when to stop it; `jobs resume` takes these too
};

struct SearchFlag {
  const char* name;
  FlagKind kind;
  int place;          // in the canonical form, which is stored, so that their order must stay; 0 for none
  const char* value;  // what the help calls it
  const char* help;
};

// In the order of the help. The options of the command line and their completion, the keys of a spec file and
// the flags of the library come from here. Each, unless it is kOfRun, is the field of that name in v1::Spec.
inline constexpr SearchFlag kSearchFlags[] = {
    {"primes", FlagKind::kList, 1, "LIST", "odd primes whose exponents are free"},
    {"fixed", FlagKind::kSingle, 4, "EXPR", "an odd factor that m always has"},
    {"cofactor", FlagKind::kRange, 5, "A..B|any",
     "one more odd factor, smooth or not; A and B may be expressions"},
    {"s1", FlagKind::kList, 2, "LIST", "other primes, whose product stays below 2^(--s1-bits)"},
    {"s1-bits", FlagKind::kSingle, 3, "N", "the most bits that the product over --s1 may have (64)"},
    {"exponent", FlagKind::kRepeated, 6, "L=A..B", "bounds on the exponent of L in m; repeatable"},
    {"squarefree", FlagKind::kSwitch, 7, "", "no prime divides m twice"},
    {"m-bits", FlagKind::kRange, 8, "A..B",
     "the bit length of m (as implied; 353..479 where no size is given)"},
    {"word", FlagKind::kSingle, 9, "W",
     "the word size in bits, 8 to 64 (32; 64 where no zero or free word is asked for)"},
    {"zero-words", FlagKind::kSingle, 10, "K",
     "at least K words of m are zero (1; 0 with --cofactor, --free-words or one plain m)"},
    {"free-words", FlagKind::kSingle, 11, "N", "the lowest N words of m are 1, 0, ..., 0 (0)"},
    {"x", FlagKind::kList, 12, "A..B[,...]|any",
     "the values of x to try (with zero or free words, the multiples of W; else any)"},
    {"balance", FlagKind::kSingle, 13, "N|any",
     "x is within N of the bit length of m (10 with zero or free words, unless both are bounded)"},
    {"bits", FlagKind::kRange, 14, "A..B", "the bit length of p, up to 8192"},
    {"residue", FlagKind::kRepeated, 16, "R:N", "p is R modulo N, as in 1:11^55; repeatable"},
    {"sign", FlagKind::kSingle, 17, "-1|+1", "p = 2^x*m + sign (-1)"},
    {"order", FlagKind::kSingle, 18, "cofactor|size", "with --cofactor: the order of the results (cofactor)"},
    {"seed", FlagKind::kSingle, 20, "N", "the random seed of the engines lattice and sample (1)"},
    {"spare-bits", FlagKind::kSingle, 15, "N", "at least N bits of p's top word are unused (0)"},
    {"preset", FlagKind::kSingle, 0, "NAME", "built-in settings, listed below; flags override them"},
    {"hits", FlagKind::kSwitch, 21, "", "print the hits, and test no primality"},
    {"limit", FlagKind::kOfRun, 0, "N", "stop at the first N results"},
    {"time", FlagKind::kOfRun, 0, "SECONDS", "stop after this long"},
    {"engine", FlagKind::kOfRun, 19, "NAME", "auto, direct, sieve, lattice or sample"},
    {"device", FlagKind::kOfRun, 0, "NAME",
     "auto, cuda[:N], cpu, or cpu:avx512, cpu:avx2, cpu:neon or cpu:portable"},
    {"threads", FlagKind::kOfRun, 0, "N", "CPU threads (auto: every core)"}};

// Null where there is none.
const SearchFlag* find_search_flag(std::string_view name);

// The readers throw an InputError that names the flag.
struct GivenFlags {
  SpecFlags own;  // the user's
  SpecFlags all;  // those, over the flags of the preset

  bool given(const char* name) const { return all.contains(name); }
  bool is_own(const char* name) const { return own.contains(name); }
  std::string text(const char* name, const char* otherwise) const {
    return given(name) ? all.at(name) : otherwise;
  }
  int number(const char* name, Range allowed, int otherwise) const;
  // Whether the flag has its second value; the first is the default.
  bool choice(const char* name, const char* first, const char* second) const;
  bool x_is_bounded() const { return text("x", "any") != "any"; }
};

// The factors, the words and the conditions on p. The sizes and the method are left to resolve_spec.
Spec read_flags(const GivenFlags& flags);

// Adds the settings of a resolved spec, and warns of limits that cut it and of flags that have no effect.
// `as_given` is from read_flags, and `longest_asked` is the length of m before any limit.
void explain_spec(const GivenFlags& flags, const Spec& as_given, std::int64_t longest_asked,
                  ResolvedSpec& resolved);

struct Preset {
  const char* name;
  const char* summary;
  SpecFlags flags;
};

std::span<const Preset> presets();

// The flags, over those of the preset that they name.
SpecFlags with_preset(SpecFlags flags);

}  // namespace zeroword
