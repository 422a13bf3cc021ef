// Runs the sweep's functions on the device.
#pragma once

#include "function.h"

std::string deviceName();

/// Whether any of the device's arithmetic turns subnormal numbers into zero.
bool flushesSubnormals(bool isFloat);

std::vector<double> evaluate(const Function& function, const std::vector<Arguments>& samples);

/// Tries a float function at every `stride`th float, a power of two, against its double form. Gives
/// the worst argument of each eighth of a binade, for MPFR to judge.
std::vector<Arguments> findWorstFloats(const Function& narrow, const Function& wide,
                                       unsigned stride);
