#include "lib/engine/lifetimes/ResourceTrace.h"

#include "lib/engine/trace/Trace.h"

namespace mpitidy::engine {

using mpi::HandleKind;

static llvm::StringRef nounFor(const Resource &Of) {
  if (Of.Kind == HandleKind::None)
    return "buffer";
  return Of.Kind == HandleKind::Window && Of.Window ? "transfer"
                                                    : mpi::describe(Of.Kind);
}

static std::string subjectFor(const Resource &Of) {
  if (Of.Id == LibraryId)
    return "the state of the MPI library";
  std::string Subject = "the " + nounFor(Of).str();
  if (!Of.Name.empty())
    Subject += " '" + Of.Name + "'";
  return Subject +
         (Of.MadeBy ? " of " + Of.MadeBy->Name : " that was made out of view");
}

void ResourceTrace::note(const Resource &Of, const ir::Node *At,
                         const llvm::Twine &Predicate) const {
  if (!isOn())
    return;
  if (!At)
    At = Of.MadeBy ? &Of.site() : Plan.Root->Body;
  Plan.Log->note(*At, subjectFor(Of) + " " + Predicate);
}

void ResourceTrace::setFollowed(const Resource &Of, bool IsFollowed) {
  if (isOn())
    IsFollowed ? Followed.insert(&Of) : Followed.remove(&Of);
}

void ResourceTrace::noteLoss(const Resource &Of, const ir::Node *At,
                             const llvm::Twine &Why) {
  if (Followed.remove(&Of))
    note(Of, At, "is no longer followed: " + Why);
}

} // namespace mpitidy::engine
