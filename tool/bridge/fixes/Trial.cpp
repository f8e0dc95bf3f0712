#include "tool/bridge/fixes/Trial.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"

using namespace llvm;
using clang::tooling::Range;
using clang::tooling::Replacement;

namespace mpitidy::tool {

using checks::Applicability;
using checks::Objection;

static bool conflict(const Replacement &Left, const Replacement &Right) {
  auto Span = [](const Replacement &Edit) {
    return Range(Edit.getOffset(), Edit.getLength());
  };
  return Left.getFilePath() == Right.getFilePath() && !(Left == Right) &&
         (Left.getOffset() == Right.getOffset() ||
          Span(Left).overlapsWith(Span(Right)));
}

bool fitsInto(const EditSet &Edits, const EditSet &Taken) {
  return none_of(Edits, [&](const Replacement &Edit) {
    return any_of(Taken,
                  [&](const Replacement &Old) { return conflict(Edit, Old); });
  });
}

std::string applyEdits(StringRef File, StringRef Text, const EditSet &Edits) {
  std::string Result;
  std::size_t Done = 0;
  for (const Replacement &Edit : Edits)
    if (Edit.getFilePath() == File) {
      Result += Text.slice(Done, Edit.getOffset());
      Result += Edit.getReplacementText();
      Done = Edit.getOffset() + Edit.getLength();
    }
  return Result += Text.substr(Done);
}

/// The first and the last offset that a place may have once the edits are made.
static std::pair<unsigned, unsigned> shifted(const DiagnosticKey &Old,
                                             const EditSet &Edits) {
  unsigned Growth = 0;
  for (const Replacement &Edit : Edits) {
    if (Edit.getFilePath() != Old.File || Edit.getOffset() > Old.Offset)
      continue;
    unsigned Length = Edit.getReplacementText().size();
    if (Old.Offset < Edit.getOffset() + Edit.getLength())
      return {Edit.getOffset() + Growth, Edit.getOffset() + Growth + Length};
    Growth += Length - Edit.getLength();
  }
  return {Old.Offset + Growth, Old.Offset + Growth};
}

Objection compare(ArrayRef<DiagnosticKey> Before, ArrayRef<DiagnosticKey> After,
                  const EditSet &Edits) {
  Objection Worst;
  for (const DiagnosticKey &New : After) {
    if (any_of(Before, [&](const DiagnosticKey &Old) {
          auto [First, Last] = shifted(Old, Edits);
          return Old.Check == New.Check && Old.File == New.File &&
                 First <= New.Offset && New.Offset <= Last;
        }))
      continue;
    if (New.Check.empty())
      return {Applicability::None};
    if (Worst.Check.empty())
      Worst = {Applicability::Manual,
               "the new " + New.Check + " warning that this draws"};
  }
  return Worst;
}

std::vector<Objection>
tryFixes(ArrayRef<EditSet> Fixes,
         function_ref<Objection(const EditSet &, const EditSet &)> Analyse) {
  std::vector<Objection> Against(Fixes.size());
  EditSet Passed;
  auto Try = [&](auto &Self, ArrayRef<std::size_t> Group) -> void {
    EditSet New;
    for (std::size_t Index : Group)
      New.insert(Fixes[Index].begin(), Fixes[Index].end());
    EditSet All = Passed;
    All.insert(New.begin(), New.end());
    if (All == Passed)
      return;
    if (Objection Found = Analyse(All, New);
        Found.Left == Applicability::Safe) {
      Passed = std::move(All);
    } else if (Group.size() == 1) {
      Against[Group[0]] = std::move(Found);
    } else {
      Self(Self, Group.take_front(Group.size() / 2));
      Self(Self, Group.drop_front(Group.size() / 2));
    }
  };
  // A fix that overlaps an earlier one is tried in a later round.
  auto Waiting = to_vector(seq(Fixes.size()));
  while (!Waiting.empty()) {
    SmallVector<std::size_t> Round;
    EditSet Taken;
    erase_if(Waiting, [&](std::size_t Index) {
      if (!fitsInto(Fixes[Index], Taken))
        return false;
      Taken.insert(Fixes[Index].begin(), Fixes[Index].end());
      Round.push_back(Index);
      return true;
    });
    Passed.clear();
    Try(Try, Round);
  }
  return Against;
}

} // namespace mpitidy::tool
