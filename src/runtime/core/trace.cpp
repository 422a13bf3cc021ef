#include "runtime/core/trace.h"

#include <algorithm>
#include <cinttypes>
#include <utility>

#include "runtime/support/failure.h"
#include "runtime/support/json.h"
#include "runtime/support/steady_time.h"

namespace smelt::runtime {
namespace {

/// A program may give each piece of native work a name of its own.
constexpr size_t maxTotals = 1 << 16;

/// Written after every addition and then overwritten, so that the file is whole at any exit.
constexpr std::string_view ending = "\n]}\n";

/// With three decimals, whatever the program's locale.
std::string thousandths(int64_t count) {
  return std::to_string(count / 1000) + "." + std::to_string(1000 + count % 1000).substr(1);
}

std::string listOf(Dimensions size) {
  return "[" + std::to_string(size[0]) + ", " + std::to_string(size[1]) + ", " +
         std::to_string(size[2]) + "]";
}

std::string detailsOf(const Span& span) {
  const Activity& activity = *span.activity;
  if (!activity.isKernel) return "\"bytes\": " + std::to_string(span.bytes);
  if (activity.grid[0] == 0) return "";
  return "\"grid\": " + listOf(activity.grid) + ", \"block\": " + listOf(activity.block) +
         ", \"dynamic_shared_bytes\": " + std::to_string(activity.sharedBytes);
}

std::string event(const char* phase, const std::string& name, uint32_t track,
                  const std::string& fields, const std::string& details) {
  return std::string(R"({"ph": ")") + phase + R"(", "name": )" + jsonString(name) +
         R"(, "pid": 1, "tid": )" + std::to_string(track + 1) + fields + R"(, "args": {)" +
         details + "}}";
}

std::string naming(const char* what, uint32_t track, const std::string& name) {
  return event("M", what, track, "", "\"name\": " + jsonString(name));
}

void warnOfFile(const std::string& path) {
  warn("SMELT_TRACE is '" + path + "', which cannot be written");
}

}  // namespace

Trace::Trace(const std::string& path, const std::string& device)
    : path_(path), origin_(steadyNanoseconds()) {
  if (path.empty()) return;
  file_.reset(std::fopen(path.c_str(), "we"));
  if (!file_) warnOfFile(path);
  unwritten_ = "{\"displayTimeUnit\": \"ns\", \"traceEvents\": [\n";
  unwritten_ += naming("process_name", 0, device);
  flush();
}

void Trace::addFromDevice(std::span<const Span> spans, int64_t notBefore, int64_t notAfter) {
  if (spans.empty()) return;
  const std::scoped_lock lock(mutex_);
  // The clocks have different origins and drift apart. The offset moves only as far as it must.
  const int64_t least = notBefore - spans.front().start;
  deviceOffset_ =
      std::max(least, std::min(deviceOffset_.value_or(least), notAfter - spans.back().end));
  for (const Span& span : spans) add(span, *deviceOffset_);
  flush();
}

void Trace::addFromHost(const Span& span) {
  const std::scoped_lock lock(mutex_);
  add(span, 0);
  flush();
}

std::string Trace::summary() const {
  const std::scoped_lock lock(mutex_);
  std::vector<Total> totals;
  int64_t all = 0;
  for (const auto& [name, total] : totals_) {
    totals.push_back(total);
    all += total.nanoseconds;
  }
  std::ranges::sort(totals, std::greater(), &Total::nanoseconds);
  std::string table = "Share    Total ms     Calls     Mean us  Name\n";
  for (const Total& total : totals) {
    const int64_t calls = std::max<int64_t>(total.calls, 1);
    const double share = all == 0 ? 0 : 100.0 * total.nanoseconds / all;
    char figures[96];
    std::snprintf(figures, sizeof figures, "%4.0f%% %11s %9" PRIu64 " %11s  ", share,
                  thousandths(total.nanoseconds / 1000).c_str(), total.calls,
                  thousandths(total.nanoseconds / calls).c_str());
    table += figures + total.title + "\n";
  }
  return table;
}

void Trace::add(const Span& span, int64_t offset) {
  Activity& activity = *span.activity;
  const int64_t duration = std::max<int64_t>(span.end - span.start, 0);
  Total& total = totalOf(activity.name);
  total.nanoseconds += duration;
  if (!std::exchange(activity.isCounted, true)) ++total.calls;
  if (!file_) return;
  // Viewers drop spans that overlap in part, as a change of the offset could make them.
  const int64_t start = std::max(span.start + offset - origin_, lastEnd_);
  lastEnd_ = start + duration;
  nameTrack(activity.stream);
  const std::string fields = std::string(R"(, "cat": ")") +
                             (activity.isKernel ? "kernel" : "memory") + R"(", "ts": )" +
                             thousandths(start) + ", \"dur\": " + thousandths(duration);
  unwritten_ += ",\n" + event("X", total.title, activity.stream, fields, detailsOf(span));
}

Trace::Total& Trace::totalOf(const std::string& name) {
  const std::string& key = totals_.size() < maxTotals || totals_.contains(name) ? name : "others";
  const auto [total, isNew] = totals_.try_emplace(key);
  if (isNew) total->second.title = demangle(key);
  return total->second;
}

void Trace::nameTrack(uint32_t stream) {
  if (stream >= namedTracks_.size()) namedTracks_.resize(stream + size_t{1});
  if (namedTracks_[stream]) return;
  namedTracks_[stream] = true;
  const std::string name = stream == 0 ? "default stream" : "stream " + std::to_string(stream);
  unwritten_ += ",\n" + naming("thread_name", stream, name);
}

void Trace::flush() {
  const std::string text = std::exchange(unwritten_, {}).append(ending);
  if (!file_) return;
  if (std::fwrite(text.data(), 1, text.size(), file_.get()) != text.size() ||
      std::fflush(file_.get()) != 0 ||
      std::fseek(file_.get(), -static_cast<long>(ending.size()), SEEK_CUR) != 0) {
    warnOfFile(path_);
    file_.reset();
  }
}

}  // namespace smelt::runtime
