// A text record of what was committed, for SMELT_STANDIN_TRACE and for captures.
#pragma once

#include <string>

namespace standin {

bool isTracing();
void trace(const std::string& lines);

bool isCapturing();
/// Makes the folder, and copies the trace to commands.txt in it. False if the folder exists.
bool startCapture(const std::string& folder);
void stopCapture();

}  // namespace standin
