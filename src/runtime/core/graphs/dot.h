#pragma once

#include <ostream>

#include "runtime/core/graphs/graph.h"

namespace smelt::runtime {

/// Writes the graph in Graphviz's language.
void writeDot(std::ostream& out, const Graph& graph);

}  // namespace smelt::runtime
