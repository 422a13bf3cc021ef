// The part of MPS's Swift interface that the stand-in offers. README.md gives each name's source.
@_exported @_spi(StandIn) import Metal
import ObjCRuntime

public enum MPSDataType: UInt32 {
    case float16 = 0x1000_0010
    case float32 = 0x1000_0020
    case bFloat16 = 0x9000_0010
    case complexFloat32 = 0x1100_0040
}

public func MPSSupportsMTLDevice(_ device: (any MTLDevice)?) -> Bool {
    standInSupportsMps(unwrap(device)?.id) != 0
}

public class MPSCommandBuffer: NSObject {
    @_spi(StandIn) public let object: Object

    public init(commandBuffer: any MTLCommandBuffer) {
        object = Object.from(
            "MPSCommandBuffer", "commandBufferWithCommandBuffer:", unwrap(commandBuffer))!
    }

    public var rootCommandBuffer: any MTLCommandBuffer {
        wrap(object.object("rootCommandBuffer")!) as! any MTLCommandBuffer
    }
}

public class MPSNDArrayDescriptor: NSObject {
    let object: Object

    public init(dataType: MPSDataType, shape: [NSNumber]) {
        object = Object.from(
            "MPSNDArrayDescriptor", "descriptorWithDataType:shape:", UInt(dataType.rawValue), shape)!
    }

    public var preferPackedRows: Bool {
        get { object.flag("preferPackedRows") }
        set { object.send("setPreferPackedRows:", newValue) }
    }
}

public class MPSNDArray: NSObject {
    @_spi(StandIn) public let object: Object

    private init(_ object: Object) { self.object = object }

    public init(buffer: any MTLBuffer, offset: Int, descriptor: MPSNDArrayDescriptor) {
        object = Object(
            "MPSNDArray", "initWithBuffer:offset:descriptor:", unwrap(buffer), offset,
            descriptor.object)!
    }

    public func arrayView(withShape shape: [NSNumber]?, strides: [NSNumber]) -> MPSNDArray? {
        object.object("arrayViewWithShape:strides:", shape, strides).map(MPSNDArray.init)
    }
}
