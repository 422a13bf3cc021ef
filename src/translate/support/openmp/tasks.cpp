// A task runs at once on the thread that makes it. So all that it depends on has ended by then,
// and there is never anything to wait for.
#include <new>

#include "openmp/team.h"

namespace smelt::openmp {
namespace {

struct Task;
using TaskFunction = int32_t (*)(Caller, Task*);

/// As Clang lays it out. Its private variables follow, and then the addresses of its shared ones.
struct Task {
  void* shared;
  TaskFunction body;
  int32_t part;
  TaskFunction destructor;
};

/// Lies just before its task.
struct alignas(64) Header {
  bool hasDestructor = false;
  int depth = 0;  ///< An untied task submits itself again for each of its parts.
};

constexpr int32_t destructorFlag = 8;
constexpr std::align_val_t alignment{alignof(Header)};

Header& headerOf(Task* task) { return reinterpret_cast<Header*>(task)[-1]; }

void leave(Task* task) {
  Header& header = headerOf(task);
  if (--header.depth > 0) return;
  if (header.hasDestructor) task->destructor(0, task);
  operator delete(&header, alignment);
}

int32_t run(Task* task) {
  ++headerOf(task).depth;
  task->body(0, task);
  leave(task);
  return 0;
}

}  // namespace
}  // namespace smelt::openmp

using namespace smelt::openmp;

extern "C" {

void* __kmpc_omp_task_alloc(Site, Caller, int32_t flags, size_t bytes, size_t sharedBytes,
                            TaskFunction body) {
  void* memory = operator new(sizeof(Header) + bytes + sharedBytes, alignment);
  auto* header = new (memory) Header{.hasDestructor = (flags & destructorFlag) != 0};
  auto* start = reinterpret_cast<char*>(header + 1);
  return new (start) Task{.shared = start + bytes, .body = body};
}

int32_t __kmpc_omp_task(Site, Caller, Task* task) { return run(task); }

int32_t __kmpc_omp_task_with_deps(Site, Caller, Task* task, int32_t, void*, int32_t, void*) {
  return run(task);
}

void __kmpc_omp_task_begin_if0(Site, Caller, Task* task) { ++headerOf(task).depth; }
void __kmpc_omp_task_complete_if0(Site, Caller, Task* task) { leave(task); }

int32_t __kmpc_omp_taskwait(Site, Caller) { return 0; }
int32_t __kmpc_omp_taskyield(Site, Caller, int32_t) { return 0; }
void __kmpc_omp_taskwait_deps_51(Site, Caller, int32_t, void*, int32_t, void*, int32_t) {}
void __kmpc_taskgroup(Site, Caller) {}
void __kmpc_end_taskgroup(Site, Caller) {}
}
