#include "lib/engine/devices/IndexSpace.h"

#include "llvm/ADT/STLExtras.h"

namespace mpitidy::engine {

/// The corners of a cube. Further axes stay at their first values.
constexpr std::size_t MostSpans = 8;

/// What multiplies the symbol in `Form`.
static Integer factorOf(const Integer &Form, const Symbol &Index) {
  llvm::SmallVector<Term, 2> Parts;
  for (const Term &Each : Form.terms())
    if (llvm::is_contained(Each.factors(), &Index))
      Parts.push_back(Each);
  return Parts.empty() ? 0 : Integer(0, Parts).exactlyDividedBy(Integer(Index));
}

void IndexSpace::add(const Symbol &Index, const Integer &End,
                     const Integer &Extent) {
  Axes.push_back({&Index, Extent});
  if (!End.isLost())
    Axes.back().Ends.push_back(End);
}

IndexSpace::Axis *IndexSpace::axisOf(const Integer &Form) {
  Axis *Found = nullptr;
  for (Axis &Each : Axes) {
    const Integer Factor = factorOf(Form, *Each.Index);
    if (Factor == 0)
      continue;
    if (Found || (Factor != 1 && Factor != -1))
      return nullptr;
    Found = &Each;
  }
  return Found;
}

bool IndexSpace::narrow(const Constraints &Known, const Integer &Slack) {
  Axis *Bounded = axisOf(Slack);
  if (!Bounded)
    return false;
  const Integer Index(*Bounded->Index);
  auto IsAtMost = [&](const Integer &One, const Integer &Other) {
    return Known.range(Other - One).Low >= 0;
  };
  if (factorOf(Slack, *Bounded->Index) == 1) {
    const Integer First = Index - Slack;
    if (IsAtMost(First, Bounded->First))
      return true;
    // A program that compares an index with a bound expects the bound to count.
    if (Bounded->First != 0 && !IsAtMost(Bounded->First, First))
      return false;
    Bounded->First = First;
    return true;
  }
  const Integer End = Slack + Index + 1;
  if (llvm::none_of(Bounded->Ends,
                    [&](const Integer &Each) { return IsAtMost(Each, End); })) {
    llvm::erase_if(Bounded->Ends,
                   [&](const Integer &Each) { return IsAtMost(End, Each); });
    Bounded->Ends.push_back(End);
  }
  return true;
}

bool IndexSpace::exclude(const Constraints &Known, const Integer &Gap) {
  const Axis *Cut = axisOf(Gap);
  if (!Cut)
    return false;
  const Integer Above = Gap * factorOf(Gap, *Cut->Index);
  const Integer Excluded = Integer(*Cut->Index) - Above;
  if (Excluded == Cut->First)
    return narrow(Known, Above - 1);
  return llvm::is_contained(Cut->Ends, Excluded + 1) &&
         narrow(Known, -1 - Above);
}

bool IndexSpace::isEmpty(const Constraints &Known) const {
  return llvm::any_of(Axes, [&](const Axis &Each) {
    return llvm::any_of(Each.Ends, [&](const Integer &End) {
      return Known.range(End - Each.First).High <= 0;
    });
  });
}

const Symbol *IndexSpace::tiledBy(const Integer &Start,
                                  const Integer &Stride) const {
  for (const Axis &Each : Axes)
    if (Each.Extent == Stride && Each.First == 0 &&
        factorOf(Start, *Each.Index) == 1)
      return Each.Index;
  return nullptr;
}

llvm::SmallVector<ByteSpan, 4>
IndexSpace::spansOf(const Constraints &Known, const ByteSpan &Access) const {
  struct Sweep {
    Integer Stride;
    Integer Count;
  };
  llvm::SmallVector<Sweep, 3> Sweeps;
  ByteSpan Base = Access;
  for (const Axis &Each : Axes) {
    const Integer Stride = factorOf(Access.Offset, *Each.Index);
    if (Stride == 0)
      continue;
    if (llvm::any_of(Axes, [&](const Axis &Other) {
          return factorOf(Stride, *Other.Index) != 0;
        }))
      return {};
    Base.Offset = Base.Offset + Stride * (Each.First - Integer(*Each.Index));
    if (Each.Ends.size() == 1)
      Sweeps.push_back({Known.simplify(Stride),
                        Known.simplify(Each.Ends.front() - Each.First)});
  }
  auto Adjoins = [&](const Sweep &Each) { return Each.Stride == Base.Bytes; };
  for (Sweep *Next = nullptr;
       (Next = llvm::find_if(Sweeps, Adjoins)) != Sweeps.end();
       Sweeps.erase(Next))
    Base.Bytes = Base.Bytes * Next->Count;

  llvm::SmallVector<ByteSpan, 4> Spans{Base};
  for (const Sweep &Each : Sweeps)
    if (Each.Count != 1 && Spans.size() < MostSpans)
      for (const ByteSpan &Near : llvm::to_vector(Spans))
        Spans.push_back(
            {Near.Offset + Each.Stride * (Each.Count - 1), Near.Bytes});
  return Spans;
}

} // namespace mpitidy::engine
