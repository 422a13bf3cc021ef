extension GPU {
    public enum Memory {
        /// Only kernels and copies may follow a pointer to it.
        case device
        /// The host's, from which copies need not wait.
        case pinned
        /// The host and kernels both use it, through the same pointer.
        case managed
    }

    /// Returns nil if it fails.
    public static func allocate<T>(_: T.Type, count: Int, in memory: Memory = .device)
        -> UnsafeMutablePointer<T>!
    {
        allocate(T.self, bytes: byteCount(count, of: T.self), in: memory)
    }

    /// Returns nil if it fails.
    public static func allocate<T>(_: T.Type, bytes: Int, in memory: Memory = .device)
        -> UnsafeMutablePointer<T>!
    {
        var pointer: UnsafeMutablePointer<T>?
        allocate(&pointer, bytes: bytes, in: memory)
        return pointer
    }

    @discardableResult
    public static func allocate<T>(
        _ pointer: inout UnsafeMutablePointer<T>?, count: Int, in memory: Memory = .device
    ) -> Status {
        allocate(&pointer, bytes: byteCount(count, of: T.self), in: memory)
    }

    @discardableResult
    public static func allocate<T>(
        _ pointer: inout UnsafeMutablePointer<T>?, bytes: Int, in memory: Memory = .device
    ) -> Status {
        var raw = UnsafeMutableRawPointer(pointer)
        defer { pointer = raw?.assumingMemoryBound(to: T.self) }
        return allocate(&raw, bytes: bytes, in: memory)
    }

    @discardableResult
    public static func allocate(
        _ pointer: inout UnsafeMutableRawPointer?, bytes: Int, in memory: Memory = .device
    ) -> Status {
        switch memory {
        case .device: cudaMalloc(&pointer, bytes)
        case .pinned: cudaMallocHost(&pointer, bytes)
        case .managed: cudaMallocManaged(&pointer, bytes, UInt32(cudaMemAttachGlobal))
        }
    }

    @discardableResult
    public static func free(_ pointer: UnsafeMutableRawPointer?, in memory: Memory = .device)
        -> Status
    {
        memory == .pinned ? cudaFreeHost(pointer) : cudaFree(pointer)
    }

    @discardableResult
    public static func copy(
        to destination: UnsafeMutableRawPointer?, from source: UnsafeRawPointer?, bytes: Int,
        _ direction: cudaMemcpyKind = .inferred
    ) -> Status {
        cudaMemcpy(destination, source, bytes, direction)
    }

    @discardableResult
    public static func copy<T>(
        to destination: UnsafeMutablePointer<T>?, from source: UnsafePointer<T>?, count: Int,
        _ direction: cudaMemcpyKind = .inferred
    ) -> Status {
        copy(to: destination, from: source, bytes: byteCount(count, of: T.self), direction)
    }

    /// Copies `height` rows of `width` bytes. A pitch is the number of bytes from row to row.
    @discardableResult
    public static func copy(
        to destination: UnsafeMutableRawPointer?, pitch destinationPitch: Int,
        from source: UnsafeRawPointer?, pitch sourcePitch: Int, width: Int, height: Int,
        _ direction: cudaMemcpyKind = .inferred
    ) -> Status {
        cudaMemcpy2D(destination, destinationPitch, source, sourcePitch, width, height, direction)
    }

    /// Sets each byte to the lowest byte of `value`.
    @discardableResult
    public static func fill(_ start: UnsafeMutableRawPointer?, with value: Int32, bytes: Int)
        -> Status
    {
        cudaMemset(start, value, bytes)
    }
}

extension cudaMemcpyKind {
    public static var hostToHost: Self { cudaMemcpyHostToHost }
    public static var hostToDevice: Self { cudaMemcpyHostToDevice }
    public static var deviceToHost: Self { cudaMemcpyDeviceToHost }
    public static var deviceToDevice: Self { cudaMemcpyDeviceToDevice }
    public static var inferred: Self { cudaMemcpyDefault }
}

/// It wraps as size_t does, so that an absurd count is an error of the call and no trap.
func byteCount<T>(_ count: Int, of _: T.Type) -> Int { count &* MemoryLayout<T>.stride }
