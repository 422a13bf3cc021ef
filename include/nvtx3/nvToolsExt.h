// NVTX marks a program's phases for a profiler. No profiler attaches to Smelt, so the calls do what
// NVIDIA's do without one: nothing.
#pragma once

#include <stddef.h>
#include <stdint.h>

#define NVTX_VERSION 3
#define NVTX_API
#define NVTX_SUCCESS 0
#define NVTX_FAIL 1
#define NVTX_NO_PUSH_POP_TRACKING (-2)
#define NVTX_EVENT_ATTRIB_STRUCT_SIZE ((uint16_t)sizeof(nvtxEventAttributes_t))

#define __SMELT_API __attribute__((visibility("default")))

typedef uint64_t nvtxRangeId_t;
typedef struct nvtxDomainRegistration_st* nvtxDomainHandle_t;
typedef struct nvtxStringRegistration_st* nvtxStringHandle_t;

typedef enum nvtxColorType_t { NVTX_COLOR_UNKNOWN = 0, NVTX_COLOR_ARGB = 1 } nvtxColorType_t;

typedef enum nvtxMessageType_t {
  NVTX_MESSAGE_UNKNOWN = 0,
  NVTX_MESSAGE_TYPE_ASCII = 1,
  NVTX_MESSAGE_TYPE_UNICODE = 2,
  NVTX_MESSAGE_TYPE_REGISTERED = 3
} nvtxMessageType_t;

typedef enum nvtxPayloadType_t {
  NVTX_PAYLOAD_UNKNOWN = 0,
  NVTX_PAYLOAD_TYPE_UNSIGNED_INT64 = 1,
  NVTX_PAYLOAD_TYPE_INT64 = 2,
  NVTX_PAYLOAD_TYPE_DOUBLE = 3,
  NVTX_PAYLOAD_TYPE_UNSIGNED_INT32 = 4,
  NVTX_PAYLOAD_TYPE_INT32 = 5,
  NVTX_PAYLOAD_TYPE_FLOAT = 6
} nvtxPayloadType_t;

typedef union nvtxMessageValue_t {
  const char* ascii;
  const wchar_t* unicode;
  nvtxStringHandle_t registered;
} nvtxMessageValue_t;

typedef struct nvtxEventAttributes_v2 {
  uint16_t version;
  uint16_t size;
  uint32_t category;
  int32_t colorType;
  uint32_t color;
  int32_t payloadType;
  int32_t reserved0;
  union payload_t {
    uint64_t ullValue;
    int64_t llValue;
    double dValue;
    uint32_t uiValue;
    int32_t iValue;
    float fValue;
  } payload;
  int32_t messageType;
  nvtxMessageValue_t message;
} nvtxEventAttributes_t;

#ifdef __cplusplus
extern "C" {
#endif

// NVTX

__SMELT_API void nvtxInitialize(const void* reserved);
__SMELT_API void nvtxMarkA(const char* text);
__SMELT_API void nvtxMarkW(const wchar_t* text);
__SMELT_API void nvtxMarkEx(const nvtxEventAttributes_t* attributes);
__SMELT_API void nvtxDomainMarkEx(nvtxDomainHandle_t domain,
                                  const nvtxEventAttributes_t* attributes);
__SMELT_API int nvtxRangePushA(const char* text);
__SMELT_API int nvtxRangePushW(const wchar_t* text);
__SMELT_API int nvtxRangePushEx(const nvtxEventAttributes_t* attributes);
__SMELT_API int nvtxDomainRangePushEx(nvtxDomainHandle_t domain,
                                      const nvtxEventAttributes_t* attributes);
__SMELT_API int nvtxRangePop(void);
__SMELT_API int nvtxDomainRangePop(nvtxDomainHandle_t domain);
__SMELT_API nvtxRangeId_t nvtxRangeStartA(const char* text);
__SMELT_API nvtxRangeId_t nvtxRangeStartW(const wchar_t* text);
__SMELT_API nvtxRangeId_t nvtxRangeStartEx(const nvtxEventAttributes_t* attributes);
__SMELT_API nvtxRangeId_t nvtxDomainRangeStartEx(nvtxDomainHandle_t domain,
                                                 const nvtxEventAttributes_t* attributes);
__SMELT_API void nvtxRangeEnd(nvtxRangeId_t range);
__SMELT_API void nvtxDomainRangeEnd(nvtxDomainHandle_t domain, nvtxRangeId_t range);
__SMELT_API nvtxDomainHandle_t nvtxDomainCreateA(const char* text);
__SMELT_API nvtxDomainHandle_t nvtxDomainCreateW(const wchar_t* text);
__SMELT_API void nvtxDomainDestroy(nvtxDomainHandle_t domain);
__SMELT_API nvtxStringHandle_t nvtxDomainRegisterStringA(nvtxDomainHandle_t domain,
                                                         const char* text);
__SMELT_API nvtxStringHandle_t nvtxDomainRegisterStringW(nvtxDomainHandle_t domain,
                                                         const wchar_t* text);
__SMELT_API void nvtxNameCategoryA(uint32_t category, const char* text);
__SMELT_API void nvtxNameCategoryW(uint32_t category, const wchar_t* text);
__SMELT_API void nvtxDomainNameCategoryA(nvtxDomainHandle_t domain, uint32_t category,
                                         const char* text);
__SMELT_API void nvtxDomainNameCategoryW(nvtxDomainHandle_t domain, uint32_t category,
                                         const wchar_t* text);
__SMELT_API void nvtxNameOsThreadA(uint32_t thread, const char* text);
__SMELT_API void nvtxNameOsThreadW(uint32_t thread, const wchar_t* text);

#ifdef __cplusplus
}
#endif

#define nvtxMark nvtxMarkA
#define nvtxRangePush nvtxRangePushA
#define nvtxRangeStart nvtxRangeStartA
#define nvtxDomainCreate nvtxDomainCreateA
#define nvtxDomainRegisterString nvtxDomainRegisterStringA
#define nvtxNameCategory nvtxNameCategoryA
#define nvtxDomainNameCategory nvtxDomainNameCategoryA
#define nvtxNameOsThread nvtxNameOsThreadA
