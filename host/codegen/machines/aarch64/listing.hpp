// A run of AArch64 instructions as text, in which neighbouring loads and stores become LDP and STP.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "host/codegen/machines/target.hpp"

namespace zeroword::codegen {

class Aarch64Listing {
 public:
  void print(std::string_view instruction);
  void label(std::string_view name);
  // `to` = the address of the function's constants.
  void address_constants(const Function& function, std::string_view to);
  // On a line of its own, unless it is empty.
  void comment(std::string_view text);

  // One word, `offset` bytes above the address in `base`. Throws Error beyond the reach of LDR and STR.
  void load(const std::string& to, const std::string& base, int offset) {
    transfer({true, to, base, offset});
  }
  void store(const std::string& from, const std::string& base, int offset) {
    transfer({false, from, base, offset});
  }
  // to = from + amount, which is within ±2^24. Either register may be sp.
  void add(std::string_view to, std::string_view from, int amount);

  const std::string& text() const { return text_; }

 private:
  struct Transfer {
    bool is_load = false;
    std::string data, base;
    int offset = 0;
  };

  static bool make_a_pair(const Transfer& first, const Transfer& second);
  void transfer(const Transfer& next);

  std::string text_;
  std::optional<Transfer> last_;  // the last line, where that is an LDR or STR
  std::size_t last_line_ = 0;     // where it starts
};

// The stack grows by at most this many bytes before it is touched. The frames of a caller and its callee then
// cannot together leap over a guard page.
inline constexpr int kAarch64StackStep = 2048;
inline constexpr std::string_view kAarch64Probe = "str xzr, [sp, #0]";

// From the top: `spare` words, the saved registers, and `bytes` above sp. With a frame record, that comes
// first among the saved registers and x29 points at it, so the body may lower sp further.
struct Aarch64Frame {
  std::vector<std::string> saved;
  int bytes = 0;
  bool has_record = false;
  int spare = 0;
};

// A source file with one function, which returns after `body`. The constants follow the label
// aarch64_constants(name).
std::string aarch64_function(const Function& function, int bytes_per_limb, const Aarch64Frame& frame,
                             const std::string& body, const std::vector<std::uint64_t>& constants = {});
inline std::string aarch64_constants(const std::string& name) { return ".L" + name + "_constants"; }

// A function that loops, with its parts. `bytes_per_limb` covers all the lanes of a limb. `emit_part` prints
// a function that follows the AAPCS. The scratch array is aligned to 16 bytes.
std::string emit_aarch64_calls(const Function& function, int bytes_per_limb,
                               std::string (*emit_part)(const Function&));

}  // namespace zeroword::codegen
