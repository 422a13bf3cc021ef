// The encoding is little-endian and unpadded: a Header, then the fields in the order that
// `transfer` lists them. A list or string is its 64-bit length, then its elements. Code bytes are
// an index among the distinct blobs so far; the next unused index is followed by the new blob.
#include "image/image.h"

#include <bit>
#include <concepts>
#include <cstring>
#include <string_view>
#include <type_traits>
#include <unordered_map>

#include "image/launch_abi.h"

namespace smelt::image {
namespace {

static_assert(std::endian::native == std::endian::little);

/// Of all forms of all kernels, in which equal code counts each time.
constexpr uint64_t maxCodeBytes = uint64_t{1} << 32;

/// CUDA allows 32,764 bytes of parameters.
constexpr uint32_t maxArgumentBytes = 1U << 16;

struct Header {
  uint32_t magic = 0x544c4d53;  // "SMLT"
  uint32_t version = formatVersion;
  uint64_t size = 0;
};

template <class T, class Record>
concept Is = std::same_as<std::remove_const_t<T>, Record>;

template <class T>
concept Scalar = std::is_integral_v<T> || std::is_enum_v<T>;

void transfer(auto& archive, Is<Code> auto& code) {
  archive(code.format, code.features, code.inlineArgumentBytes, code.readsArgumentsFromMemory,
          code.fixedSharedBytes, code.sharedBytesPerThread, code.takesLocks,
          code.sharedInWorkspace);
  archive.blob(code.bytes);
}

void transfer(auto& archive, Is<Parameter> auto& parameter) {
  archive(parameter.offset, parameter.size);
}

void transfer(auto& archive, Is<Kernel> auto& kernel) {
  archive(kernel.name, kernel.parameters, kernel.argumentBytes, kernel.staticSharedBytes,
          kernel.localBytes, kernel.maxThreadsPerBlock, kernel.writesLog, kernel.usesHeap,
          kernel.meetsHost, kernel.spins, kernel.ignoresDynamicShared, kernel.gridBytesPerBlock,
          kernel.gridBytesPerThread, kernel.gridPhases, kernel.runsInWindows,
          kernel.startTimeOffset, kernel.forms);
}

void transfer(auto& archive, Is<Symbol> auto& symbol) {
  archive(symbol.name, symbol.offset, symbol.size);
}

void transfer(auto& archive, Is<Image> auto& image) {
  auto& globals = image.globals;
  archive(image.kernels, globals.size, globals.initial, globals.relocations, globals.symbols);
}

void check(bool condition, const char* problem) {
  if (!condition) throw FormatError(std::string("the kernel image is damaged: ") + problem);
}

class Writer {
 public:
  void operator()(const auto&... fields) { (write(fields), ...); }

  void blob(const std::vector<std::byte>& bytes) {
    const std::string_view key(reinterpret_cast<const char*>(bytes.data()), bytes.size());
    const auto [entry, isNew] = blobs_.try_emplace(key, blobs_.size());
    write(entry->second);
    if (isNew) write(bytes);
  }

  std::vector<std::byte> finish() && {
    const Header header{.size = output_.size()};
    std::memcpy(output_.data(), &header, sizeof header);
    return std::move(output_);
  }

 private:
  template <class T>
  void write(const T& field) {
    if constexpr (Scalar<T>) {
      append(&field, sizeof field);
    } else if constexpr (requires { typename T::value_type; }) {
      write(uint64_t{field.size()});
      if constexpr (Scalar<typename T::value_type>) {
        append(field.data(), field.size() * sizeof(typename T::value_type));
      } else {
        for (const auto& element : field) write(element);
      }
    } else {
      transfer(*this, field);
    }
  }

  void append(const void* data, size_t size) {
    const auto* bytes = static_cast<const std::byte*>(data);
    output_.insert(output_.end(), bytes, bytes + size);
  }

  std::vector<std::byte> output_ = std::vector<std::byte>(sizeof(Header));
  std::unordered_map<std::string_view, uint64_t> blobs_;
};

class Reader {
 public:
  explicit Reader(std::span<const std::byte> input) : input_(input) {}

  void operator()(auto&... fields) { (read(fields), ...); }

