// Puts Metal work of your own on a stream, in the same memory as the kernels'.
import Metal

extension GPU {
    /// Where a pointer from `allocate` leads. The buffer holds other allocations too.
    public static func buffer(at pointer: UnsafeRawPointer?) -> (
        buffer: any MTLBuffer, offset: Int
    )? {
        let place = smeltMetalPlace(pointer)
        return place.buffer.map { (borrowMetalObject($0), place.offset) }
    }
}

extension GPUStream {
    /// Orders what `body` encodes like a launch. It must end its encoders, and not commit. `cost` is
    /// about the work's number of threads.
    ///
    /// `body` may run later and on another thread, and runs at each launch of a graph that captured
    /// it. It must not call `GPU` or a stream, so look buffers up beforehand.
    @discardableResult
    public func encode(
        _ name: String, cost: Int = 0, _ body: @escaping (any MTLCommandBuffer) -> Void
    ) -> Status {
        withWork(name, body) { smeltMetalEncode(UInt64(cost), $0, handle) }
    }

    /// `body` dispatches once, on an encoder that it shares with neighbouring launches.
    func encode(
        _ name: String, within limits: SmeltMetalLaunch,
        _ body: @escaping (any MTLComputeCommandEncoder) -> Void
    ) {
        var limits = limits
        _ = withWork(name, body) { smeltMetalLaunch(&limits, $0, handle) }
    }
}

/// The runtime hands Metal's objects over as pointers.
public func borrowMetalObject<Object>(_ pointer: UnsafeRawPointer) -> Object {
    Unmanaged<AnyObject>.fromOpaque(pointer).takeUnretainedValue() as! Object
}

/// A closure that the runtime keeps for as long as it may call it.
private final class Work {
    let encode: (UnsafeRawPointer) -> Void

    init(_ encode: @escaping (UnsafeRawPointer) -> Void) { self.encode = encode }
}

private func withWork<Target>(
    _ name: String, _ body: @escaping (Target) -> Void,
    submit: (UnsafePointer<SmeltMetalWork>) -> Status
) -> Status {
    let state = Unmanaged.passRetained(Work { body(borrowMetalObject($0)) }).toOpaque()
    return name.withCString { name in
        var work = SmeltMetalWork(
            name: name,
            encode: { target, state in
                Unmanaged<Work>.fromOpaque(state!).takeUnretainedValue().encode(target!)
                return nil
            },
            release: { Unmanaged<Work>.fromOpaque($0!).release() },
            state: state)
        return submit(&work)
    }
}
