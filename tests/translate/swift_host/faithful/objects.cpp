// Classes, containers, strings, streams and exceptions.
#include <algorithm>
#include <array>
#include <chrono>
#include <cstdio>
#include <iomanip>
#include <iostream>
#include <memory>
#include <numeric>
#include <optional>
#include <sstream>
#include <stdexcept>
#include <string>
#include <vector>

namespace {

/// Says when it comes and goes.
class Guard {
 public:
  explicit Guard(const char* name) : name_(name) { printf("+%s ", name_); }
  ~Guard() { printf("-%s ", name_); }

 private:
  const char* name_;
};

struct Pair {
  Guard first{"first"};
  Guard second{"second"};
};

class Matrix {
 public:
  Matrix(int rows, int columns) : columns_(columns), cells_(rows * columns, 1.5f) {}
  Matrix() : Matrix(1, 1) {}

  float& at(int row, int column) { return cells_[row * columns_ + column]; }
  float total() const { return std::accumulate(cells_.begin(), cells_.end(), 0.0f); }

 private:
  int columns_;
  std::vector<float> cells_;
};

struct Entry {
  std::string name;
  int rank;
};

std::ostream& operator<<(std::ostream& out, const Entry& entry) {
  return out << entry.name << '#' << entry.rank;
}

int checked(int value) {
  Guard guard("check");
  if (value < 0) throw std::invalid_argument("negative: " + std::to_string(value));
  return value;
}

void lifetimes() {
  Guard outer("outer");
  for (int i = 0; i < 2; i++) {
    Pair pair;
    if (i == 0) continue;
    printf("body ");
  }
  Guard* heap = new Guard("heap");
  delete heap;
  try {
    printf("%d ", checked(1) + checked(-2));
  } catch (const std::runtime_error&) {
    printf("wrong ");
  } catch (std::logic_error& error) {
    printf("%s ", error.what());
  }
}

std::vector<int> squares(int count) {
  std::vector<int> values;
  for (int i = 0; i < count; i++) values.push_back(i * i % 7);
  return values;
}

void clobber(std::vector<int> values) { values[0] = -1; }

void containers() {
  std::vector<int> values = squares(6), copy = values;
  int* first = values.data();
  clobber(values);
  *first = 9;
  std::sort(values.begin(), values.end());
  for (int& value : copy) value += 10;
  std::swap(values, copy);
  for (size_t i = 0; i < values.size(); i++) printf("%d:%d ", values[i], copy[i]);
  for (auto at = copy.begin(); at != copy.end(); ++at) *at *= 2;
  printf("%d %d %g\n", *first, *std::max_element(copy.begin(), copy.end()),
         std::accumulate(copy.begin(), copy.end(), 0.5));

  std::vector<std::vector<double>> grid(2, std::vector<double>(3));
  auto other = grid;
  grid[0][1] = 4;
  grid[1].resize(5, 2);
  std::iota(other[1].begin(), other[1].end(), 3);
  printf("%g %g %g %zu %g\n", grid[0][1], grid[1][1], other[0][1], grid[1].size(), other[1].back());

  Matrix a(2, 3), b;
  a.at(1, 2) = 10;
  b = a;
  b.at(0, 0) += 1;
  Matrix c = b;
  std::swap(a, c);
  std::array<short, 3> fixed = {3, 1}, saved = fixed;
  std::sort(fixed.begin(), fixed.end());
  printf("%d %d ", fixed[2], saved[2]);
  std::optional<int> maybe;
  if (!maybe) maybe = 4;
  std::unique_ptr<int[]> owned(new int[3]{5, 6});
  printf("%g %g %g %d %d\n", a.total(), b.total(), c.total(), *maybe, owned[1] + owned[2]);
  try {
    values.at(100) = 1;
  } catch (...) {
    printf("out of range\n");
  }
}

int noisy() {
  std::cout << "[noise]";
  return 3;
}

void streams() {
  std::string name = "smelt";
  std::string twice = name + "-" + name;
  twice += '!';
  twice[0] = 'S';
  std::cout << twice << ' ' << twice.size() << ' ' << twice.substr(6, 3) << ' ' << twice.find("lt")
            << ' ' << (name == "smelt") << (twice < name) << noisy() << std::endl;
  std::cout << 1.5f << ' ' << 1e-7 << ' ' << 100000000.0 << ' ' << (unsigned char)65 << ' ' << -4L
            << ' ' << Entry{"entry", 2} << "\n";
  std::ostringstream out;
  out << std::fixed << std::setprecision(2) << 3.14159 << std::setw(6) << std::setfill('*') << 42
      << std::left << std::setw(4) << "ab" << std::hex << -1 << std::boolalpha << true;
  printf("%s %d\n", out.str().c_str(), std::stoi("12x"));

  const auto start = std::chrono::steady_clock::now();
  const std::chrono::duration<double, std::milli> passed = std::chrono::steady_clock::now() - start;
  const std::chrono::milliseconds span(2500);
  printf("%d %ld %g\n", passed.count() >= 0,
         (long)std::chrono::duration_cast<std::chrono::seconds>(span).count(),
         std::chrono::duration<double>(span).count());
}

}  // namespace

void objects() {
  lifetimes();
  printf("\n");
  containers();
  streams();
}
