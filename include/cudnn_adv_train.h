// cuDNN 8's name for a part of cudnn_adv.h.
#pragma once

#include "cudnn_adv.h"
