// The methods of MPSGraph that the stand-in offers. README.md gives each name's source.
@_spi(StandIn) import Metal
@_exported @_spi(StandIn) import MetalPerformanceShaders

public class MPSGraph: MPSGraphObject {
    public init() { super.init(Object(new: "MPSGraph")) }

    public func encode(
        to commandBuffer: MPSCommandBuffer, feeds: [MPSGraphTensor: MPSGraphTensorData],
        targetOperations: [MPSGraphOperation]?,
        resultsDictionary: [MPSGraphTensor: MPSGraphTensorData],
        executionDescriptor: MPSGraphExecutionDescriptor?
    ) {
        object.send(
            "encodeToCommandBuffer:feeds:targetOperations:resultsDictionary:executionDescriptor:",
            commandBuffer.object, feeds, targetOperations, resultsDictionary, executionDescriptor)
    }

    public func constant(_ scalar: Double, dataType: MPSDataType) -> MPSGraphTensor {
        typealias Method = @convention(c) (UInt, UInt, Double, UInt32) -> UInt
        return object.with("constantWithScalar:dataType:", as: Method.self) {
            MPSGraphTensor(Object(borrowing: $0($1, $2, scalar, dataType.rawValue))!)
        }
    }

    public func normalize(
        _ tensor: MPSGraphTensor, mean: MPSGraphTensor, variance: MPSGraphTensor,
        gamma: MPSGraphTensor?,
        beta: MPSGraphTensor?, epsilon: Float, name: String?
    ) -> MPSGraphTensor {
        typealias Method =
            @convention(c) (UInt, UInt, UInt, UInt, UInt, UInt, UInt, Float, UInt) -> UInt
        let selector =
            "normalizationWithTensor:meanTensor:varianceTensor:gammaTensor:betaTensor:epsilon:name:"
        return object.with(selector, as: Method.self) {
            let result = $0(
                $1, $2, tensor.word, mean.word, variance.word, gamma.word, beta.word, epsilon,
                name.word)
            return MPSGraphTensor(Object(borrowing: result)!)
        }
    }

    public func placeholder(shape: [NSNumber]?, dataType: MPSDataType, name: String?)
        -> MPSGraphTensor
    {
        result("placeholderWithShape:dataType:name:", shape, UInt(dataType.rawValue), name)
    }

    public func cast(_ tensor: MPSGraphTensor, to type: MPSDataType, name: String?)
        -> MPSGraphTensor
    {
        result("castTensor:toType:name:", tensor, UInt(type.rawValue), name)
    }

    public func reshape(_ tensor: MPSGraphTensor, shape: [NSNumber], name: String?)
        -> MPSGraphTensor
    {
        result("reshapeTensor:withShape:name:", tensor, shape, name)
    }

    public func broadcast(_ tensor: MPSGraphTensor, shape: [NSNumber], name: String?)
        -> MPSGraphTensor
    {
        result("broadcastTensor:toShape:name:", tensor, shape, name)
    }

    public func transpose(_ tensor: MPSGraphTensor, permutation: [NSNumber], name: String?)
        -> MPSGraphTensor
    {
        result("transposeTensor:permutation:name:", tensor, permutation, name)
    }

    public func reverse(_ tensor: MPSGraphTensor, axes: [NSNumber], name: String?) -> MPSGraphTensor
    {
        result("reverseTensor:axes:name:", tensor, axes, name)
    }

    public func reLU(with tensor: MPSGraphTensor, name: String?) -> MPSGraphTensor {
        result("reLUWithTensor:name:", tensor, name)
    }

    public func sigmoid(with tensor: MPSGraphTensor, name: String?) -> MPSGraphTensor {
        result("sigmoidWithTensor:name:", tensor, name)
    }

    public func tanh(with tensor: MPSGraphTensor, name: String?) -> MPSGraphTensor {
        result("tanhWithTensor:name:", tensor, name)
    }

    public func exponent(with tensor: MPSGraphTensor, name: String?) -> MPSGraphTensor {
        result("exponentWithTensor:name:", tensor, name)
    }

    public func logarithm(with tensor: MPSGraphTensor, name: String?) -> MPSGraphTensor {
        result("logarithmWithTensor:name:", tensor, name)
    }

    public func squareRoot(with tensor: MPSGraphTensor, name: String?) -> MPSGraphTensor {
        result("squareRootWithTensor:name:", tensor, name)
    }

