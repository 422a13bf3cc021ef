// The driver API's streams and events, which are the runtime API's.
#include "runtime/api/driver/contexts.h"

using smelt::runtime::driver::forward;

CUresult cuStreamCreate(CUstream* stream, unsigned int flags) {
  return forward(cudaStreamCreateWithFlags, stream, flags);
}
CUresult cuStreamCreateWithPriority(CUstream* stream, unsigned int flags, int priority) {
  return forward(cudaStreamCreateWithPriority, stream, flags, priority);
}
CUresult cuStreamDestroy(CUstream stream) { return forward(cudaStreamDestroy, stream); }
CUresult cuStreamQuery(CUstream stream) { return forward(cudaStreamQuery, stream); }
CUresult cuStreamSynchronize(CUstream stream) { return forward(cudaStreamSynchronize, stream); }
CUresult cuStreamWaitEvent(CUstream stream, CUevent event, unsigned int flags) {
  return forward(cudaStreamWaitEvent, stream, event, flags);
}
CUresult cuLaunchHostFunc(CUstream stream, CUhostFn function, void* userData) {
  return forward(cudaLaunchHostFunc, stream, function, userData);
}

CUresult cuEventCreate(CUevent* event, unsigned int flags) {
  return forward(cudaEventCreateWithFlags, event, flags);
}
CUresult cuEventDestroy(CUevent event) { return forward(cudaEventDestroy, event); }
CUresult cuEventRecord(CUevent event, CUstream stream) {
  return forward(cudaEventRecord, event, stream);
}
CUresult cuEventQuery(CUevent event) { return forward(cudaEventQuery, event); }
CUresult cuEventSynchronize(CUevent event) { return forward(cudaEventSynchronize, event); }
CUresult cuEventElapsedTime(float* milliseconds, CUevent start, CUevent end) {
  return forward(cudaEventElapsedTime, milliseconds, start, end);
}
