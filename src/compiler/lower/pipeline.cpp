#include "compiler/lower/pipeline.h"

#include "compiler/llvm_passes.h"
#include "compiler/lower/access_as_words.h"
#include "compiler/lower/allow_approximations.h"
#include "compiler/lower/approximate_doubles.h"
#include "compiler/lower/avoid_constant_zero_divisor.h"
#include "compiler/lower/avoid_lavapipe_rounding.h"
#include "compiler/lower/check_matrix_layout.h"
#include "compiler/lower/check_sizes.h"
#include "compiler/lower/check_supported.h"
#include "compiler/lower/choose_matrices.h"
#include "compiler/lower/combine_counts.h"
#include "compiler/lower/copy_written_arguments.h"
#include "compiler/lower/count_clock.h"
#include "compiler/lower/defer_double_math.h"
#include "compiler/lower/derive_indices.h"
#include "compiler/lower/describe_kernel.h"
#include "compiler/lower/dispatch_generic_accesses.h"
#include "compiler/lower/drop_hints.h"
#include "compiler/lower/drop_restrict.h"
#include "compiler/lower/expand_atomics.h"
#include "compiler/lower/expand_constant_expressions.h"
#include "compiler/lower/expand_float_intrinsics.h"
#include "compiler/lower/expand_integer_intrinsics.h"
#include "compiler/lower/expand_memory_intrinsics.h"
#include "compiler/lower/expand_ptx.h"
#include "compiler/lower/expand_signed_remainder.h"
#include "compiler/lower/expand_variadics.h"
#include "compiler/lower/factor_shifts.h"
#include "compiler/lower/flatten_pointers.h"
#include "compiler/lower/fuse_multiply_add.h"
#include "compiler/lower/guard_shifts.h"
#include "compiler/lower/index_arrays.h"
#include "compiler/lower/instrument_accesses.h"
#include "compiler/lower/instrument_synchronization.h"
#include "compiler/lower/layout_globals.h"
#include "compiler/lower/layout_shared.h"
#include "compiler/lower/limit_unrolling.h"
#include "compiler/lower/link_library.h"
#include "compiler/lower/lock_wide_atomics.h"
#include "compiler/lower/lower_arguments.h"
#include "compiler/lower/lower_doubles.h"
#include "compiler/lower/lower_exits.h"
#include "compiler/lower/lower_halves.h"
#include "compiler/lower/lower_indirect_calls.h"
#include "compiler/lower/lower_printf.h"
#include "compiler/lower/lower_synchronization.h"
#include "compiler/lower/lower_texture_references.h"
#include "compiler/lower/make_reducible.h"
#include "compiler/lower/map_nvvm.h"
#include "compiler/lower/mark_read_only.h"
#include "compiler/lower/mark_volatile_sharing.h"
#include "compiler/lower/merge_accesses.h"
#include "compiler/lower/merge_dynamic_shared.h"
#include "compiler/lower/place_arguments.h"
#include "compiler/lower/pool_locals.h"
#include "compiler/lower/prepare_inlining.h"
#include "compiler/lower/promote_odd_integers.h"
#include "compiler/lower/remove_recursion.h"
#include "compiler/lower/restore_offsets.h"
#include "compiler/lower/separate_returns.h"
#include "compiler/lower/simplify_booleans.h"
#include "compiler/lower/split_accesses.h"
#include "compiler/lower/split_at_grid_syncs.h"
#include "compiler/lower/split_composites.h"
#include "compiler/lower/split_wide_integers.h"
#include "compiler/lower/translate_addresses.h"
#include "compiler/lower/unify_array_types.h"
#include "compiler/lower/unroll_counted_loops.h"
#include "compiler/lower/use_software_arithmetic.h"
#include "compiler/lower/warn_about_doubles.h"
#include "compiler/lower/widen_narrow_arithmetic.h"

