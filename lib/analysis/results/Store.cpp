#include "lib/analysis/results/Store.h"

#include "llvm/ADT/STLExtras.h"

namespace mpitidy::analysis::results {

using Kind = Content::Kind;

Content Store::create(Object Made, bool IsUnset) {
  const auto Id = static_cast<unsigned>(Objects.size());
  Objects.push_back(Made);
  if (IsUnset)
    Now.Cells.push_back({Id, -Cell::Far, Cell::Far, {Kind::Unset}});
  return Content::pointer(Id);
}

Content Store::named(Content Unknown) {
  if ((Unknown.is(Kind::Opaque) || Unknown.is(Kind::Uniform)) && !Unknown.Id)
    Unknown.Id = NextId++;
  return Unknown;
}

Cell Store::reach(const Content &Pointer, std::int64_t Bytes) {
  if (Pointer.IsVague)
    return {Pointer.Id, -Cell::Far, Cell::Far};
  if (Bytes >= 0 && Bytes < Cell::Far / 2)
    return {Pointer.Id, Pointer.Number, Pointer.Number + Bytes};
  return {Pointer.Id, Pointer.Number > 0 ? Pointer.Number : -Cell::Far,
          Cell::Far};
}

llvm::ArrayRef<Cell> Store::cellsIn(const Cell &Range) const {
  const llvm::ArrayRef<Cell> All = Now.Cells;
  const Cell *First = llvm::partition_point(All, [&](const Cell &Each) {
    return std::pair(Each.Object, Each.End) <=
           std::pair(Range.Object, Range.Begin);
  });
  return llvm::ArrayRef(First, All.end()).take_while([&](const Cell &Each) {
    return Each.Object == Range.Object && Each.Begin < Range.End;
  });
}

Content Store::read(const Content &Pointer, std::int64_t Bytes) const {
  if (!Pointer.is(Kind::Pointer) || Bytes == 0)
    return {};
  const Cell Range = reach(Pointer, Bytes);
  const bool IsExact = Range.End - Range.Begin == Bytes;
  Content Found{Kind::Unset};
  std::int64_t Covered = Range.Begin;
  for (const Cell &Each : cellsIn(Range)) {
    if (!Each.Holds.lacksData())
      return Each.Begin == Range.Begin && Each.End == Range.End ? Each.Holds
                                                                : Content();
    if (Each.Begin > Covered || Each.Holds.is(Kind::PartlySet) ||
        (Each.Holds.IsVague && IsExact))
      return {};
    Covered = Each.End;
    if (Each.Holds.Is > Found.Is)
      Found = Each.Holds;
  }
  Found.IsVague = false;
  return Covered >= Range.End ? Found : Content();
}

void Store::put(const Cell &Written) {
  const llvm::ArrayRef<Cell> Old = cellsIn(Written);
  llvm::SmallVector<Cell, 3> New;
  // A part of a number or of a pointer says nothing.
  if (!Old.empty() && Old.front().Begin < Written.Begin &&
      Old.front().Holds.lacksData())
    New.emplace_back(Old.front()).End = Written.Begin;
  if (Written.Holds != Content())
    New.push_back(Written);
  if (!Old.empty() && Old.back().End > Written.End &&
      Old.back().Holds.lacksData())
    New.emplace_back(Old.back()).Begin = Written.End;
  const auto At = Now.Cells.begin() + (Old.data() - Now.Cells.data());
  Now.Cells.insert(Now.Cells.erase(At, At + std::ssize(Old)), New.begin(),
                   New.end());
}

void Store::write(const Content &Pointer, std::int64_t Bytes, Content Written,
                  const ir::Node *Writer) {
  if (!Pointer.is(Kind::Pointer)) {
    escape(Written);
    return;
  }
  if (Bytes == 0)
    return;
  Cell Range = reach(Pointer, Bytes);
  if (Range.End - Range.Begin != Bytes) {
    // The old pointers may survive, and the new one may be anywhere.
    for (const Cell &Each : cellsIn(Range).vec())
      escape(Each.Holds);
    escape(Written);
    Written = Written.is(Kind::Garbage) ? Written : Content();
    Written.IsVague = Written.is(Kind::Garbage);
  }
  Range.Holds = Written;
  Range.Writer = Writer;
  put(Range);
}

void Store::change(const Cell &Range,
                   llvm::function_ref<Content(const Content &)> Changed) {
  for (Cell Each : cellsIn(Range).vec()) {
    const Content New = Changed(Each.Holds);
    if (New != Each.Holds)
      put({Each.Object, std::max(Each.Begin, Range.Begin),
           std::min(Each.End, Range.End), New});
  }
}

void Store::end(unsigned Dead) { put({Dead, -Cell::Far, Cell::Far}); }

static bool outlastsCalls(const Cell &Each) {
  return Each.Holds.is(Kind::Rank) || Each.Holds.is(Kind::Size);
}

void Store::escape(const Content &Pointer, bool ReadOnly) {
  if (!Pointer.is(Kind::Pointer))
    return;
  const std::vector<Cell> Held = cellsIn({Pointer.Id, -Cell::Far, Cell::Far});
  if (!ReadOnly) {
    Objects[Pointer.Id].HasEscaped = true;
    for (const Cell &Each : Held)
      if (!outlastsCalls(Each))
        put({Each.Object, Each.Begin, Each.End});
  }
  for (const Cell &Each : Held)
    escape(Each.Holds);
}

void Store::forgetEscaped() {
  llvm::SmallVector<Content> Reached;
  std::erase_if(Now.Cells, [&](const Cell &Each) {
    if (!Objects[Each.Object].HasEscaped || outlastsCalls(Each))
      return false;
    if (Each.Holds.is(Kind::Pointer))
      Reached.push_back(Each.Holds);
    return true;
  });
  for (const Content &Each : Reached)
    escape(Each);
}

class Store::Joiner {
public:
  Joiner(Store &Into, const Parting &Since) : Into(Into), Since(Since) {}

