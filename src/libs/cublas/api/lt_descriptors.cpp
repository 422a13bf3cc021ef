// Making cuBLASLt's descriptors, and their attributes.
#include "libs/cublas/api/lt_descriptors.h"

#include <cstring>

#include "libs/cublas/api/call.h"

using namespace smelt::libs;
using namespace smelt::libs::blas;

namespace {

struct Preference {
  using Opaque = cublasLtMatmulPreferenceOpaque_t;

  uint32_t searchMode = 0;
  uint64_t workspaceBytes = 0;
  uint32_t reductionSchemes = CUBLASLT_REDUCTION_SCHEME_MASK;
  uint32_t alignments[4] = {256, 256, 256, 256};
  float waves = 0;
  uint64_t implementations = UINT64_MAX;
};

struct Field {
  template <class Value>
  Field(Value& value) : address(&value), bytes(sizeof(Value)) {}

  void* address;
  size_t bytes;
};

Field fieldOf(cublasLtMatrixLayout_t opaque, cublasLtMatrixLayoutAttribute_t attribute) {
  Layout& layout = contentsOf<Layout>(opaque);
  const Field fields[] = {layout.type,    layout.order,   layout.rows,        layout.columns,
                          layout.leading, layout.batches, layout.batchStride, layout.planeOffset};
  require(attribute <= CUBLASLT_MATRIX_LAYOUT_PLANE_OFFSET);
  return fields[attribute];
}

Field fieldOf(cublasLtMatmulDesc_t opaque, cublasLtMatmulDescAttributes_t attribute) {
  Matmul& matmul = contentsOf<Matmul>(opaque);
  const struct {
    cublasLtMatmulDescAttributes_t attribute;
    Field field;
  } rows[] = {{CUBLASLT_MATMUL_DESC_COMPUTE_TYPE, matmul.computeType},
              {CUBLASLT_MATMUL_DESC_SCALE_TYPE, matmul.scaleType},
              {CUBLASLT_MATMUL_DESC_POINTER_MODE, matmul.pointerMode},
              {CUBLASLT_MATMUL_DESC_TRANSA, matmul.transa},
              {CUBLASLT_MATMUL_DESC_TRANSB, matmul.transb},
              {CUBLASLT_MATMUL_DESC_TRANSC, matmul.transc},
              {CUBLASLT_MATMUL_DESC_FILL_MODE, matmul.fill},
              {CUBLASLT_MATMUL_DESC_EPILOGUE, matmul.epilogue},
              {CUBLASLT_MATMUL_DESC_BIAS_POINTER, matmul.bias},
              {CUBLASLT_MATMUL_DESC_BIAS_BATCH_STRIDE, matmul.biasBatchStride},
              {CUBLASLT_MATMUL_DESC_BIAS_DATA_TYPE, matmul.biasType},
              {CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_POINTER, matmul.auxiliary},
              {CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_LD, matmul.auxiliaryLeading},
              {CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_BATCH_STRIDE, matmul.auxiliaryBatchStride},
              {CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_DATA_TYPE, matmul.auxiliaryType},
              {CUBLASLT_MATMUL_DESC_A_SCALE_POINTER, matmul.scales[0]},
              {CUBLASLT_MATMUL_DESC_B_SCALE_POINTER, matmul.scales[1]},
              {CUBLASLT_MATMUL_DESC_C_SCALE_POINTER, matmul.scales[2]},
              {CUBLASLT_MATMUL_DESC_D_SCALE_POINTER, matmul.scales[3]},
              {CUBLASLT_MATMUL_DESC_AMAX_D_POINTER, matmul.scales[4]},
              {CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_SCALE_POINTER, matmul.scales[5]},
              {CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_AMAX_POINTER, matmul.scales[6]},
              {CUBLASLT_MATMUL_DESC_ALPHA_VECTOR_BATCH_STRIDE, matmul.alphaBatchStride},
              {CUBLASLT_MATMUL_DESC_SM_COUNT_TARGET, matmul.multiprocessors},
              {CUBLASLT_MATMUL_DESC_FAST_ACCUM, matmul.sumsQuickly}};
  for (const auto& row : rows) {
    if (row.attribute == attribute) return row.field;
  }
  fail(Status::InvalidValue);
}

Field fieldOf(cublasLtMatmulPreference_t opaque, cublasLtMatmulPreferenceAttributes_t attribute) {
  Preference& preference = contentsOf<Preference>(opaque);
  if (attribute == CUBLASLT_MATMUL_PREF_SEARCH_MODE) return preference.searchMode;
  if (attribute == CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES) return preference.workspaceBytes;
  if (attribute == CUBLASLT_MATMUL_PREF_REDUCTION_SCHEME_MASK) return preference.reductionSchemes;
  if (attribute == CUBLASLT_MATMUL_PREF_MAX_WAVES_COUNT) return preference.waves;
  if (attribute == CUBLASLT_MATMUL_PREF_IMPL_MASK) return preference.implementations;
  const unsigned matrix = attribute - CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_A_BYTES;
  require(matrix < 4);
  return preference.alignments[matrix];
}

void set(const Field& field, const void* value, size_t bytes) {
  require(value != nullptr && bytes == field.bytes);
  std::memcpy(field.address, value, bytes);
}

/// With `bytes` 0, the caller asks only for the size.
void get(const Field& field, void* value, size_t bytes, size_t* written) {
  require(bytes == 0 ? written != nullptr : value != nullptr && bytes == field.bytes);
  if (bytes != 0) std::memcpy(value, field.address, bytes);
  if (written != nullptr) *written = field.bytes;
}

template <class Descriptor>
cublasStatus_t initialize(typename Descriptor::Opaque* opaque, const Descriptor& contents) {
  if (opaque == nullptr) return CUBLAS_STATUS_INVALID_VALUE;
  new (opaque) Descriptor(contents);
  return CUBLAS_STATUS_SUCCESS;
}

template <class Opaque, class Descriptor>
cublasStatus_t create(Opaque** opaque, const Descriptor& contents) {
  if (opaque == nullptr) return CUBLAS_STATUS_INVALID_VALUE;
  *opaque = new (std::nothrow) Opaque;
  return *opaque != nullptr ? initialize(*opaque, contents) : CUBLAS_STATUS_ALLOC_FAILED;
}

}  // namespace

