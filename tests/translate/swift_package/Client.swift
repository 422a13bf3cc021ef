// Another module, which uses the library that shapes.cu becomes.
import MetalCompute
import Shapes

let box = Box(sides: [3, 4], copies: 2)
let ruler = Ruler(1)
unit = 0.5
print(ruler.area(box), side(box, Axis.Y), Box().copies)
ruler.destroy()

var boxes: UnsafeMutablePointer<Box>! = nil
var areas: UnsafeMutablePointer<Float>! = nil
GPU.allocate(&boxes, bytes: MemoryLayout<Box>.stride, in: .managed)
GPU.allocate(&areas, bytes: MemoryLayout<Float>.stride, in: .managed)
boxes[0] = box
Kernels.measure(Launch(threadgroups: 1, threads: 1), boxes: boxes, areas: areas, unit: 3, count: 1)
GPU.synchronize()
print(areas[0])

print(try halvings(40), (try? halvings(0)) == nil)
