// Trains LeNet, a small convolutional network, to read digits. Usage: lenet [STEPS]
#include <algorithm>
#include <cstdio>
#include <cstdlib>

#include "layers.h"

namespace {

constexpr int batchSize = 32;
constexpr int stepsPerReport = 10;
constexpr int testBatches = 8;
constexpr float learningRate = 0.01F;

/// The loss is the mean, over the batch, of minus the log-probability of the right digit.
__global__ void findLossGradient(const int* labels, float* gradient) {
  const int image = blockIdx.x, digit = threadIdx.x;
  gradient[image * digitCount + digit] = digit == labels[image] ? -1.0F / batchSize : 0;
}

struct Score {
  float loss = 0, accuracy = 0;
};

class LeNet {
 public:
  explicit LeNet(Random& random) {
    add<Convolution>(8, 5, random);
    add<MaxPooling>();
    add<Relu>();
    add<Convolution>(16, 5, random);
    add<MaxPooling>();
    add<Relu>();
    add<Dense>(64, random);
    add<Relu>();
    add<Dense>(digitCount, random);
    add<LogSoftmax>();
  }

  Score test(const Batch& batch) {
    images_.values.upload(batch.pixels);
    for (const auto& layer : layers_) layer->forward();
    const std::vector<float> answers = output().values.download();
    Score score;
    for (int image = 0; image < batchSize; image++) {
      const float* digits = &answers[image * digitCount];
      const float* right = digits + batch.labels[image];
      score.loss -= *right / batchSize;
      if (std::max_element(digits, digits + digitCount) == right)
        score.accuracy += 1.0F / batchSize;
    }
    return score;
  }

  /// Returns the score from before the step.
  Score train(const Batch& batch) {
    const Score score = test(batch);
    labels_.upload(batch.labels);
    findLossGradient<<<batchSize, digitCount>>>(labels_, output().gradient);
    check(cudaGetLastError());
    // The first layer is left out, since nothing needs the gradient of the images.
    for (size_t i = layers_.size() - 1; i > 0; i--) layers_[i]->backward();
    for (const auto& layer : layers_) layer->learn(learningRate);
    return score;
  }

 private:
  Tensor& output() { return layers_.empty() ? images_ : layers_.back()->output(); }

  template <class Kind, class... Settings>
  void add(Settings&&... settings) {
    layers_.push_back(std::make_unique<Kind>(libraries_, output(), settings...));
  }

  Libraries libraries_;
  Tensor images_{{batchSize, 1, imageSide, imageSide}};
  DeviceArray<int> labels_{batchSize};
  std::vector<std::unique_ptr<Layer>> layers_;
};

void run(long steps) {
  Random random(1);
  LeNet network(random);
  for (long step = 1; step <= steps; step++) {
    const Score score = network.train(drawDigits(batchSize, random));
    if (step == 1 || step == steps || step % stepsPerReport == 0) {
      std::printf("Step %ld: loss %.4f\n", step, score.loss);
    }
  }
  float accuracy = 0;
  for (int i = 0; i < testBatches; i++) {
    accuracy += network.test(drawDigits(batchSize, random)).accuracy / testBatches;
  }
  std::printf("Accuracy on %d new digits: %.1f%%\n", testBatches * batchSize, 100 * accuracy);
}

}  // namespace

int main(int argc, char** argv) {
  char* rest = nullptr;
  const long steps = argc > 1 ? std::strtol(argv[1], &rest, 10) : 200;
  if (argc > 2 || steps < 1 || (rest != nullptr && *rest != '\0')) {
    std::fprintf(stderr, "Usage: lenet [STEPS]\n");
    return 2;
  }
  try {
    run(steps);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "lenet: %s\n", error.what());
    return 1;
  }
}
