// GNUstep looks for the blocks runtime under this name, which GCC's Objective-C runtime lacks.
#pragma once

#include <Block.h>
