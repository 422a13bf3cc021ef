// C's pointers, arrays and addresses.

extension UnsafeMutablePointer {
    /// Memory that starts with `first` and goes on with zeros. `deallocate()` and `free` both free it.
    public static func array(count: Int, _ first: [Pointee] = []) -> Self {
        guard let bytes = calloc(Swift.max(count, 1), MemoryLayout<Pointee>.stride) else {
            Cxx.terminate(CxxException(.badAlloc, "out of memory"))
        }
        let start = bytes.bindMemory(to: Pointee.self, capacity: count)
        start.initialize(from: first, count: first.count)
        return start
    }

    public static func array(count: Int, repeating rest: Pointee, _ first: [Pointee] = []) -> Self {
        let start = array(count: count, first)
        (start + first.count).initialize(repeating: rest, count: count - first.count)
        return start
    }

    /// C indexes with any integer.
    @inlinable @_disfavoredOverload
    public subscript(index: some BinaryInteger) -> Pointee {
        unsafeAddress { UnsafePointer(self + Int(truncatingIfNeeded: index)) }
        nonmutating unsafeMutableAddress { self + Int(truncatingIfNeeded: index) }
    }

    @inlinable
    public func field<Field>(_ path: WritableKeyPath<Pointee, Field>) -> UnsafeMutablePointer<Field>
    {
        pointer(to: path)!
    }

    @inlinable
    public func elements(count: Int) -> UnsafeBufferPointer<Pointee> {
        .init(start: self, count: count)
    }

    @inlinable
    public func addresses(count: Int) -> Range<Self> { self..<self + count }
}

extension UnsafeMutablePointer where Pointee: BitwiseCopyable {
    /// An element of memory that may hold another type, which Swift must not assume to be elsewhere.
    @inlinable
    public subscript(alias index: some BinaryInteger) -> Pointee {
        get {
            UnsafeRawPointer(self + Int(truncatingIfNeeded: index)).loadUnaligned(as: Pointee.self)
        }
        nonmutating set {
            UnsafeMutableRawPointer(self + Int(truncatingIfNeeded: index)).storeBytes(
                of: newValue, as: Pointee.self)
        }
    }
}

extension Optional {
    /// For a C function, which may or may not be declared to take null.
    public var unchecked: Wrapped! { self }
}

/// A cast between pointers.
@inlinable
public func reinterpret<T>(_ pointer: UnsafeRawPointer?, as type: T.Type) -> UnsafeMutablePointer<
    T
>! {
    UnsafeMutableRawPointer(mutating: pointer)?.bindMemory(to: type, capacity: 1)
}

@inlinable
public func rawPointer(_ pointer: UnsafeMutableRawPointer?) -> UnsafeMutableRawPointer! { pointer }

/// A variable that keeps one address, `$name`, for as long as it lives.
@propertyWrapper
public final class Stored<Value> {
    public let projectedValue: UnsafeMutablePointer<Value>

    public init(wrappedValue: Value) { projectedValue = .array(count: 1, [wrappedValue]) }

    deinit { projectedValue.deinitialize(count: 1).deallocate() }

    @inlinable
    public var wrappedValue: Value {
        unsafeAddress { UnsafePointer(projectedValue) }
        unsafeMutableAddress { projectedValue }
    }
}

/// Keeps the unnamed values of a statement alive while pointers to them are in use.
public final class Temporaries {
    private var objects: [AnyObject] = []

    public init() {}

    public func keep<Object: AnyObject>(_ object: Object) -> Object {
        objects.append(object)
        return object
    }

    public func store<Value>(_ value: Value) -> UnsafeMutablePointer<Value> {
        keep(Stored(wrappedValue: value)).projectedValue
    }
}

/// An array that lies within a struct. A literal gives its first elements, and the rest are zero.
public protocol FixedArray: ExpressibleByArrayLiteral {
    associatedtype Element
}

extension FixedArray {
    public init(arrayLiteral first: Element...) {
        self = zeroed(Self.self)
        for (index, element) in first.enumerated() { self[index] = element }
    }

    @inlinable
    public subscript(index: some BinaryInteger) -> Element {
        get {
            withUnsafeBytes(of: self) {
                $0.load(fromByteOffset: Self.offset(index), as: Element.self)
            }
        }
        set {
            withUnsafeMutableBytes(of: &self) { bytes in
                withUnsafeBytes(of: newValue) { element in
                    (bytes.baseAddress! + Self.offset(index)).copyMemory(
                        from: element.baseAddress!, byteCount: element.count)
                }
            }
        }
    }

    @inlinable
    static func offset(_ index: some BinaryInteger) -> Int {
        let offset = Int(index) * MemoryLayout<Element>.stride
        precondition(offset >= 0 && offset < MemoryLayout<Self>.size, "index out of range")
        return offset
    }
}

/// A value of plain data, all of whose bytes are zero.
public func zeroed<T>(_: T.Type) -> T {
    let memory = UnsafeMutablePointer<T>.array(count: 1)
    defer { memory.deallocate() }
    return memory.pointee
}

/// Stops the program unless a struct is laid out as C++ and the kernels expect.
public func checkLayout<T>(
    _: T.Type, size: Int, alignment: Int, offsets: KeyValuePairs<PartialKeyPath<T>, Int> = [:]
) {
    let layout = MemoryLayout<T>.self
    precondition(layout.size == size && layout.stride == size, "\(T.self) must have \(size) bytes")
    precondition(layout.alignment == alignment, "\(T.self) must be aligned to \(alignment) bytes")
    for (field, offset) in offsets {
        precondition(layout.offset(of: field) == offset, "\(field) must be at offset \(offset)")
    }
}

/// std::unique_ptr
public final class UniquePointer<T> {
    public private(set) var pointer: UnsafeMutablePointer<T>!
    private let deleter: (UnsafeMutablePointer<T>) -> Void

    public init(
        _ pointer: UnsafeMutablePointer<T>?, deleter: @escaping (UnsafeMutablePointer<T>) -> Void
    ) {
        self.pointer = pointer
        self.deleter = deleter
    }

    public convenience init(moving other: UniquePointer) {
        self.init(other.release(), deleter: other.deleter)
    }

    deinit { reset(nil) }

    public func reset(_ new: UnsafeMutablePointer<T>?) {
        if let old = pointer { deleter(old) }
        pointer = new
    }

    public func assign(moving other: UniquePointer) { reset(other.release()) }

    public func swapContents(with other: UniquePointer) {
        (pointer, other.pointer) = (other.pointer, pointer)
    }

    private func release() -> UnsafeMutablePointer<T>? {
        defer { pointer = nil }
        return pointer
    }
}
