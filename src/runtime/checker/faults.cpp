#include "runtime/checker/faults.h"

#include <charconv>
#include <cstdio>
#include <cstdlib>
#include <iostream>
#include <map>
#include <mutex>
#include <tuple>

namespace smelt::runtime::checker {
namespace {

struct Findings {
  using Key = std::tuple<std::string, std::string, std::string, std::string>;

  std::mutex mutex;
  std::map<Key, std::atomic<uint64_t>> occurrences;
};

std::atomic<bool> hasFindings = false;

Findings& findings() {
  static auto* instance = new Findings;  // Never destroyed: the summary comes last of all.
  return *instance;
}

/// The lines of a place after its first.
std::string callersOf(const std::string& place) {
  std::string text;
  for (size_t end = place.find('\n'); end != std::string::npos;) {
    const size_t start = end + 1;
    end = place.find('\n', start);
    text += "    called from " + place.substr(start, end - start) + "\n";
  }
  return text;
}

std::string firstLineOf(const std::string& place) { return place.substr(0, place.find('\n')); }

std::string textOf(const Fault& fault) {
  std::string text = firstLineOf(fault.place) + ": error: " + fault.title + "\n" +
                     callersOf(fault.place) + "  in kernel " + fault.kernel + ", " + fault.thread +
                     "\n  " + fault.explanation;
  if (!fault.otherPlace.empty()) text += " at " + firstLineOf(fault.otherPlace);
  return text + "\n" + callersOf(fault.otherPlace);
}

[[noreturn]] void endWithSummary() {
  findings().mutex.lock();
  uint64_t total = 0;
  for (const auto& [key, count] : findings().occurrences) total += count;
  std::cout.flush();
  std::fflush(nullptr);
  std::cerr << "smelt: --check found " << counted(findings().occurrences.size(), "fault") << ", in "
            << counted(total, "occurrence") << '\n';
  std::_Exit(EXIT_FAILURE);
}

/// Runs after the program's own exit handlers and destructors.
[[gnu::destructor]] void failIfFaulty() {
  if (hasFindings) endWithSummary();
}

}  // namespace

std::atomic<uint64_t>& report(const Fault& fault) {
  // Which of two threads comes first is chance.
  const auto [first, second] = std::minmax(fault.place, fault.otherPlace);
  const std::scoped_lock lock(findings().mutex);
  const auto [entry, isNew] =
      findings().occurrences.try_emplace({fault.title, fault.kernel, first, second});
  if (isNew) std::cerr << textOf(fault);
  hasFindings = true;
  return entry->second;
}

std::string counted(uint64_t count, const std::string& noun) {
  return std::to_string(count) + " " + noun + (count == 1 ? "" : "s");
}

std::string hexadecimal(uint64_t number) {
  char digits[16];
  return "0x" + std::string(digits, std::to_chars(digits, std::end(digits), number, 16).ptr);
}

void giveUp(const std::string& reason) {
  std::cerr << "smelt: " + reason + "\n";
  endWithSummary();
}

}  // namespace smelt::runtime::checker