  /// Joins what two states hold in one range. Each cell is null if it is
  /// opaque.
  void add(Cell Range, const Cell *Mine, const Cell *Theirs) {
    if (Range.Object >= Since.FirstObject &&
        Into.Objects[Range.Object].IsScoped)
      return;
    const Content A = heldIn(Range, Mine);
    const Content B = heldIn(Range, Theirs);
    Range.Holds = results::join(A, B, Since.Cause, Since.Moment);
    for (const Cell *Each : {Mine, Theirs})
      if (Each && Each->Holds.is(Kind::Pointer) &&
          !Range.Holds.is(Kind::Pointer))
        Lost.push_back(Each->Holds);
    const bool IsGeneral = Range.Holds.Is == B.Is && B.Id >= Since.FirstId;
    Changed |= Range.Holds != B && !IsGeneral;
    if (Range.Holds == Content())
      return;
    Range.Holds = Into.named(Range.Holds);
    Range.Writer = Mine ? Mine->Writer : nullptr;
    Cells.push_back(Range);
  }

  /// Like `add`, but returns false unless the cells are equal.
  bool keep(const Cell &Mine, const Cell &Theirs) {
    if (Mine.Object != Theirs.Object || Mine.Begin != Theirs.Begin ||
        Mine.End != Theirs.End || Mine.Holds != Theirs.Holds)
      return false;
    if (Mine.Object < Since.FirstObject || !Into.Objects[Mine.Object].IsScoped)
      Cells.emplace_back(Mine).Holds = Into.named(Mine.Holds);
    return true;
  }

  std::vector<Cell> Cells;
  llvm::SmallVector<Content> Lost;
  bool Changed = false;

private:
  static Content heldIn(const Cell &Range, const Cell *Around) {
    return Around &&
                   (Around->Holds.lacksData() ||
                    (Around->Begin == Range.Begin && Around->End == Range.End))
               ? Around->Holds
               : Content();
  }

  Store &Into;
  const Parting &Since;
};

bool Store::join(State Other, const Parting &Since) {
  if (!Other.Live)
    return false;
  if (!Now.Live) {
    Now = std::move(Other);
    return false;
  }
  using Point = std::pair<unsigned, std::int64_t>;
  Joiner Joined(*this, Since);
  Joined.Cells.reserve(Now.Cells.size());
  std::array<llvm::ArrayRef<Cell>, 2> Rest{Now.Cells, Other.Cells};
  for (Point At{0, -Cell::Far}; !Rest[0].empty() || !Rest[1].empty();) {
    // Most cells are the same on both sides.
    if (!Rest[0].empty() && !Rest[1].empty() &&
        Joined.keep(Rest[0].front(), Rest[1].front())) {
      At = {Rest[0].front().Object, Rest[0].front().End};
      Rest = {Rest[0].drop_front(), Rest[1].drop_front()};
      continue;
    }
    // The next range ends at the first edge of a cell on either side.
    std::array<const Cell *, 2> Covering{};
    Point Until{~0U, 0};
    for (auto [Cells, Found] : llvm::zip(Rest, Covering)) {
      if (Cells.empty())
        continue;
      const Cell &Next = Cells.front();
      const bool HasBegun = Point(Next.Object, Next.Begin) <= At;
      Found = HasBegun ? &Next : nullptr;
      Until = std::min(Until, {Next.Object, HasBegun ? Next.End : Next.Begin});
    }
    if (Covering[0] || Covering[1])
      Joined.add({At.first, At.second, Until.second}, Covering[0], Covering[1]);
    At = Until;
    for (llvm::ArrayRef<Cell> &Cells : Rest)
      if (!Cells.empty() &&
          Point(Cells.front().Object, Cells.front().End) <= At)
        Cells = Cells.drop_front();
  }
  Now.Cells = std::move(Joined.Cells);
  for (const Content &Each : Joined.Lost)
    escape(Each);
  return Joined.Changed;
}

} // namespace mpitidy::analysis::results
