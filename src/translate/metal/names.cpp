#include "translate/metal/names.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>

#include "translate/metal/support_header.h"

namespace smelt::translate::metal {
namespace {

using llvm::StringRef;

bool isIn(StringRef words, StringRef name) {
  return llvm::is_contained(llvm::split(words, ' '), name);
}

constexpr StringRef keywords =
    "assert bfloat coherent compute constant device fast fragment half int8_t int16_t int32_t "
    "int64_t intptr_t is_function_constant_defined kernel main metal object_data precise ptrdiff_t "
    "ray_data size_t thread threadgroup threadgroup_imageblock uchar uint uint8_t uint16_t "
    "uint32_t uint64_t uintptr_t ulong ushort vec vertex MAXFLOAT HUGE_VALH";

constexpr StringRef sharedMacros =
    "CHAR_BIT CHAR_MAX CHAR_MIN FLT_EPSILON FLT_MAX FLT_MIN HUGE_VALF INFINITY INT_MAX INT_MIN "
    "LONG_MAX LONG_MIN NAN SCHAR_MAX SCHAR_MIN SHRT_MAX SHRT_MIN UCHAR_MAX UINT_MAX ULONG_MAX "
    "USHRT_MAX";

constexpr StringRef libraryFunctions =
    "abs absdiff acos acosh addsat all any as_type asin asinh atan atan2 atanh ceil clamp clz "
    "copysign cos cosh cospi cross ctz declval determinant dfdx dfdy discard_fragment distance "
    "distance_squared divide dot exp exp10 exp2 extract_bits fabs faceforward fdim floor fma fmax "
    "fmax3 fmedian3 fmin fmin3 fmod fract frexp fwidth hadd ilogb insert_bits isfinite isinf isnan "
    "isnormal isordered isunordered ldexp length length_squared log log10 log2 mad24 madhi madsat "
    "max max3 median3 min min3 mix modf mul24 mulhi nextafter normalize popcount pow powr reflect "
    "refract reverse_bits rhadd rint rotate round rsqrt saturate select sign signbit sin sincos "
    "sinh sinpi smoothstep sqrt step subsat tan tanh tanpi threadgroup_barrier transpose trunc";

constexpr StringRef libraryTypes =
    "access address array array_ref atomic bias bool_constant border_color command_buffer "
    "compare_func component conditional conditional_t conjunction coord disjunction enable_if "
    "enable_if_t extent false_type filter imageblock integral_constant interpolant interpolation "
    "level mag_filter make_signed make_signed_t make_unsigned make_unsigned_t matrix "
    "max_anisotropy mem_flags mesh min_filter mip_filter negation numeric_limits os_log "
    "primitive_type rank raytracing reduction sampler topology true_type uniform void_t";

}  // namespace

bool isSharedMacro(StringRef name) { return isIn(sharedMacros, name); }

bool isReserved(StringRef name) {
  static const llvm::Regex family(
      "^((packed_)?(bool|u?char|u?short|u?int|u?long|half|bfloat|float)([2348]|16)(x[234])?|"
      "METAL_.*|M_[A-Z0-9_]+_(F|H|BF)|(FLT|HALF|BFLT)_(DIG|MANT_DIG|RADIX|EPSILON|M(AX|IN).*))$");
  return isIn(keywords, name) || isSharedMacro(name) ||
         (!name.ends_with('_') && family.match(name)) || isSupportName(name);
}

bool isLibraryFunction(StringRef name) { return isIn(libraryFunctions, name); }

bool isLibraryName(StringRef name) {
  static const llvm::Regex family(
      "^((atomic|simd|simdgroup|quad|memory_order|thread_scope|is|remove|add|pack|unpack)_.*|"
      "(texture|depth)(_buffer|[123]d|cube).*|gradient([23]d|cube))$");
  return isLibraryFunction(name) || isIn(libraryTypes, name) ||
         (!name.ends_with('_') && family.match(name));
}

}  // namespace smelt::translate::metal
