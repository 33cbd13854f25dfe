// The whole host path and the PTX that NVRTC makes of the generated code, on an emulated GPU.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <filesystem>
#include <future>

#include "cuda/arithmetic/resident.hpp"
#include "cuda/arithmetic/shared_object.hpp"
#include "cuda/arithmetic/source.hpp"
#include "host/codegen/formula/parser.hpp"
#include "host/codegen/formulas/files.hpp"
#include "host/codegen/ir/count.hpp"
#include "host/codegen/ir/interpreter.hpp"
#include "host/codegen/library/reference.hpp"
#include "host/codegen/machines/cuda/ptx.hpp"
#include "host/codegen/run/check.hpp"
#include "tests/cuda/arithmetic_checks.hpp"
#include "tests/support/selection.hpp"

namespace zeroword::test {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

// 9 bytes, 1 modulo 2^66, and with 2 as a square.
constexpr const char* kSmallPrime = "3*2^66+1";

std::string packed(const Integer& number, std::size_t width) {
  std::string bytes;
  field::append_bytes(bytes, number, width);
  return bytes;
}

class EmulatedGpuArithmetic : public testing::Test {
 protected:
  EmulatedGpuArithmetic() {
    EXPECT_NE(mkdtemp(home.data()), nullptr);
    setenv("ZEROWORD_HOME", home.c_str(), 1);
    setenv("ZEROWORD_CUDA_DRIVER", ZEROWORD_EMULATED_CUDA, 1);
    plant("");
  }
  void SetUp() override {
    if (const auto reason = cuda::Gpu::why_unavailable()) {
      ASSERT_THAT(*reason, HasSubstr("NVRTC"));
      GTEST_SKIP() << *reason;
    }
  }
  void TearDown() override {
    EXPECT_EQ(ask("emulated_objects"), 0) << "something was not freed";
    std::filesystem::remove_all(home);
  }

  static void plant(const char* fault) { setenv("ZEROWORD_EMULATED_FAULT", fault, 1); }
  static int ask(const char* name) {
    int (*function)() = nullptr;
    cuda::SharedObject("ZEROWORD_CUDA_DRIVER", {}, "").bind(function, name);
    return function();
  }

