#include "runtime/core/statistics.h"

#include <algorithm>
#include <iomanip>
#include <sstream>

#include "runtime/support/json.h"

namespace smelt::runtime {

void Statistics::addBatch(int64_t start, int64_t end) {
  const std::scoped_lock lock(mutex_);
  if (lastEnd_) idle_ += std::max<int64_t>(start - *lastEnd_, 0);
  busy_ += std::max<int64_t>(end - start, 0);
  lastEnd_ = end;
}

std::string Statistics::toJson(const std::string& backend, const std::string& device,
                               uint64_t pipelines) const {
  const std::scoped_lock lock(mutex_);
  std::ostringstream json;
  json.imbue(std::locale::classic());
  json << std::fixed << std::setprecision(9) << "{\"backend\": " << jsonString(backend)
       << ", \"device\": " << jsonString(device) << ", \"launches\": " << launches_
       << ", \"pipelines_built\": " << pipelines << ", \"busy_seconds\": " << busy_ * 1e-9
       << ", \"elapsed_seconds\": " << (busy_ + idle_) * 1e-9 << "}\n";
  return json.str();
}

}  // namespace smelt::runtime
