/// What a Vector must copy for itself, since assigning it would only share it.
public protocol Duplicable {
    func duplicate() -> Self
}

/// std::vector. Unlike an Array it is a reference, and `start` stays valid until it grows, so
/// copies and kernels can be given its storage.
public final class Vector<Element>: RandomAccessCollection, Duplicable {
    /// There is always room for one more element, where a string keeps its terminator.
    public private(set) var start = UnsafeMutablePointer<Element>.allocate(capacity: 1)
    public private(set) var count = 0
    private var capacity = 0

    public init() {}

    public convenience init(repeating element: Element, count: Int) {
        self.init()
        resize(count, with: element)
    }

    public convenience init(_ elements: [Element]) {
        self.init()
        append(copiesOf: elements)
    }

    public convenience init(
        from first: UnsafeMutablePointer<Element>?, to last: UnsafeMutablePointer<Element>?
    ) {
        self.init()
        append(copiesOf: Algorithm.elements(first, last))
    }

    public convenience init(moving other: Vector) {
        self.init()
        swapContents(with: other)
    }

    deinit { start.deinitialize(count: count).deallocate() }

    @inlinable public var startIndex: Int { 0 }
    @inlinable public var endIndex: Int { count }
    @inlinable public var end: UnsafeMutablePointer<Element> { start + count }
    @inlinable public var addresses: Range<UnsafeMutablePointer<Element>> { start..<end }

    @inlinable
    public var back: Element {
        get { self[count - 1] }
        set { self[count - 1] = newValue }
    }

    @inlinable
    public subscript(index: Int) -> Element {
        get { start[index] }
        unsafeMutableAddress { start + index }
    }

    @inlinable @_disfavoredOverload
    public subscript(index: some BinaryInteger) -> Element {
        get { start[index] }
        unsafeMutableAddress { start + Int(index) }
    }

    /// `at`
    public func checked(_ index: Int) throws -> UnsafeMutablePointer<Element> {
        guard indices.contains(index) else { throw CxxException(.outOfRange, "index out of range") }
        return start + index
    }

    public func duplicate() -> Vector {
        let copy = Vector()
        copy.append(copiesOf: self)
        return copy
    }

    @discardableResult
    public func assign(_ other: Vector) -> Vector {
        if other !== self {
            removeAll()
            append(copiesOf: other)
        }
        return self
    }

    @discardableResult
    public func assign(moving other: Vector) -> Vector {
        swapContents(with: Vector(moving: other))
        return self
    }

    public func swapContents(with other: Vector) {
        (start, other.start) = (other.start, start)
        (count, other.count) = (other.count, count)
        (capacity, other.capacity) = (other.capacity, capacity)
    }

    public func reserveCapacity(_ wanted: Int) {
        guard wanted > capacity else { return }
        let storage = UnsafeMutablePointer<Element>.allocate(capacity: wanted + 1)
        storage.moveInitialize(from: start, count: count)
        start.deallocate()
        (start, capacity) = (storage, wanted)
    }

    public func append(_ element: Element) {
        if count == capacity { reserveCapacity(2 * count + 1) }
        end.initialize(to: element)
        count += 1
    }

    public func resize(_ size: Int, with element: Element) {
        if size > capacity { reserveCapacity(Swift.max(size, 2 * count)) }
        if size <= count {
            remove(from: start + size, to: end)
        } else if Element.self is any Duplicable.Type {
            append(copiesOf: repeatElement(element, count: size - count))
        } else {
            end.initialize(repeating: element, count: size - count)
            count = size
        }
    }

    public func removeLast() { remove(at: end - 1) }
    public func removeAll() { remove(from: start, to: end) }

    @discardableResult
    public func remove(at place: UnsafeMutablePointer<Element>) -> UnsafeMutablePointer<Element> {
        remove(from: place, to: place + 1)
    }

    @discardableResult
    public func remove(
        from first: UnsafeMutablePointer<Element>, to last: UnsafeMutablePointer<Element>
    )
        -> UnsafeMutablePointer<Element>
    {
        first.deinitialize(count: last - first)
        first.moveInitialize(from: last, count: end - last)
        count -= last - first
        return first
    }

    func append(copiesOf elements: some Collection<Element>) {
        let size = count + elements.count
        if size > capacity { reserveCapacity(Swift.max(size, 2 * count)) }
        if Element.self is any Duplicable.Type {
            for element in elements { append((element as! any Duplicable).duplicate() as! Element) }
        } else {
            _ = UnsafeMutableBufferPointer(start: end, count: size - count).initialize(
                from: elements)
            count = size
        }
    }
}
