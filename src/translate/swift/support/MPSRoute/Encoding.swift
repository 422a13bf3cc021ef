// The functions through which the libraries reach MPS. MPSRouteInterface describes them.
import MPSRouteInterface
import Metal
import MetalCompute
import MetalPerformanceShaders
import MetalPerformanceShadersGraph

@_cdecl("smeltMpsSupports")
public func supports(_ pointer: UnsafeMutableRawPointer) -> Bool {
    let device: any MTLDevice = borrowMetalObject(pointer)
    return MPSSupportsMTLDevice(device) && !device.name.contains("Paravirtual")
}

@_cdecl("smeltMpsNewGraph")
public func newGraph(_ nodes: UnsafePointer<SmeltMpsNode>?, _ count: Int)
    -> UnsafeMutableRawPointer?
{
    autoreleasepool {
        Unmanaged<Graph>.passRetained(Graph(UnsafeBufferPointer(start: nodes, count: count)))
            .toOpaque()
    }
}

@_cdecl("smeltMpsDeleteGraph")
public func deleteGraph(_ graph: UnsafeMutableRawPointer) {
    autoreleasepool { Unmanaged<Graph>.fromOpaque(graph).release() }
}

@_cdecl("smeltMpsEncodeGraph")
public func encodeGraph(
    _ graph: UnsafeMutableRawPointer, _ commands: UnsafeMutableRawPointer,
    _ arrays: UnsafePointer<SmeltMpsArray>?, _ count: Int
) -> UnsafeMutableRawPointer? {
    let given: any MTLCommandBuffer = borrowMetalObject(commands)
    let current = Unmanaged<Graph>.fromOpaque(graph).takeUnretainedValue()
        .encode(to: given, UnsafeBufferPointer(start: arrays, count: count))
    return current.isEqual(given) ? nil : Unmanaged.passRetained(current as AnyObject).toOpaque()
}

extension Graph {
    /// Returns the command buffer in which to go on, since MPS may commit the one that it is given.
    fileprivate func encode(
        to commands: any MTLCommandBuffer, _ arrays: UnsafeBufferPointer<SmeltMpsArray>
    ) -> any MTLCommandBuffer {
        var feeds: [MPSGraphTensor: MPSGraphTensorData] = [:]
        var results = feeds
        for array in arrays {
            let data = MPSGraphTensorData(array.view(on: commands.device))
            if array.isResult {
                results[tensors[Int(array.node)]] = data
            } else {
                feeds[tensors[Int(array.node)]] = data
            }
        }

        // A higher level may move the work to the Neural Engine or the CPU.
        let compilation = MPSGraphCompilationDescriptor()
        compilation.optimizationLevel = .level0
        let execution = MPSGraphExecutionDescriptor()
        execution.compilationDescriptor = compilation

        let wrapper = MPSCommandBuffer(commandBuffer: commands)
        graph.encode(
            to: wrapper, feeds: feeds, targetOperations: nil, resultsDictionary: results,
            executionDescriptor: execution)
        return wrapper.rootCommandBuffer
    }
}

extension SmeltMpsArray {
    /// The caller's memory as MPS sees it, with no copy.
    fileprivate func view(on device: any MTLDevice) -> MPSNDArray {
        let shape = numbers(sizes, count: rank)
        let descriptor = MPSNDArrayDescriptor(
            dataType: MPSDataType(rawValue: type)!,
            shape: span == 0 ? shape : [NSNumber(value: span)])
        descriptor.preferPackedRows = true
        let array = MPSNDArray(buffer: storage(on: device), offset: offset, descriptor: descriptor)
        return span == 0
            ? array : array.arrayView(withShape: shape, strides: numbers(strides, count: rank))!
    }

    private func storage(on device: any MTLDevice) -> any MTLBuffer {
        if let buffer { return borrowMetalObject(buffer) }
        return device.makeBuffer(bytes: [value, 0, 0, 0], length: 16, options: .storageModeShared)!
    }
}
