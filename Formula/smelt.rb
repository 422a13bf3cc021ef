# This formula has never been run. There is no release to download, so it builds the tap's own sources.
class Smelt < Formula
  desc "Compiles, runs and translates CUDA for Apple GPUs, Vulkan and the CPU"
  homepage "file://#{File.expand_path("../README.md", __dir__)}"
  license "Apache-2.0"
  head "file://#{File.expand_path("..", __dir__)}", using: :git, branch: "main"

  depends_on "cli11" => :build
  depends_on "cmake" => :build
  depends_on "ninja" => :build
  depends_on "spirv-headers" => :build
  depends_on "vulkan-headers" => :build
  depends_on "libomp"
  depends_on "llvm@22"
  depends_on macos: :sequoia
  depends_on "tomlplusplus"

  # The version of scripts/cccl.sh.
  resource "cccl" do
    url "https://github.com/NVIDIA/cccl.git", tag: "v2.8.5"
  end

  def install
    resource("cccl").stage do
      (buildpath/"build/include/cccl").install "cub/cub", "thrust/thrust",
                                               "libcudacxx/include/cuda", "libcudacxx/include/nv"
    end
    # In libexec, so that names such as nvcc and cuda.h stay out of Homebrew's own folders.
    system "cmake", "-S", ".", "-B", "build", "-G", "Ninja",
           "-DSMELT_LLVM_FOLDERS=#{Formula["llvm@22"].opt_prefix}",
           *std_cmake_args(install_prefix: libexec)
    system "cmake", "--build", "build"
    system "cmake", "--install", "build"
    bin.install_symlink %w[cuda_to_metal_mps smelt smeltcc].map { |name| libexec/"bin"/name }
  end

  def caveats
    "Build systems take #{opt_libexec} for a CUDA toolkit."
  end

  test do
    (testpath/"hello.cu").write <<~CUDA
      #include <cstdio>
      __global__ void greet() { printf("hello\\n"); }
      int main() { greet<<<1, 1>>>(); return cudaDeviceSynchronize(); }
    CUDA
    ENV["SMELT_BACKEND"] = "cpu"
    assert_equal "hello\n", shell_output("#{bin}/smelt run hello.cu")
  end
end
