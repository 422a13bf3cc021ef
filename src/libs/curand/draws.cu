#include "libs/common/launch.cuh"
#include "libs/curand/draws.h"

namespace smelt::curand {

template <class Job>
__global__ void runJob(Job job, uint64_t threads) {
  const uint64_t thread = libs::globalThread();
  if (thread < threads) job(thread);
}

template <class Job>
void launchJob(const Job& job, uint64_t threads, cudaStream_t stream) {
  libs::launchEach(runJob<Job>, threads, stream, job, threads);
}

template void launchJob(const SeedXorwow&, uint64_t, cudaStream_t);
template void launchJob(const DrawXorwow<false>&, uint64_t, cudaStream_t);
template void launchJob(const DrawXorwow<true>&, uint64_t, cudaStream_t);
template void launchJob(const DrawPhilox<false>&, uint64_t, cudaStream_t);
template void launchJob(const DrawPhilox<true>&, uint64_t, cudaStream_t);

}  // namespace smelt::curand
