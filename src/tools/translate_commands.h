// `smelt translate` and `smelt check`. Each returns the exit status.
#pragma once

#include "translate/translate.h"

namespace smelt::driver {

struct TranslateRequest {
  Path input;
  Path config;
  translate::Output output;
  bool asJson = false;
};

int runTranslate(const TranslateRequest& request, const Toolkit& toolkit);
int runCheck(const TranslateRequest& request, const Toolkit& toolkit);

}  // namespace smelt::driver
