#include "tools/selftest/selftest.h"

#include <iostream>

#include "tools/driver/failure.h"
#include "tools/driver/process.h"
#include "tools/selftest/cases.h"
#include "tools/selftest/report.h"

namespace smelt::driver {
namespace {

namespace fs = std::filesystem;

std::vector<CaseResult> runAll(const std::vector<Case>& cases, const Toolkit& toolkit,
                               std::chrono::seconds limit) {
  std::vector<CaseResult> results;
  for (const Case& test : cases) {
    std::cerr << "[" << results.size() + 1 << "/" << cases.size() << "] " << test.name << ": ";
    results.push_back(runCase(test, toolkit, limit));
    std::cerr << (results.back().fault.empty() ? "ok" : results.back().fault) << '\n';
  }
  std::cerr << '\n';
  return results;
}

/// The folders that a compiler's or a driver's message may name.
std::vector<Path> privateFolders(const SelfTest& request, const Toolkit& toolkit) {
  std::vector<Path> folders;
  std::error_code ignored;
  for (const Path& folder :
       {toolkit.includeFolder, toolkit.libraryFolder, toolkit.executable.parent_path(),
        Path(request.folder), Path(environment("HOME")), Path(environment("TMPDIR"))}) {
    folders.push_back(folder);
    folders.push_back(fs::canonical(folder, ignored));
  }
  return folders;
}

}  // namespace

int runSelfTest(const SelfTest& request, const Toolkit& toolkit) {
  const std::vector<Case> cases = findCases(request.folder, request.names);
  if (request.onlyList) {
    for (const Case& test : cases) std::cout << test.name << '\n';
    return 0;
  }
  const InterruptGuard guard;
  // In another process, since a driver that crashes is worth a report too.
  const Trial devices = tryCommand({toolkit.executable, "devices"});
  std::string report = describeSetting(toolkit, devices.output) + "\n";
  bool passed = false;
  if (devices.fault.empty()) {
    const auto results = runAll(cases, toolkit, std::chrono::seconds(request.secondsForEach));
    passed =
        std::ranges::all_of(results, [](const CaseResult& each) { return each.fault.empty(); });
    report += describeResults(results);
  } else {
    report += "No case was run: `smelt devices` " + devices.fault + "\n" + devices.errors;
  }
  std::cout << withoutPaths(report, privateFolders(request, toolkit)) << std::flush;
  return passed ? 0 : errorStatus;
}

}  // namespace smelt::driver
