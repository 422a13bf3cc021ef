// nvcc's options that concern NVIDIA's own tools and hardware.
#include "tools/driver/failure.h"
#include "tools/driver/option_table.h"

namespace smelt::driver {
namespace {

struct Names {
  std::string_view longName;
  std::string_view shortName = longName;
};

const Names ignoredSwitches[] = {
    {"allow-unsupported-compiler"},
    {"display-error-number", "err-no"},
    {"dont-use-profile", "noprof"},
    {"extensible-whole-program", "ewp"},
    {"extra-device-vectorization"},
    {"dlink-time-opt", "dlto"},
    {"forward-unknown-opts"},
    {"forward-unknown-to-host-compiler"},
    {"forward-unknown-to-host-linker"},
    {"generate-line-info", "lineinfo"},
    {"keep-device-functions"},
    {"lto"},
    {"no-align-double"},
    {"no-compress"},
    {"no-device-link", "nodlink"},
    {"no-display-error-number", "no-err-no"},
    {"no-host-device-initializer-list", "nohdinitlist"},
    {"no-host-device-move-forward", "nohdmoveforward"},
    {"objdir-as-tempdir", "objtemp"},
    {"resource-usage", "res-usage"},
    {"restrict"},
    {"source-in-ptx", "src-in-ptx"},
    {"use-local-env"},
    {"Wdefault-stream-launch"},
    {"Wext-lambda-captures-this"},
    {"Wmissing-launch-bounds"},
    {"Wno-deprecated-gpu-targets"},
};

const Names ignoredSettings[] = {
    {"archive-options", "Xarchive"},
    {"compress-mode"},
    {"cudadevrt"},
    {"cudafe-options", "Xcudafe"},
    {"device-entity-has-hidden-visibility"},
    {"diag-error"},
    {"diag-suppress"},
    {"diag-warn"},
    {"dopt"},
    {"fatbin-options", "Xfatbin"},
    {"ftz"},
    {"generate-code", "gencode"},
    {"libdevice-directory", "ldir"},
    {"maxrregcount"},
    {"nvlink-options", "Xnvlink"},
    {"optimization-info", "opt-info"},
    {"ptxas-options", "Xptxas"},
    {"split-compile"},
    {"static-global-template-stub"},
    {"target-directory", "target-dir"},
    {"threads", "t"},
};

const Names refusedOutputs[] = {{"optix-ir"}, {"ltoir"}, {"cuda"}};

std::vector<Option> makeTable() {
  std::vector<Option> table;
  for (const Names& names : ignoredSwitches) {
    table.push_back({names.longName, names.shortName, Takes::Nothing, {}, ""});
  }
  for (const Names& names : ignoredSettings) {
    table.push_back({names.longName, names.shortName, Takes::Value, {}, ""});
  }
  for (const Names& names : refusedOutputs) {
    const auto refuse = [&names](Options&, const std::string&) {
      throw Failure("-" + std::string(names.shortName) +
                    " is not supported: it asks for a format of NVIDIA's, which Smelt neither "
                    "writes nor loads; use -c or -ptx for a file that holds the kernels");
    };
    table.push_back({names.longName, names.shortName, Takes::Nothing, refuse, ""});
  }
  return table;
}

}  // namespace

std::span<const Option> foreignOptionTable() {
  static const std::vector<Option> table = makeTable();
  return table;
}

}  // namespace smelt::driver
