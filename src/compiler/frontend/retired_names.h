#pragma once

namespace clang {
class CompilerInstance;
}  // namespace clang

namespace smelt {

/// CUDA 12 retired the templates `texture` and `surface`, and newer programs use those names for
/// things of their own. So the templates lie in a namespace, and are found if nothing else is.
void offerRetiredNames(clang::CompilerInstance& compiler);

}  // namespace smelt