    public func addition(_ primary: MPSGraphTensor, _ secondary: MPSGraphTensor, name: String?)
        -> MPSGraphTensor
    {
        result("additionWithPrimaryTensor:secondaryTensor:name:", primary, secondary, name)
    }

    public func subtraction(_ primary: MPSGraphTensor, _ secondary: MPSGraphTensor, name: String?)
        -> MPSGraphTensor
    {
        result("subtractionWithPrimaryTensor:secondaryTensor:name:", primary, secondary, name)
    }

    public func multiplication(
        _ primary: MPSGraphTensor, _ secondary: MPSGraphTensor, name: String?
    ) -> MPSGraphTensor {
        result("multiplicationWithPrimaryTensor:secondaryTensor:name:", primary, secondary, name)
    }

    public func division(_ primary: MPSGraphTensor, _ secondary: MPSGraphTensor, name: String?)
        -> MPSGraphTensor
    {
        result("divisionWithPrimaryTensor:secondaryTensor:name:", primary, secondary, name)
    }

    public func lessThan(_ primary: MPSGraphTensor, _ secondary: MPSGraphTensor, name: String?)
        -> MPSGraphTensor
    {
        result("lessThanWithPrimaryTensor:secondaryTensor:name:", primary, secondary, name)
    }

    public func select(
        predicate: MPSGraphTensor, trueTensor: MPSGraphTensor, falseTensor: MPSGraphTensor,
        name: String?
    ) -> MPSGraphTensor {
        result(
            "selectWithPredicateTensor:truePredicateTensor:falsePredicateTensor:name:", predicate,
            trueTensor, falseTensor, name)
    }

    public func reductionSum(with tensor: MPSGraphTensor, axes: [NSNumber]?, name: String?)
        -> MPSGraphTensor
    {
        result("reductionSumWithTensor:axes:name:", tensor, axes, name)
    }

    public func reductionMaximum(with tensor: MPSGraphTensor, axes: [NSNumber]?, name: String?)
        -> MPSGraphTensor
    {
        result("reductionMaximumWithTensor:axes:name:", tensor, axes, name)
    }

    public func mean(of tensor: MPSGraphTensor, axes: [NSNumber], name: String?) -> MPSGraphTensor {
        result("meanOfTensor:axes:name:", tensor, axes, name)
    }

    public func variance(
        of tensor: MPSGraphTensor, mean: MPSGraphTensor, axes: [NSNumber], name: String?
    ) -> MPSGraphTensor {
        result("varianceOfTensor:meanTensor:axes:name:", tensor, mean, axes, name)
    }

    public func softMax(with tensor: MPSGraphTensor, axis: Int, name: String?) -> MPSGraphTensor {
        result("softMaxWithTensor:axis:name:", tensor, axis, name)
    }

    public func matrixMultiplication(
        primary: MPSGraphTensor, secondary: MPSGraphTensor, name: String?
    ) -> MPSGraphTensor {
        result(
            "matrixMultiplicationWithPrimaryTensor:secondaryTensor:name:", primary, secondary, name)
    }

    public func convolution2D(
        _ source: MPSGraphTensor, weights: MPSGraphTensor,
        descriptor: MPSGraphConvolution2DOpDescriptor, name: String?
    ) -> MPSGraphTensor {
        result(
            "convolution2DWithSourceTensor:weightsTensor:descriptor:name:", source, weights,
            descriptor, name)
    }

    public func convolution2DDataGradient(
        _ gradient: MPSGraphTensor, weights: MPSGraphTensor, outputShape: [NSNumber],
        forwardConvolutionDescriptor descriptor: MPSGraphConvolution2DOpDescriptor, name: String?
    ) -> MPSGraphTensor {
        result(
            "convolution2DDataGradientWithIncomingGradientTensor:weightsTensor:outputShape:forwardConvolutionDescriptor:name:",
            gradient, weights, outputShape, descriptor, name)
    }

    public func convolution2DWeightsGradient(
        _ gradient: MPSGraphTensor, source: MPSGraphTensor, outputShape: [NSNumber],
        forwardConvolutionDescriptor descriptor: MPSGraphConvolution2DOpDescriptor, name: String?
    ) -> MPSGraphTensor {
        result(
            "convolution2DWeightsGradientWithIncomingGradientTensor:sourceTensor:outputShape:forwardConvolutionDescriptor:name:",
            gradient, source, outputShape, descriptor, name)
    }

