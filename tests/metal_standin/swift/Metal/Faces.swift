// Each of Metal's protocols, as messages to the stand-in.
import ObjCRuntime

final class Device: Face, MTLDevice {
    var name: String { object.text("name")! }
    var maxThreadgroupMemoryLength: Int { object.integer("maxThreadgroupMemoryLength") }

    func makeCommandQueue() -> (any MTLCommandQueue)? {
        object.object("newCommandQueue").map(CommandQueue.init)
    }

    func makeBuffer(length: Int, options: MTLResourceOptions) -> (any MTLBuffer)? {
        object.object("newBufferWithLength:options:", length, options.rawValue).map(Buffer.init)
    }

    func makeBuffer(bytes: UnsafeRawPointer, length: Int, options: MTLResourceOptions) -> (
        any MTLBuffer
    )? {
        object.object(
            "newBufferWithBytes:length:options:", UInt(bitPattern: bytes), length, options.rawValue
        )
        .map(Buffer.init)
    }

    func makeLibrary(source: String, options: MTLCompileOptions?) throws -> any MTLLibrary {
        Library(
            try object.objectOrError("newLibraryWithSource:options:error:", source, options?.object)
        )
    }

    func makeComputePipelineState(function: any MTLFunction) throws -> any MTLComputePipelineState {
        Pipeline(
            try object.objectOrError("newComputePipelineStateWithFunction:error:", unwrap(function))
        )
    }

    func makeComputePipelineState(
        descriptor: MTLComputePipelineDescriptor, options: MTLPipelineOption, reflection: Never?
    ) throws -> any MTLComputePipelineState {
        let selector = "newComputePipelineStateWithDescriptor:options:reflection:error:"
        return Pipeline(try object.objectOrError(selector, descriptor.object, options.rawValue, 0))
    }
}

final class Buffer: Face, MTLBuffer {
    var length: Int { object.integer("length") }
    var gpuAddress: UInt64 { UInt64(object.send("gpuAddress")) }

    func contents() -> UnsafeMutableRawPointer {
        UnsafeMutableRawPointer(bitPattern: object.send("contents"))!
    }
}

final class Library: Face, MTLLibrary {
    func makeFunction(name: String) -> (any MTLFunction)? {
        object.object("newFunctionWithName:", name).map(Function.init)
    }
}

final class Function: Face, MTLFunction {}

final class Pipeline: Face, MTLComputePipelineState {
    var maxTotalThreadsPerThreadgroup: Int { object.integer("maxTotalThreadsPerThreadgroup") }
    var threadExecutionWidth: Int { object.integer("threadExecutionWidth") }
    var staticThreadgroupMemoryLength: Int { object.integer("staticThreadgroupMemoryLength") }
}

final class CommandQueue: Face, MTLCommandQueue {
    func makeCommandBuffer() -> (any MTLCommandBuffer)? {
        object.object("commandBuffer").map(CommandBuffer.init)
    }
}

final class CommandBuffer: Face, MTLCommandBuffer {
    func makeComputeCommandEncoder() -> (any MTLComputeCommandEncoder)? {
        object.object("computeCommandEncoder").map(ComputeEncoder.init)
    }

    func commit() { object.send("commit") }
    func waitUntilCompleted() { object.send("waitUntilCompleted") }
}

final class ComputeEncoder: Face, MTLComputeCommandEncoder {
    func endEncoding() { object.send("endEncoding") }

    func setComputePipelineState(_ state: any MTLComputePipelineState) {
        object.send("setComputePipelineState:", unwrap(state))
    }

    func setBytes(_ bytes: UnsafeRawPointer, length: Int, index: Int) {
        object.send("setBytes:length:atIndex:", UInt(bitPattern: bytes), length, index)
    }

    func setBuffer(_ buffer: (any MTLBuffer)?, offset: Int, index: Int) {
        object.send("setBuffer:offset:atIndex:", unwrap(buffer), offset, index)
    }

    func setThreadgroupMemoryLength(_ length: Int, index: Int) {
        object.send("setThreadgroupMemoryLength:atIndex:", length, index)
    }

    func dispatchThreadgroups(_ threadgroups: MTLSize, threadsPerThreadgroup: MTLSize) {
        dispatch("dispatchThreadgroups:threadsPerThreadgroup:", threadgroups, threadsPerThreadgroup)
    }

    func dispatchThreads(_ threads: MTLSize, threadsPerThreadgroup: MTLSize) {
        dispatch("dispatchThreads:threadsPerThreadgroup:", threads, threadsPerThreadgroup)
    }

    private func dispatch(_ selector: String, _ grid: MTLSize, _ threadgroup: MTLSize) {
        let sizes = [grid, threadgroup].map {
            ObjCSize(width: $0.width, height: $0.height, depth: $0.depth)
        }
        object.with(selector, as: (@convention(c) (UInt, UInt, ObjCSize, ObjCSize) -> Void).self) {
            $0($1, $2, sizes[0], sizes[1])
        }
    }
}
