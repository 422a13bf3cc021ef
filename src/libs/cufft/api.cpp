// cuFFT's entry points.
#include <cufftXt.h>

#include <algorithm>
#include <mutex>

#include "libs/common/version.h"
#include "libs/cufft/plan.h"

namespace {

using namespace smelt::cufft;
using namespace smelt::libs;

struct Handle {
  std::optional<Plan> plan;
  cudaStream_t stream = nullptr;
};

class Handles {
 public:
  /// Never destroyed: the runtime may have gone by then.
  static Handles& all() {
    static auto* const handles = new Handles;
    return *handles;
  }

  cufftHandle create() {
    const std::scoped_lock lock(mutex_);
    handles_[++last_];
    return last_;
  }

  Handle& find(cufftHandle number) {
    const std::scoped_lock lock(mutex_);
    require(handles_.contains(number), Status::NotInitialized);
    return handles_[number];
  }

  void destroy(cufftHandle number) {
    const std::scoped_lock lock(mutex_);
    require(handles_.erase(number) != 0, Status::NotInitialized);
  }

 private:
  std::mutex mutex_;
  std::map<cufftHandle, Handle> handles_;
  cufftHandle last_ = 0;
};

template <class Body>
cufftResult enter(const char* function, const Body& body,
                  cufftResult invalid = CUFFT_INVALID_VALUE) {
  switch (attempt(function, body)) {
    case Status::Success:
      return CUFFT_SUCCESS;
    case Status::NotInitialized:
      return CUFFT_INVALID_PLAN;
    case Status::InvalidValue:
      return invalid;
    case Status::NotSupported:
      return CUFFT_NOT_SUPPORTED;
    case Status::OutOfMemory:
      return CUFFT_ALLOC_FAILED;
    default:
      return CUFFT_EXEC_FAILED;
  }
}

struct TypeOfTransform {
  cufftType type;
  cudaDataType input;
  cudaDataType output;
};

constexpr TypeOfTransform types[] = {
    {CUFFT_R2C, CUDA_R_32F, CUDA_C_32F}, {CUFFT_C2R, CUDA_C_32F, CUDA_R_32F},
    {CUFFT_C2C, CUDA_C_32F, CUDA_C_32F}, {CUFFT_D2Z, CUDA_R_64F, CUDA_C_64F},
    {CUFFT_Z2D, CUDA_C_64F, CUDA_R_64F}, {CUFFT_Z2Z, CUDA_C_64F, CUDA_C_64F}};

/// The arguments of cufftPlanMany, of which the other ways to plan are special cases.
template <class Integer>
struct Request {
  int rank = 0;
  const Integer* lengths = nullptr;
  const Integer* inputSizes = nullptr;
  Integer inputStride = 1;
  Integer inputDistance = 0;
  const Integer* outputSizes = nullptr;
  Integer outputStride = 1;
  Integer outputDistance = 0;
  cufftType type = CUFFT_C2C;
  Integer batch = 1;

