// Parallel regions, and the routines that ask about them.
#include "openmp/team.h"

#include <pthread.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <chrono>
#include <climits>
#include <cstdarg>
#include <cstdlib>
#include <functional>
#include <string_view>
#include <thread>
#include <utility>
#include <vector>

#include "runtime/support/failure.h"

namespace smelt::openmp {
namespace {

/// A Mac gives a new thread only 512 KiB, and regions often have large private arrays.
constexpr size_t stackBytes = size_t{64} << 20;
constexpr size_t mostCaptures = 256;

using Captures = std::array<void*, mostCaptures>;
using Job = std::function<void(int number)>;

thread_local Member* current = nullptr;

[[noreturn]] void stop(const char* message) {
  runtime::warn(message);
  std::_Exit(EXIT_FAILURE);
}

std::string_view variable(const char* name) {
  const char* text = std::getenv(name);
  return text != nullptr ? text : "";
}

/// The first number in the text, unless there is none above zero.
int countIn(std::string_view text, int otherwise) {
  text.remove_prefix(std::min(text.find_first_of("-0123456789"), text.size()));
  int count = 0;
  std::from_chars(text.data(), text.data() + text.size(), count);
  return count > 0 ? count : otherwise;
}

Settings settingsFromEnvironment() {
  const std::string_view schedule = variable("OMP_SCHEDULE");
  Settings settings = {.threads = countIn(variable("OMP_NUM_THREADS"), omp_get_num_procs()),
                       .chunk = countIn(schedule, 0)};
  if (schedule.find("dynamic") != std::string_view::npos) settings.schedule = omp_sched_dynamic;
  if (schedule.find("guided") != std::string_view::npos) settings.schedule = omp_sched_guided;
  return settings;
}

/// The first member of a new team, of which the others are copies.
Member leaderWithin(Member& outer, int size) {
  return {.team = std::make_shared<Team>(size),
          .level = outer.level + 1,
          .isInParallel = outer.isInParallel || size > 1,
          .settings = outer.settings,
          .loop = {.progress = std::make_shared<Progress>()},
          .outer = &outer};
}

/// A thread that waits for jobs until the program ends.
class Worker {
 public:
  explicit Worker(int number) : number_(number) {
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, stackBytes);
    pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
    pthread_t thread{};
    const auto start = [](void* worker) -> void* { static_cast<Worker*>(worker)->serve(); };
    if (pthread_create(&thread, &attributes, start, this) != 0)
      stop("cannot start a thread for OpenMP");
    pthread_attr_destroy(&attributes);
  }

  void give(const Job& job) { setJob(&job); }
  void awaitIdle() { awaitJob(/*isGiven=*/false); }

 private:
  [[noreturn]] void serve() {
    while (true) {
      (*awaitJob(/*isGiven=*/true))(number_);
      setJob(nullptr);
    }
  }

  void setJob(const Job* job) {
    const std::scoped_lock lock(mutex_);
    job_ = job;
    changed_.notify_all();
  }

  const Job* awaitJob(bool isGiven) {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return (job_ != nullptr) == isGiven; });
    return job_;
  }

  int number_;
  std::mutex mutex_;
  std::condition_variable changed_;
  const Job* job_ = nullptr;
};

/// A number goes to the same thread each time, so that threadprivate variables keep their values.
void runOnThreads(int count, const Job& job) {
  using Crew = std::vector<Worker*>;
  static auto* const mutex = new std::mutex;
  static auto* const idle = new std::vector<Crew>;
  if (count == 1) return job(0);
  Crew crew;
  if (const std::scoped_lock lock(*mutex); !idle->empty()) {
    crew = std::move(idle->back());
    idle->pop_back();
  }
  while (std::ssize(crew) < count - 1) crew.push_back(new Worker(std::ssize(crew) + 1));
  std::for_each_n(crew.begin(), count - 1, [&](Worker* worker) { worker->give(job); });
  job(0);
  std::for_each_n(crew.begin(), count - 1, std::mem_fn(&Worker::awaitIdle));
  const std::scoped_lock lock(*mutex);
  idle->push_back(std::move(crew));
}

