/// A queue of GPU work, which runs in order. This is a handle: `destroy()` ends the queue.
public struct GPUStream: Hashable {
    public struct Flags: OptionSet {
        public let rawValue: UInt32
        public init(rawValue: UInt32) { self.rawValue = rawValue }

        /// It does not take turns with the default stream.
        public static let nonBlocking = Flags(rawValue: UInt32(cudaStreamNonBlocking))
    }

    public var handle: cudaStream_t?

    public static var `default`: GPUStream { GPUStream(handle: nil) }

    public init(handle: cudaStream_t?) { self.handle = handle }

    public init(flags: Flags = []) { Self.create(&self, flags: flags) }

    @discardableResult
    public static func create(_ stream: inout GPUStream, flags: Flags = []) -> Status {
        cudaStreamCreateWithFlags(&stream.handle, flags.rawValue)
    }

    @discardableResult
    public func destroy() -> Status { cudaStreamDestroy(handle) }

    @discardableResult
    public func synchronize() -> Status { cudaStreamSynchronize(handle) }

    /// Returns `.notReady` while there is unfinished work.
    @discardableResult
    public func query() -> Status { cudaStreamQuery(handle) }

    /// Holds later work back until what `event` last recorded is done. The host does not wait.
    @discardableResult
    public func wait(for event: GPUEvent) -> Status { cudaStreamWaitEvent(handle, event.handle, 0) }

    @discardableResult
    public func copy(
        to destination: UnsafeMutableRawPointer?, from source: UnsafeRawPointer?, bytes: Int,
        _ direction: cudaMemcpyKind = .inferred
    ) -> Status {
        cudaMemcpyAsync(destination, source, bytes, direction, handle)
    }

    @discardableResult
    public func copy<T>(
        to destination: UnsafeMutablePointer<T>?, from source: UnsafePointer<T>?, count: Int,
        _ direction: cudaMemcpyKind = .inferred
    ) -> Status {
        copy(to: destination, from: source, bytes: byteCount(count, of: T.self), direction)
    }

    @discardableResult
    public func copy(
        to destination: UnsafeMutableRawPointer?, pitch destinationPitch: Int,
        from source: UnsafeRawPointer?, pitch sourcePitch: Int, width: Int, height: Int,
        _ direction: cudaMemcpyKind = .inferred
    ) -> Status {
        cudaMemcpy2DAsync(
            destination, destinationPitch, source, sourcePitch, width, height, direction, handle)
    }

    @discardableResult
    public func fill(_ start: UnsafeMutableRawPointer?, with value: Int32, bytes: Int) -> Status {
        cudaMemsetAsync(start, value, bytes, handle)
    }
}

/// A mark in a stream's work. This is a handle: `destroy()` ends the event.
public struct GPUEvent: Hashable {
    public struct Flags: OptionSet {
        public let rawValue: UInt32
        public init(rawValue: UInt32) { self.rawValue = rawValue }

        public static let blockingSync = Flags(rawValue: UInt32(cudaEventBlockingSync))
        public static let disableTiming = Flags(rawValue: UInt32(cudaEventDisableTiming))
    }

    public var handle: cudaEvent_t?

    public static var none: GPUEvent { GPUEvent(handle: nil) }

    public init(handle: cudaEvent_t?) { self.handle = handle }

    public init(flags: Flags = []) { Self.create(&self, flags: flags) }

    @discardableResult
    public static func create(_ event: inout GPUEvent, flags: Flags = []) -> Status {
        cudaEventCreateWithFlags(&event.handle, flags.rawValue)
    }

    @discardableResult
    public func destroy() -> Status { cudaEventDestroy(handle) }

    @discardableResult
    public func record(on stream: GPUStream = .default) -> Status {
        cudaEventRecord(handle, stream.handle)
    }

    @discardableResult
    public func synchronize() -> Status { cudaEventSynchronize(handle) }

    /// Returns `.notReady` until the work before the mark is done.
    @discardableResult
    public func query() -> Status { cudaEventQuery(handle) }

    @discardableResult
    public func elapsedTime(_ milliseconds: inout Float, since start: GPUEvent) -> Status {
        cudaEventElapsedTime(&milliseconds, start.handle, handle)
    }
}
