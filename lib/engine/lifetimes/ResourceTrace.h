// Tells `--trace` where and why a run stops following a resource.

#ifndef MPITIDY_LIB_ENGINE_LIFETIMES_RESOURCETRACE_H
#define MPITIDY_LIB_ENGINE_LIFETIMES_RESOURCETRACE_H

#include "lib/engine/events/Resource.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/Twine.h"

namespace mpitidy::engine {

/// The first resource of each run stands for the library itself.
constexpr unsigned LibraryId = 0;

/// Does nothing unless the run is traced. Where `At` is null, a note goes to
/// the call that made the resource.
class ResourceTrace {
public:
  explicit ResourceTrace(const RunPlan &Plan) : Plan(Plan) {}

  [[nodiscard]] bool isOn() const { return Plan.Log != nullptr; }
  /// Writes a sentence whose subject is the resource.
  void note(const Resource &Of, const ir::Node *At,
            const llvm::Twine &Predicate) const;

  /// Records whether the resource was last given a known status.
  void setFollowed(const Resource &Of, bool IsFollowed);
  /// The resources whose loss has yet to be noted.
  [[nodiscard]] llvm::ArrayRef<const Resource *> followed() const {
    return Followed.getArrayRef();
  }
  /// Notes the loss of a resource, unless that has been done already.
  void noteLoss(const Resource &Of, const ir::Node *At, const llvm::Twine &Why);
  /// Notes the loss of a resource whose handle has escaped, where it did so.
  void noteEscape(const Resource &Of, const ir::Node *At,
                  const Provenance &Origins);

  /// One of two paths that are about to be joined.
  struct Arrival {
    const ResourceStates &States;
    /// The jump or the branch that it comes from; null if it falls through.
    const ir::Node *From = nullptr;
  };
  /// Remembers the resources on whose stages the paths disagree.
  void compare(Arrival One, Arrival Other);
  /// Notes the loss of a resource at the join that `compare` found for it, if
  /// there is one.
  void noteJoin(const Resource &Of);

private:
  struct Disagreement {
    const ir::Node *At = nullptr;
    /// The stages on the path through `At`, and on the other.
    Stage Here = Stage::Unknown;
    Stage Elsewhere = Stage::Unknown;
  };

  const RunPlan &Plan;
  llvm::SetVector<const Resource *> Followed;
  llvm::DenseMap<const Resource *, Disagreement> Disagreements;
};

} // namespace mpitidy::engine

#endif
