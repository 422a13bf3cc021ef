// Calls and exceptions that go both ways. Assembly has no Swift form, so it keeps a function C++.
#include <cstdio>
#include <stdexcept>

#define STAYS_CXX asm volatile("")

namespace {
int crossings = 0;
}

struct Refusal : std::out_of_range {
  explicit Refusal(int code) : std::out_of_range("refused"), code(code) {}
  int code;
};

class Account {
 public:
  void deposit(double amount, bool) { balance_ += rounded(amount); }

  double balance() const {
    STAYS_CXX;
    return balance_;
  }

 private:
  double rounded(double amount) const {
    STAYS_CXX;
    return static_cast<long>(amount);
  }

  double balance_ = 0;
};

__global__ void square(int* value) { *value *= *value; }

void squareInSwift(int& value) {
  int* onDevice;
  cudaMalloc(&onDevice, sizeof value);
  cudaMemcpy(onDevice, &value, sizeof value, cudaMemcpyHostToDevice);
  square<<<1, 1>>>(onDevice);
  cudaMemcpy(&value, onDevice, sizeof value, cudaMemcpyDeviceToHost);
  cudaFree(onDevice);
  ++crossings;
}

void refuseInCxx(int code) {
  STAYS_CXX;
  if (code != 0) throw Refusal(code);
}

void relayInSwift(int code) {
  if (code < 0) throw std::invalid_argument("negative");
  refuseInCxx(code);
}

int driveInCxx(Account& account, int value) {
  STAYS_CXX;
  squareInSwift(value);
  account.deposit(value + 0.75, true);
  crossings += 10;
  for (const int code : {0, 7, -1}) {
    try {
      relayInSwift(code);
      printf("passed\n");
    } catch (const Refusal& refusal) {
      printf("%s %d\n", refusal.what(), refusal.code);
    } catch (const std::invalid_argument& error) {
      printf("%s\n", error.what());
    }
  }
  return value;
}

int main() {
  Account account;
  const int value = driveInCxx(account, 12);
  printf("%d %.2f %d\n", value, account.balance(), crossings);
  try {
    refuseInCxx(3);
  } catch (const std::logic_error& error) {
    printf("caught %s\n", error.what());
  }
}
