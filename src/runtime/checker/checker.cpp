#include "runtime/checker/checker.h"

#include <bit>

#include "runtime/checker/barriers.h"
#include "runtime/checker/bounds.h"
#include "runtime/checker/faults.h"
#include "runtime/checker/late_lanes.h"
#include "runtime/checker/races.h"
#include "runtime/support/failure.h"
#include "runtime/support/settings.h"

namespace smelt::runtime::checker {
namespace {

using image::CheckEvent;
using image::CheckSite;

std::atomic<bool> hasCheckedKernels = false;

/// It follows a checked kernel's arguments.
struct Launch {
  Allocations* allocations;
  uint32_t dynamicSharedBytes;
};

/// A refused read gives 0, and a loop that waits for another value never ends.
constexpr uint64_t mostFaultsInBlock = 2'000'000;

/// What a host thread keeps from launch to launch, since it is costly to make.
struct Workbench {
  Races races;
  Barriers barriers;
  LateLanes lateLanes;
  std::vector<std::byte> zeros{image::checkSinkBytes};
  std::vector<std::byte> scrap{image::checkSinkBytes};
};

std::string coordinatesOf(uint64_t number, const uint32_t (&extents)[3]) {
  return "(" + std::to_string(number % extents[0]) + "," +
         std::to_string(number / extents[0] % extents[1]) + "," +
         std::to_string(number / extents[0] / extents[1]) + ")";
}

const char* deedOf(const CheckSite& site) {
  if (site.event == CheckEvent::Read) return "reads";
  return site.strength == image::AccessStrength::Atomic ? "atomically updates" : "writes";
}

/// Runs blocks of one launch on one host thread, and answers their calls.
class Checker {
 public:
  Checker(const PipelineRecipe& recipe, const image::CpuWorker& worker, const Launch& launch,
          Workbench& bench)
      : recipe_(recipe),
        worker_{worker, answerAll, this},
        header_(*static_cast<const image::LaunchHeader*>(worker.arguments)),
        heap_(reinterpret_cast<image::HeapHeader*>(
            reinterpret_cast<const image::MemoryMap*>(header_.memoryMap)->heap)),
        allocations_(*launch.allocations),
        bounds_(allocations_, launch.dynamicSharedBytes, heap_),
        bench_(bench) {}

  void run(uint64_t block) {
    block_ = block;
    faultsInBlock_ = 0;
    bench_.races.beginBlock(recipe_.threads(), recipe_.sharedBytes, recipe_.kernel->spins);
    bench_.barriers.beginBlock(recipe_.threads());
    bench_.lateLanes.beginBlock(recipe_.threads());
    recipe_.cpuKernel(&worker_.worker, block, block + 1);
    reportDivergence(bench_.barriers.endBlock());
  }

 private:
  static void answerAll(void* context, image::CheckCall* call, uint32_t lanes) {
    Checker& checker = *static_cast<Checker*>(context);
    const std::byte* sites = checker.recipe_.code->bytes.data();
    for (; lanes != 0; lanes &= lanes - 1) {
      const int lane = std::countr_zero(lanes);
      call->addresses[lane] = checker.answer(
          {*reinterpret_cast<const CheckSite*>(sites + call->sites[lane]), call->ranks[lane],
           call->addresses[lane], call->origins[lane], call->details[lane]});
    }
  }

  uint64_t answer(const Request& request) {
    if (bench_.barriers.resume(request.rank)) bench_.races.passBarrier();
    bench_.races.resume(request.rank);
    switch (request.site.event) {
      case CheckEvent::Allocate:
        return allocations_.allocateOnHeap(*reinterpret_cast<image::HeapHeader*>(request.origin),
                                           request.detail);
      case CheckEvent::Free:
        return release(request);
      case CheckEvent::Barrier:
        reportDivergence(bench_.barriers.arrive({&request.site, request.rank}));
        bench_.lateLanes.reachBarrier(request.rank);
        return 0;
      case CheckEvent::Rejoin:
        bench_.barriers.rejoin(request.rank, request.site);
        return 0;
      case CheckEvent::WarpSync:
        syncWarp(request);
        return 0;
      case CheckEvent::Fence:
        bench_.races.fence(request.rank);
        return 0;
      case CheckEvent::Declare:
        bounds_.declare(request);
        return 0;
      default:
        return access(request);
    }
  }

  uint64_t access(const Request& request) {
    const CheckSite& site = request.site;
    bench_.barriers.noteAccess(request.rank);
    if (!bounds_.allows(request)) return refuse(request);
    if (bounds_.isShared(request.address)) {
      const auto offset = static_cast<uint32_t>(request.address);
      if (const auto rival =
              bench_.races.access(request.rank, site, offset, request.bytes(), request.detail))
        reportRace(request, *rival);
    }
    if (site.strength != image::AccessStrength::Plain)
      bench_.races.signal(request.rank, site, request.address);
    return 0;
  }

