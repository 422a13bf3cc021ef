// Smelt shares nothing with OpenGL. A program whose display is optional still builds: the calls are
// in smelt/api/unsupported.h.
#pragma once

#include "cuda_runtime_api.h"

#if __has_include(<GL/gl.h>)
#include <GL/gl.h>
#elif __has_include(<OpenGL/gl.h>)
#include <OpenGL/gl.h>
#endif
