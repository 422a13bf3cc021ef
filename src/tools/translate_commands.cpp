#include "tools/translate_commands.h"

#include <iostream>

#include "tools/driver/failure.h"
#include "translate/report.h"

namespace smelt::driver {
namespace {

using Kind = translate::Finding::Kind;

translate::Input inputOf(const TranslateRequest& request, const Toolkit& toolkit) {
  return {request.input,
          request.config.empty() ? translate::Config() : translate::readConfig(request.config),
          toolkit};
}

}  // namespace

int runTranslate(const TranslateRequest& request, const Toolkit& toolkit) {
  translate::Findings findings = translate::translate(inputOf(request, toolkit), request.output);
  std::erase_if(findings, [](const translate::Finding& finding) {
    return finding.kind != Kind::Error && finding.kind != Kind::Unsupported;
  });
  std::cerr << translate::asText(findings);
  return anyIs(findings, Kind::Error) ? errorStatus : 0;
}

int runCheck(const TranslateRequest& request, const Toolkit& toolkit) {
  const translate::Findings findings = translate::check(inputOf(request, toolkit));
  std::cout << (request.asJson ? translate::asJson(findings) : translate::asText(findings));
  return anyIs(findings, Kind::Error) ? errorStatus : 0;
}

}  // namespace smelt::driver
