// How the device headers declare functions. Their parameters have reserved names, because a macro
// given on the command line is defined before these headers are read.
#pragma once

/// A function defined in a header. It has no lines of its own, so an error names the caller's.
#define __SMELT_INLINE static __inline__ __attribute__((device, always_inline, nodebug))

/// A function of the device library whose result depends on its arguments alone.
#define __SMELT_LIBRARY extern "C" __attribute__((device, const, nothrow))

/// A function of the device library that reads or writes through a pointer.
#define __SMELT_LIBRARY_WITH_POINTER extern "C" __attribute__((device, nothrow))

/// Applies `X` to the suffix of each rounding mode: nearest, towards zero, up and down.
#define __SMELT_ROUNDING_MODES(X) X(rn) X(rz) X(ru) X(rd)

/// The result of a float overload. As a template, the overload leaves an integer argument to the
/// double form, where a plain function would make the call ambiguous.
template <class _Type, class _Result>
struct __smelt_if_float {};
template <class _Result>
struct __smelt_if_float<float, _Result> {
  typedef _Result type;
};