namespace smelt::lower {
using namespace llvm;
namespace {

struct Step {
  const char* name;  ///< Without `run`, a pipeline of LLVM's own passes.
  Error (*run)(Module&, Context&) = nullptr;
};

template <auto Pass, class Unit>
Error call(Unit& unit, Context& context) {
  if constexpr (std::is_void_v<decltype(Pass(unit, context))>) {
    Pass(unit, context);
    return Error::success();
  } else {
    return Pass(unit, context);
  }
}

template <auto Pass>
Error onEachFunction(Module& module, Context& context) {
  for (Function& function : module) {
    if (function.isDeclaration()) continue;
    if (Error error = call<Pass>(function, context)) return error;
  }
  return Error::success();
}

template <auto Pass>
constexpr auto each = onEachFunction<Pass>;
template <auto Pass>
constexpr auto whole = call<Pass, Module>;

constexpr Step mapNvvmStep = {"map-nvvm", each<mapNvvm>};
constexpr Step linkStep = {"link-library", whole<linkDeviceLibrary>};
constexpr Step prepareInliningStep = {"prepare-inlining", whole<prepareInlining>};
constexpr Step dropHintsStep = {"drop-hints", each<dropHints>};
constexpr Step inlineAll = {"globaldce,always-inline,globaldce,function(sroa)"};
constexpr Step makeReducibleStep = {"make-reducible", each<makeReducible>};

constexpr auto commonSteps = std::to_array<Step>({
    // While Clang's packing of the arguments still shows their types.
    {"lower-printf", each<lowerPrintf>},
    {"expand-variadics", whole<expandVariadics>},
    {"warn-about-doubles", each<warnAboutDoubles>},
    {"defer-double-math", whole<deferDoubleMath>},
    {"merge-dynamic-shared", whole<mergeDynamicShared>},
    {"allow-approximations", each<allowApproximations>},
    {"lower-texture-references", whole<lowerTextureReferences>},
    prepareInliningStep,
    {"lower-indirect-calls", whole<lowerIndirectCalls>},
    {"keep-recursive-calls", whole<keepRecursiveCalls>},
    // Before LLVM can take a conversion that saturates for one that is undefined.
    mapNvvmStep,
    {"drop-restrict-in-functions", whole<dropRestrictInFunctions>},
    {"check-sizes", whole<checkSizes>},
    {"mark-accesses", each<markAccesses>},
    inlineAll,
    {"promote-safe-locals", whole<promoteSafeLocals>},
    // After inlining, since one asm may leave a register or a carry to the next.
    {"expand-ptx", each<expandPtx>},
    {"instrument-barriers", each<instrumentBarriers>},
    {"instrument-accesses", each<instrumentAccesses>},
    {"drop-restrict-in-kernels", whole<dropRestrictInKernels>},
    // The fewer values a recursive function has, the less it must save.
    {"function(sroa,early-cse,instcombine<no-verify-fixpoint>)"},
    {"remove-recursion", whole<removeRecursion>},
    {"check-matrix-layout", each<checkMatrixLayout>},
    // Mapping adds calls of the library, whose own code needs mapping in turn.
    linkStep,
    mapNvvmStep,
    linkStep,
    mapNvvmStep,
    prepareInliningStep,
    inlineAll,
    {"copy-written-arguments", each<copyWrittenArguments>},
    // Before the optimiser can merge or move the branches around volatile accesses.
    {"mark-volatile-sharing", each<markVolatileSharing>},
    {"limit-unrolling", each<limitUnrolling>},
    // O3 without its last part, which unrolls and vectorises for a target that is not yet known.
    {"thinlto-pre-link<O3>"},
    {"function(lower-constant-intrinsics,loop(loop-rotate,loop-deletion))"},
    {"function(loop-unroll<O3;no-partial;no-runtime;no-peeling>)"},
    {"function(sroa,instcombine<no-verify-fixpoint>,loop-mssa(licm),infer-alignment,simplifycfg),"
     "globaldce"},
    {"restore-offsets", each<restoreOffsets>},
    // After the optimiser, so that code that can never run is no error.
    {"check-supported", each<checkSupported>},
    {"lower-exits", each<lowerExits>},
    {"expand-memory-intrinsics", each<expandMemoryIntrinsics>},
    dropHintsStep,
    // Once, so that all targets round alike.
    {"fuse-multiply-add", each<fuseMultiplyAdd>},
    // These two read the parameters, which the third replaces.
    {"mark-read-only", each<markReadOnly>},
    {"describe-kernel", each<describeKernel>},
    {"lower-arguments", each<lowerArguments>},
    {"layout-globals", whole<layoutGlobals>},
    makeReducibleStep,
    {"function(loop-simplify,lcssa)"},
    // While each loop still shows the range of its counter.
    {"guard-shifts", each<guardShifts>},
    {"split-at-grid-syncs", whole<splitAtGridSyncs>},
});

constexpr auto targetSteps = std::to_array<Step>({
    {"count-clock", each<countClock>},
    {"unroll-counted-loops", each<unrollCountedLoops>},
    {"factor-shifts", each<factorShifts>},
    {"function(separate-const-offset-from-gep,early-cse,dce,lower-switch,loop-simplify,lcssa)"},
    {"choose-matrices", each<chooseMatrices>},
    {"finish-instrumentation", whole<finishInstrumentation>},

    // No later pass may copy or merge blocks: that would change which threads run together.
    {"lower-synchronization", each<lowerSynchronization>},
    // A thread may resume in the middle of a loop.
    makeReducibleStep,
    // After lower-synchronization, which would take their loops for ones that wait on the user's
    // code.
    {"lock-wide-atomics", each<lockWideAtomics>},
    {"combine-counts", each<combineCounts>},
    {"lower-halves", whole<lowerHalves>},
    {"approximate-doubles", whole<approximateDoubles>},
    {"use-software-arithmetic", each<useSoftwareArithmetic>},
    // For the routines that those have called.
    linkStep,
    mapNvvmStep,
    prepareInliningStep,
    {"always-inline,globaldce,function(lower-switch)"},
    dropHintsStep,
    // Links, and keeps as calls, the routines that it needs.
    {"lower-doubles", whole<lowerDoubles>},
    linkStep,
    mapNvvmStep,
    prepareInliningStep,
    {"always-inline,globaldce,function(lower-switch)"},
    dropHintsStep,
    {"derive-indices", each<deriveIndices>},

    // Values become machine scalars. Each step may leave work for those after it.
    {"layout-shared", each<layoutShared>},
    {"expand-constant-expressions", each<expandConstantExpressions>},
    {"split-accesses", each<splitAccesses>},
    {"expand-integer-intrinsics", each<expandIntegerIntrinsics>},
    {"split-composites", each<splitComposites>},
    {"avoid-lavapipe-rounding", each<avoidLavapipeRounding>},
    {"expand-float-intrinsics", each<expandFloatIntrinsics>},
    {"avoid-constant-zero-divisor", each<avoidConstantZeroDivisor>},
    {"simplify-booleans", each<simplifyBooleans>},
    {"promote-odd-integers", each<promoteOddIntegers>},
    {"split-wide-integers", each<splitWideIntegers>},
    {"expand-signed-remainder", each<expandSignedRemainder>},
    {"widen-narrow-arithmetic", each<widenNarrowArithmetic>},

    // Pointers become offsets and addresses.
    {"function(unreachableblockelim,dce)"},
    {"expand-constant-expressions", each<expandConstantExpressions>},
    {"dispatch-generic-accesses", each<dispatchGenericAccesses>},
    {"pool-locals", each<poolLocals>},
    {"translate-addresses", each<translateAddresses>},
    {"flatten-pointers", each<flattenPointers>},
    {"place-arguments", each<placeArguments>},
    {"expand-atomics", each<expandAtomics>},
    {"unify-array-types", each<unifyArrayTypes>},
    // Neighbouring accesses are found by the base that they then share.
    {"function(instsimplify,early-cse,dce)"},
    {"merge-accesses", each<mergeAccesses>},
    {"access-as-words", each<accessAsWords>},

    {"separate-returns", each<separateReturns>},
    {"function(loop-simplify)"},
    // Last but for these, which leave addresses as they are.
    {"index-arrays", each<indexArrays>},
    {"function(dce,lcssa)"},
});

Error runStep(const Step& step, Module& module, Context& context) {
  return step.run != nullptr ? step.run(module, context)
                             : runLlvmPasses(module, *context.machine, step.name);
}

Error runSteps(ArrayRef<Step> steps, Module& module, Context& context) {
  for (const Step& step : steps) {
    if (Error error = runStep(step, module, context)) return error;
    if (context.afterEachPass) {
      if (Error error = context.afterEachPass(step.name, module)) return error;
    }
  }
  return verify(module, "lowering");
}

}  // namespace

Error lowerForAllTargets(Module& module, Context& context) {
  return runSteps(commonSteps, module, context);
}

Error lowerForTarget(Module& module, Context& context) {
  return runSteps(targetSteps, module, context);
}

Error runPass(StringRef name, Module& module, Context& context) {
  for (const Step& step : concat<const Step>(commonSteps, targetSteps)) {
    if (step.name == name) return runSteps(step, module, context);
  }
  return createStringError("there is no pass named '" + name + "'");
}

}  // namespace smelt::lower
