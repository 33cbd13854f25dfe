// Assembler text as instructions, labels and constants. It must open with a prelude of frame.hpp, and a
// directive that the checker does not know is a failure.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "host/proof/program.hpp"

namespace zeroword::proof {

struct Instruction {
  int line = 0;
  std::string name;                   // empty where a piece of code ends
  std::vector<std::string> operands;  // split at the commas outside [] and {}, without blanks around them
};

// What a kernel tells the entry that Windows on x86 needs.
struct Entry {
  int pointers = 0;
  bool has_vectors = false;
};

struct Listing {
  std::string_view instruction_set;  // of its prelude
  std::vector<Instruction> code;
  std::map<std::string, std::size_t, std::less<>> labels;  // places in `code`
  std::vector<std::uint8_t> data;
  std::map<std::string, std::size_t, std::less<>> constants;  // places in `data`
  std::vector<std::string> exported;
  std::map<std::string, Entry, std::less<>> entries;  // of those
};

// These throw Unproved.
Listing read_listing(std::string_view text);
Integer literal(std::string_view text);                 // decimal or hexadecimal, with its sign
Integer word_literal(std::string_view text, int bits);  // in two's complement
int small_number(std::string_view text, int least, int most);

}  // namespace zeroword::proof
