// The state of MPI's resources on one path.

#ifndef MPITIDY_LIB_ENGINE_MEMORY_RESOURCESTATES_H
#define MPITIDY_LIB_ENGINE_MEMORY_RESOURCESTATES_H

#include "lib/engine/symbolic/Constraints.h"

#include "llvm/ADT/IntrusiveRefCntPtr.h"

#include <map>
#include <optional>

namespace mpitidy::engine {

enum class Stage : std::uint8_t {
  Unknown,
  /// The library before `MPI_Init`, or a persistent request at rest.
  Inactive,
  Uncommitted,
  Usable,
  /// An operation that has not been completed.
  Active,
  Completed,
  /// The library after `MPI_Finalize` too.
  Freed,
};

/// How one process has synchronised a window. Nothing is known by default.
struct Epochs {
  /// One-sided calls may follow the last fence, and one has.
  std::optional<bool> Fenced;
  std::optional<bool> Issued;
  /// Between `MPI_Win_start` and `complete`, and between `post` and `wait`.
  std::optional<bool> Started;
  std::optional<bool> Posted;
  std::optional<bool> LockedAll;
  llvm::SmallVector<Integer, 0> Locked;
  /// Whether other targets may be locked too, and those that are not.
  bool MayHoldOthers = true;
  llvm::SmallVector<Integer, 0> Unlocked;

  static Epochs closed() {
    return {false, false, false, false, false, {}, false};
  }

  /// Whether `MPI_Win_lock` holds the target, or any if that is null.
  [[nodiscard]] std::optional<bool> locks(const Integer *Target,
                                          const Constraints &Known) const;
  /// Whether that or `MPI_Win_lock_all` does.
  [[nodiscard]] std::optional<bool> isPassive(const Integer *Target,
                                              const Constraints &Known) const;
  bool operator==(const Epochs &) const = default;
};

struct Status {
  Stage Is = Stage::Unknown;
  /// The call that brought it about, and the moment of that.
  const ir::Node *By = nullptr;
  unsigned Since = 0;
  /// The run has seen the resource made, so a path that has no status of it
  /// has not made it.
  bool WasMadeHere = false;
  /// It was made on only some of the paths that were joined.
  bool IsPartial = false;
  /// For an active operation: MPI certainly still uses its buffers.
  bool HoldsBuffers = false;
  /// For the library: code out of view has run since `MPI_Init`.
  bool MayHaveEnded = false;
  /// It holds only if this is 0: the flag of a request's test, or the result of
  /// opening a file.
  const Symbol *Flag = nullptr;
  /// If not 0, it is one of several requests of which this many are active.
  std::int64_t ActiveAmong = 0;
  /// The partitions that are known to be still not ready.
  std::int64_t Unready = 0;
  Epochs Open;

  [[nodiscard]] bool is(Stage Other) const { return Is == Other; }
};

/// Statuses by the id of their resource. Copies share until one is changed.
class ResourceStates {
public:
  using Entries = std::map<unsigned, Status>;

  [[nodiscard]] const Entries &entries() const;
  [[nodiscard]] Status find(unsigned Id) const;
  void set(unsigned Id, const Status &Now);
  /// Keeps what holds on the paths of both, and returns whether that is less
  /// than it held. The head of a loop takes on no new resources.
  bool join(const ResourceStates &Other, bool IsLoopHead);

private:
  struct Shared : llvm::RefCountedBase<Shared> {
    Entries ById;
    /// Older resources have been dropped, but for the library, whose id is 0.
    unsigned FirstKept = 0;

    void dropBefore(unsigned Id);
  };

  Shared &modify();

  llvm::IntrusiveRefCntPtr<Shared> Held;
};

} // namespace mpitidy::engine

#endif
