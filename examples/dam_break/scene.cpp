#include "scene.h"

#include <cmath>

namespace {

/// How many whole cells fit in a length, forgiving the rounding of an exact fit.
int cellsIn(float length, float spacing) {
  return static_cast<int>(std::floor(length / spacing + 1e-3F));
}

Box snapped(Box box, float spacing) {
  const auto snap = [&](Vec3 p) {
    return Vec3{spacing * cellsIn(p.x, spacing), spacing * cellsIn(p.y, spacing),
                spacing * cellsIn(p.z, spacing)};
  };
  return {snap(box.low), snap(box.high)};
}

/// The box with its floor and its four sides moved outwards.
Box widened(Box box, float by) { return {box.low - Vec3{by, by, by}, box.high + Vec3{by, by, 0}}; }

template <typename Visit>
void forEachCell(Box box, float spacing, Visit visit) {
  const Vec3 size = box.size();
  for (int z = 0; z < cellsIn(size.z, spacing); ++z) {
    for (int y = 0; y < cellsIn(size.y, spacing); ++y) {
      for (int x = 0; x < cellsIn(size.x, spacing); ++x) {
        visit(box.low + spacing * Vec3{x + 0.5F, y + 0.5F, z + 0.5F});
      }
    }
  }
}

}  // namespace

Scene::Scene(Geometry geometry, float spacing) : spacing(spacing) {
  if (geometry == Geometry::Tank) {
    tank = snapped({{0, 0, 0}, {1.6F, 0.67F, 0.4F}}, spacing);
    water = snapped({{0, 0, 0}, {0.4F, 0.67F, 0.3F}}, spacing);
    obstacle = snapped({{0.9F, 0.24F, 0}, {1.02F, 0.36F, 0.45F}}, spacing);
  } else {
    // Koshizuka and Oka's column was 0.146 m wide. Its proportions are kept at any spacing.
    const float a = spacing * std::round(0.146F / spacing);
    tank = snapped({{0, 0, 0}, {9 * a, 2 * a, 2.25F * a}}, spacing);
    water = {{0, 0, 0}, {a, 2 * a, 2 * a}};
  }
}

Box Scene::domain() const {
  Box box = widened(tank, 2 * spacing);
  box.high.z *= 2;  // Room for the splash.
  return box;
}

Particles Scene::particles(const Physics& physics, int part, int parts) const {
  Particles all;
  long dealt = 0;
  const auto add = [&](Vec3 position, Kind kind, float density) {
    dealt += 1;
    if (dealt % parts != part) return;
    all.places.push_back({position, kind});
    all.motions.push_back({{0, 0, 0}, density});
  };
  const auto addShell = [&](Box outside, Box inside) {
    forEachCell(outside, spacing, [&](Vec3 position) {
      if (!inside.contains(position)) add(position, Kind::Wall, restDensity);
    });
  };

  forEachCell(water, spacing, [&](Vec3 position) {
    add(position, Kind::Fluid, physics.hydrostaticDensity(water.high.z - position.z));
  });
  addShell(widened(tank, spacing), tank);
  if (obstacle) {
    addShell(*obstacle, {obstacle->low + Vec3{spacing, spacing, 0},
                         obstacle->high - Vec3{spacing, spacing, spacing}});
  }
  return all;
}
