// On a Mac an Objective-C object is a Swift object. Here each is wrapped in one, and overloads of
// Unmanaged's functions wrap and unwrap where a package turns an object into a pointer or back.
@_exported import Foundation
import ObjCRuntime

/// A Swift object that stands for an Objective-C one.
@_spi(StandIn) public protocol Wrapper: AnyObject, Word {
    var object: Object { get }
}

@_spi(StandIn) extension Wrapper {
    public var word: UInt { object.word }
}

/// The Objective-C object behind a value of one of Metal's protocols.
@_spi(StandIn) public func unwrap(_ value: AnyObject?) -> Object? {
    value.map { ($0 as! any Wrapper).object }
}

/// For the objects that Metal makes, whose classes have no public name.
class Face: NSObject, Wrapper {
    let object: Object

    required init(_ object: Object) { self.object = object }

    override func isEqual(_ other: Any?) -> Bool { (other as? Face)?.word == word }
    override var hash: Int { word.hashValue }

    var device: any MTLDevice { Device(object.object("device")!) }

    var label: String? {
        get { object.text("label") }
        set { object.send("setLabel:", newValue) }
    }
}

@_spi(StandIn) public func wrap(_ object: Object) -> AnyObject {
    let faces: [(selector: String, face: Face.Type)] = [
        ("setBytes:length:atIndex:", ComputeEncoder.self),
        ("waitUntilCompleted", CommandBuffer.self),
        ("gpuAddress", Buffer.self), ("newCommandQueue", Device.self),
    ]
    let found = faces.first {
        object.send("respondsToSelector:", UInt(bitPattern: sel_registerName($0.selector))) & 0xff
            != 0
    }
    guard let found else {
        fatalError("Metal stand-in: the pointer is to no object that the runtime lends")
    }
    return found.face.init(object)
}

public struct _UnmanagedObject {
    fileprivate let pointer: UnsafeMutableRawPointer

    public func takeUnretainedValue() -> AnyObject {
        wrap(Object(borrowing: UInt(bitPattern: pointer))!)
    }
    public func toOpaque() -> UnsafeMutableRawPointer { pointer }
}

extension Unmanaged where Instance == AnyObject {
    public static func fromOpaque(_ value: UnsafeRawPointer) -> _UnmanagedObject {
        _UnmanagedObject(pointer: UnsafeMutableRawPointer(mutating: value))
    }

    /// The compiler prefers this for objects of any class, so those of Swift's own pass through.
    public static func passRetained(_ value: AnyObject) -> _UnmanagedObject {
        guard let object = (value as? any Wrapper)?.object else {
            let native: Unmanaged = passRetained(value)
            return _UnmanagedObject(pointer: native.toOpaque())
        }
        object.send("retain")
        return _UnmanagedObject(pointer: object.id)
    }
}
