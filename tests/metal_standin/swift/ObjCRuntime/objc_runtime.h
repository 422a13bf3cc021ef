// The C functions through which Swift, which has no Objective-C on Linux, reaches the stand-in.
#pragma once

#include <stddef.h>

// GCC's Objective-C runtime
void* objc_getClass(const char* name);
void* sel_registerName(const char* name);
void* objc_msg_lookup(void* receiver, void* selector);

/// An MTLSize, as it is passed by value.
typedef struct {
  size_t width, height, depth;
} ObjCSize;

void* standInCreateDevice(void) __asm__("MTLCreateSystemDefaultDevice");
unsigned char standInSupportsMps(void* device) __asm__("MPSSupportsMTLDevice");
