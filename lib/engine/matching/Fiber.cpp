#include "lib/engine/matching/Fiber.h"

#include <array>
#include <cassert>
#include <vector>

namespace mpitidy::engine {

/// As large as a thread's. Pages that are never touched cost nothing.
struct Fiber::Stack {
  std::array<char, std::size_t{8} << 20> Bytes;

  /// The stacks of ended fibers, whose pages are in memory already.
  static thread_local std::vector<std::unique_ptr<Stack>> Spare;
};

thread_local std::vector<std::unique_ptr<Fiber::Stack>> Fiber::Stack::Spare;

static thread_local Fiber *Running = nullptr;

Fiber::Fiber(std::function<void()> Body) : Body(std::move(Body)) {
  if (Stack::Spare.empty())
    Stack::Spare.push_back(std::make_unique_for_overwrite<Stack>());
  OwnStack = std::move(Stack::Spare.back());
  Stack::Spare.pop_back();
  getcontext(&Own);
  Own.uc_stack.ss_sp = OwnStack->Bytes.data();
  Own.uc_stack.ss_size = OwnStack->Bytes.size();
  Own.uc_link = &Resumer;
  makecontext(&Own, enter, 0);
}

Fiber::~Fiber() { Stack::Spare.push_back(std::move(OwnStack)); }

void Fiber::enter() {
  Fiber &Self = *Running;
  Self.Body();
  Self.HasEnded = true;
}

void Fiber::resume() {
  assert(!Running && "fibers do not resume each other");
  assert(!HasEnded && "an ended fiber has no stack to go back to");
  Running = this;
  swapcontext(&Resumer, &Own);
  Running = nullptr;
}

void Fiber::suspend() {
  assert(Running && "only a fiber can be suspended");
  swapcontext(&Running->Own, &Running->Resumer);
}

} // namespace mpitidy::engine
