#include "core/schedule.h"

#include <map>
#include <optional>
#include <queue>

namespace standin {
namespace {

struct Node {
  std::vector<size_t> followers;
  size_t awaited = 0;
};

struct Holders {
  std::optional<size_t> exclusive;
  std::vector<size_t> sharedSince;
};

std::vector<Node> dependencies(std::span<const Claims* const> steps) {
  std::vector<Node> nodes(steps.size());
  std::map<const void*, Holders> things;
  for (size_t step = 0; step < steps.size(); ++step) {
    const auto follow = [&](size_t earlier) {
      if (earlier == step) return;
      nodes[earlier].followers.push_back(step);
      ++nodes[step].awaited;
    };
    for (const Claim& claim : *steps[step]) {
      Holders& holders = things[claim.thing];
      if (holders.exclusive) follow(*holders.exclusive);
      if (claim.isExclusive) {
        for (const size_t sharer : holders.sharedSince) follow(sharer);
        holders = {.exclusive = step};
      } else {
        holders.sharedSince.push_back(step);
      }
    }
  }
  return nodes;
}

}  // namespace

std::vector<size_t> schedule(std::span<const Claims* const> steps) {
  std::vector<Node> nodes = dependencies(steps);
  std::priority_queue<size_t> ready;
  for (size_t step = 0; step < nodes.size(); ++step) {
    if (nodes[step].awaited == 0) ready.push(step);
  }
  std::vector<size_t> order;
  while (!ready.empty()) {
    order.push_back(ready.top());
    ready.pop();
    for (const size_t follower : nodes[order.back()].followers) {
      if (--nodes[follower].awaited == 0) ready.push(follower);
    }
  }
  return order;
}

}  // namespace standin
