"""The stand-in's header must agree with a description of Metal that we did not write."""

import json
import shlex

import pytest

import harness
from metal_standin.declarations import Clang, Comparison, load_metadata

FRAMEWORKS = ["Metal", "MetalPerformanceShaders", "MetalPerformanceShadersGraph"]
# It imports the other two.
HEADER = "#import <MetalPerformanceShadersGraph/MetalPerformanceShadersGraph.h>\n"


@pytest.fixture(scope="module")
def metadata():
    harness.require_standin()
    files = [
        path for name in FRAMEWORKS for path in harness.STANDIN.glob(f"metadata/{name}-*.fwinfo")
    ]
    if len(files) != len(FRAMEWORKS):
        harness.unavailable("PyObjC's description of Metal is missing; ./dev test fetches it")
    return load_metadata(files)


@pytest.fixture(scope="module")
def clang(metadata, tmp_path_factory):
    """With the flags that build the stand-in."""
    entries = json.loads((harness.BUILD / "compile_commands.json").read_text())
    entry = next(each for each in entries if each["file"].endswith("metal_standin/api/device.mm"))
    compiler, *words = shlex.split(entry["command"])
    words = words[: words.index("-o")]
    flags = [word for word in words if not word.startswith(("-std=", "-W"))]
    return Clang([compiler, *flags], tmp_path_factory.mktemp("foundation"))


def test_the_header_agrees_with_pyobjc(clang, metadata):
    comparison = Comparison(clang, HEADER, metadata)
    assert not comparison.problems, "\n".join(comparison.problems)
    assert comparison.checked >= {
        "-[MTLComputeCommandEncoder setBytes:length:atIndex:]",
        "-[MTLCompileOptions setMathMode:]",
        "+[MTLCaptureManager sharedCaptureManager]",
        "-[MPSGraph softMaxWithTensor:axis:name:]",
        "-[MPSNDArray arrayViewWithShape:strides:]",
        "MPSDataTypeBFloat16",
        "MTLBuffer.gpuAddress",
        "MTLBuffer<MTLResource>",
        "MTLCommandBufferHandler",
        "MTLCopyAllDevices",
        "MTLLibraryErrorDomain",
        "MTLResourceStorageModePrivate",
        "MTLSize",
    }


def buffer_with(member):
    return f"@protocol MTLBuffer\n{member};\n@end"


WRONG = {
    "selector": (buffer_with("- (void*)content"), "no such thing"),
    "class method": (buffer_with("+ (void*)contents"), "no such thing"),
    "result": (buffer_with("- (int)length"), "we have i, Metal has Q"),
    "argument": (buffer_with("- (void)didModifyRange:(NSUInteger)range"), "argument 0: we have Q"),
    "object type": (buffer_with("- (NSString*)remoteStorageBuffer"), "we have NSString*"),
    "setter": (buffer_with("@property NSUInteger length"), "setLength:]: Metal has no such"),
    "too new": (buffer_with("- (NSInteger)sparseBufferTier"), "needs macOS 26"),
    "parent": ("@protocol MTLBuffer <NSCopying>\n@end", "MTLBuffer<NSCopying>"),
    "protocol": ("@protocol MTLBuffers\n@end", "no such thing"),
    "superclass": ("@interface MTLCompileOptions : NSString\n@end", "superclass"),
    "category": ("@interface NSObject (Metal)\n@end", "no check"),
    "value": ("enum MTLMathMode : NSInteger { MTLMathModeSafe = 2 };", "2), Metal has"),
    "enum type": ("enum MTLMathMode : NSUInteger { MTLMathModeSafe = 0 };", "we have Q"),
    "field type": ("struct MTLSize { int width, height, depth; };", "{MTLSize=iii}"),
    "field order": ("struct MTLSize { NSUInteger height, width, depth; };", "['height',"),
    "ownership": ("id MTLCreateSystemDefaultDevice(void);", "retains"),
    "block": ("typedef void (^MTLCommandBufferHandler)(void);", "we have void(^)(void)"),
    "constant": ("extern int MTLLibraryErrorDomain;", "we have i"),
}


@pytest.mark.parametrize(("source", "problem"), WRONG.values(), ids=WRONG)
def test_a_wrong_declaration_is_caught(clang, metadata, source, problem):
    assert problem in "\n".join(Comparison(clang, source, metadata).problems)