  [[nodiscard]] Shape shape() const {
    const auto list = [&](const Integer* first) {
      return std::vector<int64_t>(first, first + rank);
    };
    if (inputSizes == nullptr || outputSizes == nullptr) return {type, list(lengths), batch};
    require(inputStride >= 1 && outputStride >= 1 && inputDistance >= 0 && outputDistance >= 0);
    return {type, list(lengths), batch, Embedding{list(inputSizes), inputStride, inputDistance},
            Embedding{list(outputSizes), outputStride, outputDistance}};
  }
};

/// Without a handle, it only checks the request.
template <class Integer>
cufftResult make(std::optional<cufftHandle> handle, const Request<Integer>& request,
                 size_t* workSize) {
  if (std::ranges::count(types, request.type, &TypeOfTransform::type) == 0)
    return CUFFT_INVALID_TYPE;
  if (request.rank < 1 || request.rank >= axes || request.lengths == nullptr)
    return CUFFT_INVALID_VALUE;
  const auto body = [&] {
    Shape shape = request.shape();
    if (handle) Handles::all().find(*handle).plan.emplace(std::move(shape));
    if (workSize != nullptr) *workSize = 0;
  };
  return enter("cufftMakePlan", body, CUFFT_INVALID_SIZE);
}

cufftResult make(std::optional<cufftHandle> handle, std::initializer_list<int> lengths,
                 cufftType type, int batch, size_t* workSize) {
  const Request<int> request = {.rank = static_cast<int>(lengths.size()),
                                .lengths = lengths.begin(),
                                .type = type,
                                .batch = batch};
  return make(handle, request, workSize);
}

template <class Make>
cufftResult createAnd(cufftHandle* plan, const Make& makePlan) {
  if (const cufftResult result = cufftCreate(plan)) return result;
  const cufftResult result = makePlan();
  if (result != CUFFT_SUCCESS) cufftDestroy(*plan);
  return result;
}

/// Without a type, it takes the plan's.
cufftResult execute(cufftHandle number, std::optional<cufftType> type, const void* input,
                    void* output, int direction = 0) {
  return enter("cufftExec", [&] {
    Handle& handle = Handles::all().find(number);
    if (!handle.plan) fail(Status::NotInitialized);
    const Shape& shape = handle.plan->shape();
    require(input != nullptr && output != nullptr && type.value_or(shape.type) == shape.type);
    if (shape.readsReals()) direction = CUFFT_FORWARD;
    if (shape.writesReals()) direction = CUFFT_INVERSE;
    require(direction == CUFFT_FORWARD || direction == CUFFT_INVERSE);
    handle.plan->run(input, output, direction == CUFFT_INVERSE, handle.stream);
  });
}

cufftResult checkHandle(cufftHandle plan) {
  return enter(__func__, [&] { Handles::all().find(plan); });
}

}  // namespace

cufftResult cufftGetVersion(int* version) {
  if (version == nullptr) return CUFFT_INVALID_VALUE;
  *version = CUFFT_VERSION;
  return CUFFT_SUCCESS;
}

cufftResult cufftGetProperty(libraryPropertyType type, int* value) {
  return enter(__func__, [&] {
    tellVersion(type, value, {CUFFT_VER_MAJOR, CUFFT_VER_MINOR, CUFFT_VER_PATCH});
  });
}

cufftResult cufftCreate(cufftHandle* plan) {
  return enter(__func__, [&] {
    require(plan != nullptr);
    *plan = Handles::all().create();
  });
}

cufftResult cufftDestroy(cufftHandle plan) {
  return enter(__func__, [&] { Handles::all().destroy(plan); });
}

cufftResult cufftSetStream(cufftHandle plan, cudaStream_t stream) {
  return enter(__func__, [&] { Handles::all().find(plan).stream = stream; });
}

cufftResult cufftMakePlan1d(cufftHandle plan, int nx, cufftType type, int batch, size_t* workSize) {
  return make(plan, {nx}, type, batch, workSize);
}

cufftResult cufftMakePlan2d(cufftHandle plan, int nx, int ny, cufftType type, size_t* workSize) {
  return make(plan, {nx, ny}, type, 1, workSize);
}

cufftResult cufftMakePlan3d(cufftHandle plan, int nx, int ny, int nz, cufftType type,
                            size_t* workSize) {
  return make(plan, {nx, ny, nz}, type, 1, workSize);
}

cufftResult cufftMakePlanMany(cufftHandle plan, int rank, int* n, int* inembed, int istride,
                              int idist, int* onembed, int ostride, int odist, cufftType type,
                              int batch, size_t* workSize) {
  return make(plan,
              Request<int>{rank, n, inembed, istride, idist, onembed, ostride, odist, type, batch},
              workSize);
}

cufftResult cufftMakePlanMany64(cufftHandle plan, int rank, long long* n, long long* inembed,
                                long long istride, long long idist, long long* onembed,
                                long long ostride, long long odist, cufftType type, long long batch,
                                size_t* workSize) {
  return make(
      plan,
      Request<long long>{rank, n, inembed, istride, idist, onembed, ostride, odist, type, batch},
      workSize);
}

cufftResult cufftPlan1d(cufftHandle* plan, int nx, cufftType type, int batch) {
  return createAnd(plan, [&] { return cufftMakePlan1d(*plan, nx, type, batch, nullptr); });
}

