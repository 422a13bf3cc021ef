#include "runtime/core/textures/descriptor.h"

#include <bit>
#include <cmath>

#include "runtime/core/context.h"
#include "runtime/core/textures/arrays.h"
#include "runtime/core/textures/limits.h"

namespace smelt::runtime {
namespace {

using image::AddressMode;
using image::ChannelKind;
using image::TextureDescriptor;
using image::TextureLevel;

/// A resource of any type.
struct Texels {
  TexelFormat format;
  std::vector<TextureLevel> levels;
  unsigned flags = 0;
};

TextureLevel levelAt(uint64_t address, uint64_t pitch, cudaExtent size) {
  return {address,
          static_cast<uint32_t>(pitch),
          {static_cast<uint32_t>(size.width), static_cast<uint32_t>(size.height),
           static_cast<uint32_t>(size.depth)}};
}

Texels texelsOfArrays(const Arrays& arrays, const std::vector<cudaArray_const_t>& levels) {
  const Array first = arrays.find(levels.front());
  Texels texels = {first.format, {}, first.flags};
  for (cudaArray_const_t handle : levels) {
    const Array array = arrays.find(handle);
    texels.levels.push_back(levelAt(reinterpret_cast<uint64_t>(array.texels), array.pitch(),
                                    {array.extent.width, array.rows(), array.slices()}));
  }
  return texels;
}

Texels texelsInRows(Context& context, const void* pointer, const TexelFormat& format,
                    uint64_t width, uint64_t height, uint64_t pitch) {
  const auto address = reinterpret_cast<uint64_t>(pointer);
  require(context.memory().locate(pointer, Side::Unknown).kind && address % format.bytes() == 0);

  return {format,
          {levelAt(context.memory().addressForKernels(address), pitch, {width, height, 1})}};
}

Texels texelsOf(Context& context, const cudaResourceDesc& resource) {
  const Arrays& arrays = context.part<Arrays>();
  switch (resource.resType) {
    case cudaResourceTypeArray:
      return texelsOfArrays(arrays, {resource.res.array.array});
    case cudaResourceTypeMipmappedArray:
      return texelsOfArrays(arrays, arrays.levelsOf(resource.res.mipmap.mipmap));
    case cudaResourceTypeLinear: {
      const auto& [pointer, description, bytes] = resource.res.linear;
      const TexelFormat format(description);
      require(bytes / format.bytes() <= maxLinearTexels);
      // CUDA takes a size that runs past the allocation.
      const uint64_t left = context.memory().locate(pointer, Side::Unknown).bytesLeft;
      return texelsInRows(context, pointer, format,
                          std::min<uint64_t>(bytes, left) / format.bytes(), 1, 0);
    }
    case cudaResourceTypePitch2D: {
      const auto& [pointer, description, width, height, pitch] = resource.res.pitch2D;
      const auto [maxWidth, maxHeight, maxPitch] = textureLimits().maxTexture2DLinear;
      const TexelFormat format(description);
      require(width <= uint64_t(maxWidth) && height <= uint64_t(maxHeight));
      require(pitch % texturePitchAlignment == 0 && pitch <= uint64_t(maxPitch));
      return texelsInRows(context, pointer, format, std::max<size_t>(width, 1),
                          std::max<size_t>(height, 1), pitch);
    }
  }
  throw Failure(cudaErrorInvalidValue);
}

TextureDescriptor describeTexels(const Texels& texels) {
  // NOLINTNEXTLINE(bugprone-invalid-enum-default-initialization): TextureAxis has a default
  TextureDescriptor texture{};
  texture.channels = texels.format.channels();
  texture.channelBits = texels.format.channelBits();
  texture.texelShift = std::countr_zero(texels.format.bytes());
  std::ranges::copy(texels.levels, texture.levels);
  const uint32_t faces = texels.flags & cudaArrayCubemap ? image::cubeFaces : 1;
  texture.lastLayer = texture.levels[0].size[2] / faces - 1;
  return texture;
}

void addChannels(TextureDescriptor& texture, const TexelFormat& format,
                 const cudaTextureDesc& sampler) {
  texture.kind = format.kind(sampler.readMode);
  for (size_t i = 0; i < format.channels(); ++i)
    texture.border[i] = format.encode(sampler.borderColor[i], sampler.readMode);
  if (sampler.sRGB && texture.kind == ChannelKind::UnsignedNormalized && texture.channelBits == 8) {
    // The last of two or four channels is opacity.
    texture.srgbChannels = std::max(1U, format.channels() - 1);
    for (uint32_t byte = 0; uint32_t& half : texture.srgbAsHalf) half = srgbAsHalf(byte++);
    for (size_t i = 0; i < texture.srgbChannels; ++i)
      texture.border[i] = toSrgb(sampler.borderColor[i]);
  }
}

/// NVIDIA's devices keep more of a coordinate's fraction for a larger texture.
uint32_t droppedCoordinateBits(uint32_t size) { return size > 65536 ? 0 : size > 8192 ? 1 : 2; }

void addAxes(TextureDescriptor& texture, const cudaTextureDesc& sampler) {
  for (size_t axis = 0; axis < 3; ++axis) {
    auto mode = static_cast<AddressMode>(1U << sampler.addressMode[axis]);
    if (!texture.isNormalized && mode != AddressMode::Border) mode = AddressMode::Clamp;
    uint32_t mask = ~0U << droppedCoordinateBits(std::ranges::max(texture.levels[0].size));
    if (mode == AddressMode::Wrap) mask &= (1U << image::textureCoordinateBits) - 1;
    if (mode == AddressMode::Mirror) mask &= (2U << image::textureCoordinateBits) - 1;
    texture.axes[axis] = {mode, mask};
  }
}

int32_t toLod(float level, float lowest, float highest) {
  level = std::isnan(level) ? 0 : std::clamp(level, lowest, highest);
  return static_cast<int32_t>(level * (1 << image::textureFractionBits));
}

void addLevels(TextureDescriptor& texture, size_t levels, const cudaTextureDesc& sampler) {
  const auto last = static_cast<float>(levels - 1);
  constexpr float maxBias = image::maxTextureLevels;
  texture.lodBias = toLod(sampler.mipmapLevelBias, -maxBias, maxBias);
  texture.minLod = toLod(sampler.minMipmapLevelClamp, 0, last);
  texture.maxLod = std::max(toLod(sampler.maxMipmapLevelClamp, 0, last), texture.minLod);
  if (levels > 1 && sampler.maxAnisotropy > 1)
    warn("textures are not filtered anisotropically: a Grad fetch ignores maxAnisotropy");
}

void checkModes(const cudaTextureDesc& sampler) {
  const auto isUpTo = [](unsigned value, unsigned last) { return value <= last; };
  for (const cudaTextureAddressMode mode : sampler.addressMode)
    require(isUpTo(mode, cudaAddressModeBorder));
  require(isUpTo(sampler.filterMode, cudaFilterModeLinear) &&
          isUpTo(sampler.mipmapFilterMode, cudaFilterModeLinear));
}

}  // namespace

TextureDescriptor describeTexture(Context& context, const cudaResourceDesc& resource,
                                  const cudaTextureDesc& sampler) {
  checkModes(sampler);
  const Texels texels = texelsOf(context, resource);
  const bool isCube = texels.flags & cudaArrayCubemap;
  TextureDescriptor texture = describeTexels(texels);
  texture.isNormalized =
      sampler.normalizedCoords || isCube || resource.resType == cudaResourceTypeMipmappedArray;
  texture.blendsTexels = sampler.filterMode == cudaFilterModeLinear;
  const bool givesFloats = texels.format.givesFloats(sampler.readMode);
  require(givesFloats || !texture.blendsTexels, cudaErrorInvalidFilterSetting);
  texture.blendsLevels =
      givesFloats && texels.levels.size() > 1 && sampler.mipmapFilterMode == cudaFilterModeLinear;
  addChannels(texture, texels.format, sampler);
  addAxes(texture, sampler);
  addLevels(texture, texels.levels.size(), sampler);

  if (isCube && sampler.seamlessCubemap && texture.blendsTexels)
    failLoudly(cudaErrorNotSupported, "a cubemap cannot be filtered across its faces' edges");
  return texture;
}

TextureDescriptor describeSurface(Context& context, const cudaResourceDesc& resource) {
  require(resource.resType == cudaResourceTypeArray);
  return describeTexels(texelsOf(context, resource));
}

}  // namespace smelt::runtime
