// Builds the MPSGraph for a call of cuBLAS, cuDNN or cuFFT. The library has chosen the operations,
// checked MPS's limits, and will keep the graph for other calls of the same shapes.
import MPSRouteInterface
import MetalPerformanceShaders
import MetalPerformanceShadersGraph

final class Graph {
    let graph = MPSGraph()
    /// One for each node.
    private(set) var tensors: [MPSGraphTensor] = []

    init(_ nodes: UnsafeBufferPointer<SmeltMpsNode>) {
        for node in nodes { tensors.append(tensor(for: node)) }
    }

    private func tensor(for node: SmeltMpsNode) -> MPSGraphTensor {
        let inputs = elements(of: node.inputs)
        let list = numbers(node.list, count: node.listSize)
        var a: MPSGraphTensor { tensors[inputs[0]] }
        var b: MPSGraphTensor { tensors[inputs[1]] }
        var c: MPSGraphTensor { tensors[inputs[2]] }
        var type: MPSDataType { MPSDataType(rawValue: node.type)! }

        return switch node.method {
        case SmeltMpsPlaceholder: graph.placeholder(shape: list, dataType: type, name: nil)
        case SmeltMpsConstant: graph.constant(Double(node.value), dataType: type)
        case SmeltMpsCast: graph.cast(a, to: type, name: "cast")
        case SmeltMpsReshape: graph.reshape(a, shape: list, name: nil)
        case SmeltMpsBroadcast: graph.broadcast(a, shape: list, name: nil)
        case SmeltMpsPermute: graph.transpose(a, permutation: list, name: nil)
        case SmeltMpsSlice:
            graph.sliceTensor(
                a, dimension: list[0].intValue, start: list[1].intValue, length: list[2].intValue,
                name: nil)
        case SmeltMpsReverse: graph.reverse(a, axes: list, name: nil)

        case SmeltMpsRelu: graph.reLU(with: a, name: nil)
        case SmeltMpsSigmoid: graph.sigmoid(with: a, name: nil)
        case SmeltMpsTanh: graph.tanh(with: a, name: nil)
        case SmeltMpsExponent: graph.exponent(with: a, name: nil)
        case SmeltMpsLogarithm: graph.logarithm(with: a, name: nil)
        case SmeltMpsSquareRoot: graph.squareRoot(with: a, name: nil)
        case SmeltMpsAdd: graph.addition(a, b, name: nil)
        case SmeltMpsSubtract: graph.subtraction(a, b, name: nil)
        case SmeltMpsMultiply: graph.multiplication(a, b, name: nil)
        case SmeltMpsDivide: graph.division(a, b, name: nil)
        case SmeltMpsLess: graph.lessThan(a, b, name: nil)
        case SmeltMpsSelect: graph.select(predicate: a, trueTensor: b, falseTensor: c, name: nil)

        case SmeltMpsSum: graph.reductionSum(with: a, axes: list, name: nil)
        case SmeltMpsMaximum: graph.reductionMaximum(with: a, axes: list, name: nil)
        case SmeltMpsMean: graph.mean(of: a, axes: list, name: nil)
        case SmeltMpsVariance: graph.variance(of: a, mean: b, axes: list, name: nil)
        case SmeltMpsNormalize:
            graph.normalize(
                a, mean: b, variance: c, gamma: tensors[inputs[3]], beta: tensors[inputs[4]],
                epsilon: node.value, name: nil)
        case SmeltMpsSoftmax: graph.softMax(with: a, axis: list[0].intValue, name: nil)
        case SmeltMpsProduct: graph.matrixMultiplication(primary: a, secondary: b, name: nil)

        case SmeltMpsConvolution2D:
            graph.convolution2D(a, weights: b, descriptor: node.convolution2D, name: nil)
        case SmeltMpsConvolution2DDataGradient:
            graph.convolution2DDataGradient(
                a, weights: b, outputShape: list, forwardConvolutionDescriptor: node.convolution2D,
                name: nil)
        case SmeltMpsConvolution2DWeightsGradient:
            graph.convolution2DWeightsGradient(
                a, source: b, outputShape: list, forwardConvolutionDescriptor: node.convolution2D,
                name: nil)
        case SmeltMpsConvolution3D:
            graph.convolution3D(a, weights: b, descriptor: node.convolution3D, name: nil)
        case SmeltMpsMaxPooling:
            graph.maxPooling2D(withSourceTensor: a, descriptor: node.pooling, name: nil)
        case SmeltMpsAveragePooling:
            graph.avgPooling2D(withSourceTensor: a, descriptor: node.pooling, name: nil)
        case SmeltMpsAveragePoolingGradient:
            graph.avgPooling2DGradient(
                withGradientTensor: a, sourceTensor: b, descriptor: node.pooling, name: nil)

        case SmeltMpsFft: graph.fastFourierTransform(a, axes: list, descriptor: node.fft, name: nil)
        case SmeltMpsRealToHermitean:
            graph.realToHermiteanFFT(a, axes: list, descriptor: node.fft, name: nil)
        case SmeltMpsHermiteanToReal:
            graph.HermiteanToRealFFT(a, axes: list, descriptor: node.fft, name: nil)

        case SmeltMpsReluRnn, SmeltMpsTanhRnn:
            graph.singleGateRNN(
                a, recurrentWeight: b, inputWeight: c, bias: tensors[inputs[3]],
                initState: tensors[inputs[4]], descriptor: node.singleGate, name: nil)[0]
        case SmeltMpsLstm:
            graph.concatTensors(
                graph.LSTM(
                    a, recurrentWeight: b, inputWeight: c, bias: tensors[inputs[3]],
                    initState: tensors[inputs[4]], initCell: tensors[inputs[5]],
                    descriptor: node.lstm, name: nil),
                dimension: 2, name: nil)
        default: fatalError("MPSGraph has no method for the node \(node.method)")
        }
    }
}