cublasStatus_t cublasLtMatrixLayoutCreate(cublasLtMatrixLayout_t* layout, cudaDataType type,
                                          uint64_t rows, uint64_t columns, int64_t ld) {
  return create(layout, Layout{.type = type, .rows = rows, .columns = columns, .leading = ld});
}
cublasStatus_t cublasLtMatrixLayoutInit(cublasLtMatrixLayout_t layout, cudaDataType type,
                                        uint64_t rows, uint64_t columns, int64_t ld) {
  return initialize(layout, Layout{.type = type, .rows = rows, .columns = columns, .leading = ld});
}

cublasStatus_t cublasLtMatmulDescCreate(cublasLtMatmulDesc_t* operation,
                                        cublasComputeType_t computeType, cudaDataType scaleType) {
  return create(operation, Matmul{computeType, scaleType});
}
cublasStatus_t cublasLtMatmulDescInit(cublasLtMatmulDesc_t operation,
                                      cublasComputeType_t computeType, cudaDataType scaleType) {
  return initialize(operation, Matmul{computeType, scaleType});
}

cublasStatus_t cublasLtMatmulPreferenceCreate(cublasLtMatmulPreference_t* preference) {
  return create(preference, Preference());
}
cublasStatus_t cublasLtMatmulPreferenceInit(cublasLtMatmulPreference_t preference) {
  return initialize(preference, Preference());
}

#define SMELT_DEFINE_DESCRIPTOR(name, Attribute)                                                 \
  cublasStatus_t name##Destroy(name##_t descriptor) {                                            \
    delete descriptor;                                                                           \
    return CUBLAS_STATUS_SUCCESS;                                                                \
  }                                                                                              \
  cublasStatus_t name##SetAttribute(name##_t descriptor, Attribute attribute, const void* value, \
                                    size_t bytes) {                                              \
    return enter(#name, [&] { set(fieldOf(descriptor, attribute), value, bytes); });             \
  }                                                                                              \
  cublasStatus_t name##GetAttribute(name##_t descriptor, Attribute attribute, void* value,       \
                                    size_t bytes, size_t* written) {                             \
    return enter(#name, [&] { get(fieldOf(descriptor, attribute), value, bytes, written); });    \
  }
SMELT_DEFINE_DESCRIPTOR(cublasLtMatrixLayout, cublasLtMatrixLayoutAttribute_t)
SMELT_DEFINE_DESCRIPTOR(cublasLtMatmulDesc, cublasLtMatmulDescAttributes_t)
SMELT_DEFINE_DESCRIPTOR(cublasLtMatmulPreference, cublasLtMatmulPreferenceAttributes_t)

cublasStatus_t cublasLtCreate(cublasLtHandle_t* handle) {
  return cublasCreate_v2(reinterpret_cast<cublasHandle_t*>(handle));
}
cublasStatus_t cublasLtDestroy(cublasLtHandle_t handle) {
  return cublasDestroy_v2(reinterpret_cast<cublasHandle_t>(handle));
}

size_t cublasLtGetVersion() { return CUBLAS_VERSION; }
size_t cublasLtGetCudartVersion() { return cublasGetCudartVersion(); }
cublasStatus_t cublasLtGetProperty(libraryPropertyType type, int* value) {
  return cublasGetProperty(type, value);
}
const char* cublasLtGetStatusName(cublasStatus_t status) { return cublasGetStatusName(status); }
const char* cublasLtGetStatusString(cublasStatus_t status) { return cublasGetStatusString(status); }
