// The calls are in smelt/api/interop.h. Programs also expect OpenGL's own header from this one.
#pragma once

#include "cuda_runtime_api.h"

#if __has_include(<GL/gl.h>)
#include <GL/gl.h>
#elif __has_include(<OpenGL/gl.h>)
#include <OpenGL/gl.h>
#endif
