// A seeded sweep of cuDNN. It keeps to what NVIDIA's library supports and survives.
// flags: -lcudnn
#include <iterator>

#include "cudnn/arithmetic.h"
#include "cudnn/bad_descriptors.h"
#include "cudnn/convolutions.h"

int main(int argc, char** argv) {
  return sweep::run(argc, argv,
                    {{"forward", 84, convolveForward},
                     {"data", 70, convolveData},
                     {"filter", 70, convolveFilter},
                     {"bias", 14, convolveBias},
                     {"fused", 28, convolveFused},
                     {"set", 7, setAndScale},
                     {"transform", 21, transform},
                     {"add", 21, add},
                     {"op", 42, operate},
                     {"reduce", 63, reduce},
                     {"convert", 2, convert},
                     {"nan", 2, compareNans},
                     {"activation", 42, activate},
                     {"gradient_source", 7, differentiateUnrelated},
                     {"softmax", 42, softmax},
                     {"pool", 56, pool},
                     {"lrn", 14, normalizeLocally},
                     {"batchnorm", 42, normalizeBatch},
                     {"batchnorm_ex", 9, normalizeBatchFused},
                     {"dropout", 10, dropOut},
                     {"rnn_weights", 20, placeWeights},
                     {"rnn", 84, recur},
                     {"bad_call", std::size(operations), callBadly},
                     {"bad_descriptor", std::size(descriptorCases), describeBadly},
                     {"bad_rnn", 14, runNetworkBadly}});
}
