/// Parts of <algorithm> and <numeric>. An iterator is a pointer.
public enum Algorithm {
    public typealias Position<T> = UnsafeMutablePointer<T>

    static func elements<T>(_ first: Position<T>?, _ last: Position<T>?)
        -> UnsafeMutableBufferPointer<T>
    {
        .init(start: first, count: first == last ? 0 : last! - first!)
    }

    public static func clamp<T: Comparable>(_ value: T, _ low: T, _ high: T) -> T {
        value < low ? low : high < value ? high : value
    }

    public static func least<T: Comparable>(_ values: [T]) -> T {
        values.dropFirst().reduce(values[0], min)
    }
    public static func greatest<T: Comparable>(_ values: [T]) -> T {
        values.dropFirst().reduce(values[0], larger)
    }

    public static func sort<T: Comparable>(_ first: Position<T>?, _ last: Position<T>?) {
        sort(first, last, by: <)
    }

    /// Equal elements keep their order.
    public static func sort<T>(
        _ first: Position<T>?, _ last: Position<T>?, by precedes: (T, T) -> Bool
    ) {
        var all = elements(first, last)
        all.sort(by: precedes)
    }

    public static func reverse<T>(_ first: Position<T>?, _ last: Position<T>?) {
        var all = elements(first, last)
        all.reverse()
    }

    public static func fill<T>(_ first: Position<T>?, _ last: Position<T>?, with value: T) {
        elements(first, last).update(repeating: value)
    }

    @discardableResult
    public static func fill<T>(_ first: Position<T>?, count: Int, with value: T) -> Position<T>! {
        let last = first?.advanced(by: max(count, 0))
        fill(first, last, with: value)
        return last
    }

    @discardableResult
    public static func copy<T>(_ first: Position<T>?, _ last: Position<T>?, to target: Position<T>?)
        -> Position<T>!
    {
        let all = elements(first, last)
        if let first { target?.update(from: first, count: all.count) }
        return target?.advanced(by: all.count)
    }

    public static func equal<T: Equatable>(
        _ first: Position<T>?, _ last: Position<T>?, _ other: Position<T>?
    ) -> Bool {
        let all = elements(first, last)
        return all.elementsEqual(UnsafeBufferPointer(start: other, count: all.count))
    }

    public static func leastElement<T: Comparable>(_ first: Position<T>?, _ last: Position<T>?)
        -> Position<T>!
    {
        let all = elements(first, last)
        return first?.advanced(by: all.indices.reduce(0) { all[$1] < all[$0] ? $1 : $0 })
    }

    public static func greatestElement<T: Comparable>(_ first: Position<T>?, _ last: Position<T>?)
        -> Position<T>!
    {
        let all = elements(first, last)
        return first?.advanced(by: all.indices.reduce(0) { all[$0] < all[$1] ? $1 : $0 })
    }

    public static func generate<T>(_ first: Position<T>?, _ last: Position<T>?, with next: () -> T)
    {
        let all = elements(first, last)
        for index in all.indices { all[index] = next() }
    }

    public static func count<T>(
        _ first: Position<T>?, _ last: Position<T>?, where test: (T) -> Bool
    ) -> Int {
        elements(first, last).count(where: test)
    }

    public static func all<T>(
        _ first: Position<T>?, _ last: Position<T>?, satisfy test: (T) -> Bool
    ) -> Bool {
        elements(first, last).allSatisfy(test)
    }

    public static func any<T>(
        _ first: Position<T>?, _ last: Position<T>?, satisfies test: (T) -> Bool
    ) -> Bool {
        elements(first, last).contains(where: test)
    }

    public static func accumulate<T, Sum>(
        _ first: Position<T>?, _ last: Position<T>?, from start: Sum, with add: (Sum, T) -> Sum
    ) -> Sum {
        elements(first, last).reduce(start, add)
    }

    public static func iota<T, Count>(
        _ first: Position<T>?, _ last: Position<T>?, from start: Count, next: (Count) -> Count,
        as element: (Count) -> T
    ) {
        var count = start
        generate(first, last) {
            defer { count = next(count) }
            return element(count)
        }
    }
}
