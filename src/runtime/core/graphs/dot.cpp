#include "runtime/core/graphs/dot.h"

#include <iomanip>
#include <string>

namespace smelt::runtime {
namespace {

std::string sizeText(uint64_t x, uint64_t y, uint64_t z) {
  return std::to_string(x) + "x" + std::to_string(y) + "x" + std::to_string(z);
}

std::string sizeText(cudaExtent size) { return sizeText(size.width, size.height, size.depth); }
std::string sizeText(Dimensions size) { return sizeText(size[0], size[1], size[2]); }

struct Label {
  std::string operator()(const KernelWork& kernel) const {
    return demangle(kernel.function().kernel().name) + " <<<" + sizeText(kernel.shape().grid) +
           ", " + sizeText(kernel.shape().block) + ">>>";
  }
  std::string operator()(const BoxCopy& copy) const { return "memcpy " + sizeText(copy.extent); }
  std::string operator()(const BoxFill& fill) const { return "memset " + sizeText(fill.extent); }
  std::string operator()(const HostWork&) const { return "host function"; }
  std::string operator()(const ChildGraph&) const { return "child graph"; }
  std::string operator()(const NoWork&) const { return "empty"; }
  std::string operator()(const EventWait&) const { return "wait for event"; }
  std::string operator()(const EventRecord&) const { return "record event"; }
  std::string operator()(const Allocate& work) const {
    return "allocate " + std::to_string(work.bytes);
  }
  std::string operator()(const Free&) const { return "free"; }
  std::string operator()(const NativeWork& work) const { return work.name(); }
};

void writeNodes(std::ostream& out, const Graph& graph, const std::string& prefix) {
  const auto nameOf = [&](const Node& node) { return prefix + std::to_string(node.index); };
  for (const auto& node : graph.nodes()) {
    const std::string name = nameOf(*node);
    out << name << " [label=" << std::quoted(std::visit(Label{}, node->work)) << "];\n";
    for (const Node* from : node->dependencies) out << nameOf(*from) << " -> " << name << ";\n";
    if (!node->child()) continue;
    out << "subgraph cluster_" << name << " {\nlabel=\"child graph " << name << "\";\n";
    writeNodes(out, *node->child(), name + "_");
    out << "}\n";
  }
}

}  // namespace

void writeDot(std::ostream& out, const Graph& graph) {
  out << "digraph {\nnode [shape=box];\n";
  writeNodes(out, graph, "n");
  out << "}\n";
}

}  // namespace smelt::runtime
