// Writes a program as a Swift package.
#pragma once

#include "translate/program.h"

namespace smelt::translate::swift {

/// The shaders must be in the project already.
void writePackage(const Program& program, Project& project);

}  // namespace smelt::translate::swift
