import Metal

/// The device, its memory, and the calls that do not name a stream.
public enum GPU {
    /// Nil on a machine with no Metal device that can run the kernels.
    public static let device: (any MTLDevice)? = smeltMetalDevice().map { borrowMetalObject($0) }

    /// This thread's latest failure, which stays until it is taken.
    public static var lastError: Status { cudaPeekAtLastError() }

    @discardableResult
    public static func takeLastError() -> Status { cudaGetLastError() }

    /// Waits for the work of every stream.
    @discardableResult
    public static func synchronize() -> Status { cudaDeviceSynchronize() }

    /// Frees all memory, streams and events.
    @discardableResult
    public static func reset() -> Status { cudaDeviceReset() }

    @discardableResult
    public static func select(device: Int32) -> Status { cudaSetDevice(device) }

    public static var properties: cudaDeviceProp {
        var properties = cudaDeviceProp()
        getProperties(&properties)
        return properties
    }

    @discardableResult
    public static func getProperties(_ properties: inout cudaDeviceProp, device: Int32 = 0)
        -> Status
    {
        cudaGetDeviceProperties(&properties, device)
    }
}

extension cudaDeviceProp {
    public var deviceName: String {
        withUnsafeBytes(of: name) { String(decoding: $0.prefix { $0 != 0 }, as: UTF8.self) }
    }
}
