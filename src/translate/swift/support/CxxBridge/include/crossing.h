// How calls cross between Swift and C++. Each argument and result goes by address. An exception
// must not unwind through the other language, so it is caught, returned, and thrown again.
//
// This header comes first in the program's files, so it includes nothing.
#pragma once

#ifdef __cplusplus
extern "C" {
#endif

typedef struct CxxThrown CxxThrown;

/// `kind` is the raw value of a CxxException.Kind.
CxxThrown* cxxMakeThrown(int kind, const char* what);
CxxThrown* cxxCopyThrown(const CxxThrown* thrown);
void cxxReleaseThrown(CxxThrown* thrown);
int cxxKindOfThrown(const CxxThrown* thrown);
const char* cxxWhatOfThrown(const CxxThrown* thrown);

#ifdef __cplusplus
}

namespace smelt {

/// The exception that is being handled.
CxxThrown* caught();

/// Does nothing with null.
void rethrow(CxxThrown* thrown);

template <class T>
T& at(void* address) {
  return *static_cast<T*>(address);
}

template <class T>
void* addressOf(T& value) {
  return const_cast<char*>(&reinterpret_cast<const volatile char&>(value));
}

template <class T>
void give(void* result, const T& value) {
  __builtin_memcpy(result, addressOf(value), sizeof value);
}

/// Where Swift leaves a result.
template <class T>
struct Result {
  alignas(T) char bytes[sizeof(T)];
  T get() { return at<T>(bytes); }
};

template <class T>
struct Result<T&> {
  T* address;
  T& get() { return *address; }
};

template <>
struct Result<void> {
  void get() {}
};

template <class T, class Function, class... Arguments>
T callSwift(Function function, Arguments&... arguments) {
  Result<T> result;
  smelt::rethrow(function(&result, smelt::addressOf(arguments)...));
  return result.get();
}

}  // namespace smelt
#endif
