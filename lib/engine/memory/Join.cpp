// Merges the states of paths that meet.

#include "lib/engine/memory/Memory.h"

#include "llvm/ADT/STLExtras.h"

namespace mpitidy::engine {

using Kind = Value::Kind;

/// Returns `B` to stand for both values if a correct program cannot use `A`,
/// because that is uninitialised, or null beside a real pointer.
static std::optional<Value> preferUsable(const Value &A, const Value &B) {
  if (A.is(Kind::Uninitialized))
    return B;
  bool IsNull = !A.Target && !A.Named && A.Number == 0;
  bool SamePlace = A.Target == B.Target && A.Number == B.Number;
  if (!B.Target || !(IsNull || SamePlace))
    return std::nullopt;
  Value Merged = B;
  Merged.MaybeNull = true;
  return Merged;
}

/// Equal values keep a name, a view or an origin only if both have it.
static void keepCommon(Value &Into, const Value &Other) {
  if (Into.Origin != Other.Origin)
    Into.Origin = nullptr;
  if (!Into.Named)
    Into.Named = Other.Named;
  if (Into.View != Other.View) {
    Into.View = nullptr;
    Into.Recast = true;
  }
}

class Memory::Joiner {
public:
  /// With `Versions`, it widens the head of a loop.
  Joiner(Memory &Heap, LoopVersions *Versions)
      : Heap(Heap), Versions(Versions) {}

  /// Returns whether `Into` lost anything.
  bool join(State &Into, const State &Other) {
    assert(Into.Live && Other.Live && "a dead path adds nothing to a join");
    assert(&Into != &Other && "a state is joined with another");
    Into.Known.join(Other.Known);
    Changed |= Into.Resources.join(Other.Resources, Versions != nullptr);
    Into.Objects.resize(std::max(Into.Objects.size(), Other.Objects.size()));
    for (unsigned Id = 0; Id < Into.Objects.size(); ++Id) {
      Contents *Theirs =
          Id < Other.Objects.size() ? Other.Objects[Id].get() : nullptr;
      llvm::IntrusiveRefCntPtr<Contents> &Mine = Into.Objects[Id];
      if (Mine.get() == Theirs)
        continue;
      Object &Each = Heap.All[Id];
      // One path has dropped its contents already, and the new epoch makes them
      // unknown.
      if (Into.Epoch != Other.Epoch && (!Mine || !Theirs) && Each.IsShared &&
          !Each.IsConstant && !Each.is(Object::Kind::Elements)) {
        Heap.markContentsEscaped(Mine ? *Mine : *Theirs);
        Changed |= Mine != nullptr;
        if (!Each.DroppedAt)
          Each.DroppedAt = Mine ? Other.Epoch : Into.Epoch;
        Mine = nullptr;
        continue;
      }
      // Each iteration meets new foreign objects, of which nothing was known.
      bool NothingToLose = !Changed && !Mine && Each.is(Object::Kind::Foreign);
      if (Each.IsShared || (Mine && Theirs))
        Mine = join(*Heap.contents(Each, Into), *Heap.contents(Each, Other));
      else if (!Mine && !Versions)
        Mine = Theirs;
      if (NothingToLose)
        Changed = false;
    }
    if (Into.Epoch != Other.Epoch && !isGeneral(Into.Epoch))
      Into.Epoch = newVersion();
    return Changed;
  }

private:
  [[nodiscard]] bool isGeneral(unsigned Version) const {
    return Versions && Versions->contains(Version);
  }

  unsigned newVersion() {
    Changed = true;
    unsigned Version = Heap.Algebra.newVersion();
    if (Versions)
      Versions->insert(Version);
    return Version;
  }

  Cell join(const Cell &A, const Cell &B) {
    if (A.sameAs(B)) {
      Cell Same = A.Width >= B.Width ? A : B;
      keepCommon(Same.Holds, A.Width >= B.Width ? B.Holds : A.Holds);
      Same.Writer = A.Writer == B.Writer ? A.Writer : nullptr;
      return Same;
    }
    // A value from one iteration says nothing of the next, so loops keep none.
    if (!Versions) {
      for (auto [Useless, Usable] : {std::pair(&A, &B), std::pair(&B, &A)}) {
        if (auto Kept = preferUsable(Useless->Holds, Usable->Holds)) {
          Cell Merged = *Usable;
          Merged.Holds = *Kept;
          return Merged;
        }
      }
    }
    Heap.markEscaped(A.Holds);
    Heap.markEscaped(B.Holds);
    if (A.isUnknown() && isGeneral(A.Version))
      return A;
    return Cell::unknown(newVersion()).over(A.Begin, A.End);
  }

  Integer joinSizes(const Integer &A, const Integer &B) {
    if (A == B || A.isLost())
      return A;
    Changed = true;
    return {};
  }

  llvm::IntrusiveRefCntPtr<Contents> join(const Contents &A,
                                          const Contents &B) {
    auto Joined = llvm::makeIntrusiveRefCnt<Contents>();
    Joined->Background = join(A.Background, B.Background);
    Joined->Bytes = joinSizes(A.Bytes, B.Bytes);
    Joined->Stamp = ++Heap.LastVersion;
    Joined->SizedBy = A.SizedBy == B.SizedBy ? A.SizedBy : nullptr;
    Joined->ReservedBy = A.ReservedBy ? A.ReservedBy : B.ReservedBy;
    Joined->FreedBy = A.FreedBy ? B.FreedBy : nullptr;

    llvm::SmallVector<std::int64_t, 16> Edges;
    for (const Cell &Each : llvm::concat<const Cell>(A.Cells, B.Cells))
      Edges.append({Each.Begin, Each.End});
    llvm::sort(Edges);
    Edges.erase(llvm::unique(Edges), Edges.end());
    for (unsigned Next = 1; Next < Edges.size(); ++Next) {
      Cell Piece = join(A.pieceAt(Edges[Next - 1], Edges[Next]),
                        B.pieceAt(Edges[Next - 1], Edges[Next]));
      if (Piece.Writer || !Piece.sameAs(Joined->Background))
        Joined->Cells.push_back(std::move(Piece));
    }
    return Joined;
  }

  Memory &Heap;
  LoopVersions *Versions;
  bool Changed = false;
};

void Memory::join(State Other) { join(Now, std::move(Other)); }

void Memory::join(State &Into, State Other) {
  if (!Into.Live)
    Into = std::move(Other);
  else if (Other.Live)
    Joiner(*this, nullptr).join(Into, Other);
}

bool Memory::widen(State &Head, LoopVersions &Versions) {
  return Now.Live && Joiner(*this, &Versions).join(Head, Now);
}

Value Memory::join(const Value &A, const Value &B, const ir::Type &Ty) {
  if (A.sameAs(B)) {
    Value Same = A;
    keepCommon(Same, B);
    return Same;
  }
  if (std::optional<Value> Kept = preferUsable(A, B))
    return *Kept;
  if (std::optional<Value> Kept = preferUsable(B, A))
    return *Kept;
  markEscaped(A);
  markEscaped(B);
  return fresh(Ty);
}

} // namespace mpitidy::engine
