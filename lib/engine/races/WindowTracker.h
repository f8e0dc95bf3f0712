// Writes one rank's accesses to windows, and its epochs, to its world's log.
//
// It keeps one state for all paths. An access counts only if it certainly
// happens, and a synchronisation counts if it may.

#ifndef MPITIDY_LIB_ENGINE_RACES_WINDOWTRACKER_H
#define MPITIDY_LIB_ENGINE_RACES_WINDOWTRACKER_H

#include "lib/engine/races/Concurrency.h"
#include "lib/engine/races/WindowHints.h"

namespace mpitidy::engine {

class WindowTracker final : public RaceTracker {
public:
  WindowTracker(Concurrency &Run, WindowLog &Log) : Run(Run), Log(Log) {}

  void enter(const MpiCall &Made, CallValidity Judged) override;
  void leave(const MpiCall &Made, CallValidity Judged) override;
  void access(const MemoryAccess &Made, const ir::Node &By) override;
  std::optional<Value> perform(const ir::Node &Site,
                               llvm::ArrayRef<Value> Given) override;
  void passCall(const ir::Node &Site, const link::Effects &Does,
                llvm::ArrayRef<Value> Given) override;
  void enterLoop(llvm::function_ref<analysis::Spin()> Spins) override;
  void leaveLoop() override;
  [[nodiscard]] bool watchesMemory() const override { return !Mapped.empty(); }
  [[nodiscard]] bool wantsSecondIteration() const override;

private:
  struct Transfer {
    WindowAccess *Access = nullptr;
    bool HasRequest = false;
    /// Null if it has none, or its handle is lost.
    const Resource *Request = nullptr;
  };
  /// One window, as this rank has it.
  struct Window {
    const Resource *Handle = nullptr;
    LoggedWindow *Logged = nullptr;
    bool IsShared = false;
    bool IsFreed = false;
    EpochKind In = EpochKind::Unknown;
    std::vector<Transfer> Pending;
    /// The epochs that are open, or null.
    GroupEpoch *Started = nullptr;
    GroupEpoch *Posted = nullptr;
    /// It may have had such epochs that the log lacks.
    bool HasUnlistedEpochs = false;
    /// The value of `Communications` when it was made.
    unsigned MadeAt = 0;
  };
  /// Says that an object holds the part of a window at the rank `Target`.
  struct Mapping {
    Window *Of = nullptr;
    Object *Memory = nullptr;
    int Target = 0;
    /// The offset in the object at which that part begins.
    Integer Start;
  };

  // WindowTracker.cpp: windows, and the accesses to them.
  Window *find(const MpiCall &Made);
  void create(const MpiCall &Made, const Argument &Output);
  void map(const MpiCall &Made, Window &Into);
  [[nodiscard]] bool pointsIntoWindow(llvm::ArrayRef<Value> Given) const;
  bool mayBeJumpedBackTo(const ir::Node &Site);
  WindowAccess *record(Window &Of, const CallContext &State,
                       const ir::Node &Site, WindowUse Use);
  void touch(const Value &At, Block Data, bool Writes, const ir::Node &By,
             const mpi::Procedure *Called, llvm::StringRef Name);
  void touchBuffers(const MpiCall &Made, bool Written);
  void startTransfer(const MpiCall &Made, Window &Through, CallValidity Judged);

  // WindowEpochs.cpp: synchronisation.
  void wait();
  void complete(Window &Of, const ir::Node &By,
                llvm::function_ref<bool(const Transfer &)> Ends);
  void completeRequests(const MpiCall &Made);
  void lock(const MpiCall &Made, Window &Of, std::optional<int> Target,
            bool IsDefinite);
  void unlock(const Window &Of, std::optional<int> Target, bool IsDefinite);
  GroupEpoch &openEpoch(const MpiCall &Made, Window &Of, bool IsDefinite);
  void synchronize(const MpiCall &Made, Window &Of, bool IsKnown);
  void passUnseen(Window &Of, const ir::Node &Site);

  Concurrency &Run;
  WindowLog &Log;
  WindowHints Hints;
  std::deque<Window> Windows;
  std::vector<Mapping> Mapped;
  std::vector<LockEpoch *> Held;
  /// The beginning of the call or the stepped-over code that the rank is in.
  Event Entered;
  /// The last call that may have synchronised the rank with another.
  Place LastSynchronized;
  /// Counts the calls that may tell another rank how far this one has come.
  unsigned Communications = 0;
  /// The numbers of accesses in the log.
  unsigned DirectAccesses = 0;
  unsigned Transfers = 0;
  /// The requests that the current call is given, as they were before it.
  std::vector<Operand> Awaited;
  /// The enclosing loops, from the outermost that may wait for another rank.
  unsigned Spinning = 0;
  /// They may wait for more than another thread.
  bool SpinsForProcess = false;
  /// The rank has already used a window in them, or ended an inner one.
  bool MayHaveWaited = false;
  llvm::DenseMap<const ir::Function *, bool> JumpsBack;
};

/// The rank of the world that a call on a window names, if that is known.
std::optional<int> targetOf(const MpiCall &Made, const Resource &Window);

} // namespace mpitidy::engine

#endif
