// Several passes are averaged. Each shifts the camera by part of a pixel and has lights of its own,
// with a shadow map for each, which gives smooth edges and soft shadows.
#include "picture.h"

#include <algorithm>
#include <cmath>

#include "depth_map.h"

namespace {

constexpr int imageWidth = 1440;
constexpr int imageHeight = 810;
constexpr int passes = 4;
constexpr int skyLightsPerPass = 10;
constexpr int sunLightsPerPass = 2;
constexpr int shadowMapSize = 720;

// Colours are linear red, green and blue.
constexpr Vec3 white = {1, 1, 1};
constexpr Vec3 background = {0.012F, 0.016F, 0.026F};

struct Sphere {
  Vec3 centre;
  Vec3 colour;
};

struct Solid {
  Box box;
  Vec3 colour;
  bool castsShadow;
};

/// Objects are numbered with the spheres first.
struct Model {
  float radius;
  std::vector<Sphere> spheres;
  std::vector<Solid> solids;
};

struct Light {
  Vec3 direction;  ///< Towards the light.
  float strength;
  DepthMap shadows;
};

/// From deep blue at 0 to white at 1.
Vec3 waterColour(float speed) {
  constexpr Vec3 stops[] = {
      {0.01F, 0.06F, 0.42F}, {0.01F, 0.22F, 0.75F}, {0.06F, 0.58F, 0.88F}, {0.85F, 0.96F, 1}};
  const float at = 3 * std::clamp(speed, 0.0F, 0.999F);
  const int stop = static_cast<int>(at);
  return stops[stop] + (at - stop) * (stops[stop + 1] - stops[stop]);
}

/// The floor, and a frame along the edges of the walls, which are left clear.
std::vector<Solid> tankSolids(Box tank) {
  const float bar = 0.003F * tank.size().x;
  const Vec3 low = tank.low - Vec3{bar, bar, bar};
  const Vec3 high = tank.high + Vec3{bar, bar, bar};
  constexpr Vec3 steel = {0.42F, 0.46F, 0.52F};
  std::vector<Solid> solids = {
      {{{low.x, low.y, -6 * bar}, {high.x, high.y, 0}}, {0.3F, 0.32F, 0.36F}, false}};
  for (const float y : {low.y, tank.high.y}) {
    solids.push_back({{{low.x, y, tank.high.z}, {high.x, y + bar, high.z}}, steel, false});
  }
  for (const float x : {low.x, tank.high.x}) {
    solids.push_back({{{x, low.y, tank.high.z}, {x + bar, high.y, high.z}}, steel, false});
    for (const float y : {low.y, tank.high.y}) {
      solids.push_back({{{x, y, 0}, {x + bar, y + bar, high.z}}, steel, false});
    }
  }
  return solids;
}

Model buildModel(const Scene& scene, const Particles& particles) {
  Model model = {0.7F * scene.spacing, {}, tankSolids(scene.tank)};
  if (scene.obstacle) model.solids.push_back({*scene.obstacle, {0.9F, 0.3F, 0.07F}, true});
  const float freeFallSpeed = std::sqrt(2 * gravity * scene.water.size().z);
  for (size_t i = 0; i < particles.places.size(); ++i) {
    if (particles.places[i].kind != Kind::Fluid) continue;
    const float speed = length(particles.motions[i].velocity) / freeFallSpeed;
    model.spheres.push_back({particles.places[i].position, waterColour(speed)});
  }
  return model;
}

DepthMap view(const Model& model, const Camera& camera, bool forShadows) {
  DepthMap map(camera);
  int object = 0;
  for (const Sphere& sphere : model.spheres) map.drawSphere(sphere.centre, model.radius, object++);
  for (const Solid& solid : model.solids) {
    if (solid.castsShadow || !forShadows) map.drawBox(solid.box, object);
    ++object;
  }
  return map;
}

/// One of `count` directions spread evenly over the upper half of a sphere, along a spiral.
Vec3 skyDirection(int index, int count) {
  constexpr float goldenAngle = 2.399963F;
  const float z = (index + 0.5F) / count;
  const float across = std::sqrt(1 - z * z);
  return {across * std::cos(goldenAngle * index), across * std::sin(goldenAngle * index), z};
}

std::vector<Light> lightsOfPass(const Model& model, Box tank, int pass) {
  std::vector<Light> lights;
  const auto add = [&](Vec3 direction, float strength) {
    const float span = 1.1F * length(tank.size());
    const Camera camera(tank.centre() + 10 * span * direction, tank.centre(), span, shadowMapSize,
                        shadowMapSize);
    lights.push_back({direction, strength, view(model, camera, true)});
  };
  for (int i = 0; i < skyLightsPerPass; ++i) {
    add(skyDirection(i * passes + pass, skyLightsPerPass * passes), 1.7F / skyLightsPerPass);
  }
  for (int i = 0; i < sunLightsPerPass; ++i) {
    const Vec3 spread = 0.06F * skyDirection(i * passes + pass, sunLightsPerPass * passes);
    add(normalized(Vec3{-0.45F, -0.55F, 0.75F} + spread), 0.65F / sunLightsPerPass);
  }
  return lights;
}

Vec3 faceNormal(Box box, Vec3 point) {
  const Vec3 offset = point - box.centre();
  const Vec3 size = box.size();
  const float x = std::abs(offset.x) - 0.5F * size.x;
  const float y = std::abs(offset.y) - 0.5F * size.y;
  const float z = std::abs(offset.z) - 0.5F * size.z;
  if (x > y && x > z) return {std::copysign(1.0F, offset.x), 0, 0};
  if (y > z) return {0, std::copysign(1.0F, offset.y), 0};
  return {0, 0, std::copysign(1.0F, offset.z)};
}

Vec3 shade(const Model& model, const std::vector<Light>& lights, size_t object, Vec3 point,
           Vec3 toEye) {
  const bool wet = object < model.spheres.size();
  const Solid* solid = wet ? nullptr : &model.solids[object - model.spheres.size()];
  const Vec3 colour = wet ? model.spheres[object].colour : solid->colour;
  const Vec3 normal =
      wet ? normalized(point - model.spheres[object].centre) : faceNormal(solid->box, point);
  // Lifted off the surface, which would otherwise shade itself at the maps' resolution.
  const Vec3 probe = point + 0.004F * normal;

  float diffuse = 0.1F;
  for (const Light& light : lights) {
    const float facing = dot(normal, light.direction);
    if (facing > 0 && light.shadows.sees(probe)) diffuse += light.strength * facing;
  }
  const Light& sun = lights.back();
  const bool glints = wet && sun.shadows.sees(probe);
  const float glint = glints ? std::pow(dot(normal, normalized(sun.direction + toEye)), 40.0F) : 0;
  return diffuse * colour + 0.35F * glint * white;
}

Camera cameraOfPass(Box tank, int pass) {
  const float span = 1.27F * tank.size().x;
  const Vec3 target = tank.centre() + span * Vec3{-0.02F, 0, -0.015F};
  const Vec3 eye = target + 2 * span * normalized({-0.42F, -1, 0.52F});
  const Camera centred(eye, target, span, imageWidth, imageHeight);
  const float angle = 2 * pi * (pass + 0.3F) / passes;
  const Vec3 shift = (0.4F * span / imageWidth) *
                     (std::cos(angle) * centred.right + std::sin(angle) * centred.down);
  return {eye, target + shift, span, imageWidth, imageHeight};
}

uint8_t gammaEncoded(float linear) {
  return static_cast<uint8_t>(std::lround(255 * std::pow(std::min(linear, 1.0F), 1 / 2.2F)));
}

}  // namespace

Image drawPicture(const Scene& scene, const Particles& particles) {
  const Model model = buildModel(scene, particles);
  std::vector<Vec3> sums(size_t{imageWidth} * imageHeight, {0, 0, 0});
  for (int pass = 0; pass < passes; ++pass) {
    const std::vector<Light> lights = lightsOfPass(model, scene.tank, pass);
    const Camera camera = cameraOfPass(scene.tank, pass);
    const DepthMap seen = view(model, camera, false);
    for (int y = 0; y < imageHeight; ++y) {
      for (int x = 0; x < imageWidth; ++x) {
        const auto [depth, object] = seen.at(x, y);
        const Vec3 ray = camera.ray(x, y);
        Vec3& sum = sums[y * imageWidth + x];
        sum = sum + (object < 0 ? background
                                : shade(model, lights, object, camera.eye + depth * ray,
                                        -1 * normalized(ray)));
      }
    }
  }

  Image image = {imageWidth, imageHeight, {}};
  for (const Vec3 sum : sums) {
    for (const float part : {sum.x, sum.y, sum.z}) image.rgb.push_back(gammaEncoded(part / passes));
  }
  return image;
}
