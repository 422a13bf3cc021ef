// Measures the error of each math function on the current device against MPFR, and prints a line
// of tab-separated columns for it. Exits with 1 if a function is outside CUDA's bound.
#include <algorithm>
#include <cstdio>
#include <deque>
#include <future>
#include <stdexcept>
#include <thread>

#include "device.h"
#include "judge.h"
#include "samples.h"

namespace {

struct Options {
  unsigned samples = 2000;
  unsigned searchStride = 0;
  /// Multiplies every result, to show that the sweep notices an error.
  double spoil = 1;
  std::vector<std::string> names;
};

Options parse(const std::vector<std::string>& words) {
  Options options;
  for (size_t i = 0; i < words.size(); i++) {
    const bool hasValue = i + 1 < words.size();
    if (words[i] == "--samples" && hasValue)
      options.samples = std::stoul(words[++i]);
    else if (words[i] == "--search" && hasValue)
      options.searchStride = std::stoul(words[++i]);
    else if (words[i] == "--spoil" && hasValue)
      options.spoil = std::stod(words[++i]);
    else if (words[i][0] != '-')
      options.names.push_back(words[i]);
    else
      throw std::runtime_error(
          "usage: sweep [--samples COUNT] [--search STRIDE] [--spoil FACTOR] [FUNCTION...]");
  }
  if (options.searchStride & (options.searchStride - 1) || options.searchStride > 1 << 20)
    throw std::runtime_error("the stride must be a power of two, up to 2^20");
  return options;
}

std::vector<Arguments> samplesFor(const Function& function, const std::vector<Function>& all,
                                  const Options& options) {
  std::vector<Arguments> samples = makeSamples(function, options.samples);
  const auto wide = std::find_if(all.begin(), all.end(), [&](const Function& other) {
    return !other.isFloat && other.name == function.name;
  });
  const bool isSearchable = function.isFloat && !function.onHost && function.domain.arity == 1 &&
                            function.mode == MPFR_RNDN && wide != all.end();
  if (options.searchStride != 0 && isSearchable) {
    const std::vector<Arguments> worst = findWorstFloats(function, *wide, options.searchStride);
    samples.insert(samples.end(), worst.begin(), worst.end());
  }
  return samples;
}

/// Judges on every core, since MPFR takes most of the time, and prints in order.
class Report {
 public:
  void add(const Function& function, std::future<Verdict> verdict) {
    pending_.emplace_back(&function, std::move(verdict));
    if (pending_.size() > 4 * std::thread::hardware_concurrency()) printOldest();
  }

  bool finish() {
    while (!pending_.empty()) printOldest();
    return passed_;
  }

 private:
  void printOldest() {
    const Function& function = *pending_.front().first;
    const Verdict verdict = pending_.front().second.get();
    pending_.pop_front();
    std::printf("%s\t%s\t%u", function.name.c_str(), function.isFloat ? "float" : "double",
                verdict.judged);
    for (const double error : {verdict.ulps, verdict.absolute})
      error < 0 ? std::printf("\t-") : std::printf("\t%.2g", error);
    if (verdict.failed == 0)
      std::printf("\tok\n");
    else
      std::printf("\tFAILED %u times, worst %s\n", verdict.failed, verdict.worstFailure.c_str());
    std::fflush(stdout);
    passed_ = passed_ && verdict.failed == 0;
  }

  std::deque<std::pair<const Function*, std::future<Verdict>>> pending_;
  bool passed_ = true;
};

bool sweep(const Options& options) {
  const std::vector<Function> functions = allFunctions();
  for (const std::string& name : options.names) {
    const auto matches = [&](const Function& function) { return function.name == name; };
    if (std::none_of(functions.begin(), functions.end(), matches))
      throw std::runtime_error("no function is named " + name);
  }
  const bool flushesFloat = flushesSubnormals(true), flushesDouble = flushesSubnormals(false);
  std::printf("# %s; subnormal floats are %s, doubles %s\n", deviceName().c_str(),
              flushesFloat ? "flushed" : "kept", flushesDouble ? "flushed" : "kept");
  std::printf("function\ttype\tsamples\tulps\tabsolute\tverdict\n");
  Report report;
  for (const Function& function : functions) {
    const auto& names = options.names;
    if (!names.empty() && std::count(names.begin(), names.end(), function.name) == 0) continue;
    std::vector<Arguments> samples = samplesFor(function, functions, options);
    std::vector<double> results = evaluate(function, samples);
    for (double& result : results) result *= options.spoil;
    const bool flushes = !function.onHost && (function.isFloat ? flushesFloat : flushesDouble);
    report.add(function, std::async(std::launch::async, judge, std::cref(function),
                                    std::move(samples), std::move(results), flushes));
  }
  return report.finish();
}

}  // namespace

int main(int argc, char** argv) {
  try {
    return sweep(parse({argv + 1, argv + argc})) ? 0 : 1;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "sweep: %s\n", error.what());
    return 2;
  }
}
