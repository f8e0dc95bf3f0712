#include "checks/support/fixes/FixReview.h"

#include "checks/support/Editing.h"
#include "checks/support/fixes/ErrorCode.h"
#include "checks/support/fixes/ValueFlow.h"
#include "lib/ir/Search.h"

#include "llvm/ADT/EquivalenceClasses.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace mpitidy::checks {

using ir::NodeKind;
using llvm::formatv;
using mpi::Family;

namespace {

/// One fault's edits, while they are judged.
struct Proposal {
  Verdict *Of = nullptr;
  ir::Edits Edits;
  /// The terms of messages that they change.
  llvm::SmallSetVector<std::pair<const Side *, Term>, 4> Changes;
  Objection Against;
  FixPremises Premises;

  [[nodiscard]] const Fault &fault() const { return Of->Found; }
  void object(Applicability Left, std::string Check) {
    if (Left > Against.Left)
      Against = {Left, Against.Check.empty()
                           ? std::move(Check)
                           : Against.Check + ", and " + Check};
  }
};

class FixReview {
public:
  FixReview(const ir::Module &Unit, const Observations &Seen,
            llvm::ArrayRef<Verdict> All)
      : Unit(Unit), Language(*Unit.Language), Seen(Seen), All(All) {}

  void review(llvm::MutableArrayRef<Verdict> Reported);

private:
  [[nodiscard]] bool encloses(ir::Range Outer, ir::Range Inner) const {
    return Outer && Inner &&
           Language.shownAt(Outer.Begin) <= Language.shownAt(Inner.Begin) &&
           Language.shownAt(Inner.End) <= Language.shownAt(Outer.End);
  }
  [[nodiscard]] bool overlaps(const ir::Edit &Change, ir::Range Text) const {
    return encloses(Text, Change.Where) ||
           (Change.How == ir::Edit::Place::Instead &&
            encloses(Change.Where, Text));
  }
  [[nodiscard]] std::string line(const ir::Node &At,
                                 const Proposal &For) const {
    return Language.line(At.Where.Begin, For.fault().Where.Begin);
  }

  [[nodiscard]] bool dropsSideEffect(const Proposal &Fix) const;
  [[nodiscard]] bool restsOn(const Proposal &Fix, const ir::Node &Guess) const;
  void findGuesses(Proposal &Fix) const;
  void findOtherUsers(Proposal &Fix) const;
  [[nodiscard]] bool redeclares(const ir::Edit &Change,
                                const ir::Variable &Var) const;
  [[nodiscard]] ValueFlow flowOf(const Proposal &Fix) const;
  [[nodiscard]] bool isInMpiCall(const ir::Edit &Change) const;
  void findReaders(Proposal &Fix, const ValueFlow &Flow) const;
  void findChanges(Proposal &Fix, const ValueFlow &Flow) const;
  [[nodiscard]] bool agrees(const Proposal &Fix, const Side &Mine,
                            const Side &Theirs, Term Changed) const;
  void joinPartners(Proposal &Fix, const Side &Mine, Term Changed);
  [[nodiscard]] bool isWholeProgram() const;

  const ir::Module &Unit;
  const ir::Syntax &Language;
  const Observations &Seen;
  llvm::ArrayRef<Verdict> All;
  std::vector<Proposal> Proposals;
  /// Those that change the sides of one message.
  llvm::EquivalenceClasses<Proposal *> Groups;
};

} // namespace

static bool hasSideEffect(const ir::Node &Each) {
  if (Each.is(NodeKind::Store) || Each.is(NodeKind::Update))
    // The front ends keep their own temporaries in variables with no name, and
    // an initialiser is spelled as its value alone.
    return !Each.Implicit &&
           !(Each.is(NodeKind::Store) && Each.operand(0).Implicit &&
             Each.Where == Each.operand(1).Where) &&
           !(Each.operand(0).Var && Each.operand(0).Var->Name.empty());
  if (Each.is(NodeKind::Builtin))
    return llvm::is_contained({ir::Builtin::Copy, ir::Builtin::SetBytes,
                               ir::Builtin::Overwrite, ir::Builtin::ReadInput},
                              Each.Does) &&
           !Each.Implicit;
  if (!Each.is(NodeKind::Call))
    return Each.is(NodeKind::IndirectCall) || Each.is(NodeKind::MpiCall);
  // An accessor only returns a value. An inlined body may have lost the
  // statements that mean nothing to MPI.
  const ir::Function *Callee = Each.Callee;
  return !Callee || !Callee->Body || Callee->IsInlined ||
         ir::anyNode(*Callee->Body, [](const ir::Node &Part) {
           return Part.is(NodeKind::Call) || hasSideEffect(Part);
         });
}

