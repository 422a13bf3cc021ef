// Draws the flow.
#pragma once

#include "png.h"
#include "scene.h"

/// The tank in perspective, with each fluid particle a sphere coloured by its speed.
Image drawPicture(const Scene& scene, const Particles& particles);
