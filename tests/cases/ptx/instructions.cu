// Each PTX instruction on awkward and on random operands, as one hash.
// flags: --extended-lambda
#include <cstdio>
#include <vector>

using Wide = unsigned long long;

constexpr int count = 1024;

struct Operands {
  Wide a, b, c;
};

Operands* operands;
Wide* results;

template <class Compute>
__global__ void apply(const Operands* operands, Wide* results, Compute compute) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  results[i] = compute(operands[i].a, operands[i].b, operands[i].c);
}

template <class Compute>
void check(const char* name, Compute compute) {
  apply<<<count / 64, 64>>>(operands, results, compute);
  std::vector<Wide> host(count);
  cudaMemcpy(host.data(), results, count * sizeof(Wide), cudaMemcpyDeviceToHost);
  Wide hash = 0;
  for (const Wide each : host) hash = (hash ^ each ^ each >> 29) * 0x9e3779b97f4a7c15;
  printf("%08x %s\n", unsigned(hash >> 32), name);
}

// Normal numbers of middling size, so that no result is subnormal or NaN.
__device__ float asFloat(Wide bits) { return __uint_as_float((bits & 0x87ffffff) + 0x3c000000); }
__device__ double asDouble(Wide bits) {
  return __longlong_as_double((bits & 0x81ffffffffffffff) + 0x3f00000000000000);
}

// Several instructions in one kernel would hide which is wrong, but a kernel each takes long to
// build. So each check runs a group, whose results are mixed.
#define GROUP(name, ...)                              \
  check(name, [] __device__(Wide a, Wide b, Wide c) { \
    Wide all = 0;                                     \
    __VA_ARGS__                                       \
    return all;                                       \
  });
#define MIX(value) all = (all ^ (value)) * 0x100000001b3 + 1;
#define WORDS(text)                                                                      \
  {                                                                                      \
    unsigned d;                                                                          \
    asm volatile(text : "=r"(d) : "r"(unsigned(a)), "r"(unsigned(b)), "r"(unsigned(c))); \
    MIX(d)                                                                               \
  }
#define WIDES(text)                                                                            \
  {                                                                                            \
    Wide d;                                                                                    \
    asm volatile(text : "=l"(d) : "l"(a), "l"(b), "l"(c), "r"(unsigned(b)), "r"(unsigned(c))); \
    MIX(d)                                                                                     \
  }
#define FLOATS(text)                                                                  \
  {                                                                                   \
    unsigned d;                                                                       \
    asm volatile(text : "=r"(d) : "f"(asFloat(a)), "f"(asFloat(b)), "f"(asFloat(c))); \
    MIX(d)                                                                            \
  }
#define DOUBLES(text)                                                                    \
  {                                                                                      \
    Wide d;                                                                              \
    asm volatile(text : "=l"(d) : "d"(asDouble(a)), "d"(asDouble(b)), "d"(asDouble(c))); \
    MIX(d)                                                                               \
  }
#define UNARY(as, opcode) as(opcode " %0, %1;")
#define BINARY(as, opcode) as(opcode " %0, %1, %2;")
#define TERNARY(as, opcode) as(opcode " %0, %1, %2, %3;")

