// printf and scanf, which Swift cannot import because they are variadic, and C++'s output streams.

public protocol FormatArgument {
    /// What C is given for it. Anything that this points into goes into `temporaries`.
    func passed(keeping temporaries: Temporaries) -> any CVarArg
}

extension FormatArgument where Self: CVarArg {
    public func passed(keeping _: Temporaries) -> any CVarArg { self }
}

extension Int: FormatArgument, StreamItem {}
extension Int32: FormatArgument, StreamItem {}
extension Int64: FormatArgument, StreamItem {}
extension UInt: FormatArgument, StreamItem {}
extension UInt32: FormatArgument, StreamItem {}
extension UInt64: FormatArgument, StreamItem {}
extension Int16: StreamItem {}
extension UInt16: StreamItem {}
extension Float: FormatArgument, StreamItem {}
extension Double: FormatArgument, StreamItem {}
extension UnsafeMutablePointer: FormatArgument {}

extension UnsafeMutableRawPointer: FormatArgument {
    public func passed(keeping _: Temporaries) -> any CVarArg { Int(bitPattern: self) }
}

extension Optional: FormatArgument where Wrapped: FormatArgument {
    public func passed(keeping temporaries: Temporaries) -> any CVarArg {
        self?.passed(keeping: temporaries) ?? 0
    }
}

extension Vector: FormatArgument where Element == CChar {
    public func passed(keeping temporaries: Temporaries) -> any CVarArg {
        temporaries.keep(self).cString
    }
}

extension String: FormatArgument {
    public func passed(keeping temporaries: Temporaries) -> any CVarArg {
        ByteString(self).passed(keeping: temporaries)
    }
}

private func passing(_ arguments: [any FormatArgument], to function: (CVaListPointer) -> Int32)
    -> Int32
{
    withExtendedLifetime(Temporaries()) { temporaries in
        withVaList(arguments.map { $0.passed(keeping: temporaries) }, function)
    }
}

@discardableResult
public func printf(_ format: UnsafePointer<CChar>!, _ arguments: any FormatArgument...) -> Int32 {
    passing(arguments) { vprintf(format, $0) }
}

@discardableResult
public func fprintf(
    _ file: UnsafeMutablePointer<FILE>!, _ format: UnsafePointer<CChar>!,
    _ arguments: any FormatArgument...
) -> Int32 {
    passing(arguments) { vfprintf(file, format, $0) }
}

@discardableResult
public func sprintf(
    _ text: UnsafeMutablePointer<CChar>!, _ format: UnsafePointer<CChar>!,
    _ arguments: any FormatArgument...
) -> Int32 {
    passing(arguments) { vsnprintf(text, Int(Int32.max), format, $0) }
}

@discardableResult
public func snprintf(
    _ text: UnsafeMutablePointer<CChar>?, _ room: Int, _ format: UnsafePointer<CChar>!,
    _ arguments: any FormatArgument...
) -> Int32 {
    passing(arguments) { vsnprintf(text, room, format, $0) }
}

@discardableResult
public func scanf(_ format: UnsafePointer<CChar>!, _ arguments: any FormatArgument...) -> Int32 {
    passing(arguments) { vscanf(format, $0) }
}

@discardableResult
public func fscanf(
    _ file: UnsafeMutablePointer<FILE>!, _ format: UnsafePointer<CChar>!,
    _ arguments: any FormatArgument...
) -> Int32 {
    passing(arguments) { vfscanf(file, format, $0) }
}

@discardableResult
public func sscanf(
    _ text: UnsafePointer<CChar>!, _ format: UnsafePointer<CChar>!,
    _ arguments: any FormatArgument...
) -> Int32 {
    passing(arguments) { vsscanf(text, format, $0) }
}

func printed(_ format: String, _ arguments: [any FormatArgument]) -> String {
    let room = Int(passing(arguments) { vsnprintf(nil, 0, format, $0) }) + 1
    let text = ByteString(repeating: 0, count: room)
    _ = passing(arguments) { vsnprintf(text.start, room, format, $0) }
    return String(text: text.start)
}

/// std::cout
public let standardOutput = TextStream(borrowing: stdout)
/// std::cerr
public let standardError = TextStream(borrowing: stderr)

/// std::ostream, std::ofstream and std::ostringstream.
public final class TextStream {
    /// What has been written, if the stream has no file.
    public let text = ByteString()
    public private(set) var hasFailed = false
    public var isGood: Bool { !hasFailed }
    public var isOpen: Bool { file != nil }

