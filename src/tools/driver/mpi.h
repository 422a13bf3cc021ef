// What a program that uses MPI needs: MPI's own flags, and Smelt's GPU-aware layer ahead of it.
#pragma once

#include "tools/driver/options.h"
#include "tools/driver/toolkit.h"

namespace smelt::driver {

/// If -ccbin names an MPI wrapper, adds the flags that it would give its compiler. Throws Failure.
void addWrapperFlags(Options& options, const std::string& compiler);

/// If the program links MPI, lets its headers say that it takes device memory.
void announceGpuAwareMpi(Options& options, const Toolkit& toolkit);

/// If a link command names MPI's library, puts libsmelt_mpi before it and returns true. Throws
/// Failure.
bool interposeOnMpi(Words& command, const Toolkit& toolkit);

}  // namespace smelt::driver