  /// Copies nothing yet: a small image may name one blob very many times.
  void blob(std::vector<std::byte>&) {
    const auto index = next<uint64_t>();
    if (index == blobs_.size()) blobs_.push_back(take(next<uint64_t>()));
    check(index < blobs_.size(), "it names code that it does not hold");
    codeBytes_ += named_.emplace_back(blobs_[index]).size();
    check(codeBytes_ <= maxCodeBytes, "it has more than 4 GiB of code");
  }

  void copyBlobsTo(Image& image) const {
    auto blob = named_.begin();
    for (Kernel& kernel : image.kernels) {
      for (Code& code : kernel.forms) {
        code.bytes.assign(blob->begin(), blob->end());
        ++blob;
      }
    }
  }

  bool atEnd() const { return input_.empty(); }

 private:
  void read(bool& field) { field = next<uint8_t>() != 0; }

  void read(std::vector<std::byte>& field) {
    const auto bytes = take(next<uint64_t>());
    field.assign(bytes.begin(), bytes.end());
  }

  template <class T>
  void read(T& field) {
    if constexpr (Scalar<T>) {
      field = next<T>();
    } else if constexpr (requires { typename T::value_type; }) {
      // Growing one by one means that a damaged count runs out of input, not of memory.
      for (auto count = next<uint64_t>(); count > 0; --count) {
        field.push_back({});
        read(field.back());
      }
    } else {
      transfer(*this, field);
    }
  }

  template <Scalar T>
  T next() {
    T value;
    std::memcpy(&value, take(sizeof value).data(), sizeof value);
    return value;
  }

  std::span<const std::byte> take(uint64_t size) {
    check(size <= input_.size(), "it is cut short");
    const auto taken = input_.first(size);
    input_ = input_.subspan(size);
    return taken;
  }

  std::span<const std::byte> input_;
  std::vector<std::span<const std::byte>> blobs_;
  std::vector<std::span<const std::byte>> named_;
  uint64_t codeBytes_ = 0;
};

bool fits(uint64_t offset, uint64_t size, uint64_t limit) {
  return offset <= limit && size <= limit - offset;
}

/// Checks every offset that the runtime will read or write through.
void validate(const Image& image) {
  for (const Kernel& kernel : image.kernels) {
    check(kernel.argumentBytes >= sizeof(LaunchHeader), "an argument block has no header");
    check(kernel.argumentBytes <= maxArgumentBytes, "an argument block is larger than 64 KiB");
    for (const Code& code : kernel.forms) {
      check(code.inlineArgumentBytes <= kernel.argumentBytes,
            "a kernel reads more than its argument block");
    }
    check(fits(kernel.startTimeOffset, sizeof(uint64_t), kernel.argumentBytes),
          "the starting time lies outside its argument block");
    for (const Parameter& parameter : kernel.parameters) {
      check(fits(parameter.offset, parameter.size, kernel.argumentBytes),
            "a parameter lies outside its argument block");
    }
  }
  const Globals& globals = image.globals;
  check(globals.initial.size() <= globals.size, "the initial data is too long");
  for (const uint64_t offset : globals.relocations) {
    check(fits(offset, sizeof(uint64_t), globals.size), "a relocation lies outside the globals");
  }
  for (const Symbol& symbol : globals.symbols) {
    check(fits(symbol.offset, symbol.size, globals.size), "a symbol lies outside the globals");
  }
}

}  // namespace

std::vector<std::byte> encode(const Image& image) {
  Writer writer;
  writer(image);
  return std::move(writer).finish();
}

size_t encodedSize(const void* start) {
  Header header;
  std::memcpy(&header, start, sizeof header);
  if (header.magic != Header().magic) {
    throw FormatError("the device code was not compiled by smeltcc");
  }
  if (header.version != formatVersion) {
    throw FormatError("the kernel image has format " + std::to_string(header.version) +
                      ", but this runtime reads format " + std::to_string(formatVersion));
  }
  check(header.size >= sizeof header, "its length is wrong");
  return header.size;
}

Image decode(std::span<const std::byte> bytes) {
  check(bytes.size() >= sizeof(Header), "it is cut short");
  const size_t size = encodedSize(bytes.data());
  check(size <= bytes.size(), "it is cut short");
  Reader reader(bytes.first(size).subspan(sizeof(Header)));
  Image image;
  reader(image);
  check(reader.atEnd(), "its length is wrong");
  validate(image);
  reader.copyBlobsTo(image);
  return image;
}

}  // namespace smelt::image
