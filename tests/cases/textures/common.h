// Random texels, and textures over them.
#pragma once

#include <algorithm>
#include <cstring>
#include <vector>

inline unsigned randomWord() {
  static unsigned long long state = 1;
  return (state = state * 6364136223846793005ull + 1) >> 32;
}

/// Exact, so that no compiler's fusing changes it.
inline float between(int low, int high) {
  return float(low * 65536 + int(randomWord() % ((high - low) * 65536))) / 65536;
}

template <class T>
struct Buffer {
  explicit Buffer(size_t count) : count(count) { cudaMalloc(&data, count * sizeof(T)); }
  explicit Buffer(const std::vector<T>& values) : Buffer(values.size()) {
    cudaMemcpy(data, values.data(), count * sizeof(T), cudaMemcpyHostToDevice);
  }
  ~Buffer() { cudaFree(data); }

  std::vector<T> read() const {
    std::vector<T> values(count);
    cudaMemcpy(values.data(), data, count * sizeof(T), cudaMemcpyDeviceToHost);
    return values;
  }

  unsigned hash() const {
    const std::vector<T> values = read();
    unsigned hash = 2166136261u;
    for (size_t i = 0; i < count * sizeof(T); ++i)
      hash = (hash ^ reinterpret_cast<const unsigned char*>(values.data())[i]) * 16777619u;
    return hash;
  }

  size_t count;
  T* data;
};

/// Floats have either sign, and lie between 1/8 and 2. Halves are finite.
inline void fill(cudaArray_t array) {
  cudaChannelFormatDesc format;
  cudaExtent size;
  cudaArrayGetInfo(&format, &size, nullptr, array);
  size = {size.width, std::max<size_t>(size.height, 1), std::max<size_t>(size.depth, 1)};
  const size_t pitch = size.width * (format.x + format.y + format.z + format.w) / 8;
  std::vector<unsigned> words(pitch * size.height * size.depth / 4 + 1);
  for (unsigned& word : words) {
    word = randomWord();
    if (format.f == cudaChannelFormatKindFloat)
      word = format.x == 32 ? (word & 0x81ffffff) | 0x3e000000 : word & 0xbfffbfff;
  }
  cudaMemcpy3DParms copy = {};
  copy.srcPtr = make_cudaPitchedPtr(words.data(), pitch, size.width, size.height);
  copy.dstArray = array;
  copy.extent = size;
  copy.kind = cudaMemcpyHostToDevice;
  cudaMemcpy3D(&copy);
}

inline cudaResourceDesc resourceOf(cudaArray_t array) {
  cudaResourceDesc resource = {};
  resource.res.array.array = array;
  return resource;
}

inline cudaTextureObject_t textureOf(const cudaResourceDesc& resource, cudaTextureDesc sampler) {
  cudaTextureObject_t texture = 0;
  cudaCreateTextureObject(&texture, &resource, &sampler, nullptr);
  return texture;
}

inline cudaTextureObject_t textureOf(cudaArray_t array, cudaTextureDesc sampler) {
  return textureOf(resourceOf(array), sampler);
}
