// Sends messages to the stand-in's Objective-C objects. A translated package sees none of this.
import Foundation
import ObjCRuntime

/// What is passed in one integer register.
@_spi(StandIn) public protocol Word {
    /// It may refer to an autoreleased object.
    var word: UInt { get }
}

/// Holds one reference to an Objective-C object.
@_spi(StandIn) public final class Object: Word {
    public let id: UnsafeMutableRawPointer
    public var word: UInt { UInt(bitPattern: id) }

    public init?(owning word: UInt) {
        guard let id = UnsafeMutableRawPointer(bitPattern: word) else { return nil }
        self.id = id
    }

    public convenience init?(borrowing word: UInt) {
        self.init(owning: word == 0 ? 0 : message(word, "retain"))
    }

    public convenience init(new name: String) {
        self.init(owning: message(classNamed(name), "new"))!
    }

    /// Allocates an object, and sends it an initialiser.
    public convenience init?(_ name: String, _ initialiser: String, _ arguments: any Word...) {
        self.init(
            owning: autoreleasepool {
                message(message(classNamed(name), "alloc"), initialiser, arguments)
            })
    }

    /// Calls a class method that returns an autoreleased object.
    public static func from(_ name: String, _ selector: String, _ arguments: any Word...) -> Object?
    {
        autoreleasepool { Object(borrowing: message(classNamed(name), selector, arguments)) }
    }

    deinit { send("release") }

    @discardableResult
    public func send(_ selector: String, _ arguments: any Word...) -> UInt {
        autoreleasepool { message(word, selector, arguments) }
    }

    /// For a method that returns an object, which the caller owns only if its name says so.
    public func object(_ selector: String, _ arguments: any Word...) -> Object? {
        object(selector, arguments)
    }

    public func object(_ selector: String, _ arguments: [any Word]) -> Object? {
        autoreleasepool {
            let result = message(word, selector, arguments)
            return selector.hasPrefix("new") ? Object(owning: result) : Object(borrowing: result)
        }
    }

    /// For a method whose last parameter is an NSError**.
    func objectOrError(_ selector: String, _ arguments: any Word...) throws -> Object {
        try autoreleasepool {
            var error: UInt = 0
            let result = withUnsafeMutablePointer(to: &error) {
                message(word, selector, arguments + [UInt(bitPattern: $0)])
            }
            if let object = Object(owning: result) { return object }
            throw Object(borrowing: error)!.asError
        }
    }

    public func integer(_ selector: String) -> Int { Int(bitPattern: send(selector)) }

    public func flag(_ selector: String) -> Bool { UInt8(truncatingIfNeeded: send(selector)) != 0 }

    func text(_ selector: String) -> String? {
        guard let string = object(selector) else { return nil }
        return autoreleasepool {
            String(cString: UnsafePointer<CChar>(bitPattern: message(string.word, "UTF8String"))!)
        }
    }

    var asError: NSError {
        NSError(
            domain: text("domain")!, code: integer("code"),
            userInfo: [NSLocalizedDescriptionKey: text("localizedDescription")!])
    }

    /// For a method that takes more than words. `body` calls it with the receiver and the selector.
    public func with<Method, Result>(
        _ selector: String, as _: Method.Type, _ body: (Method, UInt, UInt) -> Result
    ) -> Result {
        let name = sel_registerName(selector)
        let method = unsafeBitCast(objc_msg_lookup(id, name), to: Method.self)
        return autoreleasepool { body(method, word, UInt(bitPattern: name)) }
    }
}

private func classNamed(_ name: String) -> UInt { UInt(bitPattern: objc_getClass(name)!) }

/// A C function ignores the words beyond its own parameters, so one type serves for every method.
private func message(_ receiver: UInt, _ selector: String, _ arguments: [any Word] = []) -> UInt {
    typealias W = UInt
    typealias Method = @convention(c) (W, W, W, W, W, W, W, W, W, W, W, W, W, W, W, W, W, W) -> W
    let name = sel_registerName(selector)
    let method = objc_msg_lookup(UnsafeMutableRawPointer(bitPattern: receiver), name)
    let w = arguments.map(\.word) + repeatElement(0, count: 16 - arguments.count)
    return withExtendedLifetime(arguments) {
        unsafeBitCast(method, to: Method.self)(
            receiver, W(bitPattern: name), w[0], w[1], w[2], w[3], w[4], w[5], w[6], w[7], w[8],
            w[9],
            w[10], w[11], w[12], w[13], w[14], w[15])
    }
}

public func autoreleasepool<Result>(invoking body: () throws -> Result) rethrows -> Result {
    let pool = message(classNamed("NSAutoreleasePool"), "new")
    defer { _ = message(pool, "drain") }
    return try body()
}

@_spi(StandIn) extension UInt: Word {
    public var word: UInt { self }
}

@_spi(StandIn) extension Int: Word {
    public var word: UInt { UInt(bitPattern: self) }
}

@_spi(StandIn) extension Bool: Word {
    public var word: UInt { self ? 1 : 0 }
}

@_spi(StandIn) extension Optional: Word where Wrapped: Word {
    public var word: UInt { self?.word ?? 0 }
}

@_spi(StandIn) extension String: Word {
    public var word: UInt {
        withCString {
            message(classNamed("NSString"), "stringWithUTF8String:", [UInt(bitPattern: $0)])
        }
    }
}

@_spi(StandIn) extension NSNumber: Word {
    public var word: UInt { message(classNamed("NSNumber"), "numberWithInteger:", [intValue]) }
}

@_spi(StandIn) extension Array: Word where Element: Word {
    public var word: UInt {
        let array = message(classNamed("NSMutableArray"), "array")
        for element in self { _ = message(array, "addObject:", [element]) }
        return array
    }
}

@_spi(StandIn) extension Dictionary: Word where Key: Word, Value: Word {
    public var word: UInt {
        let dictionary = message(classNamed("NSMutableDictionary"), "dictionary")
        for (key, value) in self { _ = message(dictionary, "setObject:forKey:", [value, key]) }
        return dictionary
    }
}
