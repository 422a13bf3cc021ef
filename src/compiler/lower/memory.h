// The kinds of memory, and how accesses to them look in the IR.
#pragma once

#include <cstdint>

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>

namespace smelt::lower {

/// The values are NVPTX's address spaces.
enum class Space : uint8_t { Global = 1, Shared = 3, Local = 5, Argument = 101 };

/// The array that stands for all of a block's shared memory.
llvm::GlobalVariable* sharedMemory(llvm::Module& module);

/// The array that stands for the argument block.
llvm::GlobalVariable* argumentBlock(llvm::Module& module);

llvm::Value* loadArgument(llvm::IRBuilderBase& builder, llvm::Type* type, uint64_t offset);

/// The pointer of a load, store or atomic operation; null for any other instruction.
llvm::Use* accessedPointer(llvm::Instruction& instruction);

/// The type of the value that an access moves.
llvm::Type* accessedType(const llvm::Instruction& access);

/// Where an access goes, once flattenPointers has run.
struct Address {
  llvm::Value* array = nullptr;  ///< One of the two arrays above, an alloca, or null for global.
  /// A 64-bit device address, or 32 bits that count bytes of `array`: after indexArrays, elements.
  llvm::Value* offset = nullptr;

  static Address of(llvm::Instruction& access);

  [[nodiscard]] Space space() const;
  /// The offset counts values of type `unit`, or bytes if that is null.
  llvm::Value* pointer(llvm::IRBuilderBase& builder, llvm::Type* unit = nullptr) const;
  Address plus(llvm::IRBuilderBase& builder, uint64_t distance) const;
};

void redirect(llvm::Instruction& access, const Address& address, llvm::Type* unit = nullptr);

/// A snapshot of the function's loads, stores and atomic operations.
llvm::SmallVector<llvm::Instruction*> collectAccesses(llvm::Function& function);

/// The bytes that an access moves.
uint64_t accessedBytes(const llvm::Instruction& access);

uint64_t localBytes(const llvm::AllocaInst& local);

/// False if the function only reads through `pointer`, and lets no copy of it escape.
bool mayBeWritten(const llvm::Value& pointer);

/// Gives `piece` the volatility, ordering and constancy of the load or store that it stands for.
void copyAccessKind(llvm::Instruction& piece, const llvm::Instruction& original);

/// Splits an offset into what varies, which may be null, and a constant.
std::pair<llvm::Value*, int64_t> splitConstantTerm(llvm::Value* offset);

}  // namespace smelt::lower
