// cuDNN 8's name for a part of cudnn_ops.h.
#pragma once

#include "cudnn_ops.h"
