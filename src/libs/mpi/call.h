// How a function of MPI is replaced. A *rule* gets the call's arguments, stages the buffers among
// them, and passes them on to the profiling interface. One rule serves a call's blocking,
// non-blocking and persistent forms, since they differ only in their last parameters.
#pragma once

#include <dlfcn.h>

#include <string_view>
#include <tuple>
#include <type_traits>

#include "libs/mpi/failure.h"
#include "libs/mpi/requests.h"

namespace smelt::mpi {

template <class... Parameters>
class Call : public Staging {
 public:
  using Function = int (*)(Parameters...);

  Call(Function next, bool isPersistent) : next_(next), isPersistent_(isPersistent) {}

  /// Says that the message's status tells how much of the buffer is written.
  void expectMessage() { isReceive_ = true; }

  int operator()(Parameters... arguments) {
    if (!usesDevice()) return next_(arguments...);
    if (!isPersistent_) load();
    std::tuple all = {arguments...};
    auto& last = std::get<sizeof...(Parameters) - 1>(all);
    using Last = std::remove_reference_t<decltype(last)>;

    MPI_Status status = {};
    if constexpr (std::is_same_v<Last, MPI_Status*>) {
      if (last == MPI_STATUS_IGNORE) last = &status;
    }
    const int result = std::apply(next_, all);
    if (result != MPI_SUCCESS && result != MPI_ERR_TRUNCATE) return result;
    if constexpr (std::is_same_v<Last, MPI_Status*>) status = *last;

    Operation operation = {std::move(*this), isReceive_, isPersistent_, !isPersistent_};
    if constexpr (std::is_same_v<Last, MPI_Request*>) {
      if (isPersistent_ || operation.staging.hasMirrors()) track(*last, std::move(operation));
    } else {
      operation.complete(status);
    }
    return result;
  }

 private:
  Function next_;
  bool isPersistent_;
  bool isReceive_ = false;
};

/// The last argument that has the type of `value`; or `value`, if none has.
template <class Value, class... Arguments>
Value lastLike(Value value, Arguments... arguments) {
  const auto consider = [&]<class Argument>(Argument argument) {
    if constexpr (std::is_same_v<Argument, Value>) value = argument;
  };
  (consider(arguments), ...);
  return value;
}

template <class... Arguments>
int intercept(const char* name, void* next, const auto& rule, Arguments... arguments) {
  return reportingFailures(name, lastLike(MPI_COMM_WORLD, arguments...), [&] {
    if (next == nullptr) throw Failure("the MPI library has no such function");
    Call<Arguments...> call(reinterpret_cast<int (*)(Arguments...)>(next),
                            std::string_view(name).ends_with("_init"));
    return rule(call, arguments...);
  });
}

template <size_t Index, class... Parameters>
std::tuple_element_t<Index, std::tuple<Parameters...>> parameterOf(int (*)(Parameters...));

}  // namespace smelt::mpi

// SMELT_LIST_n(F, x) is F(x, 0), F(x, 1) and so on, n times.
#define SMELT_LIST_2(F, x) F(x, 0), F(x, 1)
#define SMELT_LIST_3(F, x) SMELT_LIST_2(F, x), F(x, 2)
#define SMELT_LIST_4(F, x) SMELT_LIST_3(F, x), F(x, 3)
#define SMELT_LIST_5(F, x) SMELT_LIST_4(F, x), F(x, 4)
#define SMELT_LIST_6(F, x) SMELT_LIST_5(F, x), F(x, 5)
#define SMELT_LIST_7(F, x) SMELT_LIST_6(F, x), F(x, 6)
#define SMELT_LIST_8(F, x) SMELT_LIST_7(F, x), F(x, 7)
#define SMELT_LIST_9(F, x) SMELT_LIST_8(F, x), F(x, 8)
#define SMELT_LIST_10(F, x) SMELT_LIST_9(F, x), F(x, 9)
#define SMELT_LIST_11(F, x) SMELT_LIST_10(F, x), F(x, 10)
#define SMELT_LIST_12(F, x) SMELT_LIST_11(F, x), F(x, 11)
#define SMELT_LIST_13(F, x) SMELT_LIST_12(F, x), F(x, 12)

#define SMELT_PARAMETER(like, index) decltype(smelt::mpi::parameterOf<index>(like)) argument##index
#define SMELT_ARGUMENT(like, index) argument##index
#define SMELT_UNPACK(...) __VA_OPT__(, ) __VA_ARGS__

/// Defines `name` with the first `count` parameters of the function `like`, and then `more`. The
/// real function is looked up by name, since Open MPI 4 and 5 each lack some that the other has.
#define SMELT_DEFINE_CALL(name, rule, like, count, more, moreArguments)                          \
  extern "C" __attribute__((visibility("default"))) int name(                                    \
      SMELT_LIST_##count(SMELT_PARAMETER, like) SMELT_UNPACK more) {                             \
    static void* const next = dlsym(RTLD_DEFAULT, "P" #name);                                    \
    return smelt::mpi::intercept(                                                                \
        #name, next, rule, SMELT_LIST_##count(SMELT_ARGUMENT, like) SMELT_UNPACK moreArguments); \
  }

/// Replaces MPI_`name`, which has `count` parameters.
#define SMELT_CALL(name, count, rule) \
  SMELT_DEFINE_CALL(MPI_##name, rule, PMPI_##name, count, (), ())

#define SMELT_PERSISTENT_CALL(name, rule, like, count)                               \
  SMELT_DEFINE_CALL(name, rule, like, count, (MPI_Info info, MPI_Request * request), \
                    (info, request))

/// Replaces a collective in all its forms. `count` is that of the blocking one's parameters.
#define SMELT_COLLECTIVE(name, nonBlocking, count, rule)                                  \
  SMELT_CALL(name, count, rule)                                                           \
  SMELT_DEFINE_CALL(MPI_##nonBlocking, rule, PMPI_##name, count, (MPI_Request * request), \
                    (request))                                                            \
  SMELT_PERSISTENT_CALL(MPI_##name##_init, rule, PMPI_##name, count)                      \
  SMELT_PERSISTENT_CALL(MPIX_##name##_init, rule, PMPI_##name, count)
