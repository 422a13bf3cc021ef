// Written by ../coefficients/generate.py. Edit that, not this.
#pragma once

#include "../pair.h"

namespace smelt {

/// pi
template <class T>
INLINE Pair<T> pi() {
  if constexpr (isFloat<T>)
    return Pair<T>{3.1415927F, -8.742278e-08F};
  else
    return Pair<T>{3.141592653589793, 1.2246467991473532e-16};
}

/// pi / 2
template <class T>
INLINE Pair<T> halfPi() {
  if constexpr (isFloat<T>)
    return Pair<T>{1.5707964F, -4.371139e-08F};
  else
    return Pair<T>{1.5707963267948966, 6.123233995736766e-17};
}

/// What halfPi leaves out.
template <class T>
INLINE Pair<T> halfPiRemainder() {
  if constexpr (isFloat<T>)
    return Pair<T>{-1.7151245e-15F, 1.0562999e-23F};
  else
    return Pair<T>{-1.4973849048591698e-33, 5.562271104316826e-50};
}

/// 2 / pi
template <class T>
INLINE Pair<T> twoOverPi() {
  if constexpr (isFloat<T>)
    return Pair<T>{0.63661975F, 2.5682553e-08F};
  else
    return Pair<T>{0.6366197723675814, -3.935735335036497e-17};
}

/// 1 / sqrt pi
template <class T>
INLINE Pair<T> inverseRootOfPi() {
  if constexpr (isFloat<T>)
    return Pair<T>{0.5641896F, -2.9317691e-08F};
  else
    return Pair<T>{0.5641895835477563, 7.66772980658294e-18};
}

/// sqrt(pi) / 2
template <class T>
INLINE Pair<T> halfRootOfPi() {
  if constexpr (isFloat<T>)
    return Pair<T>{0.88622695F, -2.66232e-08F};
  else
    return Pair<T>{0.886226925452758, -3.8332932499128993e-17};
}

/// sqrt(1 / 2)
template <class T>
INLINE Pair<T> rootOfHalf() {
  if constexpr (isFloat<T>)
    return Pair<T>{0.70710677F, 1.21016175e-08F};
  else
    return Pair<T>{0.7071067811865476, -4.833646656726457e-17};
}

/// 1 / 12
template <class T>
INLINE Pair<T> twelfth() {
  if constexpr (isFloat<T>)
    return Pair<T>{0.083333336F, -2.483527e-09F};
  else
    return Pair<T>{0.08333333333333333, 4.625929269271485e-18};
}

/// log 2
template <class T>
INLINE Pair<T> logOf2() {
  if constexpr (isFloat<T>)
    return Pair<T>{0.6931472F, -1.9046542e-09F};
  else
    return Pair<T>{0.6931471805599453, 2.3190468138462996e-17};
}

/// log 10
template <class T>
INLINE Pair<T> logOf10() {
  if constexpr (isFloat<T>)
    return Pair<T>{2.3025851F, -3.1975436e-08F};
  else
    return Pair<T>{2.302585092994046, -2.1707562233822494e-16};
}

/// log pi
template <class T>
INLINE Pair<T> logOfPi() {
  if constexpr (isFloat<T>)
    return Pair<T>{1.1447299F, 3.317301e-08F};
  else
    return Pair<T>{1.1447298858494002, 1.0265951162707826e-17};
}

/// 1 / log 2
template <class T>
INLINE Pair<T> log2OfE() {
  if constexpr (isFloat<T>)
    return Pair<T>{1.442695F, 1.925963e-08F};
  else
    return Pair<T>{1.4426950408889634, 2.0355273740931033e-17};
}

/// log 10 / log 2
template <class T>
INLINE Pair<T> log2Of10() {
  if constexpr (isFloat<T>)
    return Pair<T>{3.321928F, 7.059537e-08F};
  else
    return Pair<T>{3.321928094887362, 1.661617516973592e-16};
}

/// 1 / log 10
template <class T>
INLINE Pair<T> log10OfE() {
  if constexpr (isFloat<T>)
    return Pair<T>{0.4342945F, -1.010305e-08F};
  else
    return Pair<T>{0.4342944819032518, 1.098319650216765e-17};
}

/// log 2 / log 10
template <class T>
INLINE Pair<T> log10Of2() {
  if constexpr (isFloat<T>)
    return Pair<T>{0.30103F, -1.4320989e-08F};
  else
    return Pair<T>{0.3010299956639812, -2.8037281277851704e-18};
}

/// 2 / pi; word 0 is whole.
template <class T>
INLINE uint64_t twoOverPiWord(unsigned index) {
  if constexpr (isFloat<T>) {
    return pick(index, 0x0ULL, 0xa2f9836e4e441529ULL, 0xfc2757d1f534ddc0ULL, 0xdb6295993c439041ULL,
                0xfe5163abdebbc561ULL, 0xb7246e3a424dd2e0ULL);
  } else {
    return pick(
        index, 0x0ULL, 0xa2f9836e4e441529ULL, 0xfc2757d1f534ddc0ULL, 0xdb6295993c439041ULL,
        0xfe5163abdebbc561ULL, 0xb7246e3a424dd2e0ULL, 0x6492eea09d1921cULL, 0xfe1deb1cb129a73eULL,
        0xe88235f52ebb4484ULL, 0xe99c7026b45f7e41ULL, 0x3991d639835339f4ULL, 0x9c845f8bbdf9283bULL,
        0x1ff897ffde05980fULL, 0xef2f118b5a0a6d1fULL, 0x6d367ecf27cb09b7ULL, 0x4f463f669e5fea2dULL,
        0x7527bac7ebe5f17bULL, 0x3d0739f78a5292eaULL, 0x6bfb5fb11f8d5d08ULL, 0x56033046fc7b6babULL);
  }
}

}  // namespace smelt