    fileprivate var precision = 6
    fileprivate var width = 0
    fileprivate var fill = asciiCode(" ")
    fileprivate var notation = "g"
    fileprivate var radix = 10
    fileprivate var padsOnTheRight = false
    fileprivate var namesTruths = false
    private var file: UnsafeMutablePointer<FILE>?
    private var isForFile = false

    public init() {}

    public init(file path: some Characters) {
        file = fopen(path.characters + [0], "w")
        isForFile = true
        hasFailed = file == nil
    }

    fileprivate init(borrowing file: UnsafeMutablePointer<FILE>) { self.file = file }

    deinit { if isForFile { close() } }

    /// `stream << a << b`
    @discardableResult
    public func write(_ items: any StreamItem...) -> TextStream {
        for item in items { item.insert(into: self) }
        return self
    }

    @discardableResult
    public func write(bytes: UnsafePointer<CChar>!, count: Int) -> TextStream {
        if let file {
            hasFailed = hasFailed || fwrite(bytes, 1, count, file) != count
        } else if isForFile {
            hasFailed = true
        } else {
            text.append(copiesOf: UnsafeBufferPointer(start: bytes, count: count))
        }
        return self
    }

    @discardableResult
    public func flush() -> TextStream {
        if let file, fflush(file) != 0 { hasFailed = true }
        return self
    }

    public func close() {
        if file.map(fclose) != 0 { hasFailed = true }
        file = nil
    }

    /// Returns the old one.
    @discardableResult
    public func setPrecision(_ digits: Int) -> Int {
        defer { precision = digits }
        return precision
    }

    fileprivate func write(field: some Characters) {
        let characters = field.characters
        let padding = [CChar](repeating: fill, count: max(width - characters.count, 0))
        let all = padsOnTheRight ? characters + padding : padding + characters
        write(bytes: all, count: all.count)
        width = 0
    }
}

public protocol StreamItem {
    func insert(into stream: TextStream)
}

extension StreamItem where Self: FixedWidthInteger {
    /// Only decimal has a sign. The other bases show the bits.
    public func insert(into stream: TextStream) {
        stream.write(
            field: stream.radix == 10
                ? String(self) : String(Magnitude(truncatingIfNeeded: self), radix: stream.radix))
    }
}

extension StreamItem where Self: BinaryFloatingPoint {
    public func insert(into stream: TextStream) {
        stream.write(
            field: printed("%.*" + stream.notation, [Int32(stream.precision), Double(self)]))
    }
}

extension StreamItem where Self: Characters {
    public func insert(into stream: TextStream) { stream.write(field: self) }
}

extension String: StreamItem {}
extension Vector: StreamItem where Element == CChar {}
extension UnsafeMutablePointer: StreamItem where Pointee == CChar {}
extension Optional: StreamItem where Wrapped: Characters {}

extension Int8: StreamItem {
    public func insert(into stream: TextStream) { stream.write(field: self) }
}

extension UInt8: StreamItem {
    public func insert(into stream: TextStream) { stream.write(field: CChar(bitPattern: self)) }
}

extension Bool: StreamItem {
    public func insert(into stream: TextStream) {
        stream.write(field: stream.namesTruths ? "\(self)" : self ? "1" : "0")
    }
}

/// The manipulators of <iomanip> and <ios>, by their own names.
public struct Format: StreamItem {
    private let apply: (TextStream) -> Void

    public func insert(into stream: TextStream) { apply(stream) }

    public static let endl = Format { $0.write(bytes: "\n", count: 1).flush() }
    public static let flush = Format { $0.flush() }
    public static let fixed = Format { $0.notation = "f" }
    public static let scientific = Format { $0.notation = "e" }
    public static let defaultfloat = Format { $0.notation = "g" }
    public static let hex = Format { $0.radix = 16 }
    public static let dec = Format { $0.radix = 10 }
    public static let oct = Format { $0.radix = 8 }
    public static let left = Format { $0.padsOnTheRight = true }
    public static let right = Format { $0.padsOnTheRight = false }
    public static let boolalpha = Format { $0.namesTruths = true }

    public static func setw(_ width: Int32) -> Format { Format { $0.width = Int(width) } }
    public static func setprecision(_ digits: Int32) -> Format {
        Format { $0.precision = Int(digits) }
    }
    public static func setfill(_ fill: CChar) -> Format { Format { $0.fill = fill } }
}