  uint64_t refuse(const Request& request) {
    const Bounds::Verdict verdict = bounds_.explain(request);
    ++report(faultAt(request.site, request.rank, verdict.title, verdict.explanation));
    if (++faultsInBlock_ == mostFaultsInBlock) {
      giveUp("a block of kernel " + demangle(recipe_.kernel->name) + " has made " +
             std::to_string(faultsInBlock_) + " faulty accesses, and may never end");
    }
    const bool reads = request.site.event == CheckEvent::Read;
    return reinterpret_cast<uint64_t>((reads ? bench_.zeros : bench_.scrap).data());
  }

  uint64_t release(const Request& request) {
    if (request.address == 0 || bounds_.isInLibraryHeap(request.address)) return request.address;
    if (!heap_ || !allocations_.freeOnHeap(*heap_, request.address))
      ++report(faultAt(request.site, request.rank, "invalid free", bounds_.locate(request)));
    return 0;
  }

  void syncWarp(const Request& request) {
    const auto mask = static_cast<uint32_t>(request.detail);
    bench_.races.syncWarp(request.rank, mask);
    const auto missed =
        bench_.lateLanes.arrive({&request.site, request.rank, mask}, request.origin);
    if (!missed) return;
    Fault fault =
        faultAt(*missed->site, missed->rank, "warp operation misses a lane",
                "this thread goes on without " + threadName(request.rank) + ", which the mask " +
                    hexadecimal(mask) + " names and which makes a like call later");
    fault.otherPlace = request.site.place();
    ++report(fault);
  }

  void reportRace(const Request& request, const Races::Access& rival) {
    std::atomic<uint64_t>*& count = raceCounts_[{&request.site, rival.site}];
    if (!count) {
      Fault fault = faultAt(request.site, request.rank, "race on shared memory",
                            bounds_.locate(request) + "\n  this thread " + deedOf(request.site) +
                                " it, and with no barrier between, " + threadName(rival.rank) +
                                " " + deedOf(*rival.site) + " it");
      fault.otherPlace = rival.site->place();
      count = &report(fault);
    }
    ++*count;
  }

  void reportDivergence(const std::optional<Barriers::Divergence>& divergence) {
    if (!divergence) return;
    const auto& [waiting, absent] = *divergence;
    Fault fault = faultAt(*waiting.barrier, waiting.rank, "divergent barrier",
                          "this thread waits here, but " + threadName(absent.rank) +
                              (absent.barrier ? " waits" : " goes on without doing so"));
    if (absent.barrier) fault.otherPlace = absent.barrier->place();
    ++report(fault);
  }

  std::string threadName(uint32_t rank) const {
    return "thread " + coordinatesOf(rank, worker_.worker.blockDim);
  }

  Fault faultAt(const CheckSite& site, uint32_t rank, std::string title, std::string explanation) {
    if (kernelName_.empty()) kernelName_ = demangle(recipe_.kernel->name);
    return {.title = std::move(title),
            .kernel = kernelName_,
            .place = site.place(),
            .thread = "block " + coordinatesOf(block_, header_.gridDim) + ", " + threadName(rank),
            .explanation = std::move(explanation)};
  }

  const PipelineRecipe& recipe_;
  image::CheckedWorker worker_;
  const image::LaunchHeader& header_;
  image::HeapHeader* const heap_;
  Allocations& allocations_;
  Bounds bounds_;
  Workbench& bench_;
  uint64_t block_ = 0;
  uint64_t faultsInBlock_ = 0;
  std::string kernelName_;
  std::map<std::pair<const CheckSite*, const CheckSite*>, std::atomic<uint64_t>*> raceCounts_;
};

}  // namespace

void turnOn() { hasCheckedKernels = true; }

bool isOn() { return hasCheckedKernels || numberSetting("SMELT_CHECK", 0, 1) == 1U; }

void describeLaunch(std::vector<std::byte>& arguments, Allocations* allocations,
                    uint32_t dynamicSharedBytes) {
  if (!allocations) {
    failLoudly(cudaErrorNotSupported,
               "a kernel built with --check was loaded after the device was opened; run the "
               "program with SMELT_CHECK=1");
  }
  const Launch launch{allocations, dynamicSharedBytes};
  const auto bytes = std::as_bytes(std::span(&launch, 1));
  arguments.insert(arguments.end(), bytes.begin(), bytes.end());
}

void runBlocks(const PipelineRecipe& recipe, const image::CpuWorker& worker, uint64_t firstBlock,
               uint64_t endBlock) {
  thread_local Workbench bench;
  Launch launch{};
  std::memcpy(&launch,
              static_cast<const std::byte*>(worker.arguments) + recipe.kernel->argumentBytes,
              sizeof launch);
  Checker checker(recipe, worker, launch, bench);
  for (uint64_t block = firstBlock; block < endBlock; ++block) checker.run(block);
}

}  // namespace smelt::runtime::checker
