// NVTX, as it behaves when no profiler is attached.
#include <nvtx3/nvToolsExtCudaRt.h>

void nvtxInitialize(const void*) {}

void nvtxMarkA(const char*) {}
void nvtxMarkW(const wchar_t*) {}
void nvtxMarkEx(const nvtxEventAttributes_t*) {}
void nvtxDomainMarkEx(nvtxDomainHandle_t, const nvtxEventAttributes_t*) {}

int nvtxRangePushA(const char*) { return NVTX_NO_PUSH_POP_TRACKING; }
int nvtxRangePushW(const wchar_t*) { return NVTX_NO_PUSH_POP_TRACKING; }
int nvtxRangePushEx(const nvtxEventAttributes_t*) { return NVTX_NO_PUSH_POP_TRACKING; }
int nvtxDomainRangePushEx(nvtxDomainHandle_t, const nvtxEventAttributes_t*) {
  return NVTX_NO_PUSH_POP_TRACKING;
}
int nvtxRangePop() { return NVTX_NO_PUSH_POP_TRACKING; }
int nvtxDomainRangePop(nvtxDomainHandle_t) { return NVTX_NO_PUSH_POP_TRACKING; }

nvtxRangeId_t nvtxRangeStartA(const char*) { return 0; }
nvtxRangeId_t nvtxRangeStartW(const wchar_t*) { return 0; }
nvtxRangeId_t nvtxRangeStartEx(const nvtxEventAttributes_t*) { return 0; }
nvtxRangeId_t nvtxDomainRangeStartEx(nvtxDomainHandle_t, const nvtxEventAttributes_t*) { return 0; }
void nvtxRangeEnd(nvtxRangeId_t) {}
void nvtxDomainRangeEnd(nvtxDomainHandle_t, nvtxRangeId_t) {}

nvtxDomainHandle_t nvtxDomainCreateA(const char*) { return nullptr; }
nvtxDomainHandle_t nvtxDomainCreateW(const wchar_t*) { return nullptr; }
void nvtxDomainDestroy(nvtxDomainHandle_t) {}
nvtxStringHandle_t nvtxDomainRegisterStringA(nvtxDomainHandle_t, const char*) { return nullptr; }
nvtxStringHandle_t nvtxDomainRegisterStringW(nvtxDomainHandle_t, const wchar_t*) { return nullptr; }

void nvtxNameCategoryA(uint32_t, const char*) {}
void nvtxNameCategoryW(uint32_t, const wchar_t*) {}
void nvtxDomainNameCategoryA(nvtxDomainHandle_t, uint32_t, const char*) {}
void nvtxDomainNameCategoryW(nvtxDomainHandle_t, uint32_t, const wchar_t*) {}
void nvtxNameOsThreadA(uint32_t, const char*) {}
void nvtxNameOsThreadW(uint32_t, const wchar_t*) {}
void nvtxNameCudaDeviceA(int, const char*) {}
void nvtxNameCudaDeviceW(int, const wchar_t*) {}
void nvtxNameCudaStreamA(cudaStream_t, const char*) {}
void nvtxNameCudaStreamW(cudaStream_t, const wchar_t*) {}
void nvtxNameCudaEventA(cudaEvent_t, const char*) {}
void nvtxNameCudaEventW(cudaEvent_t, const wchar_t*) {}
