#import "api/objects.h"

#include <vector>

using namespace standin;

NSString* const MTLLibraryErrorDomain = @"MTLLibraryErrorDomain";

@interface StandInLibrary : StandInObject <MTLLibrary> {
 @public
  std::shared_ptr<const shader::Library> core;
}
@end

@interface StandInFunction : StandInObject <MTLFunction> {
 @public
  std::string kernel;
  /// Has no value if the kernel needs function constants and was given none.
  shader::Result<shader::Function> specialised;
}
@end

namespace {

using ConstantValues = std::vector<shader::ConstantValue>;

shader::ConstantValue constantValue(const void* value, MTLDataType type, uint32_t index) {
  const auto* first = static_cast<const std::byte*>(value);
  const auto as = [&](const char* name, size_t bytes) {
    return shader::ConstantValue{index, name, {first, first + bytes}};
  };
  switch (type) {
    case MTLDataTypeBool:
      return as("bool", 1);
    case MTLDataTypeInt:
      return as("int", 4);
    case MTLDataTypeUInt:
      return as("uint", 4);
    case MTLDataTypeFloat:
      return as("float", 4);
    case MTLDataTypeLong:
      return as("long", 8);
    case MTLDataTypeULong:
      return as("ulong", 8);
  }
  misuse("a function constant has the unknown type ", static_cast<NSUInteger>(type));
}

shader::Options shaderOptions(MTLCompileOptions* options) {
  shader::Options result;
  if (!options) return result;
  if (options.mathMode == MTLMathModeSafe) result.mathMode = shader::MathMode::Safe;
  if (options.mathMode == MTLMathModeRelaxed) result.mathMode = shader::MathMode::Relaxed;
  result.preciseFunctions =
      options.mathFloatingPointFunctions == MTLMathFloatingPointFunctionsPrecise;
  const NSUInteger version = options.languageVersion;
  result.languageVersion = (version >> 16) * 100 + (version & 0xffff) * 10;
  @autoreleasepool {
    NSDictionary* macros = options.preprocessorMacros;
    for (NSString* name in macros) {
      result.macros[text(name)] = text([[macros objectForKey:name] description]);
    }
  }
  return result;
}

StandInFunction* newFunction(const std::string& name, shader::Result<shader::Function> function) {
  StandInFunction* face = [StandInFunction new];
  face->kernel = name;
  face->specialised = std::move(function);
  return face;
}

}  // namespace

@implementation MTLCompileOptions
@synthesize preprocessorMacros, languageVersion, mathMode, mathFloatingPointFunctions;

- (id)init {
  self = [super init];
  languageVersion = MTLLanguageVersion3_2;
  mathMode = MTLMathModeFast;
  mathFloatingPointFunctions = MTLMathFloatingPointFunctionsFast;
  return self;
}

- (BOOL)respondsToSelector:(SEL)selector {
  return isAvailable(selector) && [super respondsToSelector:selector];
}

- (void)setMathMode:(MTLMathMode)value {
  requireAvailable(_cmd);
  mathMode = value;
}

- (void)setMathFloatingPointFunctions:(MTLMathFloatingPointFunctions)value {
  requireAvailable(_cmd);
  mathFloatingPointFunctions = value;
}

- (void)dealloc {
  [preprocessorMacros release];
  [super dealloc];
}
@end

@implementation MTLFunctionConstantValues
- (id)init {
  self = [super init];
  values = new ConstantValues;
  return self;
}

- (ConstantValues&)all {
  return *static_cast<ConstantValues*>(values);
}

- (void)setConstantValue:(const void*)value type:(MTLDataType)type atIndex:(NSUInteger)index {
  require(value && index <= UINT16_MAX, "a function constant needs a value and a 16-bit index");
  std::erase_if([self all], [&](const auto& earlier) { return earlier.index == index; });
  [self all].push_back(constantValue(value, type, index));
}

- (void)dealloc {
  delete &[self all];
  [super dealloc];
}
@end

@implementation StandInLibrary
- (NSArray*)functionNames {
  NSMutableArray* names = autoreleased([NSMutableArray new]);
  for (const shader::Kernel& kernel : core->kernels) [names addObject:toNSString(kernel.name)];
  return names;
}

- (id<MTLFunction>)newFunctionWithName:(NSString*)name {
  if (!core->find(text(name))) return nil;
  return newFunction(text(name), shader::specialise(core, text(name), {}));
}

- (id<MTLFunction>)newFunctionWithName:(NSString*)name
                        constantValues:(MTLFunctionConstantValues*)values
                                 error:(NSError**)error {
  auto function = shader::specialise(
      core, text(name), [expect<MTLFunctionConstantValues>(values, "constant values") all]);
  if (function.value) return newFunction(text(name), std::move(function));
  const MTLLibraryError code =
      core->find(text(name)) ? MTLLibraryErrorCompileFailure : MTLLibraryErrorFunctionNotFound;
  return fail(error, MTLLibraryErrorDomain, code, function.message);
}
@end

@implementation StandInFunction
- (NSString*)name {
  return toNSString(kernel);
}
@end

@implementation MTLComputePipelineDescriptor
@synthesize label, computeFunction, threadGroupSizeIsMultipleOfThreadExecutionWidth,
    maxTotalThreadsPerThreadgroup;

- (void)dealloc {
  [label release];
  [computeFunction release];
  [super dealloc];
}
@end

@implementation StandInPipeline
- (NSUInteger)maxTotalThreadsPerThreadgroup {
  return core->maxThreads;
}

- (NSUInteger)threadExecutionWidth {
  return shader::simdWidth;
}

- (NSUInteger)staticThreadgroupMemoryLength {
  return core->kernel().staticThreadgroupBytes;
}
@end

id<MTLLibrary> standin::newLibrary(NSString* source, MTLCompileOptions* options, NSError** error) {
  const auto library =
      shader::compile(text(expect<NSString>(source, "source text")), shaderOptions(options));
  if (library.value) return newFace<StandInLibrary>(library.value);
  return fail(error, MTLLibraryErrorDomain, MTLLibraryErrorCompileFailure, library.message);
}

id<MTLComputePipelineState> standin::newPipeline(MTLComputePipelineDescriptor* descriptor,
                                                 NSError** error) {
  const auto& function =
      expect<StandInFunction>(descriptor.computeFunction, "a function")->specialised;
  require(function.value != nullptr,
          "a pipeline's function needs values for its constants: ", function.message);
  const auto pipeline = buildPipeline({
      .function = function.value,
      .label = text(descriptor.label),
      .maxThreads = descriptor.maxTotalThreadsPerThreadgroup,
      .promisesWholeSimdGroups = descriptor.threadGroupSizeIsMultipleOfThreadExecutionWidth != NO,
  });
  if (!pipeline.value) {
    return fail(error, MTLLibraryErrorDomain, MTLLibraryErrorCompileFailure, pipeline.message);
  }
  StandInPipeline* face = newFace<StandInPipeline>(pipeline.value);
  [face setLabel:descriptor.label];
  return face;
}
