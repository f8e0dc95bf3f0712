#include "lib/engine/threads/Guards.h"

#include "lib/engine/memory/Arithmetic.h"

#include "llvm/ADT/STLExtras.h"

namespace mpitidy::engine {

bool Guarding::goesWith(const Guarding &Other) const {
  auto Includes = [](const Guarding &Whole, const Guarding &Part) {
    return llvm::all_of(Part.All, [&](const Guard &Each) {
      return llvm::is_contained(Whole.All, Each);
    });
  };
  return Includes(*this, Other) || Includes(Other, *this);
}

void Guards::begin() {
  LastSplit = Heap.LastSplit;
  Branches.clear();
}

/// A path splits right after its condition has been computed. The condition of
/// a loop is no guess, so it is dropped at once.
void Guards::reach(const OpenBranches &Open) {
  if (std::exchange(LastSplit, Heap.LastSplit) != Heap.LastSplit)
    Branches.push_back({truthOf(Heap, Last), LastSplit});
  while (!Branches.empty() &&
         Branches.back().Moment >
             (Branches.back().Truth.isInput() ? Open.Since : Open.GuessedAt))
    Branches.pop_back();
  LastGuess = Open.GuessedAt;
}

/// Whether the condition compares the thread's number with constants.
static bool testsOnly(const Integer &Truth, const Symbol *Thread) {
  return !Truth.isLost() && llvm::all_of(Truth.terms(), [&](const Term &Each) {
    const Symbol &Factor = *Each.factors().front();
    return Each.factors().size() == 1 &&
           (&Factor == Thread || ((Factor.By == Symbol::Rule::IsZero ||
                                   Factor.By == Symbol::Rule::IsNatural) &&
                                  testsOnly(Factor.Left, Thread)));
  });
}

Guarding Guards::since(unsigned Moment, const Symbol *Thread) const {
  Guarding Found;
  Found.IsInSummary = LastGuess > Moment &&
                      (Branches.empty() || Branches.back().Moment < LastGuess);
  for (const Branch &Each : Branches) {
    if (Each.Moment <= Moment || testsOnly(Each.Truth, Thread))
      continue;
    Found.All.push_back({Each.Truth, Heap.Now.Known.decide(Each.Truth)});
    if (Each.Truth.isInput())
      continue;
    Found.IsOpaque = true;
    Found.DiffersBy = std::max(Found.DiffersBy, Shared.spreadOf(Each.Truth));
  }
  return Found;
}

bool Guards::mayDivideSince(unsigned Moment) const {
  return since(Moment, nullptr).DiffersBy != Spread::Same;
}

} // namespace mpitidy::engine
