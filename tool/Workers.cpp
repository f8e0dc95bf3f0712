#include "tool/Workers.h"

#include "llvm/Support/CrashRecoveryContext.h"
#include "llvm/Support/Threading.h"
#include "llvm/Support/thread.h"

#include <algorithm>
#include <atomic>
#include <csignal>
#include <mutex>

using namespace llvm;

namespace mpitidy::tool {

/// The parser, the front end and the engine all recurse as deep as the source.
static constexpr unsigned StackBytes = 64U << 20U;
static constexpr size_t SignalStackBytes = 256U << 10U;

/// LLVM's handler would itself crash on a stack that has overflowed.
static void handleOverflowOnSignalStack() {
  struct sigaction Action = {};
  sigaction(SIGSEGV, nullptr, &Action);
  Action.sa_flags |= SA_ONSTACK;
  sigaction(SIGSEGV, &Action, nullptr);
}

static void withSignalStack(function_ref<void()> Work) {
  std::vector<char> Memory(SignalStackBytes);
  stack_t Own = {};
  Own.ss_sp = Memory.data();
  Own.ss_size = Memory.size();
  stack_t Previous = {};
  sigaltstack(&Own, &Previous);
  Work();
  sigaltstack(&Previous, nullptr);
}

std::vector<size_t> runIsolated(size_t Count, unsigned Jobs,
                                function_ref<void(size_t)> Task) {
  CrashRecoveryContext::Enable();
  handleOverflowOnSignalStack();

  std::atomic<size_t> Next = 0;
  std::mutex CrashedLock;
  std::vector<size_t> Crashed;
  auto Work = [&] {
    for (size_t Index = Next++; Index < Count; Index = Next++)
      if (!CrashRecoveryContext().RunSafely([&] { Task(Index); })) {
        std::scoped_lock Guard(CrashedLock);
        Crashed.push_back(Index);
      }
  };
  std::vector<llvm::thread> Threads(std::min<size_t>(
      Count, hardware_concurrency(Jobs).compute_thread_count()));
  for (llvm::thread &Thread : Threads)
    Thread =
        llvm::thread(std::optional(StackBytes), [&] { withSignalStack(Work); });
  for (llvm::thread &Thread : Threads)
    Thread.join();

  CrashRecoveryContext::Disable();
  std::ranges::sort(Crashed);
  return Crashed;
}

} // namespace mpitidy::tool
