#include "compiler/shader/delay_shared_stores.h"

#include <llvm/ADT/STLExtras.h>

#include "compiler/shader/editor.h"

namespace smelt::shader {
namespace {

/// Each store that waits holds registers.
constexpr size_t mostDelayedBytes = 64;

bool isPlain(const Instruction& access, Op op, Space space) {
  return access.op == op && access.memory.space == space &&
         access.memory.sharing != Sharing::Volatile;
}

bool isSharedStore(const Instruction& each) { return isPlain(each, Op::Store, Space::Shared); }
bool isGlobalLoad(const Instruction& each) { return isPlain(each, Op::Load, Space::Global); }

/// Whether a store to shared memory may move down past the instruction.
bool isTransparent(const Instruction& each) {
  if (shapeOf(each.op) == Shape::Access) return isGlobalLoad(each);
  return shapeOf(each.op) != Shape::Other ||
         llvm::is_contained({Op::Extract, Op::Compose, Op::Variable, Op::Read, Op::Assign, Op::If},
                            each.op);
}

/// What a statement stores in a branch that also loads. Nothing if it stops stores from moving.
std::optional<size_t> bytesStoredBy(Instruction* statement) {
  size_t bytes = 0;
  bool loads = false;
  bool blocks = false;
  walk({statement}, [&](const Instruction& each) {
    loads = loads || isGlobalLoad(each);
    if (isSharedStore(each)) {
      bytes += std::max(each.accessedType().bytes(), 4U);
    } else if (!isTransparent(each)) {
      blocks = true;
    }
  });
  if (blocks || (bytes != 0 && !loads)) return std::nullopt;
  return bytes;
}

/// Takes the stores out of a run of statements, in order.
class Delay {
 public:
  explicit Delay(Function& function) : function_(function) {}

  Region apply(Region run) {
    takeStores(run);
    llvm::append_range(variables_, run);
    llvm::append_range(variables_, stores_);
    return std::move(variables_);
  }

 private:
  void takeStores(Region& region) {
    for (Instruction* each : std::exchange(region, {})) {
      takeStores(each->body);
      takeStores(each->otherwise);
      if (isSharedStore(*each)) {
        delay(*each, Editor(function_, region));
      } else {
        region.push_back(each);
      }
    }
  }

  void delay(Instruction store, Editor here) {
    for (const Instruction*& operand : store.operands) operand = carry(operand, here, {});
    const Instruction* isDue =
        carry(here.constant(Scalar::Bool, 1), here, {here.constant(Scalar::Bool, 0)});
    Editor(function_, stores_).addIf(isDue, std::move(store));
  }

  /// The value that was computed `here`, after the run.
  const Instruction* carry(const Instruction* value, Editor& here,
                           llvm::SmallVector<const Instruction*, 3> initial) {
    const Instruction* variable =
        Editor(function_, variables_)
            .add({.op = Op::Variable, .type = value->type, .operands = std::move(initial)});
    here.add({.op = Op::Assign, .operands = {variable, value}});
    return Editor(function_, stores_)
        .add({.op = Op::Read, .type = value->type, .operands = {variable}});
  }

  Function& function_;
  Region variables_;
  Region stores_;
};

/// How many of the first statements to treat as one run: 0 unless two of them store.
size_t lengthOfRun(llvm::ArrayRef<Instruction*> statements) {
  size_t length = 0;
  size_t total = 0;
  for (const auto& [index, statement] : llvm::enumerate(statements)) {
    const std::optional<size_t> bytes = bytesStoredBy(statement);
    if (!bytes || total + *bytes > mostDelayedBytes || (index == 0 && *bytes == 0)) break;
    if (*bytes != 0) length = index + 1;
    total += *bytes;
  }
  return length > 1 ? length : 0;
}

void delayIn(Function& function, Region& region) {
  const Region statements = std::exchange(region, {});
  for (llvm::ArrayRef rest(statements); !rest.empty();) {
    if (const size_t length = lengthOfRun(rest); length != 0) {
      llvm::append_range(region, Delay(function).apply(rest.take_front(length)));
      rest = rest.drop_front(length);
      continue;
    }
    region.push_back(rest.consume_front());
    delayIn(function, region.back()->body);
    delayIn(function, region.back()->otherwise);
  }
}

}  // namespace

void delaySharedStores(Function& function) { delayIn(function, function.body); }

}  // namespace smelt::shader