bool FixReview::dropsSideEffect(const Proposal &Fix) const {
  return llvm::any_of(Unit.Nodes, [&](const ir::Node &Each) {
    return llvm::any_of(Fix.Edits, [&](const ir::Edit &Change) {
      // An edit that rewrites the whole call still makes it.
      if (Change.How != ir::Edit::Place::Instead ||
          !encloses(Change.Where, Each.Where) ||
          encloses(Each.Where, Fix.fault().Where) || !hasSideEffect(Each))
        return false;
      std::string Written = Language.text(Each.Where);
      return Written.empty() ||
             llvm::none_of(Fix.Edits, [&](const ir::Edit &Any) {
               return llvm::StringRef(Any.Text).contains(Written);
             });
    });
  });
}

bool FixReview::restsOn(const Proposal &Fix, const ir::Node &Guess) const {
  const Fault &Found = Fix.fault();
  // An allocator tells the size of a buffer, and not the type of its elements.
  if (!Guess.is(NodeKind::MpiCall) && Found.NewDatatype)
    return false;
  auto IsThere = [&](const auto &Part) {
    return encloses(Guess.Where, Part.Where);
  };
  if (!IsThere(Found) && llvm::none_of(Found.Notes, IsThere) &&
      llvm::none_of(Fix.Edits, IsThere))
    return false;
  // What the callers pass overrules the name of a parameter.
  return !Guess.Owner || Guess.Owner->IsInlined ||
         llvm::none_of(Unit.Nodes, [&](const ir::Node &Copy) {
           return Copy.Kind == Guess.Kind && Copy.Where == Guess.Where &&
                  Copy.Name == Guess.Name && !Copy.IsGuessed &&
                  Copy.Owner->IsInlined;
         });
}

void FixReview::findGuesses(Proposal &Fix) const {
  for (const ir::Node &Each : Unit.Nodes)
    if (Each.IsGuessed && restsOn(Fix, Each))
      Fix.object(Applicability::Manual,
                 formatv("what the call at {0} does, as it is known only by "
                         "its name",
                         line(Each, Fix)));
  const Fault &Found = Fix.fault();
  Fix.Premises.AssumesDefaultKinds =
      Found.FixAssumesSizes && !Fix.Of->Where.empty() &&
      Seen.Text.hasDefaultKind(*Fix.Of->Where[0]);
}

void FixReview::findOtherUsers(Proposal &Fix) const {
  if (Fix.Of->FixIsDisputed)
    Fix.object(Applicability::Suggested, "the other inputs and process counts");
  for (const ir::Edit &Change : Fix.Edits)
    if (const ir::Variable *Lost = findOverwritten(Unit, Change))
      Fix.object(
          Applicability::Suggested,
          formatv("the later use of '{0}', which it overwrites", Lost->Name));
  if (Fix.Of->Where.empty())
    return;
  for (const ir::Edit &Change : Fix.Edits) {
    const Context *User = Seen.Text.findOtherUser(Change, All);
    if (!User)
      continue;
    if (User->front()->Where != Fix.Of->Where.front()->Where)
      Fix.object(Applicability::Suggested,
                 formatv("the call at {0}, which relies on it too",
                         line(*User->front(), Fix)));
    else
      Fix.object(Applicability::Suggested, "the function's other callers");
  }
}

