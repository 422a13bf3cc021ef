import Metal

/// A kernel that was compiled ahead, and that the runtime loads and dispatches.
public struct CompiledKernel {
    /// What the runtime's C functions take for it.
    public let handle: UnsafeRawPointer

    /// `symbol` is its name in Shaders/Compiled/`module`.image.
    public init(_ symbol: String, in module: String) { handle = smeltKernel(module, symbol) }

    /// A failure is left in `GPU.lastError`.
    public func dispatch(_ launch: Launch, _ arguments: Arguments) {
        arguments.withAddresses {
            _ = cudaLaunchKernel(
                handle, launch.threadgroups, launch.threads, &$0, launch.sharedBytes,
                launch.stream.handle)
        }
    }
}

/// A kernel function in a .metal file. Its buffer 0 is a struct of its arguments.
public final class Kernel {
    /// What the threadgroup memory at index 0, whose length each launch gives, is to a kernel.
    public enum SharedMemory {
        case unused
        /// If the launch asks for more than the GPU has, the compiled kernel takes it.
        case used(beyondLimit: CompiledKernel?)
    }

    private static let maxThreads = 1024
    /// The most that a launch may ask for, even of a kernel that uses none of it.
    private static let maxSharedBytes = 48 * 1024

    private let function: String
    private let file: String
    private let launchBound: Int
    private let variables: [UnsafeRawPointer]
    private let sharedMemory: SharedMemory
    private let lock = NSLock()
    private var widestPipeline: (any MTLComputePipelineState)?

    /// A pointer to each of `variables`, the handles of device symbols, follows the arguments.
    /// `launchBound`, unless it is 0, is the most threads that a threadgroup may have.
    public init(
        _ function: String, in file: String, launchBound: Int = 0,
        variables: [UnsafeRawPointer] = [],
        sharedMemory: SharedMemory = .unused
    ) {
        self.function = function
        self.file = file
        self.launchBound = launchBound
        self.variables = variables
        self.sharedMemory = sharedMemory
    }

    /// A failure is left in `GPU.lastError`. If the shader does not compile, the program ends.
    public func dispatch(_ launch: Launch, _ arguments: Arguments) {
        var limits = SmeltMetalLaunch(
            grid: launch.threadgroups, block: launch.threads,
            dynamicSharedBytes: launch.sharedBytes,
            staticSharedBytes: 0, maxThreads: 0, launchBound: UInt32(launchBound))
        // With no device, the runtime refuses the launch and says why.
        guard let device = GPU.device else {
            return launch.stream.encode(function, within: limits) { _ in }
        }

        let pipeline = pipeline(on: device, for: launch.threads)
        limits.staticSharedBytes = pipeline.staticThreadgroupMemoryLength
        limits.maxThreads = UInt32(pipeline.maxTotalThreadsPerThreadgroup)
        var sharedLength = 0
        if (0...Self.maxSharedBytes - limits.staticSharedBytes).contains(launch.sharedBytes) {
            if case .used(let compiled) = sharedMemory {
                sharedLength = max(launch.sharedBytes, 1).roundedUp(to: 16)
                let fits =
                    limits.staticSharedBytes + sharedLength <= device.maxThreadgroupMemoryLength
                if let compiled, !fits { return compiled.dispatch(launch, arguments) }
            }
            limits.dynamicSharedBytes = sharedLength
        }

        guard let bytes = withVariables(arguments)?.resolved() else { return }
        launch.stream.encode(function, within: limits) { [sharedLength] encoder in
            encoder.setComputePipelineState(pipeline)
            if !bytes.isEmpty { encoder.setBytes(bytes, length: bytes.count, index: 0) }
            if sharedLength > 0 { encoder.setThreadgroupMemoryLength(sharedLength, index: 0) }
            encoder.dispatchThreadgroups(
                MTLSize(launch.threadgroups), threadsPerThreadgroup: MTLSize(launch.threads))
        }
    }

    /// The variables move when the device is reset, so each launch looks them up.
    private func withVariables(_ arguments: Arguments) -> Arguments? {
        var arguments = arguments
        for variable in variables {
            var address: UnsafeMutableRawPointer?
            guard cudaGetSymbolAddress(&address, variable) == .success else { return nil }
            arguments.append(pointer: address)
        }
        return arguments
    }

    /// Left to itself, Metal's compiler may spend so many registers that a large threadgroup does
    /// not fit. The pipeline is then built again, for that size.
    private func pipeline(on device: any MTLDevice, for size: Size) -> any MTLComputePipelineState {
        let threads = Int(size.x) &* Int(size.y) &* Int(size.z)
        return lock.withLock {
            var pipeline = widestPipeline ?? makePipeline(on: device, threads: 0)
            if threads > pipeline.maxTotalThreadsPerThreadgroup, threads <= Self.maxThreads,
                launchBound == 0
            {
                pipeline = makePipeline(on: device, threads: threads.roundedUp(to: 32))
            }
            widestPipeline = pipeline
            return pipeline
        }
    }

    private func makePipeline(on device: any MTLDevice, threads: Int) -> any MTLComputePipelineState
    {
        autoreleasepool {
            do {
                let descriptor = MTLComputePipelineDescriptor()
                descriptor.label = function
                descriptor.computeFunction = try Shaders.library(file, on: device).makeFunction(
                    name: function)
                descriptor.maxTotalThreadsPerThreadgroup = threads
                if descriptor.computeFunction == nil { stop("it has no such function") }
                return try device.makeComputePipelineState(
                    descriptor: descriptor, options: [], reflection: nil)
            } catch {
                stop(error.localizedDescription)
            }
        }
    }

    private func stop(_ reason: String) -> Never {
        fputs("Metal could not build \(function) of \(file): \(reason)\n", stderr)
        exit(EXIT_FAILURE)
    }
}

extension MTLSize {
    public init(_ size: Size) {
        self.init(width: Int(size.x), height: Int(size.y), depth: Int(size.z))
    }
}
