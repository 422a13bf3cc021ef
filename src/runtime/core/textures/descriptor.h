// What a program asks of a texture, checked and put in the form that kernels read.
#pragma once

#include <texture_types.h>

#include "image/texture_abi.h"

namespace smelt::runtime {

class Context;

image::TextureDescriptor describeTexture(Context& context, const cudaResourceDesc& resource,
                                         const cudaTextureDesc& sampler);
image::TextureDescriptor describeSurface(Context& context, const cudaResourceDesc& resource);

}  // namespace smelt::runtime
