#include "depth_map.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace {

constexpr float missed = std::numeric_limits<float>::infinity();

Vec3 lesser(Vec3 a, Vec3 b) { return {std::min(a.x, b.x), std::min(a.y, b.y), std::min(a.z, b.z)}; }
Vec3 greater(Vec3 a, Vec3 b) {
  return {std::max(a.x, b.x), std::max(a.y, b.y), std::max(a.z, b.z)};
}
Vec3 quotient(Vec3 a, Vec3 b) { return {a.x / b.x, a.y / b.y, a.z / b.z}; }

}  // namespace

Camera::Camera(Vec3 eye, Vec3 target, float span, int width, int height)
    : eye(eye),
      forward(normalized(target - eye)),
      right(normalized(cross(forward, {0, 0, 1}))),
      down(cross(forward, right)),
      width(width),
      height(height),
      focalLength(width * length(target - eye) / span) {}

Vec3 Camera::project(Vec3 point) const {
  const Vec3 offset = point - eye;
  const float depth = dot(offset, forward);
  const float scale = focalLength / depth;
  return {0.5F * width + scale * dot(offset, right), 0.5F * height + scale * dot(offset, down),
          depth};
}

Vec3 Camera::ray(int x, int y) const {
  const Vec3 across = (x + 0.5F - 0.5F * width) * right + (y + 0.5F - 0.5F * height) * down;
  return forward + (1 / focalLength) * across;
}

DepthMap::DepthMap(const Camera& camera)
    : camera_(camera), samples_(static_cast<size_t>(camera.width) * camera.height, {missed, -1}) {}

template <typename Intersect>
void DepthMap::draw(Box pixels, int object, Intersect depthAlong) {
  const int lastX = std::min(static_cast<int>(pixels.high.x), camera_.width - 1);
  const int lastY = std::min(static_cast<int>(pixels.high.y), camera_.height - 1);
  for (int y = std::max(static_cast<int>(pixels.low.y), 0); y <= lastY; ++y) {
    for (int x = std::max(static_cast<int>(pixels.low.x), 0); x <= lastX; ++x) {
      Sample& sample = samples_[y * camera_.width + x];
      if (sample.depth < pixels.low.z) continue;
      const float depth = depthAlong(camera_.ray(x, y));
      if (depth < sample.depth) sample = {depth, object};
    }
  }
}

void DepthMap::drawSphere(Vec3 centre, float radius, int object) {
  const Vec3 middle = camera_.project(centre);
  // Perspective stretches a sphere a little away from the image's centre.
  const float pixels = 1.1F * radius * camera_.focalLength / middle.z;
  const Vec3 extent = {pixels, pixels, radius};
  const Vec3 offset = centre - camera_.eye;
  draw({middle - extent, middle + extent}, object, [&](Vec3 ray) {
    const float perSquare = 1 / dot(ray, ray);
    const float closest = dot(offset, ray) * perSquare;
    const Vec3 aside = offset - closest * ray;
    const float inside = radius * radius - dot(aside, aside);
    return inside < 0 ? missed : closest - std::sqrt(inside * perSquare);
  });
}

void DepthMap::drawBox(Box box, int object) {
  Box pixels = {{missed, missed, missed}, {-missed, -missed, -missed}};
  for (int corner = 0; corner < 8; ++corner) {
    const Vec3 at =
        camera_.project({corner & 1 ? box.high.x : box.low.x, corner & 2 ? box.high.y : box.low.y,
                         corner & 4 ? box.high.z : box.low.z});
    pixels = {lesser(pixels.low, at), greater(pixels.high, at)};
  }
  draw(pixels, object, [&](Vec3 ray) {
    const Vec3 toLow = quotient(box.low - camera_.eye, ray);
    const Vec3 toHigh = quotient(box.high - camera_.eye, ray);
    const Vec3 in = lesser(toLow, toHigh);
    const Vec3 out = greater(toLow, toHigh);
    const float entry = std::max({in.x, in.y, in.z});
    return entry <= std::min({out.x, out.y, out.z}) ? entry : missed;
  });
}

bool DepthMap::sees(Vec3 point) const {
  const Vec3 p = camera_.project(point);
  const bool inView = p.x >= 0 && p.y >= 0 && p.x < camera_.width && p.y < camera_.height;
  return !inView || p.z <= at(static_cast<int>(p.x), static_cast<int>(p.y)).depth;
}
