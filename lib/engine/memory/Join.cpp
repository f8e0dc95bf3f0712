// Merges the states of paths that meet. An integer or a handle that differs
// becomes a symbol that keeps both alternatives, and the gate between them.

#include "lib/engine/Limits.h"
#include "lib/engine/memory/Memory.h"

#include "llvm/ADT/STLExtras.h"

namespace mpitidy::engine {

using Kind = Value::Kind;

/// A join keeps the alternatives of this many values. More are the entries of
/// tables, which are not worth a symbol each.
constexpr unsigned ChoicesPerJoin = 48;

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
  if (Into.Actual != Other.Actual)
    Into.Actual = nullptr;
  if (!Into.Named)
    Into.Named = Other.Named;
  if (Into.View != Other.View) {
    Into.View = nullptr;
    Into.Recast = true;
  }
}

/// The first edge after `At`, which is before the end of the first cell.
static std::int64_t nextEdge(llvm::ArrayRef<Cell> Cells,
                             std::optional<std::int64_t> At) {
  if (Cells.empty())
    return Interval::Infinity;
  return Cells.front().Begin > At ? Cells.front().Begin : Cells.front().End;
}

class Memory::Joiner {
public:
  /// With `Versions`, it widens the head of a loop.
  Joiner(Memory &Heap, State &Into, const State &Other,
         LoopVersions *Versions = nullptr)
      : Heap(Heap), Into(Into), Other(Other), Versions(Versions) {
    assert(Into.Live && Other.Live && "a dead path adds nothing to a join");
    assert(&Into != &Other && "a state is joined with another");
  }

  /// Joins a value of each state. The states themselves are joined afterwards.
  Value join(const Value &A, const Value &B, const ir::Type &Ty) {
    const std::int64_t Width = std::max<std::int64_t>(Ty.Size, 1);
    auto AsCell = [&](const Value &Held) {
      Cell Made = Cell::of(Held, Width).over(0, Width);
      Made.WrittenAt = std::numeric_limits<unsigned>::max();
      return Made;
    };
    Value Joined = join(AsCell(A), AsCell(B)).Holds;
    return Joined.is(Kind::Unknown) ? Heap.fresh(Ty) : Joined;
  }

  /// Returns whether `Into` lost anything.
  bool joinStates() {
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
    // The gate is made from what these were before the join.
    Into.Known.join(Other.Known);
    if (Into.Taken.Moment == Other.Taken.Moment &&
        Into.Taken.Holds == Other.Taken.Holds)
      Into.Taken.IsNarrowed |= Other.Taken.IsNarrowed;
    else
      Into.Taken = {.HasJumped = Into.Taken.HasJumped && Other.Taken.HasJumped};
    return Changed;
  }

private:
  const Gate &gate() {
    if (!Made) {
      Made = &Heap.Algebra.createGate();
      Made->IsComplete = Made->Facts[0].takeDifference(Into.Known, Other.Known);
      Made->IsComplete &=
          Made->Facts[1].takeDifference(Other.Known, Into.Known);
      Made->Arms = {Into.Taken, Other.Taken};
      Made->Moment = Heap.LastSplit;
    }
    return *Made;
  }

  const Symbol &choose(const Cell &A, const Cell &B) {
    ++ChoicesMade;
    auto AlternativeIn = [&](const State &Side, const Cell &Held) {
      return Alternative{Heap.settle(Side.Known, Held.Holds),
                         Held.WrittenAt <= Side.Taken.Version};
    };
    return Heap.choose(gate(),
                       {AlternativeIn(Into, A), AlternativeIn(Other, B)},
                       {Into.Known.range(A.Holds.number()),
                        Other.Known.range(B.Holds.number())});
  }