// clang-format off
void checkIntegers() {
  GROUP("add", BINARY(WORDS, "add.s32") BINARY(WORDS, "add.sat.s32") BINARY(WORDS, "sub.sat.s32")
        BINARY(WIDES, "sub.u64") UNARY(WORDS, "abs.s32") UNARY(WIDES, "neg.s64")
        BINARY(WORDS, "min.s32") BINARY(WIDES, "max.u64") TERNARY(WORDS, "sad.s32")
        TERNARY(WORDS, "sad.u32"))
  GROUP("mul", BINARY(WORDS, "mul.hi.s32") BINARY(WORDS, "mul.hi.u32") BINARY(WIDES, "mul.hi.s64")
        TERNARY(WIDES, "mad.hi.u64") TERNARY(WORDS, "mad.lo.s32") TERNARY(WORDS, "mad.hi.sat.s32")
        WIDES("mul.wide.s32 %0, %4, %5;") WIDES("mad.wide.u32 %0, %4, %5, %1;"))
  GROUP("mul24", BINARY(WORDS, "mul24.lo.s32") BINARY(WORDS, "mul24.hi.u32")
        TERNARY(WORDS, "mad24.hi.s32"))
  GROUP("div", b = b % 1000 + 1; BINARY(WORDS, "div.s32") BINARY(WORDS, "rem.s32")
        BINARY(WIDES, "div.u64") BINARY(WIDES, "rem.u64"))
  GROUP("dot", TERNARY(WORDS, "dp4a.u32.s32") TERNARY(WORDS, "dp4a.s32.s32")
        TERNARY(WORDS, "dp2a.hi.s32.u32") TERNARY(WORDS, "dp2a.lo.u32.s32"))
  GROUP("carry across statements", BINARY(WORDS, "add.cc.u32") WORDS("addc.cc.u32 %0, %2, %3;")
        WORDS("addc.u32 %0, 0, 0;") BINARY(WIDES, "sub.cc.u64") WIDES("subc.cc.u64 %0, %3, %1;")
        WIDES("subc.u64 %0, 0, 0;") TERNARY(WORDS, "mad.hi.cc.u32") TERNARY(WORDS, "madc.lo.cc.u32")
        TERNARY(WORDS, "madc.hi.u32"))
  GROUP("video", TERNARY(WORDS, "vabsdiff4.u32.u32.u32.add") TERNARY(WORDS, "vadd4.s32.s32.s32.sat")
        TERNARY(WORDS, "vsub2.u32.u32.u32.sat") TERNARY(WORDS, "vmax2.s32.s32.u32")
        TERNARY(WORDS, "vshr.u32.u32.u32.clamp.add") TERNARY(WORDS, "vshl.u32.u32.u32.wrap.add")
        WORDS("vmin.s32.s32.s32.max %0, %1.b1, %2.h1, %3;"))
}

void checkBits() {
  GROUP("logic", BINARY(WORDS, "and.b32") BINARY(WIDES, "xor.b64") UNARY(WORDS, "not.b32")
        UNARY(WORDS, "cnot.b32") WORDS("lop3.b32 %0, %1, %2, %3, (0xf0 & 0xcc) | 0xaa;")
        WORDS("lop3.b32 %0, %1, %2, %3, 0x1b;"))
  GROUP("shift", BINARY(WORDS, "shl.b32") BINARY(WORDS, "shr.s32") BINARY(WORDS, "shr.u32")
        WIDES("shl.b64 %0, %1, %4;") WIDES("shr.s64 %0, %1, %5;") TERNARY(WORDS, "shf.l.wrap.b32")
        TERNARY(WORDS, "shf.r.clamp.b32") TERNARY(WORDS, "shf.l.clamp.b32"))
  GROUP("extract", TERNARY(WORDS, "bfe.u32") TERNARY(WORDS, "bfe.s32") b %= 256; c %= 256;
        WIDES("bfe.s64 %0, %1, %4, %5;") WIDES("bfe.u64 %0, %1, %4, %5;"))
  GROUP("insert", WORDS("bfi.b32 %0, %1, 0x5a5a5a5a, %2, %3;") b %= 256; c %= 256;
        WIDES("bfi.b64 %0, %1, -1, %4, %5;"))
  GROUP("mask", WORDS("bmsk.clamp.b32 %0, %2, %3;") WORDS("bmsk.wrap.b32 %0, %2, %3;")
        BINARY(WORDS, "szext.wrap.s32") BINARY(WORDS, "szext.clamp.u32"))
  GROUP("count", UNARY(WORDS, "bfind.s32") UNARY(WORDS, "bfind.shiftamt.u32") UNARY(WORDS, "clz.b32")
        UNARY(WORDS, "popc.b32") UNARY(WIDES, "brev.b64")
        WIDES("{ .reg .u32 x, y; bfind.s64 x, %1; clz.b64 y, %2; mov.b64 %0, {x, y}; }"))
  GROUP("permute", TERNARY(WORDS, "prmt.b32") TERNARY(WORDS, "prmt.b32.f4e")
        TERNARY(WORDS, "prmt.b32.b4e") TERNARY(WORDS, "prmt.b32.rc8") TERNARY(WORDS, "prmt.b32.ecl")
        TERNARY(WORDS, "prmt.b32.ecr") TERNARY(WORDS, "prmt.b32.rc16"))
}

