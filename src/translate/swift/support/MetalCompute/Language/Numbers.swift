// The operations of C on numbers that Swift has no operator for.

@inlinable
public func sizeOf<T>(_: T.Type) -> UInt { UInt(MemoryLayout<T>.stride) }

extension FixedWidthInteger {
    @inlinable
    public init(_ truth: Bool) { self = truth ? 1 : 0 }

    /// C's conversion. It is undefined out of range, where this gives some value and does not trap.
    @inlinable
    public init(towardZero value: some BinaryFloatingPoint) {
        let number = Double(value)
        if Swift.abs(number) < 0x1p63 {
            self.init(truncatingIfNeeded: Int64(number))
        } else {
            self.init(clamping: number > 0 ? UInt64(exactly: number) ?? .max : 0)
        }
    }
}

/// std::max, which of two equal values gives the first.
@inlinable
public func larger<T: Comparable>(_ a: T, _ b: T) -> T { a < b ? b : a }

/// An assignment that is used as a value.
@inlinable
public func assigning<T>(_ variable: inout T, _ value: T) -> T {
    variable = value
    return value
}

/// `++variable`
@inlinable
public func preIncrement<T: FixedWidthInteger>(_ variable: inout T, by step: Int = 1) -> T {
    assigning(&variable, variable &+ T(truncatingIfNeeded: step))
}

@inlinable
public func preIncrement<T>(_ pointer: inout UnsafeMutablePointer<T>?, by step: Int = 1)
    -> UnsafeMutablePointer<T>
{
    assigning(&pointer, pointer! + step)!
}

/// `variable++`
@inlinable
public func postIncrement<T: FixedWidthInteger>(_ variable: inout T, by step: Int = 1) -> T {
    preIncrement(&variable, by: step) &- T(truncatingIfNeeded: step)
}

@inlinable
public func postIncrement<T>(_ pointer: inout UnsafeMutablePointer<T>?, by step: Int = 1)
    -> UnsafeMutablePointer<T>
{
    preIncrement(&pointer, by: step) - step
}

/// `assert`, which unlike Swift's stays in an optimised build.
public func require(_ condition: Bool, file: StaticString = #fileID, line: UInt = #line) {
    if condition { return }
    fputs("\(file):\(line): assertion failed\n", stderr)
    abort()
}

// Apple's systems hide these two from Swift.

/// C's `rand`.
@_silgen_name("rand")
public func randomNumber() -> Int32

@_silgen_name("srand")
public func seedRandomNumbers(_ seed: UInt32)

/// The time of a std::chrono clock.
public func clockTicks(steady: Bool, perSecond: Int) -> Int {
    var now = timespec()
    clock_gettime(steady ? CLOCK_MONOTONIC : CLOCK_REALTIME, &now)
    return now.tv_sec * perSecond + now.tv_nsec / (1_000_000_000 / perSecond)
}
