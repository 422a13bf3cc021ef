#pragma once

#include "runtime/core/context.h"
#include "runtime/core/pieces.h"

namespace smelt::runtime {

/// Rows of bytes, as the program names them.
struct Place {
  const void* pointer = nullptr;
  uint64_t pitch = 0;  ///< Ignored if there is one row.
};

/// Whether the program called the plain form of a copy or fill, rather than its Async form.
enum class Blocking : bool { No, Yes };

/// Copies and fills in one stream. Each waits for the device where CUDA's would.
class Transfer {
 public:
  Transfer(Context& context, Stream& stream, Blocking blocking)
      : context_(context), stream_(stream), blocking_(blocking) {}

  void copy(Place to, Place from, Rows rows, cudaMemcpyKind kind);
  void fill(Place to, uint8_t value, Rows rows);
  // These throw what those would, and do nothing.
  void checkCopy(Place to, Place from, Rows rows, cudaMemcpyKind kind) const;
  void checkFill(Place to, Rows rows) const;

 private:
  Location locate(Place place, Rows rows, Side side) const;
  void nameActivity(const char* name);
  Load loadOf(Rows rows) const { return {.bytes = rows.width * rows.count, .activity = activity_}; }
  void copyBetweenBuffers(Region to, Region from, Rows rows);
  void copyOnHost(const Location& to, const Location& from, Rows rows);
  void upload(Region to, const Location& from, Rows rows);
  void uploadPieces(Region to, const Location& from, Pieces& pieces, Start start);
  void download(const Location& to, Region from, Rows rows);
  void downloadPieces(const Location& to, Region from, Pieces& pieces);
  Ticket enqueueCopy(Region to, Region from, Rows rows, Start start, Block kept = nullptr);

  Context& context_;
  Stream& stream_;
  const Blocking blocking_;
  std::shared_ptr<Activity> activity_;  ///< The call in progress, if it is traced.
};

}  // namespace smelt::runtime
