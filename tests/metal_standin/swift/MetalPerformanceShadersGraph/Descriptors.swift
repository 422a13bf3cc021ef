// What the methods of MPSGraph take.
@_spi(StandIn) import Metal
@_spi(StandIn) import MetalPerformanceShaders

public enum MPSGraphPaddingStyle: UInt {
    case explicit = 0
}

public enum MPSGraphTensorNamedDataLayout: UInt {
    case NCHW = 0
    case OIHW = 2
    case NCDHW = 7
    case OIDHW = 9
}

public enum MPSGraphFFTScalingMode: UInt {
    case none = 0
}

public enum MPSGraphRNNActivation: UInt {
    case relu = 1
    case tanh = 2
}

public enum MPSGraphOptimization: UInt64 {
    case level0, level1
}

public class MPSGraphObject: NSObject {
    let object: Object

    init(_ object: Object) { self.object = object }
}

@_spi(StandIn) extension MPSGraphObject: Word {
    public var word: UInt { object.word }
}

public class MPSGraphTensor: MPSGraphObject {}

public class MPSGraphOperation: MPSGraphObject {}

public class MPSGraphTensorData: MPSGraphObject {
    public init(_ array: MPSNDArray) {
        super.init(Object("MPSGraphTensorData", "initWithMPSNDArray:", array.object)!)
    }
}

public class MPSGraphCompilationDescriptor: MPSGraphObject {
    public convenience init() { self.init(Object(new: "MPSGraphCompilationDescriptor")) }

    public var optimizationLevel: MPSGraphOptimization {
        get { .init(rawValue: UInt64(object.send("optimizationLevel")))! }
        set { object.send("setOptimizationLevel:", UInt(newValue.rawValue)) }
    }
}

public class MPSGraphExecutionDescriptor: MPSGraphObject {
    public init() { super.init(Object(new: "MPSGraphExecutionDescriptor")) }

    public var compilationDescriptor: MPSGraphCompilationDescriptor? {
        get { object.object("compilationDescriptor").map(MPSGraphCompilationDescriptor.init) }
        set { object.send("setCompilationDescriptor:", newValue) }
    }
}

public class MPSGraphConvolution2DOpDescriptor: MPSGraphObject {
    public init?(
        strideInX: Int, strideInY: Int, dilationRateInX: Int, dilationRateInY: Int, groups: Int,
        paddingLeft: Int, paddingRight: Int, paddingTop: Int, paddingBottom: Int,
        paddingStyle: MPSGraphPaddingStyle, dataLayout: MPSGraphTensorNamedDataLayout,
        weightsLayout: MPSGraphTensorNamedDataLayout
    ) {
        let selector =
            "descriptorWithStrideInX:strideInY:dilationRateInX:dilationRateInY:groups:"
            + "paddingLeft:paddingRight:paddingTop:paddingBottom:paddingStyle:dataLayout:"
            + "weightsLayout:"
        super.init(
            Object.from(
                "MPSGraphConvolution2DOpDescriptor", selector, strideInX, strideInY,
                dilationRateInX, dilationRateInY, groups, paddingLeft, paddingRight, paddingTop,
                paddingBottom, paddingStyle.rawValue, dataLayout.rawValue, weightsLayout.rawValue)!)
    }
}

public class MPSGraphConvolution3DOpDescriptor: MPSGraphObject {
    public init?(
        strideInX: Int, strideInY: Int, strideInZ: Int, dilationRateInX: Int, dilationRateInY: Int,
        dilationRateInZ: Int, groups: Int, paddingLeft: Int, paddingRight: Int, paddingTop: Int,
        paddingBottom: Int, paddingFront: Int, paddingBack: Int, paddingStyle: MPSGraphPaddingStyle,
        dataLayout: MPSGraphTensorNamedDataLayout, weightsLayout: MPSGraphTensorNamedDataLayout
    ) {
        let selector =
            "descriptorWithStrideInX:strideInY:strideInZ:dilationRateInX:dilationRateInY:"
            + "dilationRateInZ:groups:paddingLeft:paddingRight:paddingTop:paddingBottom:"
            + "paddingFront:paddingBack:paddingStyle:dataLayout:weightsLayout:"
        super.init(
            Object.from(
                "MPSGraphConvolution3DOpDescriptor", selector, strideInX, strideInY, strideInZ,
                dilationRateInX, dilationRateInY, dilationRateInZ, groups, paddingLeft,
                paddingRight, paddingTop, paddingBottom, paddingFront, paddingBack,
                paddingStyle.rawValue, dataLayout.rawValue, weightsLayout.rawValue)!)
    }
}

public class MPSGraphPooling2DOpDescriptor: MPSGraphObject {
    public init?(
        kernelWidth: Int, kernelHeight: Int, strideInX: Int, strideInY: Int, dilationRateInX: Int,
        dilationRateInY: Int, paddingLeft: Int, paddingRight: Int, paddingTop: Int,
        paddingBottom: Int, paddingStyle: MPSGraphPaddingStyle,
        dataLayout: MPSGraphTensorNamedDataLayout
    ) {
        let selector =
            "descriptorWithKernelWidth:kernelHeight:strideInX:strideInY:dilationRateInX:"
            + "dilationRateInY:paddingLeft:paddingRight:paddingTop:paddingBottom:"
            + "paddingStyle:dataLayout:"
        super.init(
            Object.from(
                "MPSGraphPooling2DOpDescriptor", selector, kernelWidth, kernelHeight, strideInX,
                strideInY, dilationRateInX, dilationRateInY, paddingLeft, paddingRight, paddingTop,
                paddingBottom, paddingStyle.rawValue, dataLayout.rawValue)!)
    }

    public var includeZeroPadToAverage: Bool {
        get { object.flag("includeZeroPadToAverage") }
        set { object.send("setIncludeZeroPadToAverage:", newValue) }
    }
}

public class MPSGraphSingleGateRNNDescriptor: MPSGraphObject {
    public init() { super.init(Object(new: "MPSGraphSingleGateRNNDescriptor")) }

    public var activation: MPSGraphRNNActivation {
        get { .init(rawValue: object.send("activation"))! }
        set { object.send("setActivation:", newValue.rawValue) }
    }
}

public class MPSGraphLSTMDescriptor: MPSGraphObject {
    public init() { super.init(Object(new: "MPSGraphLSTMDescriptor")) }

    public var produceCell: Bool {
        get { object.flag("produceCell") }
        set { object.send("setProduceCell:", newValue) }
    }
}

public class MPSGraphFFTDescriptor: MPSGraphObject {
    public init() { super.init(Object(new: "MPSGraphFFTDescriptor")) }

    public var inverse: Bool {
        get { object.flag("inverse") }
        set { object.send("setInverse:", newValue) }
    }

    public var roundToOddHermitean: Bool {
        get { object.flag("roundToOddHermitean") }
        set { object.send("setRoundToOddHermitean:", newValue) }
    }

    public var scalingMode: MPSGraphFFTScalingMode {
        get { .init(rawValue: object.send("scalingMode"))! }
        set { object.send("setScalingMode:", newValue.rawValue) }
    }
}
