#include <bit>
#include <cmath>

#include "shader/tests/kernel_run.h"

namespace standin::shader {
namespace {

uint32_t bitsOf(float value) { return std::bit_cast<uint32_t>(value); }

// Computes with x, y and z, which the compiler cannot see.
std::string withFloats(const std::string& body) {
  return "float x = as_type<float>(out[0]), y = as_type<float>(out[1]), z = as_type<float>(out[2]);"
         "device float* real = reinterpret_cast<device float*>(out + 4);" +
         body;
}

float realResult(KernelRun& kernel, float x, float y = 0, float z = 0, size_t index = 0) {
  std::ranges::copy(Words{bitsOf(x), bitsOf(y), bitsOf(z)}, kernel.out.begin());
  return std::bit_cast<float>(kernel.results(5 + index).back());
}

TEST(Arithmetic, ReportsUndefinedIntegerOperations) {
  KernelRun kernel("int x = out[0], y = out[1]; out[3] = out[2] ? x % y : x * y;");
  const auto outcome = [&](int x, int y, bool remainder) {
    std::ranges::copy(Words{uint32_t(x), uint32_t(y), remainder}, kernel.out.begin());
    return kernel();
  };
  EXPECT_EQ(outcome(7, 4, true), "");
  EXPECT_EQ(kernel.out[3], 3);
  EXPECT_TRUE(mentions(outcome(-7, 4, true), "% of a negative operand is undefined (line 5"));
  EXPECT_TRUE(mentions(outcome(7, -4, true), "negative operand"));
  EXPECT_TRUE(mentions(outcome(65536, 32768, false), "signed overflow"));
  EXPECT_EQ(outcome(-65536, 32768, false), "");
}

TEST(Arithmetic, DividesByZeroWithoutATrapAndWrapsShiftCounts) {
  KernelRun kernel(R"(
    uint zero = out[0];
    out[0] = 7 / zero;
    out[1] = 1u << (zero + 33);
    out[2] = 0x300000000ul >> (zero + 96);)");
  EXPECT_EQ(kernel.results(3), (Words{0x5b5b5b5b, 2, 3}));
}

TEST(Arithmetic, ConvertsNanToZeroAndPromisesNothingOutOfRange) {
  KernelRun kernel(withFloats("out[0] = int(x); out[1] = int(y); out[2] = int(z);"));
  realResult(kernel, NAN, -2.9F, 0x1p31F);
  EXPECT_EQ(Words(kernel.out.begin(), kernel.out.begin() + 3),
            (Words{0, uint32_t(-2), 0x5b5b5b5b}));
}

TEST(Arithmetic, HasTheIntegerFunctions) {
  KernelRun kernel(R"(
    uint zero = out[0];
    out[0] = clz(zero) + 100 * ctz(ushort(zero));
    out[1] = popcount(~ulong(zero)) + 100 * clz(char(zero + 1));
    out[2] = reverse_bits(zero + 3);
    out[3] = mulhi(int(zero - 2), 3);
    out[4] = mulhi(~ulong(zero), 77ul);
    out[5] = mulhi(long(zero) - 5, LONG_MIN);
    out[6] = extract_bits(int(zero + 0xe0), 5, 3);
    out[7] = insert_bits(zero - 1, 0x12u, 8, 8);
    out[8] = rotate(zero + 0x80000001, 4u);)");
  EXPECT_EQ(kernel.results(9), (Words{1632, 764, 0xc0000000, ~0U, 76, 2, ~0U, 0xffff12ff, 0x18}));
}

TEST(Arithmetic, FlushesSubnormalsButMovesThem) {
  KernelRun kernel(withFloats("real[0] = x * y; real[1] = x;"));
  EXPECT_EQ(realResult(kernel, 0x1p-126F, 0.5F), 0);
  EXPECT_EQ(realResult(kernel, 0x1p-130F, 0x1p20F), 0);
  EXPECT_EQ(realResult(kernel, 0x1p-130F, 0, 0, 1), 0x1p-130F);
}

TEST(Arithmetic, ContractsWithinAStatementUnlessToldNotTo) {
  const std::string body = withFloats("real[0] = x * y + z; float p = x * x; real[1] = p + z;");
  const float x = 1 + 0x1p-13F;
  const float z = -1 - 0x1p-12F;
  KernelRun plain(body);
  EXPECT_EQ(realResult(plain, x, x, z), 0x1p-26F);
  EXPECT_EQ(realResult(plain, x, x, z, 1), 0);
  KernelRun exact(body, "#pragma METAL fp math_mode(safe)\n#pragma METAL fp contract(off)", {});
  EXPECT_EQ(realResult(exact, x, x, z), 0);
}

TEST(Arithmetic, IsUnsafeByDefault) {
  const std::string body = withFloats("real[0] = (x + y) - y; real[1] = x != x;");
  KernelRun unsafe(body, "", {});
  EXPECT_EQ(realResult(unsafe, 1, 0x1p30F), 1);
  EXPECT_EQ(realResult(unsafe, NAN, 0, 0, 1), 0);
  KernelRun safe(body, "#pragma METAL fp math_mode(safe)", {});
  EXPECT_EQ(realResult(safe, 1, 0x1p30F), 0);
  EXPECT_EQ(realResult(safe, NAN, 0, 0, 1), 1);
}

TEST(Arithmetic, FastFunctionsAreRoughAndTheDefault) {
  KernelRun kernel(withFloats(R"(
    real[0] = precise::sin(x);
    real[1] = fast::sin(x);
    real[2] = sin(x);
    real[3] = fast::divide(x, y);
    real[4] = fast::tanh(y);)"),
                   "", {.mathMode = MathMode::Safe});
  EXPECT_FLOAT_EQ(realResult(kernel, 1), std::sin(1.0F));
  const float rough = realResult(kernel, 1, 0, 0, 1);
  EXPECT_NEAR(rough, std::sin(1.0), 0x1p-13);
  EXPECT_GT(std::abs(rough - std::sin(1.0)), 1e-5);
  EXPECT_EQ(realResult(kernel, 1, 0, 0, 2), rough);
  EXPECT_EQ(realResult(kernel, 0x1p127F, 0x1p127F, 0, 3), 0);
  EXPECT_TRUE(std::isnan(realResult(kernel, 0, 100, 0, 4)));
}

}  // namespace
}  // namespace standin::shader