    public func convolution3D(
        _ source: MPSGraphTensor, weights: MPSGraphTensor,
        descriptor: MPSGraphConvolution3DOpDescriptor, name: String?
    ) -> MPSGraphTensor {
        result(
            "convolution3DWithSourceTensor:weightsTensor:descriptor:name:", source, weights,
            descriptor, name)
    }

    public func maxPooling2D(
        withSourceTensor source: MPSGraphTensor, descriptor: MPSGraphPooling2DOpDescriptor,
        name: String?
    ) -> MPSGraphTensor {
        result("maxPooling2DWithSourceTensor:descriptor:name:", source, descriptor, name)
    }

    public func avgPooling2D(
        withSourceTensor source: MPSGraphTensor, descriptor: MPSGraphPooling2DOpDescriptor,
        name: String?
    ) -> MPSGraphTensor {
        result("avgPooling2DWithSourceTensor:descriptor:name:", source, descriptor, name)
    }

    public func avgPooling2DGradient(
        withGradientTensor gradient: MPSGraphTensor, sourceTensor source: MPSGraphTensor,
        descriptor: MPSGraphPooling2DOpDescriptor, name: String?
    ) -> MPSGraphTensor {
        result(
            "avgPooling2DGradientWithGradientTensor:sourceTensor:descriptor:name:", gradient,
            source, descriptor, name)
    }

    public func fastFourierTransform(
        _ tensor: MPSGraphTensor, axes: [NSNumber], descriptor: MPSGraphFFTDescriptor, name: String?
    ) -> MPSGraphTensor {
        result(
            "fastFourierTransformWithTensor:axes:descriptor:name:", tensor, axes, descriptor, name)
    }

    public func realToHermiteanFFT(
        _ tensor: MPSGraphTensor, axes: [NSNumber], descriptor: MPSGraphFFTDescriptor, name: String?
    ) -> MPSGraphTensor {
        result("realToHermiteanFFTWithTensor:axes:descriptor:name:", tensor, axes, descriptor, name)
    }

    public func HermiteanToRealFFT(
        _ tensor: MPSGraphTensor, axes: [NSNumber], descriptor: MPSGraphFFTDescriptor, name: String?
    ) -> MPSGraphTensor {
        result("HermiteanToRealFFTWithTensor:axes:descriptor:name:", tensor, axes, descriptor, name)
    }

    public func sliceTensor(
        _ tensor: MPSGraphTensor, dimension: Int, start: Int, length: Int, name: String?
    ) -> MPSGraphTensor {
        result("sliceTensor:dimension:start:length:name:", tensor, dimension, start, length, name)
    }

    public func concatTensors(_ tensors: [MPSGraphTensor], dimension: Int, name: String?)
        -> MPSGraphTensor
    {
        result("concatTensors:dimension:name:", tensors, dimension, name)
    }

    public func singleGateRNN(
        _ source: MPSGraphTensor, recurrentWeight: MPSGraphTensor, inputWeight: MPSGraphTensor?,
        bias: MPSGraphTensor?, initState: MPSGraphTensor?,
        descriptor: MPSGraphSingleGateRNNDescriptor, name: String?
    ) -> [MPSGraphTensor] {
        results(
            "singleGateRNNWithSourceTensor:recurrentWeight:inputWeight:bias:initState:descriptor:name:",
            source, recurrentWeight, inputWeight, bias, initState, descriptor, name)
    }

    public func LSTM(
        _ source: MPSGraphTensor, recurrentWeight: MPSGraphTensor, inputWeight: MPSGraphTensor?,
        bias: MPSGraphTensor?, initState: MPSGraphTensor?, initCell: MPSGraphTensor?,
        descriptor: MPSGraphLSTMDescriptor, name: String?
    ) -> [MPSGraphTensor] {
        results(
            "LSTMWithSourceTensor:recurrentWeight:inputWeight:bias:initState:initCell:descriptor:name:",
            source, recurrentWeight, inputWeight, bias, initState, initCell, descriptor, name)
    }

    private func results(_ selector: String, _ arguments: any Word...) -> [MPSGraphTensor] {
        let array = object.object(selector, arguments)!
        return (0..<array.integer("count")).map {
            MPSGraphTensor(array.object("objectAtIndex:", $0)!)
        }
    }

    private func result(_ selector: String, _ arguments: any Word...) -> MPSGraphTensor {
        MPSGraphTensor(object.object(selector, arguments)!)
    }
}
