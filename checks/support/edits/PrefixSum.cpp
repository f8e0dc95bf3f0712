#include "checks/support/edits/PrefixSum.h"

#include "checks/support/edits/Editing.h"
#include "checks/support/messages/Wording.h"
#include "lib/analysis/AccessPath.h"

namespace mpitidy::checks {

using namespace engine;
using analysis::SumMistake;
using ir::NodeKind;
using llvm::formatv;

PrefixSum::PrefixSum(const MpiCall &Reached, const Footprint &Touched)
    : Reached(Reached), Touched(Touched),
      Entries(Reached.entries(*Touched.Displacements)) {
  bool InBytes = Touched.Rule->Form == mpi::Transfer::Shape::VaryingTypes;
  Integer Sum = 0;
  for (auto [Index, Count] : llvm::enumerate(Reached.entries(*Touched.Count))) {
    const Datatype *Type = Touched.Type;
    if (InBytes)
      Type = Reached.datatype(
          Reached.entry(*Touched.TypeHandle, static_cast<std::int64_t>(Index))
              .Holds);
    Counts.push_back(Count.Holds.number());
    Given.push_back(Entries[Index].Holds.number());
    Expected.push_back(Sum);
    if (Counts.back() == 0)
      continue;
    Integer Taken = Type ? Counts.back() * Type->Extent : Integer();
    Bytes = Bytes + (Type ? Counts.back() * Type->Size : Integer());
    Sum = Sum + (InBytes ? Taken : Counts.back());
  }
}

bool PrefixSum::shows(SumMistake Mistake) const {
  switch (Mistake) {
  case SumMistake::RepeatsCounts:
    return Given == Counts;
  case SumMistake::LosesTotal:
    return Given.front() == 0 &&
           llvm::equal(llvm::drop_begin(Given), llvm::drop_end(Counts));
  case SumMistake::AddsOwnCount:
    for (std::size_t Index = 1; Index < Given.size(); ++Index)
      if (Given[Index] - Given[Index - 1] != Counts[Index])
        return false;
    return !isRight();
  }
  llvm_unreachable("unknown mistake");
}

bool PrefixSum::isScaledBy(std::int64_t Factor) const {
  return Factor > 1 &&
         llvm::equal(Given, Expected, [&](const Integer &A, const Integer &B) {
           return A == B * Factor;
         });
}

/// The one expression that gives every displacement after the first, or null.
const ir::Node *PrefixSum::loopExpression() const {
  const ir::Node *Last = Entries.back().expression();
  bool IsShared =
      llvm::all_of(llvm::drop_begin(Entries), [&](const Operand &Each) {
        return Each.expression() == Last && !Each.spelling();
      });
  return IsShared ? Last : nullptr;
}

bool PrefixSum::isComputed() const { return !Entries.back().spelling(); }

ir::Edits PrefixSum::rewriteLiterals() const {
  ir::Edits Edits;
  // Literal displacements are a repair only if the counts are literals too.
  bool CountsAreLiteral =
      llvm::all_of(Reached.entries(*Touched.Count), [](const Operand &Each) {
        return Each.spelling() && isConstant(*Each.spelling());
      });
  // With room to spare, the gaps may be meant.
  bool MeansNoGaps = Bytes == Touched.Memory.Available ||
                     shows(SumMistake::RepeatsCounts) ||
                     shows(SumMistake::AddsOwnCount);
  if (!CountsAreLiteral || !MeansNoGaps)
    return {};
  for (auto [Entry, Wanted] : llvm::zip(Entries, Expected)) {
    if (Entry.Holds.Number == Wanted)
      continue;
    bool IsShared = llvm::count_if(Entries, [&](const Operand &Other) {
                      return Other.Source == Entry.Source;
                    }) > 1;
    if (IsShared || !Wanted.constant() || Wanted.has(FromSize) ||
        Wanted.has(FromRank) || !append(Edits, replace(Entry, Wanted.str())))
      return {};
  }
  return Edits;
}

static const ir::Node *findSizeOfProduct(const ir::Node &Tree,
                                         std::int64_t Bytes) {
  if (factorBesideSizeOf(Tree, Bytes))
    return &Tree;
  for (const ir::Node *Operand : Tree.Operands)
    if (const ir::Node *Found = findSizeOfProduct(*Operand, Bytes))
      return Found;
  return nullptr;
}

ir::Edits PrefixSum::dropSizeOf(const ir::Syntax &Syntax) const {
  // A running total in bytes may well be needed in bytes elsewhere.
  const ir::Node *Spelled = loopExpression();
  std::int64_t Extent = *Touched.Type->Extent.constant();
  const ir::Node *Product =
      Spelled ? findSizeOfProduct(*Spelled, Extent) : nullptr;

  std::string Rest =
      Product ? Syntax.text(factorBesideSizeOf(*Product, Extent)->Where) : "";
  return Rest.empty() ? ir::Edits() : ir::Edits{{Product->Where, Rest}};
}

/// Whether a subscript means the same entry of the counts and the
/// displacements.
static bool areNumberedAlike(const Footprint &Touched,
                             const ir::Syntax &Syntax) {
  std::optional<std::int64_t> First = Syntax.lowerBound(
      nameIn(*Touched.Count->Source), Touched.Count->Source->Where.Begin);
  return First &&
         First == Syntax.lowerBound(nameIn(*Touched.Displacements->Source),
                                    Touched.Displacements->Source->Where.Begin);
}

/// Turns `d[i] = d[i - 1] + c[i]` into `d[i] = d[i - 1] + c[i - 1]`.
ir::Edits PrefixSum::addPreviousCount(const ir::Syntax &Syntax) const {
  const ir::Node *Spelled = loopExpression();
  auto Added = Spelled ? analysis::elementsAddedBy(*Spelled) : std::nullopt;
  if (!Added || Given.front() != 0)
    return {};
  auto [Previous, Own] = *Added;
  std::string Written = nameIn(Entries.back().Source->operand(0));
  if (nameIn(*Own) == Written)
    std::swap(Previous, Own);
  if (nameIn(*Previous) != Written || nameIn(*Own) == Written)
    return {};
  std::string Index = Syntax.text(Previous->operand(1).Where);
  return Index.empty() ? ir::Edits()
                       : ir::Edits{{Own->operand(1).Where, Index}};
}

/// Turns `d[i] = c[i - 1]` into `d[i] = d[i - 1] + c[i - 1]`.
ir::Edits PrefixSum::addPreviousDisplacement(const ir::Syntax &Syntax) const {
  const ir::Node *Spelled = loopExpression();
  const ir::Node *Count = Spelled ? analysis::elementReadBy(*Spelled) : nullptr;
  if (!Count || Spelled->is(NodeKind::Convert))
    return {};
  const ir::Node &Written = Entries.back().Source->operand(0);
  std::string Previous =
      Written.is(NodeKind::Index)
          ? Syntax.withIndex(Written, Syntax.text(Count->operand(1).Where))
          : "";
  if (Previous.empty())
    return {};
  return {{Spelled->Where, Previous + " + ", ir::Edit::Place::Before}};
}

static const ir::Node *statementBefore(const ir::Node &Tree,
                                       const ir::Node &Statement) {
  const ir::Node *Before = nullptr;
  for (const ir::Node *Operand : Tree.Operands) {
    if (Operand == &Statement)
      return Tree.is(NodeKind::Block) ? Before : nullptr;
    if (const ir::Node *Found = statementBefore(*Operand, Statement))
      return Found;
    Before = Operand;
  }
  return nullptr;
}

/// Turns `sum += c[i]; d[i] = sum;` into `d[i] = sum; sum += c[i];`.
ir::Edits PrefixSum::storeBeforeAdding(const ir::Syntax &Syntax) const {
  const ir::Node *Spelled = loopExpression();
  const ir::Node *Store = Entries.back().Source;
  const ir::Variable *Sum =
      Spelled ? analysis::variableReadBy(*Spelled) : nullptr;
  if (!Sum || Entries.front().Source != Store)
    return {};
  const ir::Node *Add = statementBefore(*Store->Owner->Body, *Store);
  if (!Add || !Add->is(NodeKind::Update) ||
      analysis::variableWrittenBy(*Add) != Sum ||
      Syntax.text(Add->Where).empty() || Syntax.text(Store->Where).empty())
    return {};
  return {{Add->Where, Syntax.text(Store->Where)},
          {Store->Where, Syntax.text(Add->Where)}};
}

/// Scales the displacements of a w-collective from elements to bytes.
ir::Edits PrefixSum::addSizeOf(const ir::Syntax &Syntax) const {
  const ir::Node *Spelled = loopExpression();
  const ir::Type *Element = Touched.Memory.Element;
  if (!Spelled || !Element || Element->Size <= 1 ||
      !llvm::equal(Given, Expected, [&](const Integer &A, const Integer &B) {
        return A * Element->Size == B;
      }))
    return {};
  // A sum that reads the last displacement would be scaled again and again.
  if (llvm::any_of(Spelled->unconverted().Operands,
                   [&](const ir::Node *Operand) {
                     return nameIn(*Operand) ==
                            nameIn(Entries.back().Source->operand(0));
                   }))
    return {};
  std::string Name = Syntax.typeName(*Element, Spelled->Where.Begin);
  std::string Elements = Syntax.operand(*Spelled);
  if (Name.empty() || Elements.empty())
    return {};
  return {{Spelled->Where,
           Elements + " * " + Syntax.sizeOf(Name, Spelled->Where.Begin)}};
}

ir::Edits PrefixSum::repairLoop(const ir::Syntax &Syntax) const {
  if (!Touched.Type)
    return addSizeOf(Syntax);
  const ir::Node *Writer = Entries.back().Source;
  bool IsInclusive =
      shows(SumMistake::AddsOwnCount) && Given.front() == Counts.front();
  // The program may take the last of such sums for the total.
  if (IsInclusive && Touched.Displacements->Holds.Target->WasRead)
    return {};
  if (IsInclusive && Writer)
    return Writer->is(ir::Builtin::InclusiveScan)
               ? Syntax.useExclusiveScan(*Writer)
               : storeBeforeAdding(Syntax);
  if (!areNumberedAlike(Touched, Syntax))
    return {};
  if (shows(SumMistake::AddsOwnCount))
    return addPreviousCount(Syntax);
  if (shows(SumMistake::LosesTotal))
    return addPreviousDisplacement(Syntax);
  return {};
}

void PrefixSum::explain(Fault &Found, const ir::Syntax &Syntax) const {
  const ir::Node *Writer = nullptr;
  for (auto [Entry, Wanted] : llvm::zip(Entries, Expected))
    if (!Writer && Entry.Holds.Number != Wanted)
      Writer = Entry.Source;
  ir::Range Where =
      Writer ? Writer->Where : Touched.Displacements->Source->Where;
  bool CountsBytes =
      Touched.Type && isScaledBy(Touched.Type->Extent.constant().value_or(0));
  if (CountsBytes)
    Found.note(Where,
               "these displacements count bytes, but MPI counts elements here");
  else if (!describe(Given).empty() && !describe(Counts).empty())
    Found.note(
        Where,
        formatv("displacements are {0}; the running sum of counts {1} is {2}",
                describe(Given), describe(Counts), describe(Expected)));
  else if (Writer)
    Found.note(Where, "the displacements are set here");

  bool IsOwnArray =
      Touched.Count->Holds.Target != Touched.Displacements->Holds.Target ||
      Touched.Count->Holds.Number != Touched.Displacements->Holds.Number;
  bool AreBlocksDense = llvm::all_of(Touched.Blocks, [](const Block &Each) {
    return Each.Type && Each.Type->isDense();
  });
  if (!IsOwnArray || !AreBlocksDense ||
      Reached.exceeds(Bytes, Touched.Memory.Available))
    return;
  ir::Edits Edits = rewriteLiterals();
  Found.Repair.Suits =
      Edits.empty() ? FixScope::AnyInput : FixScope::FaultyStates;
  if (Edits.empty())
    Edits = CountsBytes ? dropSizeOf(Syntax) : repairLoop(Syntax);
  Found.fix("start each block where the one before ends", Edits);
}

} // namespace mpitidy::checks