cufftResult cufftPlan2d(cufftHandle* plan, int nx, int ny, cufftType type) {
  return createAnd(plan, [&] { return cufftMakePlan2d(*plan, nx, ny, type, nullptr); });
}

cufftResult cufftPlan3d(cufftHandle* plan, int nx, int ny, int nz, cufftType type) {
  return createAnd(plan, [&] { return cufftMakePlan3d(*plan, nx, ny, nz, type, nullptr); });
}

cufftResult cufftPlanMany(cufftHandle* plan, int rank, int* n, int* inembed, int istride, int idist,
                          int* onembed, int ostride, int odist, cufftType type, int batch) {
  return createAnd(plan, [&] {
    return cufftMakePlanMany(*plan, rank, n, inembed, istride, idist, onembed, ostride, odist, type,
                             batch, nullptr);
  });
}

cufftResult cufftEstimate1d(int nx, cufftType type, int batch, size_t* workSize) {
  return make(std::nullopt, {nx}, type, batch, workSize);
}

cufftResult cufftEstimate2d(int nx, int ny, cufftType type, size_t* workSize) {
  return make(std::nullopt, {nx, ny}, type, 1, workSize);
}

cufftResult cufftEstimate3d(int nx, int ny, int nz, cufftType type, size_t* workSize) {
  return make(std::nullopt, {nx, ny, nz}, type, 1, workSize);
}

cufftResult cufftEstimateMany(int rank, int* n, int* inembed, int istride, int idist, int* onembed,
                              int ostride, int odist, cufftType type, int batch, size_t* workSize) {
  return make(std::nullopt,
              Request<int>{rank, n, inembed, istride, idist, onembed, ostride, odist, type, batch},
              workSize);
}

cufftResult cufftGetSize(cufftHandle plan, size_t* workSize) {
  if (workSize == nullptr) return CUFFT_INVALID_VALUE;
  *workSize = 0;
  return checkHandle(plan);
}

cufftResult cufftSetAutoAllocation(cufftHandle plan, int allocates) { return checkHandle(plan); }
cufftResult cufftSetWorkArea(cufftHandle plan, void* workArea) { return checkHandle(plan); }

cufftResult cufftExecC2C(cufftHandle plan, cufftComplex* input, cufftComplex* output,
                         int direction) {
  return execute(plan, CUFFT_C2C, input, output, direction);
}

cufftResult cufftExecR2C(cufftHandle plan, cufftReal* input, cufftComplex* output) {
  return execute(plan, CUFFT_R2C, input, output);
}

cufftResult cufftExecC2R(cufftHandle plan, cufftComplex* input, cufftReal* output) {
  return execute(plan, CUFFT_C2R, input, output);
}

cufftResult cufftExecZ2Z(cufftHandle plan, cufftDoubleComplex* input, cufftDoubleComplex* output,
                         int direction) {
  return execute(plan, CUFFT_Z2Z, input, output, direction);
}

cufftResult cufftExecD2Z(cufftHandle plan, cufftDoubleReal* input, cufftDoubleComplex* output) {
  return execute(plan, CUFFT_D2Z, input, output);
}

cufftResult cufftExecZ2D(cufftHandle plan, cufftDoubleComplex* input, cufftDoubleReal* output) {
  return execute(plan, CUFFT_Z2D, input, output);
}

cufftResult cufftXtMakePlanMany(cufftHandle plan, int rank, long long* n, long long* inembed,
                                long long istride, long long idist, cudaDataType inputType,
                                long long* onembed, long long ostride, long long odist,
                                cudaDataType outputType, long long batch, size_t* workSize,
                                cudaDataType executionType) {
  for (const auto& [type, input, output] : types) {
    if (input == inputType && output == outputType)
      return cufftMakePlanMany64(plan, rank, n, inembed, istride, idist, onembed, ostride, odist,
                                 type, batch, workSize);
  }
  return enter(__func__, [] { unsupported("these types of element"); });
}

cufftResult cufftXtExec(cufftHandle plan, void* input, void* output, int direction) {
  return execute(plan, std::nullopt, input, output, direction);
}
