// The pipeline's primitives. For its classes, see <cuda/pipeline>.
#pragma once

#include "cuda_pipeline_primitives.h"