/// A region takes one word for each variable that it uses, and ignores any more that it is passed.
template <size_t... indices>
void callRegion(void* region, const Captures& captures, std::index_sequence<indices...> /*all*/) {
  using Region = void (*)(Caller*, Caller*, std::tuple_element_t<indices, Captures>...);
  Caller unused = 0;
  reinterpret_cast<Region>(region)(&unused, &unused, captures[indices]...);
}

}  // namespace

Member& self() {
  // Never destroyed: static destructors may still start regions.
  if (current == nullptr) {
    current = new Member{.team = std::make_shared<Team>(1),
                         .settings = settingsFromEnvironment(),
                         .loop = {.progress = std::make_shared<Progress>()}};
  }
  return *current;
}

void Team::barrier() {
  std::unique_lock lock(mutex);
  const uint64_t complete = (arrivals_ / size_ + 1) * size_;
  if (++arrivals_ == complete) changed_.notify_all();
  changed_.wait(lock, [&] { return arrivals_ >= complete; });
}

void Team::await(const uint64_t& counter, uint64_t value) {
  std::unique_lock lock(mutex);
  changed_.wait(lock, [&] { return counter == value; });
}

void Team::increment(uint64_t& counter) {
  const std::scoped_lock lock(mutex);
  ++counter;
  changed_.notify_all();
}

}  // namespace smelt::openmp

using namespace smelt::openmp;

// NOLINTBEGIN(readability-identifier-naming)
extern "C" {

Caller __kmpc_global_thread_num(Site) { return 0; }
void __kmpc_push_num_threads(Site, Caller, int32_t count) { self().requestedThreads = count; }
void __kmpc_push_proc_bind(Site, Caller, int32_t /*policy*/) {}

void __kmpc_fork_call(Site, int32_t count, void* region, ...) {
  if (std::cmp_greater(count, mostCaptures)) stop("an OpenMP region uses over 256 variables");
  Captures captures{};
  va_list arguments;
  va_start(arguments, region);
  for (int32_t index = 0; index < count; ++index) captures[index] = va_arg(arguments, void*);
  va_end(arguments);

  Member& outer = self();
  const int requested = std::exchange(outer.requestedThreads, 0);
  int size = requested > 0 ? requested : outer.settings.threads;
  if (outer.isInParallel || !outer.settings.allowsTeams) size = 1;
  std::vector<Member> members(size, leaderWithin(outer, size));
  runOnThreads(size, [&](int number) {
    current = &members[number];
    current->number = number;
    callRegion(region, captures, std::make_index_sequence<mostCaptures>());
    current = number == 0 ? &outer : nullptr;
  });
}

/// For a region whose `if` clause is false.
void __kmpc_serialized_parallel(Site, Caller) {
  self().requestedThreads = 0;
  current = new Member(leaderWithin(self(), 1));
}

void __kmpc_end_serialized_parallel(Site, Caller) { delete std::exchange(current, current->outer); }

void omp_set_num_threads(int count) { self().settings.threads = std::max(count, 1); }
int omp_get_num_threads() { return self().team->size(); }
int omp_get_max_threads() { return self().settings.threads; }
int omp_get_thread_num() { return self().number; }
int omp_get_thread_limit() { return INT_MAX; }
int omp_get_num_procs() { return std::max(std::thread::hardware_concurrency(), 1U); }
int omp_in_parallel() { return self().isInParallel; }
int omp_get_level() { return self().level; }
int omp_get_active_level() { return self().isInParallel; }

void omp_set_dynamic(int /*allowed*/) {}
int omp_get_dynamic() { return 0; }
void omp_set_nested(int /*allowed*/) {}
int omp_get_nested() { return 0; }
void omp_set_max_active_levels(int levels) { self().settings.allowsTeams = levels > 0; }
int omp_get_max_active_levels() { return self().settings.allowsTeams; }

double omp_get_wtime() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

double omp_get_wtick() {
  return std::chrono::duration<double>(std::chrono::steady_clock::duration(1)).count();
}
}
// NOLINTEND(readability-identifier-naming)
