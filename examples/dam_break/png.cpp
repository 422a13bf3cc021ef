// Each row is stored as its difference from the row above. That leaves long runs of one byte, which
// deflate's fixed Huffman code (RFC 1951) packs well enough.
#include "png.h"

#include "output.h"

namespace {

using Bytes = std::vector<uint8_t>;

class BitWriter {
 public:
  /// Lowest bit first.
  void number(unsigned value, int bits) {
    for (int bit = 0; bit < bits; ++bit) put((value >> bit) & 1);
  }

  /// Highest bit first.
  void code(unsigned value, int bits) {
    for (int bit = bits - 1; bit >= 0; --bit) put((value >> bit) & 1);
  }

  const std::string& bytes() const { return bytes_; }

 private:
  void put(unsigned bit) {
    if (count_ % 8 == 0) bytes_ += '\0';
    bytes_.back() = static_cast<char>(bytes_.back() | (bit << (count_++ % 8)));
  }

  std::string bytes_;
  size_t count_ = 0;
};

constexpr unsigned endOfBlock = 256;
constexpr unsigned shortestRepeat = 3;
constexpr unsigned longestRepeat = 257;

void writeSymbol(BitWriter& out, unsigned symbol) {
  if (symbol < 144) {
    out.code(0x30 + symbol, 8);
  } else if (symbol < 256) {
    out.code(0x190 + symbol - 144, 9);
  } else if (symbol < 280) {
    out.code(symbol - 256, 7);
  } else {
    out.code(0xc0 + symbol - 280, 8);
  }
}

/// Repeats the last byte.
void writeRepeat(BitWriter& out, unsigned length) {
  const unsigned excess = length - shortestRepeat;
  int extraBits = 0;
  while ((excess >> extraBits) >= 8) ++extraBits;
  writeSymbol(out, endOfBlock + 1 + 4 * extraBits + (excess >> extraBits));
  out.number(excess, extraBits);
  out.code(0, 5);  // A distance of one.
}

std::string deflate(const Bytes& data) {
  BitWriter out;
  out.number(0b011, 3);  // The last block, with the fixed code.
  for (size_t i = 0; i < data.size();) {
    const uint8_t byte = data[i++];
    writeSymbol(out, byte);
    unsigned run = 0;
    while (run < longestRepeat && i + run < data.size() && data[i + run] == byte) ++run;
    if (run >= shortestRepeat) {
      writeRepeat(out, run);
      i += run;
    }
  }
  writeSymbol(out, endOfBlock);
  return out.bytes();
}

unsigned adler32(const Bytes& data) {
  unsigned low = 1;
  unsigned high = 0;
  for (const uint8_t byte : data) {
    low = (low + byte) % 65521;
    high = (high + low) % 65521;
  }
  return (high << 16) | low;
}

unsigned crc32(const std::string& bytes) {
  unsigned crc = ~0U;
  for (const char byte : bytes) {
    crc ^= static_cast<uint8_t>(byte);
    for (int bit = 0; bit < 8; ++bit) crc = (crc >> 1) ^ (crc & 1 ? 0xedb88320 : 0);
  }
  return ~crc;
}

Bytes rowDifferences(const Image& image) {
  constexpr uint8_t upFilter = 2;
  const size_t rowBytes = 3 * static_cast<size_t>(image.width);
  Bytes rows;
  for (size_t i = 0; i < image.rgb.size(); ++i) {
    if (i % rowBytes == 0) rows.push_back(upFilter);
    rows.push_back(image.rgb[i] - (i < rowBytes ? 0 : image.rgb[i - rowBytes]));
  }
  return rows;
}

void appendChunk(std::string& file, const std::string& type, const std::string& data) {
  appendBigEndian(file, data.size());
  file += type + data;
  appendBigEndian(file, crc32(type + data));
}

}  // namespace

std::string encodePng(const Image& image) {
  std::string header;
  appendBigEndian(header, image.width);
  appendBigEndian(header, image.height);
  header += {8, 2, 0, 0, 0};  // Eight bits each of red, green and blue; not interlaced.

  const Bytes rows = rowDifferences(image);
  std::string zlibStream = "\x78\x01" + deflate(rows);
  appendBigEndian(zlibStream, adler32(rows));

  std::string file = "\x89PNG\r\n\x1a\n";
  appendChunk(file, "IHDR", header);
  appendChunk(file, "IDAT", zlibStream);
  appendChunk(file, "IEND", "");
  return file;
}
