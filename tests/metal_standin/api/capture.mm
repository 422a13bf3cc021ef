#import "api/objects.h"

#include "core/settings.h"
#include "core/trace.h"

using namespace standin;

NSString* const MTLCaptureErrorDomain = @"MTLCaptureErrorDomain";

@implementation MTLCaptureDescriptor
@synthesize captureObject, destination, outputURL;

- (id)init {
  self = [super init];
  destination = MTLCaptureDestinationDeveloperTools;
  return self;
}

- (void)dealloc {
  [captureObject release];
  [outputURL release];
  [super dealloc];
}
@end

@implementation MTLCaptureManager
+ (MTLCaptureManager*)sharedCaptureManager {
  static MTLCaptureManager* const manager = [MTLCaptureManager new];
  return manager;
}

- (BOOL)isCapturing {
  return isCapturing();
}

- (BOOL)supportsDestination:(MTLCaptureDestination)destination {
  return destination == MTLCaptureDestinationGPUTraceDocument && settings().allowsCapture;
}

- (BOOL)startCaptureWithDescriptor:(MTLCaptureDescriptor*)descriptor error:(NSError**)error {
  const auto refuse = [error](MTLCaptureError code, const std::string& message) {
    fail(error, MTLCaptureErrorDomain, code, message);
    return NO;
  };
  if (![self supportsDestination:descriptor.destination]) {
    return refuse(MTLCaptureErrorNotSupported,
                  "a capture needs a file, and MTL_CAPTURE_ENABLED=1 before Metal starts");
  }
  if (isCapturing()) return refuse(MTLCaptureErrorAlreadyCapturing, "a capture is under way");
  id source = descriptor.captureObject;
  if (source != theDevice() && ![source isKindOfClass:[StandInQueue class]]) {
    return refuse(MTLCaptureErrorInvalidDescriptor, "a capture needs a device or a queue");
  }
  const std::string path = text([descriptor.outputURL path]);
  if (!path.ends_with(".gputrace") || !startCapture(path)) {
    return refuse(MTLCaptureErrorInvalidDescriptor,
                  join("'", path, "' must end in .gputrace, be writable and not exist yet"));
  }
  return YES;
}

- (void)stopCapture {
  stopCapture();
}
@end
