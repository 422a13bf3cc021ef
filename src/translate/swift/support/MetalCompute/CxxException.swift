/// One of C++'s standard exceptions, whether Swift or C++ threw it.
public struct CxxException: Error {
    /// A class follows its base. Where the package has C++, crossing.cpp relies on this order.
    public enum Kind: Int32 {
        case unknown, exception, badAlloc
        case logicError, invalidArgument, domainError, lengthError, outOfRange
        case runtimeError, rangeError, overflowError, underflowError

        var base: Kind? {
            switch self {
            case .unknown, .exception: nil
            case .badAlloc, .logicError, .runtimeError: .exception
            case .invalidArgument, .domainError, .lengthError, .outOfRange: .logicError
            case .rangeError, .overflowError, .underflowError: .runtimeError
            }
        }
    }

    public let kind: Kind
    public let what: String
    /// Keeps an exception that C++ threw, so that C++ can catch the very same one.
    public let original: AnyObject?

    public init(_ kind: Kind, _ what: String, original: AnyObject? = nil) {
        self.kind = kind
        self.what = what
        self.original = original
    }

    /// Whether a C++ handler for `other` would catch it.
    public func isA(_ other: Kind) -> Bool { sequence(first: kind) { $0.base }.contains(other) }
}

public enum Cxx {
    /// Ends the program as an exception does that nothing catches.
    public static func terminate(_ error: any Error) -> Never {
        fputs("uncaught exception: \((error as? CxxException)?.what ?? "\(error)")\n", stderr)
        abort()
    }
}
