// The part of Metal's Swift interface that the stand-in offers. README.md gives each name's source.
import ObjCRuntime

public struct MTLSize {
    public var width: Int
    public var height: Int
    public var depth: Int

    public init(width: Int, height: Int, depth: Int) {
        self.width = width
        self.height = height
        self.depth = depth
    }
}

public struct MTLResourceOptions: OptionSet {
    public let rawValue: UInt
    public init(rawValue: UInt) { self.rawValue = rawValue }

    public static var storageModeShared: MTLResourceOptions { [] }
}

public struct MTLPipelineOption: OptionSet {
    public let rawValue: UInt
    public init(rawValue: UInt) { self.rawValue = rawValue }
}

public enum MTLLanguageVersion: UInt {
    case version3_2 = 0x30002
}

public enum MTLMathMode: Int {
    case safe = 0
    case fast = 2
}

public enum MTLMathFloatingPointFunctions: Int {
    case fast, precise
}

public func MTLCreateSystemDefaultDevice() -> (any MTLDevice)? {
    Object(owning: UInt(bitPattern: standInCreateDevice())).map(Device.init)
}

public protocol MTLDevice: NSObjectProtocol {
    var name: String { get }
    var maxThreadgroupMemoryLength: Int { get }
    func makeCommandQueue() -> (any MTLCommandQueue)?
    func makeBuffer(length: Int, options: MTLResourceOptions) -> (any MTLBuffer)?
    func makeBuffer(bytes: UnsafeRawPointer, length: Int, options: MTLResourceOptions) -> (
        any MTLBuffer
    )?
    func makeLibrary(source: String, options: MTLCompileOptions?) throws -> any MTLLibrary
    func makeComputePipelineState(function: any MTLFunction) throws -> any MTLComputePipelineState
    /// Linux has no AutoreleasingUnsafeMutablePointer, so `reflection` can only be nil.
    func makeComputePipelineState(
        descriptor: MTLComputePipelineDescriptor, options: MTLPipelineOption, reflection: Never?
    ) throws -> any MTLComputePipelineState
}

public protocol MTLBuffer: NSObjectProtocol {
    var length: Int { get }
    var gpuAddress: UInt64 { get }
    func contents() -> UnsafeMutableRawPointer
}

public protocol MTLLibrary: NSObjectProtocol {
    func makeFunction(name: String) -> (any MTLFunction)?
}

public protocol MTLFunction: NSObjectProtocol {}

public protocol MTLComputePipelineState: NSObjectProtocol {
    var maxTotalThreadsPerThreadgroup: Int { get }
    var threadExecutionWidth: Int { get }
    var staticThreadgroupMemoryLength: Int { get }
}

public protocol MTLCommandQueue: NSObjectProtocol {
    func makeCommandBuffer() -> (any MTLCommandBuffer)?
}

public protocol MTLCommandBuffer: NSObjectProtocol {
    var device: any MTLDevice { get }
    func makeComputeCommandEncoder() -> (any MTLComputeCommandEncoder)?
    func commit()
    func waitUntilCompleted()
}

public protocol MTLCommandEncoder: NSObjectProtocol {
    func endEncoding()
}

public protocol MTLComputeCommandEncoder: MTLCommandEncoder {
    func setComputePipelineState(_ state: any MTLComputePipelineState)
    func setBytes(_ bytes: UnsafeRawPointer, length: Int, index: Int)
    func setBuffer(_ buffer: (any MTLBuffer)?, offset: Int, index: Int)
    func setThreadgroupMemoryLength(_ length: Int, index: Int)
    func dispatchThreadgroups(_ threadgroups: MTLSize, threadsPerThreadgroup: MTLSize)
    func dispatchThreads(_ threads: MTLSize, threadsPerThreadgroup: MTLSize)
}

public class MTLCompileOptions: NSObject {
    let object = Object(new: "MTLCompileOptions")

    public var languageVersion: MTLLanguageVersion {
        get { .init(rawValue: object.send("languageVersion"))! }
        set { object.send("setLanguageVersion:", newValue.rawValue) }
    }

    public var mathMode: MTLMathMode {
        get { .init(rawValue: object.integer("mathMode"))! }
        set { object.send("setMathMode:", newValue.rawValue) }
    }

    public var mathFloatingPointFunctions: MTLMathFloatingPointFunctions {
        get { .init(rawValue: object.integer("mathFloatingPointFunctions"))! }
        set { object.send("setMathFloatingPointFunctions:", newValue.rawValue) }
    }
}

public class MTLComputePipelineDescriptor: NSObject {
    let object = Object(new: "MTLComputePipelineDescriptor")

    public var label: String? {
        get { object.text("label") }
        set { object.send("setLabel:", newValue) }
    }

    public var computeFunction: (any MTLFunction)? {
        get { object.object("computeFunction").map(Function.init) }
        set { object.send("setComputeFunction:", unwrap(newValue)) }
    }

    public var maxTotalThreadsPerThreadgroup: Int {
        get { object.integer("maxTotalThreadsPerThreadgroup") }
        set { object.send("setMaxTotalThreadsPerThreadgroup:", newValue) }
    }
}
