// Every copy and fill, as a box of up to three dimensions that can be done now or kept in a graph.
#pragma once

#include "runtime/core/transfer.h"

namespace smelt::runtime {

using BoxCopy = cudaMemcpy3DParms;

struct BoxFill {
  cudaPitchedPtr to{};
  cudaExtent extent{};  ///< Its width is in bytes.
  uint32_t value = 0;
  uint32_t elementBytes = 1;
};

bool isEmpty(cudaExtent extent);

BoxCopy planeCopy(Place to, Place from, Rows rows, cudaMemcpyKind kind);
BoxCopy linearCopy(const void* to, const void* from, size_t bytes, cudaMemcpyKind kind);
BoxCopy copyToSymbol(Context& context, const void* symbol, const void* from, size_t bytes,
                     size_t offset, cudaMemcpyKind kind);
BoxCopy copyFromSymbol(Context& context, void* to, const void* symbol, size_t bytes, size_t offset,
                       cudaMemcpyKind kind);

// These throw what `transfer` would, and do nothing.
void check(Context& context, const BoxCopy& copy);
void check(Context& context, const BoxFill& fill);

void transfer(Context& context, Stream& stream, const BoxCopy& copy, Blocking blocking);
void transfer(Context& context, Stream& stream, const BoxFill& fill, Blocking blocking);

}  // namespace smelt::runtime
