@_exported import Foundation
@_exported import SmeltRuntime

/// The outcome of a call, with CUDA's codes. One that has no name here keeps its C name, such as
/// `cudaErrorInvalidDevice`. A call that fails also leaves its status in `GPU.lastError`.
public typealias Status = cudaError_t

extension Status {
    public static var success: Status { cudaSuccess }
    public static var notReady: Status { cudaErrorNotReady }
    public static var invalidValue: Status { cudaErrorInvalidValue }
    public static var outOfMemory: Status { cudaErrorMemoryAllocation }

    public var code: Int32 { Int32(truncatingIfNeeded: rawValue) }
    public var name: String { String(cString: cudaGetErrorName(self)) }
    public var message: String { String(cString: cudaGetErrorString(self)) }

    /// Throws a `GPUError` unless the call succeeded.
    public func check() throws {
        if self != .success { throw GPUError(status: self) }
    }
}

public struct GPUError: Error, CustomStringConvertible {
    public let status: Status

    public var description: String { "\(status.name): \(status.message)" }
}