void checkReals() {
  GROUP("float", BINARY(FLOATS, "add.rz.f32") BINARY(FLOATS, "mul.rn.ftz.sat.f32")
        TERNARY(FLOATS, "fma.rn.f32") BINARY(FLOATS, "div.rn.f32") UNARY(FLOATS, "rcp.rm.f32")
        BINARY(FLOATS, "min.f32") BINARY(FLOATS, "copysign.f32") FLOATS("add.f32 %0, %1, -1.5e-1;")
        FLOATS("abs.f32 %0, %1; sqrt.rn.f32 %0, %0; mul.rn.f32 %0, %0, 0f40490FDB;"))
  GROUP("double", BINARY(DOUBLES, "sub.rp.f64") TERNARY(DOUBLES, "fma.rn.f64")
        BINARY(DOUBLES, "max.f64") UNARY(DOUBLES, "neg.f64"))
  GROUP("convert", UNARY(FLOATS, "cvt.rni.s32.f32") UNARY(FLOATS, "cvt.rmi.u32.f32")
        UNARY(FLOATS, "cvt.rpi.f32.f32") UNARY(FLOATS, "cvt.rzi.s8.f32") UNARY(FLOATS, "cvt.sat.f32.f32")
        UNARY(WORDS, "cvt.rz.f32.s32") UNARY(WORDS, "cvt.rn.f32.u32") UNARY(WORDS, "cvt.sat.u8.s32")
        UNARY(WORDS, "cvt.s32.s8") UNARY(WIDES, "cvt.sat.s64.u64") UNARY(DOUBLES, "cvt.rni.s64.f64")
        DOUBLES("{ .reg .f32 x; cvt.rm.f32.f64 x, %1; cvt.f64.f32 %0, x; }"))
  GROUP("compare", BINARY(WORDS, "set.lt.u32.s32") BINARY(FLOATS, "set.geu.f32.f32")
        TERNARY(WORDS, "slct.b32.s32")
        WORDS("{ .reg .pred p, q, r; setp.hs.u32 r, %3, 40; setp.gt.xor.s32 p|q, %1, %2, !r;"
              "  selp.u32 %0, 1, 2, p; @!q add.u32 %0, %0, 4; and.pred p, p, r; @p not.b32 %0, %0; }")
        WORDS("{ .reg .pred p; testp.normal.f32 p, %1; selp.u32 %0, 1, 0, p; }"))
}

void checkWarps() {
  GROUP("shuffle",
        WORDS("{ .reg .pred p; shfl.sync.down.b32 %0|p, %1, %2, 0x181f, -1; @p neg.s32 %0, %0; }")
        WORDS("shfl.sync.up.b32 %0, %1, 3, 0x1000, -1;") WORDS("shfl.sync.bfly.b32 %0, %1, 9, 31, -1;")
        WORDS("shfl.sync.idx.b32 %0, %1, %2, 0x1c1f, -1;"))
  GROUP("vote", a %= 5;
        WORDS("{ .reg .pred p; setp.ne.u32 p, %1, 0; vote.sync.ballot.b32 %0, !p, -1;"
              "  vote.sync.all.pred p, p, -1; @p mov.u32 %0, 7; }")
        WORDS("match.any.sync.b32 %0, %1, -1;") WORDS("redux.sync.min.s32 %0, %2, -1;")
        WORDS("redux.sync.add.u32 %0, %3, -1;"))
  GROUP("registers", WORDS("mov.u32 %0, %%lanemask_ge;") WORDS("mov.u32 %0, %%lanemask_le;")
        WORDS("mov.u32 %0, %%lanemask_gt;") WORDS("mov.u32 %0, %%tid.x;")
        WORDS("mov.u32 %0, %%nctaid.x;") WORDS("mov.u32 %0, WARP_SZ;"))
  GROUP("labels", a %= 20;
        WORDS("{\n .reg .u32 t<2>; .reg .pred done; // The sum of squares.\n"
              "  mov.u32 t0, %1; mov.u32 t1, %2;\n"
              "again: setp.eq.u32 done, t0, 0; @done bra finish;\n"
              "  mad.lo.u32 t1, t0, t0, t1; sub.u32 t0, t0, 1; bra.uni again;\n"
              "finish: mov.u32 %0, t1; }"))
}
// clang-format on

