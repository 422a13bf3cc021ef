// The steps from Clang's IR to code that the runner can check and schedule. main.cpp orders them.
#pragma once

#include <string>

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

#include "shader/compiler/signature.h"

namespace standin::shader::compiler {

// Not the Function of shader.h.
using llvm::Function;
using Functions = llvm::SetVector<Function*>;

// Makes a fault of each arithmetic operation whose behaviour is undefined.
void checkArithmetic(llvm::Module& module);

// Gives each arithmetic operation the worst result that MSL allows it.
void hardenArithmetic(llvm::Module& module);

// Makes each thread say where it is whenever it waits for others, so that the runner can tell which
// lanes are active together. Returns the functions that wait.
Functions trackConvergence(llvm::Module& module);

// Gives a pointer of some type to a region of threadgroup memory.
using RegionPlacer = llvm::Constant*(llvm::Module& module, uint64_t region, llvm::Type* pointer);
// An address that only the runner can reach through.
RegionPlacer addressOfRegion;
// A variable of the module, which serves one threadgroup at a time.
RegionPlacer storageOfRegion;

// Exports what abi.h names, and hides the rest.
void addEntryPoints(llvm::Module& module, const Signatures& signatures, const Functions& waiting,
                    RegionPlacer& place);

// Marks each function, for the pass that inlines.
void inlineEverything(llvm::Module& module);

// `values` is as it follows abi::uncheckedOption.
void foldConstants(llvm::Module& module, llvm::StringRef values);

// Does without the runner for what costs a GPU one instruction: a reciprocal root, and a built-in
// input of a kernel that has been inlined into its entry.
void replaceCheapHostCalls(llvm::Module& module);

// Sends each access outside thread memory through the runner, and checks the bounds of the rest.
void checkAccesses(llvm::Module& module);

// Makes calls of the runner's functions go through pointers that the loader fills in.
void linkHostCalls(llvm::Module& module);

// `name` lacks abi::hostCallPrefix.
llvm::CallInst* callHost(llvm::IRBuilder<>& builder, llvm::StringRef name, llvm::Type* result,
                         llvm::ArrayRef<llvm::Value*> arguments);
bool isHostCall(const llvm::Value& value, llvm::StringRef name);

// Ends the dispatch just before `place`: always, or if any lane of `condition` is set.
void fault(llvm::Instruction& place, llvm::StringRef message);
void faultIf(llvm::Value* condition, llvm::Instruction& place, llvm::StringRef message);

uint32_t lineOf(const llvm::Instruction& instruction);

// A list that stays valid while instructions are added.
std::vector<llvm::Instruction*> instructionsOf(llvm::Module& module);

}  // namespace standin::shader::compiler
