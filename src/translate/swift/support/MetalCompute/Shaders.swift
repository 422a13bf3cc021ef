import Metal

/// The .metal files of the folder Shaders. Each is compiled when it is first needed.
public enum Shaders {
    private static let lock = NSLock()
    private static var libraries: [String: any MTLLibrary] = [:]

    public static func library(_ file: String, on device: any MTLDevice) throws -> any MTLLibrary {
        try lock.withLock {
            if let library = libraries[file] { return library }
            // The kernels rely on IEEE arithmetic, and each of Metal's two settings defaults to fast.
            let options = MTLCompileOptions()
            options.languageVersion = .version3_2
            options.mathMode = .safe
            options.mathFloatingPointFunctions = .precise
            let source = String(cString: smeltShaderSource(file))
            let library = try device.makeLibrary(source: source, options: options)
            libraries[file] = library
            return library
        }
    }
}