bool FixReview::redeclares(const ir::Edit &Change,
                           const ir::Variable &Var) const {
  if (Change.How == ir::Edit::Place::Instead && overlaps(Change, Var.TypeWhere))
    return true;
  // In Fortran, one of a statement's variables gets a statement of its own.
  return Unit.WrittenIn == ir::SourceLanguage::Fortran && !Var.Name.empty() &&
         llvm::any_of(
             llvm::split(Change.Text, '\n'), [&](llvm::StringRef Line) {
               auto [Type, Declared] = Line.split("::");
               return !Type.contains_insensitive("asynchronous") &&
                      Declared.split('(').first.trim().equals_insensitive(
                          Var.Name);
             });
}

ValueFlow FixReview::flowOf(const Proposal &Fix) const {
  ValueFlow Flow(Unit);
  if (Fix.fault().FixChanges)
    Flow.addPlace(*Fix.fault().FixChanges);
  for (const ir::Edit &Change : Fix.Edits) {
    for (const ir::Variable &Each : Unit.Variables)
      if (redeclares(Change, Each))
        Flow.addVariable(Each);
    for (const ir::Node &Each : Unit.Nodes) {
      bool Stores = Each.is(NodeKind::Store) || Each.is(NodeKind::Update);
      if (Change.How == ir::Edit::Place::Instead &&
          Each.Where == Change.Where && !Each.is(NodeKind::Address))
        Flow.addValue(Each);
      // Another index moves the value, which changes the array too.
      if (Stores && encloses(Each.operand(0).Where, Change.Where) &&
          !Each.Implicit)
        Flow.addPlace(Each.operand(0));
      if (Each.is(ir::Builtin::InclusiveScan) && overlaps(Change, Each.Where))
        Flow.addPlace(Each.operand(2));
    }
  }
  Flow.spread();
  return Flow;
}

/// Whether the edit only changes what one MPI call is given.
bool FixReview::isInMpiCall(const ir::Edit &Change) const {
  return llvm::any_of(Unit.Nodes, [&](const ir::Node &Each) {
    return (Each.is(NodeKind::MpiCall) || isMisfit(Unit, Each)) &&
           encloses(Each.Where, Change.Where);
  });
}

/// What is left of a fix if the node can tell that a list has been filled or a
/// handle freed.
static Applicability leftBy(const ir::Node &Each, const Fault &Found,
                            const ValueFlow &Flow) {
  auto Gets = [&](ir::TypeKind Kind) {
    return llvm::any_of(Each.Operands, [&](const ir::Node *Given) {
      const ir::Type &Ty = *Given->unconverted().Ty;
      return (Ty.is(ir::TypeKind::Pointer) ? *Ty.Element : Ty).is(Kind) &&
             Flow.reaches(*Given);
    });
  };
  if (Found.Effect == FixEffect::FillsList) {
    bool MayGrow = Each.is(ir::Builtin::ListAppend) ||
                   Each.is(ir::Builtin::ListForget) ||
                   Each.is(ir::Builtin::ListSwap);
    if (MayGrow
            ? Flow.reaches(Each)
            : Each.is(NodeKind::Call) && (!Each.Callee || !Each.Callee->Body) &&
                  Gets(ir::TypeKind::List))
      return Applicability::Manual;
    if (Each.is(ir::Builtin::ListSize) && Flow.reaches(Each))
      return Applicability::Suggested;
  }
  // A free runs the callbacks of the handle's attributes.
  const llvm::StringRef Name = Each.Name;
  bool SetsAttribute = Each.is(NodeKind::MpiCall) && Found.FixChanges &&
                       (Name.ends_with("_set_attr") || Name == "MPI_Attr_put");
  return (Each.is(NodeKind::Binary) && Gets(ir::TypeKind::Handle)) ||
                 (SetsAttribute && Flow.reaches(Each.operand(0)))
             ? Applicability::Suggested
             : Applicability::Safe;
}

