// What the compiler accepts, what it refuses, and what it says of a library.
#include "shader/tests/kernel_run.h"

namespace standin::shader {
namespace {

struct Refusal {
  std::string source;
  std::string complaint;
};

// Each source has a line of its own in one library, and that line must get the complaint.
void expectRefusals(const std::vector<Refusal>& refusals) {
  std::string source = "#include <metal_stdlib>\nusing namespace metal;\n#line 1\n";
  for (const Refusal& refusal : refusals) source += refusal.source + "\n";
  const Result<Library> library = compile(source, safeMath);
  ASSERT_FALSE(library.value);
  for (size_t index = 0; index < refusals.size(); ++index) {
    const std::string place = "program_source:" + std::to_string(index + 1) + ":";
    std::string said;
    for (size_t at = 0; (at = library.message.find(place, at)) != std::string::npos; ++at) {
      said += library.message.substr(at, library.message.find('\n', at) - at);
    }
    EXPECT_TRUE(mentions(said, refusals[index].complaint)) << refusals[index].source << "\n"
                                                           << library.message;
  }
}

TEST(Language, RefusesWhatCxxHasAndMetalLacks) {
  expectRefusals({
      {"void a() { goto end; end:; }", "'goto'"},
      {"void b() { long long x = 0; }", "'long long'"},
      {"ulong c() { return 1ull; }", "literal"},
      {"void d(int* p) {}", "explicit address space"},
      {"void e(const int& r) {}", "explicit address space"},
      {"template <typename T> void f(T* p) {}", "explicit address"},
      {"int g = 1;", "constant address space"},
      {"constexpr int h = 1;", "constant address space"},
      {"void i() { static int x; }", "constant address space"},
      {"void j() { __builtin_trap(); }", "trap"},
      {"void k() { asm(\"\"); }", "'asm'"},
      {"struct L { int x; int f() { return x; } }; int l(device L* p) { return p->f(); }",
       "method"},
      {"template <int N> struct B {}; template <int N> void n(const thread B<N>& x) {} "
       "void o(device B<1>* p) { n(*p); }",
       "thread memory"},
      {"template <int N> void p(thread B<N>* x) {} void q(threadgroup B<1>* x) { p(x); }",
       "thread memory"},
      {"int2 m(int2 a) { return a < a; }", "vector of bool"},
  });
}

TEST(Language, RefusesMisplacedInputsAndVariables) {
  expectRefusals({
      {"float a [[thread_index_in_simdgroup]];", "not valid"},
      {"void b(bool x) { if (x) { threadgroup int y[2]; } }", "only a kernel"},
      {"template <int N> kernel void c() {} template kernel void c<1>(); template kernel void "
       "c<2>();",
       "same name"},
  });
}

TEST(Language, RunsKernelTemplatesWithInputsAtProgramScope) {
  KernelRun run("");
  run.library = compile(R"(
    #include <metal_stdlib>
    using namespace metal;
    uint3 place [[thread_position_in_threadgroup]];
    threadgroup void* constant bound [[threadgroup(0)]];
    uint mirrored(uint count) { return count - 1 - place.x; }
    template <typename T, int N> kernel void flip(device T* out [[buffer(0)]]) {
      if (N > 0) {
        threadgroup T first[N], second[N];
        first[place.x] = place.x;
        second[place.x] = 10;
        ((threadgroup T*)bound)[place.x] = 100 * place.x;
        threadgroup_barrier(mem_flags::mem_threadgroup);
        out[place.x] = first[mirrored(N)] + second[0] + ((threadgroup T*)bound)[mirrored(N)];
      }
    }
    template [[host_name("k")]] kernel void flip<uint, 3>(device uint*);)",
                        safeMath);
  EXPECT_EQ(run.results(3, 3), (Words{212, 111, 10}));
  ASSERT_TRUE(run.library.value);
  EXPECT_EQ(run.library.value->find("k")->staticThreadgroupBytes, 24U);
}

TEST(Language, RefusesWrongTypesAndAddressSpaces) {
  expectRefusals({
      {"void a() { double x; }", "'double'"},
      {"device int* b(threadgroup int* p) { return (device int*)p; }", "error"},
      {"thread int* c(device int* p) { return p; }", "error"},
      {"constant int* d(device int* p) { return reinterpret_cast<constant int*>(p); }", "error"},
      {"void e(constant int* p) { *p = 1; }", "read-only"},
      {"int2 f(uint2 x) { return x; }", "error"},
      {"float2 g(int2 x) { return x; }", "error"},
      {"void h() { threadgroup int x; }", "error"},
      {"void i() { throw 1; }", "error"},
      {"void k() { int vertex = 0; }", "error"},
      {"void l(int x [[bufer(0)]]) {}", "unknown attribute"},
      {"void m(int n) { int a[n]; }", "not a constant"},
      {"struct N { virtual void f(); };", "virtual"},
  });
}

TEST(Language, HasOnlyTheOverloadsOfMetal) {
  const std::string relaxed = ", memory_order_relaxed); }";
  expectRefusals({
      {"bool a(bool x) { return simd_shuffle(x, 0); }", "no matching"},
      {"ulong b(ulong x) { return simd_shuffle(x, 0); }", "no matching"},
      {"ulong c() { return simd_ballot(true); }", "no viable conversion"},
      {"uint d(uint x) { return min(x, 1); }", "no matching"},
      {"float e(float x) { return erf(x); }", "undeclared"},
      {"ulong f(uint x) { return as_type<ulong>(x); }", "no matching"},
      {"void g(ulong x) { as_type<device int*>(x); }", "no matching"},
      {"void h(device atomic_ulong* p) { atomic_fetch_add_explicit(p, 1" + relaxed, "no matching"},
      {"void i(device atomic_ulong* p) { atomic_load_explicit(p" + relaxed, "no matching"},
      {"void j(threadgroup atomic_float* p) { atomic_fetch_add_explicit(p, 1" + relaxed,
       "no matching"},
      {"void k(device atomic_float* p) { atomic_fetch_max_explicit(p, 1" + relaxed, "no matching"},
      {"void l(device atomic_int* p) { atomic_load_explicit(p, memory_order_seq_cst); }",
       "no matching"},
      {"void m(device atomic_int* p) { atomic_load_explicit(p, memory_order_acquire); }",
       "undeclared"},
      {"void n(device atomic_int* p) { atomic_compare_exchange_strong_explicit(p, p" + relaxed,
       "undeclared"},
      {"void o(device int* p) { atomic_load_explicit(p" + relaxed, "no matching"},
  });
}

TEST(Language, ChecksKernelAttributes) {
  expectRefusals({
      {"kernel void a(uint x) {}", "a pointer, a reference or a built-in"},
      {"kernel void b(device int* p [[buffer(31)]]) {}", "out of range"},
      {"kernel void c(device int* p [[buffer(1)]], device int* q [[buffer(1)]]) {}", "same"},
      {"kernel void d(threadgroup int* p [[buffer(0)]]) {}", "does not suit"},
      {"kernel void e(device int* p [[threadgroup(0)]]) {}", "does not suit"},
      {"kernel void f(int x [[thread_position_in_grid]]) {}", "not valid"},
      {"kernel void g(uint3 x [[thread_index_in_threadgroup]]) {}", "not valid"},
      {"kernel void h(uint x [[thread_position_in_grid]], uint3 y [[threads_per_grid]]) {}",
       "dimensions"},
      {"constant int i [[function_constant(0)]]; constant int j [[function_constant(0)]];",
       "in use"},
  });
}

TEST(Language, RefusesUnfinishedFunctionsAndUnknownPragmas) {
  EXPECT_TRUE(mentions(KernelRun("", "int f(int x) { if (x) return 1; }")(), "does not return"));
  EXPECT_TRUE(mentions(KernelRun("f();", "void f();")(), "undefined symbol f()"));
  EXPECT_TRUE(mentions(KernelRun("", "#pragma METAL fp speed(on)")(), "unknown pragma"));
}

TEST(Language, DescribesKernels) {
  const Result<Library> library = compile(R"(
    struct Pair { float4 a; char b; };
    constant int slot = 2;
    [[max_total_threads_per_threadgroup(64)]]
    kernel void first(constant Pair& pair [[buffer(slot)]], device short* rest) {
      threadgroup float tile[100];
      tile[*rest] = pair.a.x;
    }
    [[kernel]] void second(threadgroup int* scratch [[threadgroup(3)]]) {})",
                                          {});
  ASSERT_TRUE(library.value) << library.message;
  const Kernel& first = *library.value->find("first");
  EXPECT_EQ(first.maxTotalThreads, 64);
  EXPECT_EQ(first.staticThreadgroupBytes, 400);
  const auto factsOf = [](const BufferArgument& argument) {
    return Words{argument.index, argument.bytes, argument.alignment};
  };
  EXPECT_EQ(factsOf(first.buffers.at(0)), (Words{2, 32, 16}));
  EXPECT_EQ(factsOf(first.buffers.at(1)), (Words{0, 2, 2}));
  const Kernel& second = *library.value->find("second");
  EXPECT_EQ(second.staticThreadgroupBytes, 0);
  EXPECT_EQ(factsOf(second.threadgroupBuffers.at(0)), (Words{3, 4, 4}));
}

