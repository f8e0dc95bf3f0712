#include "lib/engine/lifetimes/ResourceTrace.h"

#include "lib/engine/trace/Trace.h"

namespace mpitidy::engine {

using ir::NodeKind;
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
  Plan.Log->noteReason(*At, subjectFor(Of) + " " + Predicate);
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

/// Says how executing the node lets a handle escape.
static llvm::StringRef describeEscapeAt(const ir::Node &At) {
  switch (At.Kind) {
  case NodeKind::Loop:
    return "its handle is in memory that this loop changes, and the loop is "
           "not unrolled to its end";
  case NodeKind::Load:
    return "its handle may be what is read here, at an unknown index";
  case NodeKind::Store:
  case NodeKind::Update:
  case NodeKind::MpiCall:
    return "its handle is in memory that is written here at an unknown index "
           "or with an unknown value, or is stored in such a place";
  case NodeKind::If:
  case NodeKind::And:
  case NodeKind::Or:
  case NodeKind::Label:
  case NodeKind::Goto:
  case NodeKind::Return:
  case NodeKind::Try:
  case NodeKind::Call:
  case NodeKind::IndirectCall:
    return "its handle is in memory that differs between the paths that meet "
           "here";
  default:
    return "its handle is given to an operation that is not followed";
  }
}

static llvm::StringRef describeEscape(Cause Why) {
  switch (Why.Is) {
  case Cause::Kind::Node:
    return describeEscapeAt(*Why.At);
  case Cause::Kind::Alias:
    return "a store through an unknown pointer may overwrite its handle";
  case Cause::Kind::SkippedLoop:
    return "its handle is in memory that a loop changes, which is stepped over";
  case Cause::Kind::Unrecorded:
  case Cause::Kind::Outside:
  case Cause::Kind::Communicator:
    return "its handle has escaped, and the place was not recorded";
  default:
    return "this call is not followed, and can reach its handle";
  }
}

void ResourceTrace::noteEscape(const Resource &Of, const ir::Node *At,
                               const Provenance &Origins) {
  Cause Why;
  for (const Symbol *Name : Of.Names)
    if (!Why.At)
      Why = Origins.causeOfEscape(*Name);
  noteLoss(Of, Why.At ? Why.At : At, describeEscape(Why.At ? Why : Cause()));
}

void ResourceTrace::compare(Arrival One, Arrival Other) {
  for (const Resource *Each : Followed) {
    Disagreement Found{One.From, One.States.find(Each->Id).Is,
                       Other.States.find(Each->Id).Is};
    if (Found.Here == Found.Elsewhere || Found.Here == Stage::Unknown ||
        Found.Elsewhere == Stage::Unknown)
      continue;
    // The path that has done less with the resource is the likelier mistake.
    if (Other.From && (!One.From || Found.Elsewhere < Found.Here))
      Found = {Other.From, Found.Elsewhere, Found.Here};
    if (Found.At)
      Disagreements[Each] = Found;
  }
}

void ResourceTrace::noteJoin(const Resource &Of) {
  Disagreement Found = Disagreements.lookup(&Of);
  if (!Disagreements.erase(&Of))
    return;
  llvm::StringRef Where = "on a path that leaves here";
  if (Found.At->is(NodeKind::If))
    Where = "after one arm of this branch";
  else if (Found.At->is(NodeKind::Return))
    Where = "at this return";
  noteLoss(Of, Found.At,
           "it is " + nameOf(Found.Here) + " " + Where + ", but " +
               nameOf(Found.Elsewhere) + " on another path");
}

} // namespace mpitidy::engine
