#include "host/codegen/package/verify.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <fstream>
#include <future>
#include <sstream>

#include "host/base/cores.hpp"
#include "host/base/errors.hpp"
#include "host/base/stop_scope.hpp"
#include "host/base/unicode.hpp"
#include "host/codegen/library/templates.hpp"
#include "host/codegen/package/wrapper.hpp"
#include "host/proof/proof.hpp"

namespace zeroword::package {
namespace {

using field::SourceFile;

struct LibraryText {
  std::string name;
  const SourceFile* header = nullptr;
  std::vector<const SourceFile*> assembler;
};

// An assembler file belongs to the library whose name it has, and else to the first.
std::vector<LibraryText> libraries_among(std::span<const SourceFile> files) {
  std::vector<LibraryText> libraries;
  for (const SourceFile& file : files) {
    const std::string name = std::filesystem::path(file.name).stem();
    if ((file.name == name + ".h" || file.name == name + ".cuh") &&
        (file.text.find(field::origin_mark(name)) != std::string::npos ||
         std::ranges::count(files, name + "_kernels.S", &SourceFile::name) != 0))
      libraries.push_back({name, &file});
  }
  if (libraries.empty()) throw Error("there is no header of a library from `zeroword gen` in the directory");
  for (const SourceFile& file : files) {
    if (!file.name.ends_with(".S")) continue;
    const auto owner = std::ranges::find_if(
        libraries, [&](const LibraryText& library) { return file.name == library.name + "_kernels.S"; });
    (owner == libraries.end() ? libraries.front() : *owner).assembler.push_back(&file);
  }
  return libraries;
}

// The C around the kernels sizes its elements by the macros, so a proof for other sizes says nothing of it.
std::string contradiction_in(const LibraryText& library, const proof::Promises& promises) {
  const std::string& header = library.header->text;
  const int limbs = (promises.p.bits() + promises.radix - 1) / promises.radix;
  std::vector<std::pair<std::string, std::string>> facts{{"FP_LIMBS", std::to_string(limbs)},
                                                         {"FP_RADIX", std::to_string(promises.radix)},
                                                         {"FP_LANES", std::to_string(promises.lanes)},
                                                         {"FP_BITS", std::to_string(promises.p.bits())}};
  for (const std::string_view operation : field::kernel_operations()) {
    const std::string symbol = field::kernel_symbol(library.name, operation);
    const auto contract = std::ranges::find(promises.contracts, symbol, &proof::Contract::symbol);
    if (contract == promises.contracts.end() || contract->results.empty()) continue;
    facts.emplace_back("FP_LIMBS", std::to_string(contract->results[0].operand.size));
    for (const proof::Monomial& term : contract->results[0].value) {
      if (operation == "fp2-mul" && term.inputs == std::vector{1, 3})
        facts.emplace_back("FP2_NONRESIDUE", "(" + term.factor.decimal() + ")");
    }
  }
  for (const auto& [generic, value] : facts) {
    const std::string macro = field::fill_text(generic, library.name, {}), start = "#define " + macro + " ";
    const std::size_t at = header.find(start), first = at + start.size();
    const std::string rest =
        at == std::string::npos ? "" : header.substr(first, header.find_first_of("\r\n", first) - first);
    if (at != header.rfind(start) || rest.substr(0, rest.find(" /*")) != value)
      return fmt::format("the contracts need {} to be {}, and the header does not define it so", macro,
                         value);
  }
  if (header.find(fmt::format("typedef uint{}_t {}_word;", promises.word_bits, library.name)) ==
      std::string::npos)
    return fmt::format("the contracts need {}_word to have {} bits", library.name, promises.word_bits);
  return "";
}

// From the kernel's first contract up to the next kernel's.
std::string text_of_kernel(const std::string& assembler, const std::string& symbol) {
  const std::size_t first = assembler.find(fmt::format("{}kernel {}(", proof::kContractMargin, symbol));
  if (first == std::string::npos) return "";
  const std::size_t exported = assembler.find(".zw_kernel " + symbol + ",", first);
  return assembler.substr(first, assembler.find(proof::kContractMargin, exported) - first);
}

// Why each kernel with one of these contracts is not proved, where it is not.
std::map<std::string, std::string> failures_of(const proof::Promises& promises,
                                               const std::vector<proof::Contract>& contracts,
                                               const std::string& assembler) {
  const std::size_t threads = std::min<std::size_t>(usable_cores(), contracts.size());
  std::vector<std::future<std::vector<proof::Verdict>>> shares;
  for (std::size_t thread = 0; thread < threads; ++thread) {
    proof::Promises share = promises;
    share.contracts.clear();
    for (std::size_t i = thread; i < contracts.size(); i += threads) share.contracts.push_back(contracts[i]);
    shares.push_back(std::async(std::launch::async, [share, &assembler, stop = StopScope::token()] {
      const StopScope scope(stop);
      std::vector<proof::Verdict> verdicts = proof::prove_kernels(share, assembler);
      verdicts.resize(share.contracts.size());  // the rest is about the other shares' kernels
      return verdicts;
    }));
  }
  std::map<std::string, std::string> failures;
  for (auto& share : shares) {
    for (const proof::Verdict& verdict : share.get()) {
      if (!verdict.failure.empty()) failures.emplace(verdict.symbol, verdict.failure);
    }
  }
  return failures;
}

// Throws Unproved where the file cannot be read as assembler.
std::vector<KernelVerdict> verify_assembler(const std::string& name, const proof::Promises& promises,
                                            const SourceFile& file, ProvedTexts* known) {
  const std::vector<std::string> exported = proof::read_listing(file.text).exported;
  std::vector<proof::Contract> open;
  std::map<std::string, std::string> texts;
  for (const proof::Contract& contract : promises.contracts) {
    if (std::ranges::count(exported, contract.symbol) == 0) continue;
    const std::string& text = texts[contract.symbol] =
        known == nullptr ? "" : text_of_kernel(file.text, contract.symbol);
    if (text.empty() || !known->contains(text)) open.push_back(contract);
  }
  std::map<std::string, std::string> failures = failures_of(promises, open, file.text);
  std::vector<KernelVerdict> verdicts;
  for (const std::string& symbol : exported) {
    KernelVerdict& verdict = verdicts.emplace_back(KernelVerdict{file.name, symbol, failures[symbol]});
    if (texts.contains(symbol)) {
      if (known != nullptr && verdict.failure.empty()) known->insert(texts[symbol]);
    } else if (std::ranges::count(promises.tested_only, symbol) != 0 &&
               !field::needs_contract(name, symbol)) {
      verdict.is_tested_only = true;
    } else {
      verdict.failure = "the header has no contract for it";
    }
  }
  return verdicts;
}

std::vector<KernelVerdict> verify_library(const LibraryText& library, const Contradiction& find_contradiction,
                                          ProvedTexts* known) {
  const proof::Promises promises = proof::read_promises(library.header->text);
  if (promises.contracts.empty() || promises.target.empty()) {
    throw Error(
        fmt::format("{} has no contracts, so its library is tested only. It is from release 0.1.0, or its "
                    "header says why; "
                    "`zeroword gen` writes contracts for x64, aarch64, armv7, avx2, avx512 and avx512ifma",
                    excerpt_of(library.header->name)));
  }
  std::vector<KernelVerdict> verdicts;
  KernelVerdict missing{library.header->name, "", "no assembler file exports it"};
  for (const SourceFile* file : library.assembler) {
    try {
      std::ranges::move(verify_assembler(library.name, promises, *file, known), std::back_inserter(verdicts));
    } catch (const proof::Unproved& failure) {
      missing = {file->name, "", failure.what()};
      if (file->name != library.name + "_kernels.S") verdicts.push_back(missing);
    }
  }
  for (const proof::Contract& contract : promises.contracts) {
    if (std::ranges::count(verdicts, contract.symbol, &KernelVerdict::symbol) == 0)
      verdicts.push_back({missing.file, contract.symbol, missing.failure});
  }
  const std::string contradiction = find_contradiction(promises);
  for (KernelVerdict& verdict : verdicts) {
    if (verdict.failure.empty() && !verdict.is_tested_only) verdict.failure = contradiction;
  }
  return verdicts;
}

std::vector<SourceFile> headers_and_assembler(const std::filesystem::path& directory) {
  std::error_code error;
  const std::filesystem::directory_iterator entries(directory, error);
  if (error)
    throw InputError(fmt::format("cannot read the directory '{}': {}", directory.string(), error.message()));
  std::vector<SourceFile> files;
  for (const std::filesystem::directory_entry& entry : entries) {
    const std::filesystem::path& path = entry.path();
    if (path.extension() != ".h" && path.extension() != ".cuh" && path.extension() != ".S") continue;
    files.push_back({path.filename(), text_of_file(path)});
  }
  std::ranges::sort(files, {}, &SourceFile::name);
  return files;
}

// Where a wrapper has put its libraries below the directory: those in assembler, or else those in C.
std::set<std::filesystem::path> wrapped_folders(const std::filesystem::path& directory) {
  std::set<std::filesystem::path> folders;
  for (const std::string_view kernels : {"fp_kernels.S", "fp_kernels.c"}) {
    for (const Wrapper& wrapper : languages().subspan(1)) {
      for (const std::filesystem::path file : wrapper.file_names("fp")) {
        std::error_code error;
        if (file.filename() == kernels && file.has_parent_path() &&
            std::filesystem::is_directory(directory / file.parent_path(), error) &&
            !std::filesystem::is_empty(directory / file.parent_path(), error))
          folders.insert(file.parent_path());
      }
    }
    if (!folders.empty()) break;
  }
  return folders;
}

}  // namespace

std::vector<KernelVerdict> verify_files(std::span<const SourceFile> files, ProvedTexts* known) {
  std::vector<KernelVerdict> verdicts;
  for (const LibraryText& library : libraries_among(files)) {
    const auto contradiction = [&](const proof::Promises& promises) {
      return contradiction_in(library, promises);
    };
    std::ranges::move(verify_library(library, contradiction, known), std::back_inserter(verdicts));
  }
  return verdicts;
}

std::vector<KernelVerdict> verify_kernels(const std::string& name, const SourceFile& contracts,
                                          const SourceFile& assembler, const Contradiction& contradiction) {
  return verify_library({name, &contracts, {&assembler}}, contradiction, nullptr);
}

std::string text_of_file(const std::filesystem::path& file) {
  std::error_code error;
  std::ifstream stream;
  if (std::filesystem::is_regular_file(file, error)) stream.open(file, std::ios::binary);
  if (!stream.is_open()) throw Error(fmt::format("cannot read {}", file.string()));
  std::ostringstream text;
  text << stream.rdbuf();
  return std::move(text).str();
}

std::vector<KernelVerdict> verify_directory(const std::filesystem::path& directory) {
  const std::vector<SourceFile> own = headers_and_assembler(directory);
  const std::set<std::filesystem::path> folders = wrapped_folders(directory);
  // A package below must not hide the kernels of the directory itself.
  const auto is_kernels = [](const SourceFile& file) { return file.name.ends_with("_kernels.S"); };
  std::vector<KernelVerdict> verdicts;
  for (const Wrapper& wrapper : languages()) {
    if (wrapper.verify != nullptr) std::ranges::move(wrapper.verify(directory), std::back_inserter(verdicts));
  }
  if ((folders.empty() && verdicts.empty()) || std::ranges::any_of(own, is_kernels))
    std::ranges::move(verify_files(own), std::back_inserter(verdicts));
  for (const std::filesystem::path& folder : folders) {
    for (KernelVerdict& verdict : verify_files(headers_and_assembler(directory / folder))) {
      verdict.file = folder / verdict.file;
      verdicts.push_back(std::move(verdict));
    }
  }
  return verdicts;
}

}  // namespace zeroword::package
