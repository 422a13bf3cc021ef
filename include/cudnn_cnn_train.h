// cuDNN 8's name for a part of cudnn_cnn.h.
#pragma once

#include "cudnn_cnn.h"
