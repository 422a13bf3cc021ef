#include "translate/metal/library.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringMap.h>

namespace smelt::translate::metal {
namespace {

using llvm::StringRef;
using Kind = Equivalent::Kind;
using Meets = Equivalent::Meets;

class Table {
 public:
  Table() {
    addMath();
    addIntegers();
    addHalves();
    addAtomics();
    addCooperation();
  }

  std::optional<Equivalent> find(StringRef name) const {
    const auto found = entries_.find(name);
    return found == entries_.end() ? std::nullopt : std::optional(found->second);
  }

 private:
  /// Each word of `pairs` is NAME=TEXT, or a name that stays.
  void add(Kind kind, StringRef pairs, Meets meets = Meets::Nobody) {
    for (const StringRef pair : llvm::split(pairs, ' ')) {
      const auto [name, text] = pair.split('=');
      entries_[name] = {kind, (text.empty() ? name : text).str(), meets};
    }
  }

  void addMath() {
    for (const StringRef name :
         llvm::split("acos acosh asin asinh atan atan2 atanh ceil copysign cos cosh exp exp10 exp2 "
                     "fabs fdim floor fma fmax fmin fmod log log10 log2 pow rint round rsqrt sin "
                     "sinh sqrt tan tanh trunc",
                     ' ')) {
      entries_[name] = entries_[name.str() + "f"] = {Kind::Math, name.str()};
    }
    // Metal's fast sine is far less accurate than CUDA's.
    add(Kind::Math,
        "nearbyint=rint nearbyintf=rint fdividef=divide __fdividef=fast::divide __fdiv_rn=divide "
        "__expf=fast::exp __exp10f=fast::exp10 __logf=fast::log __log2f=fast::log2 "
        "__log10f=fast::log10 __powf=fast::powr __sinf=sin __cosf=cos __tanf=tan __tanhf=tanh "
        "__saturatef=saturate __fsqrt_rn=sqrt __frsqrt_rn=rsqrt __fmaf_rn=fma "
        "__fadd_rn=unfused_add __fsub_rn=unfused_subtract __fmul_rn=unfused_multiply");
    add(Kind::Call,
        "isnan isinf isfinite signbit ldexp ldexpf=ldexp sincos=sine_and_cosine "
        "sincosf=sine_and_cosine __sincosf=sine_and_cosine __float_as_int=as_type<int> "
        "__float_as_uint=as_type<uint> __int_as_float=as_type<float> "
        "__uint_as_float=as_type<float> __int2float_rn=float __uint2float_rn=float");
    for (const std::string type : {"int", "uint"}) {
      const std::string cast = "saturating_cast<" + type + ">";
      for (const auto& [mode, rounding] : {std::pair("_rn", "(rint"), std::pair("_rz", ""),
                                           std::pair("_ru", "(ceil"), std::pair("_rd", "(floor")}) {
        entries_["__float2" + type + mode] = {Kind::Call, cast + rounding};
      }
    }
    add(Kind::Same, "__builtin_inff __builtin_huge_valf __builtin_nanf");
  }

  void addIntegers() {
    add(Kind::Math,
        "abs labs=abs llabs=abs min max umin=min umax=max llmin=min llmax=max ullmin=min "
        "ullmax=max __brev=reverse_bits __brevll=reverse_bits __clz=clz __mulhi=mulhi "
        "__umulhi=mulhi __mul64hi=mulhi __umul64hi=mulhi __mul24=multiply24 __umul24=multiply24");
    add(Kind::Call,
        "__popc=int(popcount __popcll=int(popcount __clzll=int(clz __ffs=find_first_set "
        "__ffsll=find_first_set");
    add(Kind::Load, "__ldg __ldca __ldcs");
  }

