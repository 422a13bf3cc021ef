// Any text in an asm becomes valid IR, which may hold the report of what is wrong with the text.
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InlineAsm.h>

#include "compiler/llvm_passes.h"
#include "compiler/lower/expand_ptx.h"

namespace {

using namespace llvm;

/// Operands 0 to 4 are results, and 5 to 10 are inputs: each of these types, and then a pointer.
void addAssembly(Module& module, StringRef text) {
  IRBuilder<> builder(module.getContext());
  SmallVector<Type*> types = {builder.getInt16Ty(), builder.getInt32Ty(), builder.getInt64Ty(),
                              builder.getFloatTy(), builder.getDoubleTy()};
  Type* results = StructType::get(module.getContext(), types);
  types.push_back(builder.getPtrTy());
  auto* type = FunctionType::get(results, types, /*isVarArg=*/false);
  Function* function = Function::Create(type, Function::ExternalLinkage, "f", module);
  builder.SetInsertPoint(BasicBlock::Create(module.getContext(), "", function));
  const SmallVector<Value*> inputs(make_pointer_range(function->args()));
  builder.CreateRet(builder.CreateCall(
      InlineAsm::get(type, text, "=h,=r,=l,=f,=d,h,r,l,f,d,l", /*hasSideEffects=*/true), inputs));
}

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming): named by libFuzzer
extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  LLVMContext types;
  Module module("fuzz", types);
  addAssembly(module, {data, size});
  smelt::lower::Context context;
  smelt::lower::expandPtx(*module.getFunction("f"), context);
  if (Error error = smelt::verify(module, "expand-ptx")) report_fatal_error(std::move(error));
  return 0;
}
