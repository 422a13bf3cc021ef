// The Black-Scholes prices of 2^24 calls and puts, in double.
#include "workload.cuh"

__global__ void chooseOptions(double* spots, double* strikes, double* years, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  spots[i] = 100 + 50.0 * randomReal(i, 1);
  strikes[i] = 100 + 50.0 * randomReal(i, 2);
  years[i] = 2.25 + 2.0 * randomReal(i, 3);
}

__device__ double cumulativeNormal(double x) { return 0.5 * erfc(-x * 0.7071067811865476); }

__global__ void price(const double* spots, const double* strikes, const double* years,
                      double2* prices, double rate, double volatility, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  const double spot = spots[i], strike = strikes[i], time = years[i];
  const double spread = volatility * sqrt(time);
  const double d1 = (log(spot / strike) + (rate + 0.5 * volatility * volatility) * time) / spread;
  const double discounted = strike * exp(-rate * time);
  const double call = spot * cumulativeNormal(d1) - discounted * cumulativeNormal(d1 - spread);
  prices[i] = make_double2(call, call - spot + discounted);
}

int main(int argc, char** argv) {
  const int n = Workload(argc, argv).size(1 << 24), blocks = blocksFor(n, 256);
  DeviceArray<double> spots(n), strikes(n), years(n);
  DeviceArray<double2> prices(n);
  chooseOptions<<<blocks, 256>>>(spots, strikes, years, n);
  const double time =
      timeOnDevice([&] { price<<<blocks, 256>>>(spots, strikes, years, prices, 0.02, 0.3, n); });
  report("black_scholes", time, realChecksum<double>(prices, 1e-12));
}