  void addHalves() {
    add(Kind::Infix,
        "__hadd=+ __hsub=- __hmul=* __hdiv=/ __hadd2=+ __hsub2=- __hmul2=* __h2div=/ __heq=== "
        "__hlt=< __hle=<= __hgt=> __hge=>= __hneu=!=");
    add(Kind::Math,
        "__hfma=fma __hfma2=fma __habs=fabs __habs2=fabs __hmax=fmax __hmin=fmin __hmax2=fmax "
        "__hmin2=fmin hsqrt=sqrt hrsqrt=rsqrt hexp=exp hexp2=exp2 hlog=log hlog2=log2 hsin=sin "
        "hcos=cos hfloor=floor hceil=ceil htrunc=trunc hrint=rint");
    add(Kind::Call,
        "__half2float=float __float2half=half __float2half_rn=half __int2half_rn=half "
        "__half22float2=float2 __float22half2_rn=half2 __floats2half2_rn=half2 "
        "__float2half2_rn=half2(half __half2half2=half2 __halves2half2=half2 make_half2=half2 "
        "__low2half=low_half __high2half=high_half __low2float=float(low_half "
        "__high2float=float(high_half __half_as_ushort=as_type<ushort> "
        "__ushort_as_half=as_type<half>");
  }

  void addAtomics() {
    const StringRef pairs =
        "atomicAdd=atomic_fetch_add_explicit atomicSub=atomic_fetch_sub_explicit "
        "atomicMin=atomic_fetch_min_explicit atomicMax=atomic_fetch_max_explicit "
        "atomicAnd=atomic_fetch_and_explicit atomicOr=atomic_fetch_or_explicit "
        "atomicXor=atomic_fetch_xor_explicit atomicExch=atomic_exchange_explicit "
        "atomicCAS=atomic_compare_and_swap atomicInc=atomic_increment atomicDec=atomic_decrement";
    for (const StringRef pair : llvm::split(pairs, ' ')) {
      const auto [name, text] = pair.split('=');
      entries_[name] = entries_[name.str() + "_block"] = {Kind::Atomic, text.str()};
    }
  }

  void addCooperation() {
    add(Kind::Barrier, "__syncthreads=threadgroup_barrier", Meets::Block);
    add(Kind::Count,
        "__syncthreads_count=barrier_count __syncthreads_or=barrier_any "
        "__syncthreads_and=barrier_all",
        Meets::Block);
    add(Kind::Barrier, "__syncwarp=simdgroup_barrier", Meets::Warp);
    add(Kind::Shuffle,
        "__shfl_sync=warp_shuffle __shfl_up_sync=warp_shuffle_up "
        "__shfl_down_sync=warp_shuffle_down __shfl_xor_sync=warp_shuffle_xor",
        Meets::Warp);
    add(Kind::Call,
        "__shfl=warp_shuffle __shfl_up=warp_shuffle_up __shfl_down=warp_shuffle_down "
        "__shfl_xor=warp_shuffle_xor __ballot_sync=warp_ballot __any_sync=warp_any "
        "__all_sync=warp_all __activemask=warp_active_lanes",
        Meets::Warp);

    add(Kind::Call, "this_thread_block=ThreadBlock tiled_partition=ThreadTile");
    add(Kind::Same,
        "thread_block::thread_rank thread_block::size thread_block::num_threads "
        "thread_block_tile::size thread_block_tile::num_threads __Lanes::thread_rank "
        "__Lanes::meta_group_rank __Lanes::meta_group_size");
    add(Kind::Same, "thread_block::sync", Meets::Block);
    add(Kind::Same,
        "__Lanes::sync __Lanes::shfl __Lanes::shfl_up __Lanes::shfl_down __Lanes::shfl_xor "
        "__Lanes::ballot __Lanes::any __Lanes::all",
        Meets::Warp);
  }

  llvm::StringMap<Equivalent> entries_;
};

}  // namespace

std::optional<Equivalent> equivalentOf(StringRef name) {
  static const Table table;
  return table.find(name);
}

}  // namespace smelt::translate::metal
