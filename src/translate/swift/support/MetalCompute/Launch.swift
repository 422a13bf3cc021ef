/// The extent of a grid or of a threadgroup.
public typealias Size = dim3

extension Size {
    public init(_ x: some BinaryInteger) { self.init(x, 1, 1) }

    public init(_ x: some BinaryInteger, _ y: some BinaryInteger) { self.init(x, y, 1) }

    public init(_ x: some BinaryInteger, _ y: some BinaryInteger, _ z: some BinaryInteger) {
        self.init(
            x: UInt32(truncatingIfNeeded: x), y: UInt32(truncatingIfNeeded: y),
            z: UInt32(truncatingIfNeeded: z))
    }
}

/// A size, or an integer that stands for a size of one dimension.
public protocol Extent {
    var asSize: Size { get }
}

extension Extent where Self: BinaryInteger {
    public var asSize: Size { Size(self) }
}

extension Size: Extent {
    public var asSize: Size { self }
}

extension Int: Extent {}
extension Int32: Extent {}
extension Int64: Extent {}
extension UInt: Extent {}
extension UInt32: Extent {}
extension UInt64: Extent {}

/// How many threads run a kernel, and on which stream.
public struct Launch {
    public var threadgroups: Size
    /// In each threadgroup.
    public var threads: Size
    /// Threadgroup memory beyond what the kernel declares.
    public var sharedBytes: Int
    public var stream: GPUStream

    public init(
        threadgroups: some Extent, threads: some Extent, sharedBytes: Int = 0,
        on stream: GPUStream = .default
    ) {
        self.threadgroups = threadgroups.asSize
        self.threads = threads.asSize
        self.sharedBytes = sharedBytes
        self.stream = stream
    }
}

/// A kernel's arguments, laid out as the members of a struct are in C and in Metal.
public struct Arguments {
    private var bytes: [UInt8] = []
    private var offsets: [Int] = []
    private var pointerOffsets: [Int] = []
    private var alignment = 16

    public init() { bytes.reserveCapacity(256) }

    /// `value` must be plain bytes. Give the alignment of a type that C aligns more than Swift does.
    public mutating func append<T>(_ value: T, alignment: Int = MemoryLayout<T>.alignment) {
        pad(to: alignment)
        self.alignment = max(self.alignment, alignment)
        offsets.append(bytes.count)
        withUnsafeBytes(of: value) { bytes.append(contentsOf: $0) }
        bytes += repeatElement(0, count: MemoryLayout<T>.stride - MemoryLayout<T>.size)
    }

    /// `pointer` is a pointer of any type to memory from `GPU.allocate`, or nil.
    public mutating func append<Pointer>(pointer: Pointer) {
        precondition(MemoryLayout<Pointer>.size == MemoryLayout<UInt64>.size, "not a pointer")
        append(pointer)
        pointerOffsets.append(bytes.count - MemoryLayout<UInt64>.size)
    }

    /// What a Metal function reads: memory that the host shares has another address on the GPU.
    func resolved() -> [UInt8] {
        var block = self
        block.pad(to: alignment)
        block.bytes.withUnsafeMutableBytes { bytes in
            for offset in pointerOffsets {
                let pointer = bytes.loadUnaligned(
                    fromByteOffset: offset, as: UnsafeRawPointer?.self)
                bytes.storeBytes(
                    of: smeltMetalAddress(pointer), toByteOffset: offset, as: UInt64.self)
            }
        }
        return block.bytes
    }

    /// Gives `body` the address of each argument.
    func withAddresses(_ body: (inout [UnsafeMutableRawPointer?]) -> Void) {
        bytes.withUnsafeBytes { bytes in
            var addresses = offsets.map {
                UnsafeMutableRawPointer(mutating: bytes.baseAddress?.advanced(by: $0))
            }
            body(&addresses)
        }
    }

    private mutating func pad(to alignment: Int) {
        bytes += repeatElement(0, count: bytes.count.roundedUp(to: alignment) - bytes.count)
    }
}

extension Int {
    func roundedUp(to multiple: Int) -> Int { (self + multiple - 1) / multiple * multiple }
}
