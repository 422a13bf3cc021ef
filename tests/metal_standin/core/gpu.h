// The thread that runs command buffers. It reorders all the steps that it has been given as far as
// their claims allow, but finishes command buffers in the order of their commits.
#pragma once

#include <memory>

namespace standin {

class CommandBuffer;

namespace gpu {

/// The work starts after a pause, so that a host that does not wait sees no results, and so that
/// the next command buffers can overtake it.
void submit(std::shared_ptr<CommandBuffer> commands);
/// Ends that pause.
void hurry();
bool isCurrentThread();

}  // namespace gpu
}  // namespace standin