__global__ void moveData(const uint4* in, uint4* out, unsigned* total) {
  __shared__ uint4 tile[64];
  unsigned t, x, y, z, w, slot;
  asm("mov.u32 %0, %tid.x;" : "=r"(t));  // nvcc takes one percent sign as well as two.
  asm volatile("ld.global.nc.v4.u32 {%0, %1, %2, %3}, [%4+16];"
               : "=r"(x), "=r"(y), "=r"(z), "=r"(w)
               : "l"(in + t));
  asm("{ .reg .u64 wide; cvta.to.shared.u64 wide, %1; cvt.u32.u64 %0, wide; }"
      : "=r"(slot)
      : "l"(tile + t));
  asm volatile("st.shared.v4.u32 [%0], {%4, %3, %2, %1};" ::"r"(slot), "r"(x), "r"(y), "r"(z),
               "r"(w)
               : "memory");
  asm volatile("bar.sync 0;" ::: "memory");
  asm volatile("ld.shared.s8 %0, [%1+%2];" : "=r"(x) : "r"(slot), "n"(5) : "memory");
  asm volatile("ld.relaxed.gpu.v2.u32 {%0, %1}, [%2];" : "=r"(y), "=r"(z) : "l"(tile + 63 - t));
  asm volatile("red.global.add.u32 [%0], %1;" ::"l"(total), "r"(x + y) : "memory");
  asm volatile("atom.release.gpu.max.s32 %0, [%1+4], %2;"
               : "=r"(w)
               : "l"(total), "r"(z)
               : "memory");
  if (t % 3 == 0) asm volatile("exit;");
  asm volatile("st.global.cs.v2.u32 [%0], {%1, %2};" ::"l"(out + t), "r"(x), "r"(y ^ z) : "memory");
}

void checkMemory() {
  cudaMemset(results, 0, count * sizeof(Wide));
  moveData<<<1, 64>>>((uint4*)operands + 700, (uint4*)results + 1, (unsigned*)results);
  Wide host[130], sum = 0;
  cudaMemcpy(host, results, sizeof host, cudaMemcpyDeviceToHost);
  for (const Wide each : host) sum = sum * 31 + each;
  printf("%016llx memory\n", sum);
}

int main() {
  const Wide awkward[] = {0, 1, 31, 32, 64, 0x7fffffff, 0xffffffff80000000, ~0ULL};
  std::vector<Operands> host;
  for (int i = 0; i < 512; ++i)
    host.push_back({awkward[i % 8], awkward[i / 8 % 8], awkward[i / 64]});
  Wide state = 1;
  const auto random = [&] {
    state = state * 6364136223846793005 + 1442695040888963407;
    return state ^ state >> 31;
  };
  while (host.size() < count) {
    Operands next = {random(), random(), random()};
    if (host.size() % 2 == 0) next.b %= 40, next.c %= 40;
    host.push_back(next);
  }
  cudaMalloc(&operands, count * sizeof(Operands));
  cudaMalloc(&results, count * sizeof(Wide));
  cudaMemcpy(operands, host.data(), count * sizeof(Operands), cudaMemcpyHostToDevice);
  checkIntegers();
  checkBits();
  checkReals();
  checkWarps();
  checkMemory();
  printf("%s\n", cudaGetErrorName(cudaGetLastError()));
}
