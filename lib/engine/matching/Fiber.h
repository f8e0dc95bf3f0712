// Runs a function on a stack of its own, so that it can wait for another.

#ifndef MPITIDY_LIB_ENGINE_MATCHING_FIBER_H
#define MPITIDY_LIB_ENGINE_MATCHING_FIBER_H

#include <functional>
#include <memory>
#include <ucontext.h>

namespace mpitidy::engine {

/// Fibers take turns on the thread that resumes them, so results repeat.
class Fiber {
public:
  explicit Fiber(std::function<void()> Body);
  Fiber(const Fiber &) = delete;
  ~Fiber();

  /// Runs it until it ends or calls `suspend`.
  void resume();
  /// Returns from the running fiber to whoever resumed it.
  static void suspend();
  [[nodiscard]] bool hasEnded() const { return HasEnded; }

private:
  struct Stack;

  static void enter();

  std::function<void()> Body;
  std::unique_ptr<Stack> OwnStack;
  ucontext_t Own{};
  ucontext_t Resumer{};
  bool HasEnded = false;
};

} // namespace mpitidy::engine

#endif
