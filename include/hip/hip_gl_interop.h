// The calls are in hip_runtime_api.h. A program includes OpenGL's header, or a loader's, itself.
#pragma once

#include "hip_runtime_api.h"

typedef unsigned int GLuint;
typedef unsigned int GLenum;
