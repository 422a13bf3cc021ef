#import "api/objects.h"

#include <clocale>
#include <csignal>
#include <string_view>

#include "core/settings.h"

@implementation StandInObject
@synthesize label;

// GNUstep adopts the user's locale and ignores SIGPIPE when it starts. Apple's Foundation does not.
+ (void)load {
  const std::string locale = std::setlocale(LC_ALL, nullptr);
  struct sigaction onBrokenPipe{};
  sigaction(SIGPIPE, nullptr, &onBrokenPipe);
  @autoreleasepool {
    [NSString stringWithUTF8String:""];
  }
  sigaction(SIGPIPE, &onBrokenPipe, nullptr);
  std::setlocale(LC_ALL, locale.c_str());
}

- (id<MTLDevice>)device {
  return standin::theDevice();
}

- (void)dealloc {
  [label release];
  [super dealloc];
}
@end

namespace standin {

NSString* toNSString(const std::string& text) {
  NSString* string = [[NSString alloc] initWithUTF8String:text.c_str()];
  // A diagnostic may quote half a character.
  if (!string) {
    string = [[NSString alloc] initWithCString:text.c_str() encoding:NSISOLatin1StringEncoding];
  }
  return autoreleased(string);
}

id autoreleased(id object) {
  require([NSAutoreleasePool currentPool] != nil,
          "a call that returns an autoreleased object was made outside any @autoreleasepool");
  return [object autorelease];
}

bool isAvailable(SEL selector) {
  if (settings().macOS >= 15) return true;
  const std::string_view name = sel_getName(selector);
  return name != "setMathMode:" && name != "setMathFloatingPointFunctions:" &&
         name != "newResidencySetWithDescriptor:error:";
}

void requireAvailable(SEL selector) {
  require(isAvailable(selector), sel_getName(selector), " needs macOS 15");
}

NSError* makeError(NSString* domain, NSInteger code, const std::string& message) {
  NSDictionary* details = [NSDictionary dictionaryWithObject:toNSString(message)
                                                      forKey:NSLocalizedDescriptionKey];
  return [NSError errorWithDomain:domain code:code userInfo:details];
}

std::nullptr_t fail(NSError** error, NSString* domain, NSInteger code, const std::string& message) {
  if (error) *error = makeError(domain, code, message);
  return nullptr;
}

}  // namespace standin
