// Prints the checker's findings, and fails the process at its end if there were any.
#pragma once

#include <atomic>
#include <cstdint>
#include <string>

namespace smelt::runtime::checker {

struct Fault {
  std::string title;
  std::string kernel;
  std::string place;       ///< As CheckSite::place.
  std::string otherPlace;  ///< Of the other thread, for a fault that takes two.
  std::string thread;
  std::string explanation;
};

/// Prints the fault, unless one with the same title, kernel and places came before. Returns the
/// count of its occurrences, for the caller to raise.
std::atomic<uint64_t>& report(const Fault& fault);

/// Such as "1 byte" or "2 bytes".
std::string counted(uint64_t count, const std::string& noun);
std::string hexadecimal(uint64_t number);

/// Prints the reason and the summary, and ends the process.
[[noreturn]] void giveUp(const std::string& reason);

}  // namespace smelt::runtime::checker
