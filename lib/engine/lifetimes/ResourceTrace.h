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

private:
  const RunPlan &Plan;
  llvm::SetVector<const Resource *> Followed;
};

} // namespace mpitidy::engine

#endif