void FixReview::findReaders(Proposal &Fix, const ValueFlow &Flow) const {
  for (const ir::Variable &Each : Unit.Variables)
    if (llvm::any_of(Fix.Edits, [&](const ir::Edit &Change) {
          return redeclares(Change, Each) || overlaps(Change, Each.LengthWhere);
        }))
      Fix.Premises.Resized.push_back(Each.Name);
  if (Fix.fault().Effect == FixEffect::OnlyAdds ||
      (!Fix.fault().FixChanges &&
       llvm::all_of(Fix.Edits, [&](const ir::Edit &Change) {
         return isInMpiCall(Change);
       })))
    return;
  if (const ir::Node *Reader = Flow.findUnknownReader())
    Fix.object(Applicability::Suggested,
               formatv("the call at {0}, which gets the changed value and is "
                       "out of view",
                       line(*Reader, Fix)));
  for (const ir::Node *Each : placedNodes(Unit))
    if (Applicability Left = leftBy(*Each, Fix.fault(), Flow);
        Left != Applicability::Safe)
      Fix.object(Left,
                 formatv("{0}, which relies on it too", line(*Each, Fix)));
  Fix.Premises.Locals = Flow.localNames();
  Fix.Premises.Names = Flow.publicNames();
  if (!isWholeProgram())
    Fix.Premises.NamesElsewhere = Fix.Premises.Names;
}

void FixReview::findChanges(Proposal &Fix, const ValueFlow &Flow) const {
  if (Fix.fault().Effect == FixEffect::KeepsMessages ||
      Fix.fault().Effect == FixEffect::OnlyAdds)
    return;
  auto Changes = [&](Term Decided, const ir::Node &Source) {
    if (Decided == Term::Count && !Fix.fault().FixChanges &&
        Flow.reaches(Source))
      return true;
    return llvm::any_of(Fix.Edits, [&](const ir::Edit &Change) {
      return Change.How == ir::Edit::Place::Instead &&
             overlaps(Change, Source.Where) &&
             (Decided != Term::InPlace ||
              Source.unconverted().is(NodeKind::MpiConstant) ||
              llvm::StringRef(Change.Text).contains("IN_PLACE"));
    });
  };
  for (const Side &Each : Seen.Messages.sides())
    for (const auto &[Decided, Sources] : Each.Sources)
      for (const ir::Node *Source : Sources)
        if (Changes(Decided, *Source))
          Fix.Changes.insert({&Each, Decided});
}

/// Whether a partner that stays as it is suits the changed side.
bool FixReview::agrees(const Proposal &Fix, const Side &Mine,
                       const Side &Theirs, Term Changed) const {
  const mpi::Constant *New = Fix.fault().NewDatatype;
  switch (Changed) {
  case Term::Datatype:
    return New && llvm::all_of(Theirs.Datatypes, [&](const mpi::Constant *Has) {
             return Has && Has->Identity == New->Identity;
           });
  case Term::Count:
    return Seen.Messages.areCountsCompared(Mine) ||
           (Fix.fault().Effect == FixEffect::LowersCount && !Mine.Receives &&
            Mine.Called->Kind == Family::PointToPoint);
  case Term::InPlace:
    return !Theirs.Sources.contains(Term::InPlace) ||
           llvm::all_of(
               Theirs.Sources.at(Term::InPlace), [](const ir::Node *Buffer) {
                 return Buffer->unconverted().is(NodeKind::MpiConstant);
               });
  case Term::Operation:
    return false;
  }
  llvm_unreachable("every term is handled");
}

bool FixReview::isWholeProgram() const {
  // Any Python file can be imported, and those that it imports are not seen.
  return Unit.WrittenIn != ir::SourceLanguage::Python &&
         llvm::any_of(Unit.Functions, std::mem_fn(&ir::Function::IsEntry)) &&
         llvm::none_of(Unit.Nodes, isUnknownCall);
}