TEST(Language, GivesFunctionConstantsTheirValues) {
  KernelRun kernel("out[0] = size.x; out[1] = size.y;", R"(
    constant uint needed [[function_constant(1)]];
    constant uint optional [[function_constant(7)]];
    constant uint chosen = is_function_constant_defined(optional) ? optional : 9u;
    constant uint3 size = uint3(chosen, needed + 1, 1u);)");
  const auto value = [](uint32_t index, uint8_t number, const char* type = "uint") {
    return ConstantValue{index, type, {std::byte{number}, {}, {}, {}}};
  };
  EXPECT_TRUE(mentions(kernel(), "needed has no value"));
  kernel.constants = {value(1, 4, "int")};
  EXPECT_TRUE(mentions(kernel(), "of type uint"));
  kernel.constants = {value(1, 4), value(7, 3)};
  EXPECT_EQ(kernel.results(2), (Words{3, 5}));
  kernel.constants = {value(1, 5)};
  EXPECT_EQ(kernel.results(2), (Words{9, 6}));
}

TEST(Language, RunsStructsTemplatesAndVectors) {
  KernelRun kernel(R"(
    threadgroup Body bodies[2];
    bodies[1] = first;
    bodies[1].place = float3(float2(bodies[1].place[0], 4), 12);
    *reinterpret_cast<device Body*>(out + 16) = bodies[1];
    Body local = *reinterpret_cast<device Body*>(out + 16);
    out[0] = sizeof(Body);
    out[1] = length(local.place);
    out[2] = reinterpret_cast<device Body*>(out + 16)->weight();
    out[3] = local.doubled();
    const int4 v = int4(float4(1.5, -2.5, 3, 4));
    const bool4 positive = v > 0;
    out[4] = any(v < 0) + 2 * all(positive) + 4 * select(v, int4(7), !positive).y;
    out[5] = total(uint3(1, 2, 3).zzy);
    out[6] = as_type<ushort>(half(local.mass) + 1.0h);)",
                   R"(
    template <typename T> static T twice(const thread T& x) { return x + x; }
    template <typename T, int N> static T total(vec<T, N> v) { return v.x + v.y + v[N - 1]; }
    struct Body {
      packed_float3 place;
      float mass;
      float weight() const device { return mass * 10; }
      float doubled() const { return twice<float>(mass); }
    };
    constant Body first = {packed_float3(3, 0, 0), 2};)");
  EXPECT_EQ(kernel.results(7), (Words{16, 13, 20, 4, 29, 8, 0x4200}));
}

TEST(Language, NumbersThreadsInThreeDimensions) {
  const Result<Library> library = compile(R"(
    kernel void k(device uint* out, uint3 at [[thread_position_in_grid]],
                  ushort3 shape [[threads_per_threadgroup]], uint3 all [[threads_per_grid]]) {
      out[(at.z * all.y + at.y) * all.x + at.x] += shape.x * 100 + shape.y * 10 + shape.z;
    })",
                                          {});
  ASSERT_TRUE(library.value) << library.message;
  Words out(5 * 3 * 2);
  const Dispatch dispatch{.buffers = {{0, {.buffer = {outAddress, out.size() * 4, out.data()}}}},
                          .threadsPerThreadgroup = {4, 2, 2},
                          .grid = {5, 3, 2},
                          .gridCountsThreads = true};
  EXPECT_EQ(run(*specialise(library.value, "k", {}).value, dispatch), std::nullopt);
  EXPECT_EQ(out, tabulate(30, [](uint32_t at) {
              return (at % 5 < 4 ? 400 : 100) + (at / 5 % 3 < 2 ? 20 : 10) + 2;
            }));
}

}  // namespace
}  // namespace standin::shader
