// C++17 in device code, with the same result as on the host.
// flags: --expt-relaxed-constexpr
#include <algorithm>
#include <array>
#include <cstring>
#include <new>
#include <utility>

#include "compare.h"

struct Lambdas {
  template <class... Steps>
  BOTH static uint64_t chain(uint64_t x, Steps... steps) {
    ((x = steps(x)), ...);
    return x;
  }
  BOTH static uint64_t run(uint64_t x) {
    unsigned calls = 0;
    const auto count = [&calls](auto value) {
      ++calls;
      if constexpr (sizeof value == 8) value >>= 3;
      return value * 5;
    };
    const auto [low, high] = std::pair(uint32_t(x), uint16_t(x >> 40));
    return chain(
               x, count, [=, n = low](uint64_t y) mutable { return y + n++; }, count) +
           count(high) + calls;
  }
};

struct Destructors {
  struct Guard {
    uint64_t& log;
    unsigned mark;
    BOTH ~Guard() { log = log * 7 + mark; }
  };
  BOTH static uint64_t run(uint64_t x) {
    uint64_t log = 0;
    for (unsigned i = 0; i < 9; ++i, x >>= 4) {
      const Guard outer{log, i};
      if (x % 5 == 0) continue;
      const Guard inner{log, 100 + i};
      if (x % 11 == 0) break;
    }
    return log;
  }
};

struct BitFields {
  struct __attribute__((packed)) Record {
    uint8_t tag;
    int64_t wide : 41;
    unsigned narrow : 3;
    int sign : 12;
    bool flag : 1;
  };
  BOTH static uint64_t run(uint64_t x) {
    Record records[5] = {};
    for (unsigned i = 0; i < 12; ++i, x = mix(x)) {
      Record& record = records[x % 5];
      record.wide -= int64_t(x >> 30);
      record.narrow += x >> 8 & 7;
      record.sign = int(x >> 12 & 0x7ff) - 1000;
      record.flag = !record.flag;
      ++record.tag;
    }
    for (const Record& each : records)
      x = mix(x + each.wide + each.narrow + each.sign + each.flag + each.tag);
    return x;
  }
};

struct Punning {
  BOTH static uint64_t run(uint64_t x) {
    alignas(8) unsigned char bytes[40];
    memset(bytes, int(x & 255), sizeof bytes);
    const double real = double(x >> 20);
    memcpy(bytes + x % 29, &real, sizeof real);
    memcpy(bytes + 30, bytes + 3, x >> 8 & 7);
    auto* pair = new (bytes + (x >> 16 & 3) * 8) short2{short(x), short(x >> 3)};
    pair->y ^= 0x55;
    for (const unsigned char byte : bytes) x = x * 31 + byte;
    return x;
  }
};

struct Bases {
  struct Left {
    char letter = 'a';
    double weight = 2;
  };
  struct Right {
    short counts[3] = {1, 2, 3};
    int total = 0;
    int spare = 5;
  };
  struct Both : Left, Right {};
  BOTH static uint64_t run(uint64_t x) {
    Both items[2];
    Right* right = x & 1 ? &items[x >> 1 & 1] : nullptr;
    int Right::* member = x & 4 ? &Right::total : &Right::spare;
    if (right != nullptr) right->*member += right->counts[x % 3];
    const Both* back = static_cast<Both*>(right);
    return (back != nullptr ? back - items : 7) + 10 * items[0].total + 100 * items[1].spare;
  }
};

struct Tables {
  BOTH static int score(unsigned key) {
    switch (key) {
      case 0:
        return 17;
      case 1:
        return -4;
      case 2:
      case 3:
        return 90;
      case 5:
        return 12;
      case 6:
        return 33;
      default:
        return 1;
    }
  }
  BOTH static uint64_t run(uint64_t x) {
    static constexpr const char* words[] = {"zero", "one", "three"};
    std::array<int, 6> numbers = {9, 4, 7, 1, 8, 2};
    numbers[x % 6] = score(x >> 8 & 7);
    uint64_t sum =
        *std::max_element(numbers.begin(), numbers.end()) + std::min(numbers[1], numbers[4]);
    for (const char* letter = words[x % 3]; *letter != 0; ++letter) sum = sum * 3 + *letter;
    return sum;
  }
};

int main() {
  compare<Lambdas>("lambdas");
  compare<Destructors>("destructors");
  compare<BitFields>("bit fields");
  compare<Punning>("punning");
  compare<Bases>("bases");
  compare<Tables>("tables");
}
