/// A global variable in the GPU's memory.
public struct DeviceSymbol<Value> {
    /// What the runtime's C functions take for it.
    public let handle: UnsafeRawPointer

    /// `symbol` is its name in Shaders/Compiled/`module`.image.
    public init(_ symbol: String, in module: String) { handle = smeltVariable(module, symbol) }

    /// The host's view of a variable that was declared `__managed__`.
    public var managed: UnsafeMutablePointer<Value> {
        UnsafeMutableRawPointer(mutating: handle).assumingMemoryBound(to: Value.self)
    }

    /// With a stream, the copy is queued there and the host does not wait for it.
    @discardableResult
    public func write(
        from source: UnsafeRawPointer?, bytes: Int = MemoryLayout<Value>.stride, offset: Int = 0,
        _ direction: cudaMemcpyKind = .hostToDevice, on stream: GPUStream? = nil
    ) -> Status {
        guard let stream else {
            return cudaMemcpyToSymbol(handle, source, bytes, offset, direction)
        }
        return cudaMemcpyToSymbolAsync(handle, source, bytes, offset, direction, stream.handle)
    }

    /// With a stream, the copy is queued there and the host does not wait for it.
    @discardableResult
    public func read(
        into destination: UnsafeMutableRawPointer?, bytes: Int = MemoryLayout<Value>.stride,
        offset: Int = 0, _ direction: cudaMemcpyKind = .deviceToHost, on stream: GPUStream? = nil
    ) -> Status {
        guard let stream else {
            return cudaMemcpyFromSymbol(destination, handle, bytes, offset, direction)
        }
        return cudaMemcpyFromSymbolAsync(
            destination, handle, bytes, offset, direction, stream.handle)
    }
}
