// What the faces of MPS share. What MPS checks and does is in mps/.
#import <MetalPerformanceShadersGraph/MetalPerformanceShadersGraph.h>

#include <any>

#import "api/objects.h"
#include "mps/graph.h"

/// Holds a C++ object for a class whose public header cannot name its type.
@interface StandInBox : NSObject {
 @public
  std::any value;
}
@end

namespace standin {

inline id newBox(std::any value) {
  StandInBox* box = [StandInBox new];
  box->value = std::move(value);
  return box;
}

template <typename Value>
Value& unbox(id box) {
  Value* value = std::any_cast<Value>(&expect<StandInBox>(box, "an initialised object")->value);
  require(value != nullptr, "an object of the wrong class was given to MPS");
  return *value;
}

mps::List listOf(NSArray* numbers);
mps::Type typeOf(MPSDataType type);

}  // namespace standin
