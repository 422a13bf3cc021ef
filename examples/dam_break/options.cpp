#include "options.h"

#include <cstdlib>
#include <sstream>
#include <stdexcept>

const char* const usage = R"(Usage: dam_break [OPTIONS]

Simulates a 3-D dam break by smoothed particle hydrodynamics.

  --spacing METRES    Distance between particles, 0.001 to 0.05 (default 0.0085)
  --end-time SECONDS  Simulated time, 0 to 99 (default 1.5)
  --output FOLDER     Where the results go (default dam_break_output)
  --geometry NAME     tank: water in a tank with a pillar (default)
                      column: the collapsing column of the experiments
  --no-frames         Write only history.csv: no VTK frames and no picture
  --help              Show this text

When built with MPI:
  --checkpoint SECONDS  Write checkpoint.bin this often in simulated time, and at the end
  --restart FILE        Go on from a checkpoint, on any number of ranks
  --no-balance          Keep the ranks' regions as they are at the start
)";

namespace {

double parseNumber(const std::string& option, const std::string& text, double low, double high) {
  char* end = nullptr;
  const double value = std::strtod(text.c_str(), &end);
  if (!text.empty() && *end == '\0' && value >= low && value <= high) return value;
  std::ostringstream message;
  message << option << " takes a number from " << low << " to " << high << ", not '" << text << "'";
  throw std::invalid_argument(message.str());
}

Geometry parseGeometry(const std::string& name) {
  if (name == "tank") return Geometry::Tank;
  if (name == "column") return Geometry::Column;
  throw std::invalid_argument("--geometry takes tank or column, not '" + name + "'");
}

}  // namespace

Options parseOptions(const std::vector<std::string>& arguments) {
  Options options;
  for (size_t i = 0; i < arguments.size(); ++i) {
    const std::string& option = arguments[i];
    const auto value = [&] {
      if (++i == arguments.size()) throw std::invalid_argument(option + " needs a value");
      return arguments[i];
    };
    if (option == "--spacing") {
      options.spacing = static_cast<float>(parseNumber(option, value(), 0.001, 0.05));
    } else if (option == "--end-time") {
      options.endTime = parseNumber(option, value(), 0, 99);
    } else if (option == "--output") {
      options.output = value();
    } else if (option == "--geometry") {
      options.geometry = parseGeometry(value());
    } else if (option == "--no-frames") {
      options.frames = false;
    } else if (option == "--checkpoint") {
      options.checkpointPeriod = parseNumber(option, value(), 0.01, 99);
    } else if (option == "--restart") {
      options.restart = value();
    } else if (option == "--no-balance") {
      options.balance = false;
    } else if (option == "--help" || option == "-h") {
      options.help = true;
    } else {
      throw std::invalid_argument("unknown option '" + option + "'; try --help");
    }
  }
  return options;
}
