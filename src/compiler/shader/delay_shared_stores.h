// A block fills a tile with `if (inside) tile[i] = input[j]`, several times over. Each store waits
// for its load, and a driver does not start the next load from behind a branch. With the stores
// after the last branch, all the loads are under way together.
#pragma once

#include "compiler/shader/ir.h"

namespace smelt::shader {

void delaySharedStores(Function& function);

}  // namespace smelt::shader
