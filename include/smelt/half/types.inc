// The two classes. See api.inc.

struct __SMELT_OTHER;

struct __align__(2) __SMELT_ONE {
  typedef __SMELT_TYPE(_raw) _Raw;

  __SMELT_ONE() = default;
  __host__ __device__ constexpr __SMELT_ONE(const _Raw& __raw) : __x(__raw.x) {}

  __SMELT_ANYWHERE __SMELT_ONE& operator=(const _Raw& __raw) {
    __x = __raw.x;
    return *this;
  }
  __SMELT_ANYWHERE volatile __SMELT_ONE& operator=(const _Raw& __raw) volatile {
    __x = __raw.x;
    return *this;
  }
  __SMELT_ANYWHERE volatile __SMELT_ONE& operator=(const volatile _Raw& __raw) volatile {
    __x = __raw.x;
    return *this;
  }
  __host__ __device__ constexpr operator _Raw() const { return _Raw{__x}; }
  __SMELT_ANYWHERE operator _Raw() const volatile { return _Raw{__x}; }

#ifdef __SMELT_WITH_CONVERSIONS
#define __SMELT_FROM(T)                                                 \
  __SMELT_ANYWHERE __SMELT_ONE(T __value)                               \
      : __x(__SMELT_FORMAT::__convert(__smelt::__oddFloat(__value))) {} \
  __SMELT_ANYWHERE __SMELT_ONE& operator=(T __value) { return *this = __SMELT_ONE(__value); }
#define __SMELT_TO(T) \
  __SMELT_ANYWHERE operator T() const { return __smelt::__toInteger<T>(operator float()); }
  __SMELT_SOURCE_TYPES(__SMELT_FROM)
  __SMELT_INTEGER_TYPES(__SMELT_TO)
#undef __SMELT_TO
#undef __SMELT_FROM

  template <class _Other,
            class = typename std::enable_if<std::is_same<_Other, __SMELT_OTHER>::value>::type>
  explicit __SMELT_ANYWHERE __SMELT_ONE(const _Other& __other)
      : __SMELT_ONE(__SMELT_OTHER_FORMAT::__widen(typename _Other::_Raw(__other).x)) {}

  __SMELT_ANYWHERE operator float() const;
  __host__ __device__ constexpr operator bool() const { return (__x & 0x7fff) != 0; }
#endif

 protected:
  unsigned short __x;  // libcu++ reaches this by its name.
};

struct __align__(4) __SMELT_TWO {
  typedef __SMELT_TYPE(2_raw) _Raw;

  __SMELT_ONE x, y;

  __SMELT_TWO() = default;
  __host__ __device__ constexpr __SMELT_TWO(const __SMELT_ONE& __low, const __SMELT_ONE& __high)
      : x(__low), y(__high) {}
  __host__ __device__ constexpr __SMELT_TWO(const _Raw& __raw)
      : x(__SMELT_ONE::_Raw{__raw.x}), y(__SMELT_ONE::_Raw{__raw.y}) {}

  __SMELT_ANYWHERE operator _Raw() const {
    return _Raw{__SMELT_ONE::_Raw(x).x, __SMELT_ONE::_Raw(y).x};
  }
};
