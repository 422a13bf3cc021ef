#include "tools/driver/trial.h"

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstring>

#include "tools/driver/failure.h"
#include "tools/driver/process.h"

namespace smelt::driver {
namespace {

void redirect(int stream, const Path& path, int mode) {
  const int file = open(path.c_str(), mode);
  if (file < 0 || dup2(file, stream) < 0) throw Failure("cannot open '" + path.string() + "'");
  if (file != stream) close(file);
}

std::string faultOf(std::optional<int> status, std::chrono::seconds limit) {
  if (!status) return "did not end within " + std::to_string(limit.count()) + " s";
  if (WIFSIGNALED(*status)) return std::string("stopped (") + strsignal(WTERMSIG(*status)) + ")";
  return WEXITSTATUS(*status) == 0 ? "" : "exited with " + std::to_string(WEXITSTATUS(*status));
}

}  // namespace

Trial tryCommand(const Words& command, std::chrono::seconds limit, const Path& folder) {
  ScratchFolder scratch;
  const Path output = scratch.newFile("output");
  const Path errors = scratch.newFile("errors");
  for (const Path& file : {output, errors}) writeFile(file, "");
  const std::optional<int> status = Child("running " + command.front(), [&]() -> bool {
                                      redirect(STDIN_FILENO, "/dev/null", O_RDONLY);
                                      redirect(STDOUT_FILENO, output, O_WRONLY);
                                      redirect(STDERR_FILENO, errors, O_WRONLY);
                                      std::filesystem::current_path(folder);
                                      execute(command);
                                    }).waitAtMost(limit);
  return {faultOf(status, limit), readFile(output), readFile(errors)};
}

std::string firstLineOf(const Words& command) {
  const Trial trial = tryCommand(command);
  return trial.fault.empty() ? trial.output.substr(0, trial.output.find('\n')) : "";
}

}  // namespace smelt::driver