void FixReview::joinPartners(Proposal &Fix, const Side &Mine, Term Changed) {
  auto Leave = [&](std::string Check) {
    Fix.object(Applicability::Manual, std::move(Check));
  };
  if (Mine.Called->Kind == Family::FileAccess)
    return Leave("all that reads or writes the file, as its format changes");
  if (Mine.Called->Kind == Family::OneSided)
    return Leave("the type and the size of the target's window");
  if (Seen.Messages.joinsOtherPrograms())
    return Leave("the programs that this one starts or connects to");
  Partners::Found Others = Seen.Messages.of(Mine);
  if (Others.AreMissing)
    Leave(formatv("the partner of the call at {0}, which is out of view",
                  line(*Mine.Site, Fix)));
  if (Others.Unreached)
    Leave(formatv("the call at {0}, which may be its partner",
                  line(*Others.Unreached, Fix)));
  for (const Side *Theirs : Others.Sides) {
    auto Alike = llvm::find_if(Proposals, [&](const Proposal &Other) {
      return Other.Changes.contains({Theirs, Changed}) &&
             Other.fault().Check == Fix.fault().Check &&
             Other.fault().NewDatatype == Fix.fault().NewDatatype &&
             (Fix.fault().NewDatatype ||
              Other.fault().Advice == Fix.fault().Advice);
    });
    if (Fix.Changes.contains({Theirs, Changed}))
      continue;
    if (Alike != Proposals.end())
      Groups.unionSets(&Fix, &*Alike);
    else if (!agrees(Fix, Mine, *Theirs, Changed))
      Leave(formatv("the call at {0}, which may be its partner",
                    line(*Theirs->Site, Fix)));
  }
  if (Changed == Term::Datatype)
    for (const mpi::Constant *Old : Mine.Datatypes)
      if (const ir::Node *Measure =
              Old ? Seen.Text.findMeasure(*Mine.Site, *Old) : nullptr)
        Leave(formatv("the call at {0}, which has the same datatype",
                      line(*Measure, Fix)));
  // The receiver may turn the length of the message into a count of its own.
  for (const Side *Each :
       llvm::concat<const Side *const>(Others.Sides, std::array{&Mine}))
    if (const ir::Node *Measure =
            Seen.Text.findLengthQuery(*Each->Site, Fix.fault().NewDatatype);
        Measure && Each->Receives &&
        Mine.Called->Kind == Family::PointToPoint &&
        (Mine.Sends || Changed == Term::Datatype))
      Leave(formatv("the call at {0}, which asks for the message's length",
                    line(*Measure, Fix)));

  std::vector<std::string> Names = Partners::procedureNames(Mine);
  if (Mine.Called->Kind == Family::PointToPoint)
    Names.emplace_back("MPI_Get_count");
  llvm::append_range(Fix.Premises.Names, Names);
  if (!Others.AreProven && !isWholeProgram())
    llvm::append_range(Fix.Premises.NamesElsewhere, Names);
  Fix.Premises.ChangesMessages = true;
}

void FixReview::review(llvm::MutableArrayRef<Verdict> Reported) {
  for (Verdict &Each : Reported) {
    Proposal Fix{.Of = &Each, .Edits = Each.Found.onlyRepair()};
    if (Fix.Edits.empty())
      continue;
    if (dropsSideEffect(Fix)) {
      Each.Found.withhold({Applicability::None});
      continue;
    }
    if (Each.Found.Fix.empty())
      Fix.object(Applicability::Suggested, "");
    findOtherUsers(Fix);
    findGuesses(Fix);
    ValueFlow Flow = flowOf(Fix);
    findReaders(Fix, Flow);
    findChanges(Fix, Flow);
    Proposals.push_back(std::move(Fix));
  }
  for (Proposal &Fix : Proposals) {
    Groups.insert(&Fix);
    for (auto [Mine, Changed] : Fix.Changes)
      joinPartners(Fix, *Mine, Changed);
  }

  // Each fault gets the edits of all sides, so that none is applied alone.
  for (Proposal &Fix : Proposals) {
    Proposal Whole = Fix;
    for (Proposal &Other : Proposals) {
      if (&Other == &Fix || !Groups.isEquivalent(&Fix, &Other))
        continue;
      append(Whole.Edits, Other.Edits);
      Whole.Premises.add(Other.Premises);
      Whole.object(Other.Against.Left,
                   formatv("the finding at {0}, which changes with it",
                           Language.line(Other.fault().Where.Begin,
                                         Fix.fault().Where.Begin)));
    }
    Fault &Found = Fix.Of->Found;
    Found.onlyRepair() = std::move(Whole.Edits);
    Found.Premises = std::move(Whole.Premises);
    Found.withhold(Whole.Against);
  }
}

void reviewFixes(const ir::Module &Unit, const Observations &Seen,
                 llvm::MutableArrayRef<Verdict> Reported,
                 llvm::ArrayRef<Verdict> All) {
  FixReview(Unit, Seen, All).review(Reported);
}

} // namespace mpitidy::checks
