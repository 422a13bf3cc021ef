#include "runtime/core/statistics.h"

#include <algorithm>
#include <iomanip>
#include <sstream>

namespace smelt::runtime {

void Statistics::addBatch(int64_t start, int64_t end) {
  const std::scoped_lock lock(mutex_);
  if (lastEnd_) idle_ += std::max<int64_t>(start - *lastEnd_, 0);
  busy_ += std::max<int64_t>(end - start, 0);
  lastEnd_ = end;
}

std::string Statistics::toJson(const std::string& backend, const std::string& device) const {
  std::string name = device;
  std::erase_if(name, [](unsigned char letter) { return letter < ' '; });
  const std::scoped_lock lock(mutex_);
  std::ostringstream json;
  json.imbue(std::locale::classic());
  json << std::fixed << std::setprecision(9) << "{\"backend\": " << std::quoted(backend)
       << ", \"device\": " << std::quoted(name) << ", \"launches\": " << launches_
       << ", \"busy_seconds\": " << busy_ * 1e-9
       << ", \"elapsed_seconds\": " << (busy_ + idle_) * 1e-9 << "}\n";
  return json.str();
}

}  // namespace smelt::runtime
