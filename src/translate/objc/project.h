// The Objective-C++ project, which SwiftPM, Xcode and CMake can each build.
#pragma once

#include "translate/program.h"

namespace smelt::translate::objc {

void writeProject(const Program& program, Project& project);

}  // namespace smelt::translate::objc
