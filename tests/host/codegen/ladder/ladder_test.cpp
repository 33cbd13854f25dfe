// Loaded ladders against RFC 7748's vectors, computed edge cases, OpenSSL and FLINT.
#include "host/codegen/library/ladder/ladder.hpp"

#include <openssl/evp.h>

#include <fstream>
#include <map>
#include <sstream>

#include "host/codegen/run/guest/execution.hpp"
#include "tests/host/codegen/kernels/support.hpp"
#include "tests/support/selection.hpp"

namespace zeroword::ladder {
namespace {

using Bytes = std::vector<std::uint8_t>;
using Words = std::vector<std::string>;

Ladder quickly_loaded(const Integer& p, const std::string& target, const Words& words = {}) {
  const codegen::ScratchDirectory scratch;
  const field::Plan plan = field::likeliest_plan({.p = p, .target = target});
  return {plan, choose(p, *plan.target, words), scratch.cache(), field::Purpose::kCheck};
}

void append_from_hex(Bytes& bytes, const std::string& hex) {
  for (std::size_t i = 0; i < hex.size(); i += 2)
    bytes.push_back(static_cast<std::uint8_t>(std::stoi(hex.substr(i, 2), nullptr, 16)));
}

struct Vectors {
  Bytes scalars, u, shared;
  std::map<int, Bytes> iterated;  // by the number of rounds
};

Vectors read_vectors(const std::filesystem::path& file) {
  Vectors vectors;
  std::ifstream lines(file);
  for (std::string line; std::getline(lines, line);) {
    std::string first, second, third;
    std::istringstream(line) >> first >> second >> third;
    if (second.empty() || first.starts_with('#')) continue;
    if (third.empty()) {
      append_from_hex(vectors.iterated[std::stoi(first)], second);
      continue;
    }
    append_from_hex(vectors.scalars, first);
    append_from_hex(vectors.u, second);
    append_from_hex(vectors.shared, third);
  }
  return vectors;
}

void expect_alone_and_together(const Ladder& ladder, const Vectors& vectors) {
  const std::size_t bytes = ladder.field().bytes();
  Bytes together(vectors.u.size()), alone(vectors.u.size());
  ladder.exchange(together, vectors.scalars, vectors.u);
  for (std::size_t at = 0; at < alone.size(); at += bytes)
    ladder.exchange({&alone[at], bytes}, {&vectors.scalars[at], bytes}, {&vectors.u[at], bytes});
  EXPECT_EQ(together, vectors.shared);
  EXPECT_EQ(alone, vectors.shared);
}

void expect_vectors(const Ladder& ladder, const Vectors& vectors, std::uint8_t base_point) {
  ASSERT_GE(vectors.u.size(), 6 * ladder.field().bytes());
  expect_alone_and_together(ladder, vectors);
  Bytes k(ladder.field().bytes());
  k[0] = base_point;
  Bytes u = k;
  for (int round = 1; round <= 1000; ++round) {
    ladder.exchange(u, k, u);
    k.swap(u);
    if (round == 1 || round == 1000) {
      EXPECT_EQ(k, vectors.iterated.at(round));
    }
  }
}

Vectors vectors_of_openssl(int type, std::size_t bytes, std::size_t count) {
  using Key = std::unique_ptr<EVP_PKEY, decltype(&EVP_PKEY_free)>;
  std::mt19937_64 random(test::seed());
  Vectors vectors{Bytes(count * bytes), Bytes(count * bytes), Bytes(count * bytes)};
  for (Bytes* input : {&vectors.scalars, &vectors.u})
    std::ranges::generate(*input, [&] { return static_cast<std::uint8_t>(random()); });
  for (std::size_t at = 0; at < count * bytes; at += bytes) {
    const Key own(EVP_PKEY_new_raw_private_key(type, nullptr, &vectors.scalars[at], bytes), EVP_PKEY_free);
    const Key peer(EVP_PKEY_new_raw_public_key(type, nullptr, &vectors.u[at], bytes), EVP_PKEY_free);
    const std::unique_ptr<EVP_PKEY_CTX, decltype(&EVP_PKEY_CTX_free)> context(
        EVP_PKEY_CTX_new(own.get(), nullptr), EVP_PKEY_CTX_free);
    std::size_t length = bytes;
    if (EVP_PKEY_derive_init(context.get()) != 1 ||
        EVP_PKEY_derive_set_peer(context.get(), peer.get()) != 1 ||
        EVP_PKEY_derive(context.get(), &vectors.shared[at], &length) != 1)
      throw Error("OpenSSL derived no key");
  }
  return vectors;
}

// What `calc` and `gen` take on this processor, and one other choice.
void test_exchange(const Exchange& exchange, int openssl_type, std::uint8_t base_point) {
  std::vector<std::pair<std::string, std::string>> choices;
  for (const codegen::Target& target : codegen::targets()) {
    for (const Algorithm& algorithm : algorithms()) {
      if (codegen::missing_features(target).empty() && !misfit(algorithm, exchange.curve.p, target))
        choices.emplace_back(target.name, algorithm.name);
    }
  }
  choices = test::some_of(exchange.name, choices);
  choices.emplace_back("auto", "auto");
  if (codegen::missing_features(codegen::find_target("x64")).empty() && exchange.name == "x25519")
    choices.emplace_back("x64", "fused-4");
  const auto file = test::shared_file("data/vectors/" + std::string(exchange.name) + ".txt");
  for (const auto& [target, algorithm] : choices) {
    SCOPED_TRACE(testing::Message() << target << " " << algorithm);
    const Ladder ladder = quickly_loaded(exchange.curve.p, target, {algorithm});
    expect_alone_and_together(ladder, vectors_of_openssl(openssl_type, ladder.field().bytes(), 67));
    check_ladder(ladder, 11, exchange.curve.p.bits(), test::seed());
    check_ladder(ladder, 3, exchange.curve.p.bits() + 9, test::seed());  // too long for a special ladder
    if (file) expect_vectors(ladder, read_vectors(*file), base_point);
  }
  if (!file) GTEST_SKIP() << "the file of vectors is absent; OpenSSL and FLINT agree";
}

TEST(Ladder, ComputesX25519) { test_exchange(exchanges()[0], EVP_PKEY_X25519, 9); }

TEST(Ladder, ComputesX448) { test_exchange(exchanges()[1], EVP_PKEY_X448, 5); }

// Small scalars run through the point at infinity, and every point of low order is among them.
TEST(Ladder, MultipliesEveryPointOfEveryCurveOverASmallField) {
  constexpr int kP = 13, kBits = 5;
  const Ladder ladder = quickly_loaded(kP, "auto");
  for (std::uint8_t a = 0; a < kP; ++a) {
    if (a == 2 || a == kP - 2) continue;
    Bytes scalars, u, expected;
    for (int i = 0; i < (kP << kBits); ++i) {
      scalars.push_back(static_cast<std::uint8_t>(i));  // with bits that do not count
      u.push_back(static_cast<std::uint8_t>(i % kP + i % 19 * kP));
      field::append_bytes(expected, Curve{kP, a}.multiple(i % (1 << kBits), i % kP), 1);
    }
    Bytes together(u.size()), alone(u.size());
    ladder.multiply(together, scalars, kBits, u, {&a, 1});
    for (std::size_t i = 0; i < u.size(); ++i)
      ladder.multiply({&alone[i], 1}, {&scalars[i], 1}, kBits, {&u[i], 1}, {&a, 1});
    EXPECT_EQ(together, expected) << "A = " << int{a};
    EXPECT_EQ(alone, expected) << "A = " << int{a};
  }
}

class LadderOnTarget : public testing::TestWithParam<std::string> {};

// By default the seed picks a quarter of the targets, and a prime for each.
TEST_P(LadderOnTarget, MultipliesOnARandomCurve) {
  const codegen::Target& target = codegen::find_target(GetParam());
  if (const auto reason = codegen::why_not_executable(target)) GTEST_SKIP() << *reason;
  if (!test::has_turn(GetParam(), 4)) GTEST_SKIP() << "another seed, or ZEROWORD_SWEEP=all, runs it";
  for (const std::string& p :
       test::some_of("prime of " + GetParam(), Words{"2^127-1", "2^64-59", "2^64+13", "2^130-5"})) {
    const Ladder ladder = quickly_loaded(parse_number(p), GetParam());
    for (const int bits : {1, 8, 150}) EXPECT_NO_THROW(check_ladder(ladder, 11, bits, test::seed()));
  }
}

INSTANTIATE_TEST_SUITE_P(Targets, LadderOnTarget, testing::ValuesIn(codegen::target_names()),
                         codegen::name_of_target_test);

// RFC 7748, section 5.2, as numbers.
TEST(LadderReference, GivesThePublishedValue) {
  const auto number = [](const std::string& hex) {
    Bytes bytes;
    append_from_hex(bytes, hex);
    return Integer::from_limbs(std::vector<std::uint64_t>(bytes.begin(), bytes.end()), 8);
  };
  EXPECT_EQ(exchanges()[0].shared(number("a546e36bf0527c9d3b16154b82465edd62144c0ac1fc5a18506a2244ba449ac4"),
                                  number("e6db6867583030db3594c1a424b15f7c726624ec26b3353b10a903a6d0ab1c4c")),
            number("c3da55379de9c6908e94ea4df28d084f32eccf03491c71f754b4075577a28552"));
}

TEST(LadderChoice, FollowsTheWordsAndRefusesWhatDoesNotFit) {
  const auto chosen = [](const char* target, const Words& words) {
    const Choice choice = choose(65521, codegen::find_target(target), words);
    return std::string(choice.lone.name) + " " + std::string(choice.batch.name);
  };
  const auto refusal = [&](const char* target, const Words& words) {
    return codegen::failure_of<InputError>([&] { chosen(target, words); });
  };
  EXPECT_EQ(chosen("avx2", {}), "4-way classic");
  EXPECT_EQ(chosen("x64", {}), "classic classic");
  EXPECT_EQ(choose(exchanges()[0].curve.p, codegen::find_target("x64")).batch.name, "fused-4");
  EXPECT_EQ(chosen("neon", {"4-way"}), "4-way 4-way");
  EXPECT_EQ(chosen("sve", {"4-way", "ladder=classic"}), "classic 4-way");
  EXPECT_EQ(refusal("x64", {"4-way"}),
            "algorithm 4-way does not fit: it needs four lanes, and target x64 has 1");
  EXPECT_EQ(refusal("avx2", {"4-way", "classic"}), "the ladder is given two algorithms");
  EXPECT_TRUE(refusal("avx2", {"ladder=fast"}).starts_with("unknown ladder algorithm 'fast'"));

  Words words{"mul=coarse", "4-way", "looped", "ladder-lanes=auto"};
  EXPECT_EQ(take_ladder_words(words), (Words{"4-way", "ladder-lanes=auto"}));
  EXPECT_EQ(words, (Words{"mul=coarse", "looped"}));
}

}  // namespace
}  // namespace zeroword::ladder