extension SmeltMpsNode {
    fileprivate var convolution2D: MPSGraphConvolution2DOpDescriptor {
        MPSGraphConvolution2DOpDescriptor(
            strideInX: Int(x.stride), strideInY: Int(y.stride),
            dilationRateInX: Int(x.dilation), dilationRateInY: Int(y.dilation), groups: Int(groups),
            paddingLeft: Int(x.padding), paddingRight: Int(x.padding),
            paddingTop: Int(y.padding), paddingBottom: Int(y.padding),
            paddingStyle: .explicit, dataLayout: .NCHW, weightsLayout: .OIHW)!
    }

    fileprivate var convolution3D: MPSGraphConvolution3DOpDescriptor {
        MPSGraphConvolution3DOpDescriptor(
            strideInX: Int(x.stride), strideInY: Int(y.stride), strideInZ: Int(z.stride),
            dilationRateInX: Int(x.dilation), dilationRateInY: Int(y.dilation),
            dilationRateInZ: Int(z.dilation), groups: Int(groups),
            paddingLeft: Int(x.padding), paddingRight: Int(x.padding),
            paddingTop: Int(y.padding), paddingBottom: Int(y.padding),
            paddingFront: Int(z.padding), paddingBack: Int(z.padding),
            paddingStyle: .explicit, dataLayout: .NCDHW, weightsLayout: .OIDHW)!
    }

    fileprivate var pooling: MPSGraphPooling2DOpDescriptor {
        let descriptor = MPSGraphPooling2DOpDescriptor(
            kernelWidth: Int(x.size), kernelHeight: Int(y.size),
            strideInX: Int(x.stride), strideInY: Int(y.stride),
            dilationRateInX: Int(x.dilation), dilationRateInY: Int(y.dilation),
            paddingLeft: Int(x.padding), paddingRight: Int(x.padding),
            paddingTop: Int(y.padding), paddingBottom: Int(y.padding),
            paddingStyle: .explicit, dataLayout: .NCHW)!
        descriptor.includeZeroPadToAverage = includesPadding != 0
        return descriptor
    }

    fileprivate var singleGate: MPSGraphSingleGateRNNDescriptor {
        let descriptor = MPSGraphSingleGateRNNDescriptor()
        descriptor.activation = method == SmeltMpsReluRnn ? .relu : .tanh
        return descriptor
    }

    fileprivate var lstm: MPSGraphLSTMDescriptor {
        let descriptor = MPSGraphLSTMDescriptor()
        descriptor.produceCell = true
        return descriptor
    }

    fileprivate var fft: MPSGraphFFTDescriptor {
        let descriptor = MPSGraphFFTDescriptor()
        descriptor.inverse = isInverse != 0
        descriptor.roundToOddHermitean = roundsToOdd != 0
        descriptor.scalingMode = .none
        return descriptor
    }
}

/// Swift sees a C array as a tuple.
private func elements<Tuple>(of tuple: Tuple) -> [Int] {
    withUnsafeBytes(of: tuple) { $0.bindMemory(to: Int32.self).map(Int.init) }
}

func numbers<Tuple>(_ tuple: Tuple, count: Int32) -> [NSNumber] {
    elements(of: tuple).prefix(Int(count)).map { NSNumber(value: $0) }
}
