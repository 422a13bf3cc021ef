// cuDNN's descriptor API, for C and C++. docs/libraries.md lists what is here.
#pragma once

// Programs test this name to learn whether the library is declared.
#define CUDNN_H_

#include "cudnn_adv.h"
#include "cudnn_cnn.h"
#include "cudnn_ops.h"
