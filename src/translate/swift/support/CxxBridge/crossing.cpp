#include "crossing.h"

#include <exception>
#include <memory>
#include <new>
#include <stdexcept>
#include <string>

struct CxxThrown {
  std::exception_ptr exception;
  int kind;
  std::string what;
};

namespace {

struct Kind {
  bool (*matches)(const std::exception&);
  std::exception_ptr (*make)(const char* what);
};

template <class Exception>
bool isA(const std::exception& exception) {
  return dynamic_cast<const Exception*>(&exception) != nullptr;
}

template <class Exception>
std::exception_ptr withText(const char* what) {
  return std::make_exception_ptr(Exception(what));
}

/// For the classes that take no text.
template <class Base>
class Described : public Base {
 public:
  explicit Described(const char* what) : what_(what) {}
  const char* what() const noexcept override { return what_.c_str(); }

 private:
  std::string what_;
};

template <class Exception, class Made = Exception>
constexpr Kind kind = {isA<Exception>, withText<Made>};

/// In the order of CxxException.Kind, in which a class follows its base.
constexpr Kind kinds[] = {
    kind<std::exception, std::string>,
    kind<std::exception, Described<std::exception>>,
    kind<std::bad_alloc, Described<std::bad_alloc>>,
    kind<std::logic_error>,
    kind<std::invalid_argument>,
    kind<std::domain_error>,
    kind<std::length_error>,
    kind<std::out_of_range>,
    kind<std::runtime_error>,
    kind<std::range_error>,
    kind<std::overflow_error>,
    kind<std::underflow_error>,
};

}  // namespace

CxxThrown* cxxMakeThrown(int kind, const char* what) {
  return new CxxThrown{kinds[kind].make(what), kind, what};
}

CxxThrown* cxxCopyThrown(const CxxThrown* thrown) { return new CxxThrown(*thrown); }

void cxxReleaseThrown(CxxThrown* thrown) { delete thrown; }

int cxxKindOfThrown(const CxxThrown* thrown) { return thrown->kind; }

const char* cxxWhatOfThrown(const CxxThrown* thrown) { return thrown->what.c_str(); }

CxxThrown* smelt::caught() {
  try {
    throw;
  } catch (const std::exception& exception) {
    int kind = sizeof kinds / sizeof *kinds - 1;
    while (!kinds[kind].matches(exception)) --kind;
    return new CxxThrown{std::current_exception(), kind, exception.what()};
  } catch (...) {
    return new CxxThrown{std::current_exception(), 0, "unknown"};
  }
}

void smelt::rethrow(CxxThrown* thrown) {
  const std::unique_ptr<CxxThrown> owned(thrown);
  if (owned) std::rethrow_exception(owned->exception);
}
