// cuBLAS over many shapes, modes and bad arguments.
// flags: -lcublas -lcublasLt
#include "cublas/matmuls.h"
#include "cublas/vectors.h"

int main(int argc, char** argv) {
  return sweep::run(argc, argv,
                    {{"update", 84, updateVectors},
                     {"reduce", 72, reduceVectors},
                     {"norm", 16, extremeNorms},
                     {"rotg", 12, rotations},
                     {"vectorEx", 40, typedVectors},
                     {"copy", 16, copies},
                     {"gemv", 80, generalTimesVector},
                     {"symv", 48, symmetricTimesVector},
                     {"outer", 64, outerProducts},
                     {"triangle", 72, triangleAndVector},
                     {"gemm", 96, products},
                     {"gemmEx", 66, typedProducts},
                     {"deep", 22, deepProducts},
                     {"wide", 20, wideProducts<130>},
                     {"huge", 20, wideProducts<1500>, /*isSlow=*/true},
                     {"types", 64, typeRules},
                     {"rank", 72, rankUpdates},
                     {"side", 96, squareOnOneSide},
                     {"geam", 48, sumsAndScalings},
                     {"lu", 64, factorisations},
                     {"singular", 4, singularMatrices},
                     {"matmul", 36, plainMatmuls},
                     {"epilogue", 66, epilogues},
                     {"rules", 12, matmulRules},
                     {"settings", 1, settings}});
}
