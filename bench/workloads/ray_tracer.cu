// Traces 1920 x 1080 rays, with shadows and reflections, through 65 shapes that the device made
// with `new`. Shapes and materials are reached by virtual calls.
#include "workload.cuh"

constexpr int shapeRows = 8;
constexpr int shapeCount = shapeRows * shapeRows + 1;
constexpr int mostBounces = 4;
constexpr float nearest = 1e-2f;
constexpr float missed = 1e30f;

struct Vec {
  float x, y, z;
  __device__ Vec operator+(Vec other) const { return {x + other.x, y + other.y, z + other.z}; }
  __device__ Vec operator-(Vec other) const { return {x - other.x, y - other.y, z - other.z}; }
  __device__ Vec operator*(float factor) const { return {x * factor, y * factor, z * factor}; }
};

__device__ float dot(Vec a, Vec b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
__device__ Vec unit(Vec v) { return v * rsqrtf(dot(v, v)); }

struct Ray {
  Vec origin, direction;
};

struct Material {
  __device__ virtual Vec colourAt(Vec point) const = 0;
  __device__ virtual float reflectance() const { return 0; }
};

struct Matte : Material {
  Vec colour;
  __device__ explicit Matte(Vec colour) : colour(colour) {}
  __device__ Vec colourAt(Vec) const override { return colour; }
};

struct Polished : Matte {
  __device__ explicit Polished(Vec colour) : Matte(colour) {}
  __device__ float reflectance() const override { return 0.6f; }
};

struct Chequered : Material {
  __device__ Vec colourAt(Vec point) const override {
    const bool isDark = static_cast<int>(floorf(point.x) + floorf(point.z)) & 1;
    return isDark ? Vec{0.3f, 0.3f, 0.35f} : Vec{0.8f, 0.8f, 0.8f};
  }
  __device__ float reflectance() const override { return 0.2f; }
};

struct Shape {
  const Material* material;
  __device__ explicit Shape(const Material* material) : material(material) {}
  __device__ virtual float distanceAlong(const Ray& ray) const = 0;
  __device__ virtual Vec normalAt(Vec point) const = 0;
};

struct Sphere : Shape {
  Vec centre;
  float radius;
  __device__ Sphere(Vec centre, float radius, const Material* material)
      : Shape(material), centre(centre), radius(radius) {}
  __device__ float distanceAlong(const Ray& ray) const override {
    const Vec toCentre = centre - ray.origin;
    const float along = dot(toCentre, ray.direction);
    const Vec aside = toCentre - ray.direction * along;
    const float square = radius * radius - dot(aside, aside);
    return square < 0 ? missed : along - sqrtf(square);
  }
  __device__ Vec normalAt(Vec point) const override { return unit(point - centre); }
};

struct Disc : Shape {
  Vec centre, normal;
  float radius;
  __device__ Disc(Vec centre, Vec normal, float radius, const Material* material)
      : Shape(material), centre(centre), normal(normal), radius(radius) {}
  __device__ float distanceAlong(const Ray& ray) const override {
    const float distance = dot(centre - ray.origin, normal) / dot(ray.direction, normal);
    const Vec offset = ray.origin + ray.direction * distance - centre;
    return dot(offset, offset) < radius * radius ? distance : missed;
  }
  __device__ Vec normalAt(Vec) const override { return normal; }
};

__global__ void buildScene(Shape** shapes) {
  shapes[0] = new Disc({0, 0, 0}, {0, 1, 0}, 16, new Chequered);
  for (int i = 1; i < shapeCount; ++i) {
    const Vec random = {randomReal(i, 1), randomReal(i, 2), randomReal(i, 3)};
    const Vec colour = Vec{0.5f, 0.5f, 0.5f} + random * 0.4f;
    const Material* material = i % 3 == 0 ? new Polished(colour) : new Matte(colour);
    const Vec place = {i % shapeRows * 2 - 7.0f, 0.9f, (i - 1) / shapeRows * 2 - 7.0f};
    const Vec centre = place + random * 0.25f;
    if (i % 5 == 0) {
      shapes[i] = new Disc(centre, unit(Vec{0, 1, -1} + random * 0.3f), 0.7f, material);
    } else {
      shapes[i] = new Sphere(centre, 0.65f, material);
    }
  }
}

__device__ const Shape* firstHit(const Shape* const* shapes, int count, const Ray& ray,
                                 float& distance) {
  const Shape* hit = nullptr;
  distance = missed;
  for (int i = 0; i < count; ++i) {
    const float candidate = shapes[i]->distanceAlong(ray);
    if (candidate > nearest && candidate < distance) {
      distance = candidate;
      hit = shapes[i];
    }
  }
  return hit;
}

__device__ Vec trace(const Shape* const* shapes, int count, Ray ray) {
  const Vec sun = unit({-0.5f, 1, -0.4f}), sky = {0.5f, 0.7f, 1};
  Vec colour = {0, 0, 0};
  float weight = 1;
  for (int bounce = 0; bounce < mostBounces && weight > 0; ++bounce) {
    float distance;
    const Shape* shape = firstHit(shapes, count, ray, distance);
    if (shape == nullptr) return colour + sky * weight;
    const Vec point = ray.origin + ray.direction * distance, normal = shape->normalAt(point);
    const bool isShaded = firstHit(shapes, count, {point, sun}, distance) != nullptr;
    const float light = 0.2f + (isShaded ? 0 : 0.8f * fmaxf(dot(normal, sun), 0));
    const float reflectance = shape->material->reflectance();
    colour = colour + shape->material->colourAt(point) * (weight * light * (1 - reflectance));
    weight *= reflectance;
    ray = {point, ray.direction - normal * (2 * dot(ray.direction, normal))};
  }
  return colour;
}

__global__ void render(const Shape* const* shapes, int count, Vec* image, int width, int height) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) return;
  const float u = (x + 0.5f - 0.5f * width) / height, v = (0.5f * height - y - 0.5f) / height;
  const Vec forward = {0, -0.6f, 0.8f}, up = {0, 0.8f, 0.6f}, right = {1, 0, 0};
  const Ray ray = {{0.37f, 9.1f, -13.3f}, unit(forward + right * u + up * v)};
  image[y * width + x] = trace(shapes, count, ray);
}

int main(int argc, char** argv) {
  const Workload workload(argc, argv);
  const int width = workload.size(1920, 2), height = workload.size(1080, 2);
  DeviceArray<Shape*> shapes(shapeCount);
  DeviceArray<Vec> image(width * height);
  buildScene<<<1, 1>>>(shapes);
  const dim3 block(16, 8), grid(blocksFor(width, block.x), blocksFor(height, block.y));
  const double time =
      timeOnDevice([&] { render<<<grid, block>>>(shapes, shapeCount, image, width, height); });
  // Rounding moves a few rays across an edge.
  report("ray_tracer", time, realChecksum<float>(image, 1e-2));
}
