// C's strings and std::string. Both hold bytes, which need not be text, so neither is a String.

public typealias ByteString = Vector<CChar>
/// std::filesystem::path
public typealias Path = ByteString

/// What C++ would take as characters.
public protocol Characters {
    var characters: [CChar] { get }
}

extension CChar: Characters {
    public var characters: [CChar] { [self] }
}

extension String: Characters {
    public var characters: [CChar] { utf8CString.prefix { $0 != 0 }.map { $0 } }

    public init(text: some Characters) {
        self.init(decoding: text.characters.map { UInt8(bitPattern: $0) }, as: UTF8.self)
    }
}

extension UnsafeMutablePointer: Characters where Pointee == CChar {
    public var characters: [CChar] { Array(elements(count: strlen(self))) }
}

extension Optional: Characters where Wrapped: Characters {
    public var characters: [CChar] { self!.characters }
}

// swift-format-ignore: AvoidRetroactiveConformances
/// A literal is a C string that lives as long as the program, and must not be written.
extension UnsafeMutablePointer: @retroactive ExpressibleByStringLiteral,
    @retroactive ExpressibleByExtendedGraphemeClusterLiteral,
    @retroactive ExpressibleByUnicodeScalarLiteral
where Pointee == CChar {
    public init(stringLiteral text: StaticString) {
        self = reinterpret(text.utf8Start, as: CChar.self)
    }

    public static func array(count: Int, text: String) -> Self {
        array(count: count, text.characters)
    }
}

public func cString(_ literal: UnsafeMutablePointer<CChar>) -> UnsafeMutablePointer<CChar> {
    literal
}

/// A literal that is not UTF-8.
public func cString(bytes: [UInt8]) -> UnsafeMutablePointer<CChar> {
    literalsLock.withLock {
        let made =
            literals[bytes] ?? .array(count: bytes.count + 1, bytes.map { CChar(bitPattern: $0) })
        literals[bytes] = made
        return made
    }
}

private var literals: [[UInt8]: UnsafeMutablePointer<CChar>] = [:]
private let literalsLock = NSLock()

@inlinable
public func asciiCode(_ character: Unicode.Scalar) -> CChar { CChar(character.value) }

extension Vector: Characters where Element == CChar {
    public var characters: [CChar] { Array(start.elements(count: count)) }

    public var cString: UnsafeMutablePointer<CChar> {
        end.initialize(to: 0)
        return start
    }

    /// The parts, one after another.
    public convenience init(_ first: some Characters, _ second: some Characters = "") {
        self.init(first.characters + second.characters)
    }

    public convenience init(_ first: UnsafeMutablePointer<CChar>?, count: Int) {
        self.init(from: first, to: first! + count)
    }

    /// std::to_string
    public convenience init(number: some BinaryInteger) { self.init(String(number)) }
    public convenience init(number: some BinaryFloatingPoint) {
        self.init(printed("%f", [Double(number)]))
    }

    @discardableResult
    public func append(text: some Characters) -> Vector {
        append(copiesOf: text.characters)
        return self
    }

    public func substring(from first: UInt, count limit: UInt = .max) throws -> Vector {
        guard first <= count else { throw CxxException(.outOfRange, "substring out of range") }
        return Vector(start + Int(first), count: Int(Swift.min(limit, UInt(count) - first)))
    }

    /// Returns `UInt.max`, which is npos, if there is no such part.
    public func find(_ text: some Characters, from first: UInt = 0) -> UInt {
        let wanted = text.characters
        let places = stride(from: Int(clamping: first), through: count - wanted.count, by: 1)
        return places.first { self[$0..<count].starts(with: wanted) }.map { UInt($0) } ?? .max
    }

    /// Negative, zero or positive, as `a` comes before, with or after `b`.
    public static func compare(_ a: some Characters, _ b: some Characters) -> Int {
        let (left, right) = (
            a.characters.map { UInt8(bitPattern: $0) }, b.characters.map { UInt8(bitPattern: $0) }
        )
        return left == right ? 0 : left.lexicographicallyPrecedes(right) ? -1 : 1
    }

    /// std::stoi and std::stol
    public func parsed<T: FixedWidthInteger>(as _: T.Type, by function: String) throws -> T {
        var rest: UnsafeMutablePointer<CChar>?
        errno = 0
        let number = strtol(cString, &rest, 10)
        guard rest != start else { throw CxxException(.invalidArgument, function) }
        guard errno != ERANGE, let result = T(exactly: number) else {
            throw CxxException(.outOfRange, function)
        }
        return result
    }

    /// A path's `/`.
    public func appending(component: Path) -> Path {
        let slash = asciiCode("/")
        if component.first == slash { return component.duplicate() }
        return Path(self, isEmpty || back == slash ? "" : "/").append(text: component)
    }

    /// Returns whether the folder is new.
    @discardableResult
    public static func createDirectories(_ path: Path) throws -> Bool {
        let name = String(text: path)
        let existed = FileManager.default.fileExists(atPath: name)
        do {
            try FileManager.default.createDirectory(atPath: name, withIntermediateDirectories: true)
        } catch {
            throw CxxException(
                .runtimeError, "cannot create the folder \(name): \(error.localizedDescription)")
        }
        return !existed
    }
}

extension Vector where Element == ByteString {
    /// From C strings, such as a program's arguments.
    public convenience init(
        from first: UnsafeMutablePointer<UnsafeMutablePointer<CChar>?>?,
        to last: UnsafeMutablePointer<UnsafeMutablePointer<CChar>?>?
    ) {
        self.init(Algorithm.elements(first, last).map { ByteString($0) })
    }
}
