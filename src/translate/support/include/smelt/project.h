// How a translated project reaches the files in its folder Shaders. That folder must lie beside the
// executable, or in a bundle of resources as SwiftPM and Xcode make. These may be called before
// main, and on any thread. If a file is missing, they say so and end the program.
#pragma once

#ifdef __cplusplus
extern "C" {
#endif

/// The text of a shader, with its `#include "PATH"` lines expanded. It lasts as long as the
/// process.
const char* smeltShaderSource(const char* file);

/// What cudaLaunchKernel takes for a compiled kernel of Shaders/Compiled/MODULE.image.
const void* smeltKernel(const char* module, const char* symbol);

/// What cudaMemcpyToSymbol and its kin take for a device variable. For a __managed__ variable, that
/// is its address.
const void* smeltVariable(const char* module, const char* symbol);

/// Makes the runtime take another address for the kernel or the variable, too.
void smeltNameKernel(const void* address, const char* module, const char* symbol);
void smeltNameVariable(const void* address, const char* module, const char* symbol);

#ifdef __cplusplus
}
#endif
