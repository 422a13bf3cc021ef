// What the program is told about its MPI, and a check that it is the one that this library fits.
#include <mpi.h>

#include <cstdio>
#include <cstdlib>
#include <string_view>

namespace {

/// Other MPIs have other handles and constants, so every call would be misread.
void requireOpenMpi() {
  char version[8192] = {};  // The longest that any MPI may write.
  int length = 0;
  PMPI_Get_library_version(version, &length);
  if (std::string_view(version).starts_with("Open MPI")) return;
  std::fprintf(stderr, "smelt: GPU-aware MPI needs Open MPI, but this is %.40s\n", version);
  std::exit(EXIT_FAILURE);
}

}  // namespace

int MPI_Init(int* argc, char*** argv) {
  requireOpenMpi();
  return PMPI_Init(argc, argv);
}

int MPI_Init_thread(int* argc, char*** argv, int required, int* provided) {
  requireOpenMpi();
  return PMPI_Init_thread(argc, argv, required, provided);
}

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" __attribute__((visibility("default"))) int MPIX_Query_cuda_support() { return 1; }