  /// Whether the cells are one scalar, of which enough is known on both sides.
  [[nodiscard]] bool isWorthChoosing(const Cell &A, const Cell &B) const {
    const std::int64_t Width = std::max(A.Width, B.Width);
    auto IsKnown = [&](const Cell &Own, const Cell &Beside) {
      if (Own.isUnknown())
        return Beside.Holds.Named != nullptr;
      return Own.Holds.is(Kind::Integer) &&
             (Own.Width == Width ||
              (Own.Width == 0 && !Heap.DistrustsDefaults));
    };
    return !Versions && ChoicesMade < ChoicesPerJoin && Width != 0 &&
           A.End == A.Begin + Width && IsKnown(A, B) && IsKnown(B, A);
  }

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
      Same.WrittenAt = std::min(A.WrittenAt, B.WrittenAt);
      return Same;
    }
    // A value from one iteration says nothing of the next, so loops keep none.
    if (!Versions) {
      for (auto [Useless, Usable] : {std::pair(&A, &B), std::pair(&B, &A)}) {
        if (auto Kept = preferUsable(Useless->Holds, Usable->Holds)) {
          Cell Merged = *Usable;
          Merged.Holds = *Kept;
          if (Useless->Holds.is(Kind::Uninitialized) &&
              (Kept->is(Kind::Integer) || Kept->is(Kind::Unknown)))
            Merged.Holds.Actual =
                ChoicesMade < ChoicesPerJoin ? &choose(A, B) : nullptr;
          return Merged;
        }
      }
    }
    Heap.markEscaped(A.Holds);
    Heap.markEscaped(B.Holds);
    if (isWorthChoosing(A, B)) {
      Cell Joined =
          Cell::of(Value::integer(Integer(choose(A, B))), A.End - A.Begin);
      Joined.WrittenAt = Heap.version();
      return Joined.over(A.Begin, A.End);
    }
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

    Joined->Cells.reserve(std::max(A.Cells.size(), B.Cells.size()));
    llvm::ArrayRef<Cell> Mine = A.Cells;
    llvm::ArrayRef<Cell> Theirs = B.Cells;
    std::int64_t At =
        std::min(nextEdge(Mine, std::nullopt), nextEdge(Theirs, std::nullopt));
    while (!Mine.empty() || !Theirs.empty()) {
      const std::int64_t End =
          std::min(nextEdge(Mine, At), nextEdge(Theirs, At));
      auto IsWhole = [&](llvm::ArrayRef<Cell> Rest) {
        return !Rest.empty() && Rest.front().Begin == At &&
               Rest.front().End == End;
      };
      Cell Piece = IsWhole(Mine) && IsWhole(Theirs)
                       ? join(Mine.front(), Theirs.front())
                       : join(A.pieceAt(At, End), B.pieceAt(At, End));
      if (Piece.Writer || !Piece.sameAs(Joined->Background))
        Joined->Cells.push_back(std::move(Piece));
      At = End;
      for (llvm::ArrayRef<Cell> *Rest : {&Mine, &Theirs})
        if (!Rest->empty() && Rest->front().End == At)
          Rest->consume_front();
    }
    return Joined;
  }

  Memory &Heap;
  State &Into;
  const State &Other;
  LoopVersions *Versions;
  /// Null until a value needs it.
  Gate *Made = nullptr;
  unsigned ChoicesMade = 0;
  bool Changed = false;
};

void Memory::join(State Other) { join(Now, std::move(Other)); }

void Memory::join(State &Into, State Other) {
  if (!Into.Live)
    Into = std::move(Other);
  else if (Other.Live)
    Joiner(*this, Into, Other).joinStates();
}

bool Memory::widen(State &Head, LoopVersions &Versions) {
  return Now.Live && Joiner(*this, Head, Now, &Versions).joinStates();
}

Value Memory::join(State &Into, const Value &Own, State Other,
                   const Value &Theirs, const ir::Type &Ty) {
  if (!Into.Live || !Other.Live) {
    Value Only = Into.Live ? Own : Theirs;
    join(Into, std::move(Other));
    return Only;
  }
  Joiner Both(*this, Into, Other);
  Value Joined = Both.join(Own, Theirs, Ty);
  Both.joinStates();
  return Joined;
}

const Symbol &Memory::choose(const Gate &By, Alternatives Between,
                             std::array<Interval, 2> Ranges) {
  const Value &A = Between[0].Holds;
  const Value &B = Between[1].Holds;
  // A constant of MPI is no quantity: `MPI_ROOT` or `MPI_PROC_NULL` is not "a
  // negative rank".
  const Symbol &Made = Algebra.createChoice(
      {&By, {A.number(), B.number()}, Ranges},
      A.Named || B.Named ? Interval() : Ranges[0].hull(Ranges[1]));
  Choices[&Made] = &AllAlternatives.emplace_back(std::move(Between));
  return Made;
}

Value Memory::alternativeUnder(const Constraints &Known,
                               const Value &Joined) const {
  const Value *Left = &Joined;
  for (unsigned Depth = 0; Depth < limits::SymbolDepth; ++Depth) {
    const Alternatives *Between = alternativesOf(Left->joined());
    std::optional<unsigned> Side =
        Between ? Known.sideOf(*Left->joined()->Chosen->By) : std::nullopt;
    if (!Side)
      break;
    const Value &Next = (*Between)[*Side].Holds;
    if (Next.is(Kind::Unknown) ||
        (Next.is(Kind::Uninitialized) && DistrustsDefaults))
      break;
    Left = &Next;
  }
  return *Left;
}

Value Memory::settle(const Constraints &Known, Value Joined) const {
  if (!Joined.joined())
    return Joined;
  Value Left = alternativeUnder(Known, Joined);
  return Left.Named || Left.constant() || Left.is(Kind::Uninitialized) ? Left
                                                                       : Joined;
}

} // namespace mpitidy::engine
