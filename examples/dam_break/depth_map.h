// What a camera, or a light, sees of spheres and boxes.
#pragma once

#include <vector>

#include "vec3.h"

/// A pinhole camera with z up. Depth is measured along its axis.
struct Camera {
  Vec3 eye, forward, right, down;
  int width, height;
  float focalLength;  ///< In pixels.

  /// The image spans `span` metres across at the target.
  Camera(Vec3 eye, Vec3 target, float span, int width, int height);

  /// The pixel coordinates and depth of a point.
  Vec3 project(Vec3 point) const;

  /// The step from the eye through a pixel's centre that gains one metre of depth.
  Vec3 ray(int x, int y) const;
};

class DepthMap {
 public:
  struct Sample {
    float depth;
    int object;  ///< Negative where nothing was drawn.
  };

  explicit DepthMap(const Camera& camera);

  void drawSphere(Vec3 centre, float radius, int object);
  void drawBox(Box box, int object);

  const Camera& camera() const { return camera_; }
  Sample at(int x, int y) const { return samples_[y * camera_.width + x]; }

  /// Whether nothing that was drawn lies between the eye and the point.
  bool sees(Vec3 point) const;

 private:
  /// Keeps the nearer of each pixel in a rectangle and what `depthAlong` finds on its ray.
  template <typename Intersect>
  void draw(Box pixels, int object, Intersect depthAlong);

  Camera camera_;
  std::vector<Sample> samples_;
};
