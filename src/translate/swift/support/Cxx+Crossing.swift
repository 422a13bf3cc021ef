// Swift's side of the calls that cross to and from C++. CxxBridge/include/crossing.h has the other.
@_exported import CxxBridge
import MetalCompute

extension Cxx {
    /// `thunk` is given the place for its result, and returns the exception that it caught, if any.
    static func call<Result>(_ thunk: (UnsafeMutableRawPointer?) -> OpaquePointer?) throws -> Result
    {
        try withUnsafeTemporaryAllocation(of: Result.self, capacity: 1) { result in
            if let thrown = thunk(result.baseAddress) { throw CxxOriginal(thrown).exception }
            return result[0]
        }
    }

    /// For a caller that cannot throw.
    static func callOrTerminate<Result>(_ thunk: (UnsafeMutableRawPointer?) -> OpaquePointer?)
        -> Result
    {
        do { return try call(thunk) } catch { terminate(error) }
    }

    /// An argument that C++ passed.
    static func argument<Value>(_ address: UnsafeMutableRawPointer) -> UnsafeMutablePointer<Value> {
        address.assumingMemoryBound(to: Value.self)
    }

    /// Runs `body` for C++, and returns the exception for C++ to throw, if any.
    static func answer<Result>(
        _ result: UnsafeMutableRawPointer, _ body: () throws -> Result
    ) -> OpaquePointer? {
        do {
            result.initializeMemory(as: Result.self, repeating: try body(), count: 1)
            return nil
        } catch {
            let exception = error as? CxxException ?? CxxException(.exception, "\(error)")
            if let thrown = exception.original as? CxxOriginal {
                return cxxCopyThrown(thrown.handle)
            }
            return cxxMakeThrown(exception.kind.rawValue, exception.what)
        }
    }
}

private final class CxxOriginal {
    let handle: OpaquePointer

    init(_ handle: OpaquePointer) { self.handle = handle }
    deinit { cxxReleaseThrown(handle) }

    var exception: CxxException {
        let kind = CxxException.Kind(rawValue: cxxKindOfThrown(handle)) ?? .unknown
        return CxxException(kind, String(cString: cxxWhatOfThrown(handle)), original: self)
    }
}