  std::string home = testing::TempDir() + "zeroword-XXXXXX";
};

TEST(PairedCarries, EveryRecipeKeepsItsBoundsAndEqualsFlint) {
  // One limb, no spare bit, one spare bit, a top limb of one bit, and limbs of 0 and 1.
  for (const char* prime :
       {"3", "2^32-5", "2^64-2^32+1", "2^127-1", "2^96+61", "2^192-2^64-1", kSmallPrime}) {
    const codegen::Layout layout(read_number(prime).value, 32);
    for (const codegen::Operation& operation : codegen::operations()) {
      for (const codegen::Recipe& recipe : codegen::recipes(operation.name)) {
        if (codegen::misfit_on(codegen::cuda_target(), recipe, layout)) continue;
        SCOPED_TRACE(std::string(prime) + " " + std::string(operation.name) + " " + recipe.name);
        const field::Plan plan = field::device_plan(
            {.p = layout.p(), .algorithms = {std::string(operation.name) + "=" + recipe.name}});
        const codegen::Function function = codegen::generate(layout, operation, recipe, *plan.target);
        const auto run = [&](auto arguments) { codegen::interpret(function, 1, arguments); };
        EXPECT_NO_THROW(codegen::check_kernel(layout, operation, function, 1, run, {.random_cases = 8}));
      }
    }
  }
}

TEST(PairedCarries, ZeroWordsAreSkipped) {
  const field::Plan plan = field::device_plan({.p = read_number(kPaperPrime).value});
  const codegen::Function reduce = codegen::generate(plan.layout, codegen::find_operation("reduce"),
                                                     *plan.recipes.at("reduce"), *plan.target);
  EXPECT_EQ(codegen::count(reduce).multiplications, 264);  // Bos and Friedberger, Table 2
}

TEST_F(EmulatedGpuArithmetic, EveryCalculationEqualsFlint) {
  for (const std::string& name : test::some_of("GPU calculations", every_calculation(), 8))
    EXPECT_NO_THROW(DeviceCalculation(kSmallPrime, name)) << name;
}

TEST_F(EmulatedGpuArithmetic, PrimesOfEveryShapeEqualFlint) {
  const std::vector<std::pair<const char*, const char*>> cases{
      {"3", "fp2-sqrt"},        {"2^32-5", "fp2-sqrt"},
      {"2^127-1", "fp2-sqrt"},  {"2^256-2^32-977", "fp2-sqrt"},
      {kPaperPrime, "fp2-inv"}, {"2^2203-1", "mul"}};
  for (const auto& [prime, name] : test::some_of("GPU primes", cases, 2))
    EXPECT_NO_THROW(DeviceCalculation(prime, name)) << prime;
}

TEST_F(EmulatedGpuArithmetic, FormulasEqualFlint) {
  const auto make = [](const calc::Calculation& calculation) {
    return cuda::arithmetic(cuda::kMostLimbProducts).make({read_number(kSmallPrime).value, calculation});
  };
  const calc::Calculation mixed = calc::formula_calculation(
      formula::parse_formulas("def f(x: Fp2, k: Fp): return k * x**3 - 2**40 * x, 5 * k + 1, x", "f.py"),
      "f");
  EXPECT_NO_THROW(make(mixed));
  EXPECT_NO_THROW(make(calc::formula_calculation(formula::formulas_of_file("theta.py"), "theta_double")));
  plant("flip 1");
  EXPECT_THAT([&] { make(mixed); }, ThrowsMessage<Error>(HasSubstr("self-test")));
}

TEST_F(EmulatedGpuArithmetic, ChunksOverlapAndKeepTheirOrder) {
  for (const char* name : {"fp2-sop", "sqrt"}) {
    const DeviceCalculation work("2^61-1", name);
    ask("emulated_most_busy_streams");
    const int rows = static_cast<int>(work.backend->preferred_rows());
    for (const int count : {1, rows, 3 * rows + 1}) EXPECT_NO_THROW(work.check(count));
    EXPECT_EQ(ask("emulated_most_busy_streams"), 4);
  }
}

TEST_F(EmulatedGpuArithmetic, ARowMayBeLargerThanAChunk) {
  const DeviceCalculation work("2^127-1", "sop");
  const std::vector<std::uint32_t> pairs{1, 530'000, 2};
  std::string operands;
  for (const std::string three = packed(3, 16); operands.size() < std::size_t{530'003} * 32;)
    operands += three;
  EXPECT_EQ(work.backend->run(operands, pairs, {}).values,
            packed(9, 16) + packed(9 * 530'000, 16) + packed(18, 16));
}

// Products of three limbs count as 50, so a launch has one step, or a few.
TEST_F(EmulatedGpuArithmetic, LongCalculationsGoOnOverManyLaunches) {
  for (const char* name : test::some_of<const char*>(
           "GPU slices", {"pow", "fp2-pow", "sqrt", "is-square", "fp2-is-square", "fp2-sop"}, 2))
    EXPECT_NO_THROW(DeviceCalculation(kSmallPrime, name, 850)) << name;
  EXPECT_NO_THROW(DeviceCalculation("97", "fp2-sqrt", 1).check(600));
  EXPECT_NO_THROW(DeviceCalculation("2^32-5", "fp2-sqrt", 1));
}

// An exponent of 64 bits or more takes 63 squarings, of at least 6 products each.
TEST_F(EmulatedGpuArithmetic, ALaunchKeepsToItsBound) {
  plant("crash 7");
  EXPECT_NO_THROW(DeviceCalculation(kSmallPrime, "pow"));
  EXPECT_THAT([] { DeviceCalculation(kSmallPrime, "pow", 60); }, ThrowsMessage<Error>(HasSubstr("illegal")));
}

TEST(Slicing, ThePowersOfALargePrimeAreSliced) {
  const field::Plan large = field::device_plan({.p = read_number("2^3217-1").value});
  for (const char* name : {"pow", "sqrt", "is-square", "sop", "fp2-pow", "fp2-sqrt", "fp2-is-square"}) {
    const auto steps = cuda::slicing_of(large, calc::find_calculation(name)).value_or(cuda::Slicing{}).steps;
    EXPECT_GT(steps, 0U) << name;
    EXPECT_LE(steps * 2 * 101 * 101, cuda::kMostLimbProducts) << name;
  }
  EXPECT_FALSE(cuda::slicing_of(field::device_plan({.p = read_number(kPaperPrime).value}),
                                calc::find_calculation("pow")));
}

TEST_F(EmulatedGpuArithmetic, ThreadsShareABackend) {
  const DeviceCalculation work(kSmallPrime, "mul");
  std::vector<std::future<void>> runs(3);
  for (std::future<void>& run : runs) run = std::async(std::launch::async, [&] { work.check(1500); });
  for (std::future<void>& run : runs) EXPECT_NO_THROW(run.get());
}

TEST_F(EmulatedGpuArithmetic, AnErrorInMidRunIsReportedAndTheNextBackendWorks) {
  plant("crash 7");
  {
    const DeviceCalculation work(kSmallPrime, "mul");
    EXPECT_THAT([&] { work.check(2000); }, ThrowsMessage<Error>(HasSubstr("illegal memory access")));
  }
  plant("");
  EXPECT_NO_THROW(DeviceCalculation(kSmallPrime, "mul").check(2000));
}

TEST_F(EmulatedGpuArithmetic, AWrongDeviceFailsItsSelfTest) {
  plant("flip 1");
  for (const char* name : {"mul", "sqrt", "is-square"})
    EXPECT_THAT([&] { DeviceCalculation(kSmallPrime, name); }, ThrowsMessage<Error>(HasSubstr("self-test")));
}

TEST_F(EmulatedGpuArithmetic, ACarryThatThePtxDropsIsCaught) {
  plant("carry");
  EXPECT_THAT([] { DeviceCalculation(kSmallPrime, "mul"); }, ThrowsMessage<Error>(HasSubstr("self-test")));
}

TEST_F(EmulatedGpuArithmetic, ATimedKernelIsChecked) {
  const field::Plan plan = field::device_plan({.p = read_number("2^61-1").value});
  EXPECT_GT(cuda::measure_resident(cuda::Gpu(), plan, "sqr").ns, 0);
  plant("flip 1");
  EXPECT_THROW(cuda::measure_resident(cuda::Gpu(), plan, "sqr"), Error);
}

TEST_F(EmulatedGpuArithmetic, AStopEndsARun) {
  const DeviceCalculation work(kSmallPrime, "neg");
  std::stop_source stop;
  stop.request_stop();
  EXPECT_THROW(work.backend->run(std::string(9, '\0'), {}, stop.get_token()), Interrupted);
  EXPECT_NO_THROW(work.check(10));
}

TEST_F(EmulatedGpuArithmetic, DamagedCodeInTheCacheIsCompiledAgain) {
  DeviceCalculation(kSmallPrime, "add").check(1);
  const std::filesystem::path file = *std::filesystem::directory_iterator(home + "/kernels");
  const std::uintmax_t size = std::filesystem::file_size(file);
  for (const std::uintmax_t cut : {size / 2, std::uintmax_t{3}}) {
    std::filesystem::resize_file(file, cut);
    EXPECT_NO_THROW(DeviceCalculation(kSmallPrime, "add"));
    EXPECT_EQ(std::filesystem::file_size(file), size);
  }
}

}  // namespace
}  // namespace zeroword::test
