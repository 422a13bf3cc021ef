// What a user might add to the package that extended.cu becomes.
import Metal
import MetalCompute

private let four = Launch(threadgroups: 1, threads: 4)

private func show(_ label: String, _ values: UnsafeMutablePointer<Int32>) {
    var copy = [Int32](repeating: 0, count: 4)
    GPU.copy(to: &copy, from: values, count: 4)
    print(label, copy, GPU.takeLastError().name)
}

private func launchers(_ values: UnsafeMutablePointer<Int32>) {
    GPU.copy(to: values, from: [1, 2, 3, 4], count: 4, .hostToDevice)
    Symbols.offsets.write(from: [Int32(500)], bytes: 4, offset: 4)
    Kernels.addOffsets(four, values: values, count: 4)
    show("symbol", values)

    Kernels.reverse(Launch(threadgroups: 1, threads: 4, sharedBytes: 16), values: values, gap: 1)
    show("shared", values)
    Kernels.reverse(Launch(threadgroups: 1, threads: 4, sharedBytes: 40000), values: values, gap: 3000)
    show("past the chip", values)
    Kernels.addOffsets(Launch(threadgroups: 1, threads: 4, sharedBytes: 40000), values: values, count: 1)
    show("unused", values)

    var line = Line()
    (line.tag, line.slope) = (3, 2)
    Kernels.evaluate(four, shift: 100, line: line, negate: true, values: values)
    show("aligned", values)
    Kernels.announce(Launch(threadgroups: 1, threads: 1), values: values)
    GPU.synchronize()

    for launch in [
        Launch(threadgroups: 1, threads: 65), Launch(threadgroups: 0, threads: 1),
        Launch(threadgroups: 1, threads: Size(-1, -1, -1)), Launch(threadgroups: 1, threads: 1, sharedBytes: -1),
    ] {
        Kernels.evaluate(launch, shift: 0, line: line, negate: false, values: values)
        print("refused", GPU.takeLastError() != .success)
    }
    show("untouched", values)
}

private func ownKernel(_ values: UnsafeMutablePointer<Int32>) {
    let triple = Kernel("triple", in: "own.metal")
    let pinned = GPU.allocate(Int32.self, count: 4, in: .pinned)!
    pinned.update(from: [1, 2, 3, 4], count: 4)
    var arguments = Arguments()
    arguments.append(pointer: pinned)

    let stream = GPUStream(flags: .nonBlocking)
    var graph: cudaGraph_t?
    var executable: cudaGraphExec_t?
    cudaStreamBeginCapture(stream.handle, cudaStreamCaptureModeGlobal)
    triple.dispatch(Launch(threadgroups: 1, threads: 4, on: stream), arguments)
    cudaStreamEndCapture(stream.handle, &graph)
    cudaGraphInstantiateWithFlags(&executable, graph, 0)
    for _ in 0..<2 { cudaGraphLaunch(executable, stream.handle) }
    stream.copy(to: values, from: pinned, count: 4)

    let done = GPUEvent(flags: .disableTiming)
    done.record(on: stream)
    GPUStream.default.wait(for: done)
    show("graph", values)
}

private func ownCommands(_ values: UnsafeMutablePointer<Int32>) throws {
    let device = GPU.device!
    let function = try Shaders.library("own.metal", on: device).makeFunction(name: "increment")!
    let pipeline = try device.makeComputePipelineState(function: function)
    let (buffer, offset) = GPU.buffer(at: values + 1)!
    try GPUStream.default.encode("increment") { commands in
        let encoder = commands.makeComputeCommandEncoder()!
        encoder.setComputePipelineState(pipeline)
        encoder.setBuffer(buffer, offset: offset, index: 0)
        encoder.dispatchThreads(MTLSize(Size(2)), threadsPerThreadgroup: MTLSize(Size(2)))
        encoder.endEncoding()
    }.check()
    show("commands", values)
    try GPU.free(values + 1).check()
}

@_cdecl("runExtension")
public func extensionEntry() {
    print("too much", GPU.allocate(Int32.self, count: 1 << 50) == nil, GPU.takeLastError().name)
    let values = GPU.allocate(Int32.self, count: 4)!
    launchers(values)
    ownKernel(values)
    do { try ownCommands(values) } catch { print("thrown", (error as! GPUError).status.name) }
}
