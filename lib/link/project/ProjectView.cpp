#include "lib/link/project/ProjectView.h"

#include "lib/link/project/Neighbors.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StableHashing.h"

namespace mpitidy::link {

using llvm::stable_hash_combine;
using Asks = Dependency::Kind;

static std::uint64_t hashOf(const Dependency &Question) {
  return stable_hash_combine(
      {static_cast<std::uint64_t>(Question.Is), Question.Subject, Question.Unit,
       static_cast<std::uint64_t>(Question.Detail),
       Question.Collective.Procedure, Question.Collective.Op,
       Question.Collective.Datatype});
}

std::uint64_t ProjectView::nameOf(unsigned Unit) const {
  return idOf(Whole.units()[Unit].Name);
}

/// The copies of a shared definition are alike, whichever unit is the first.
std::uint64_t ProjectView::nameOf(const Definition &Defined) const {
  return stable_hash_combine(Defined.Own.Symbol, Defined.IsShared
                                                     ? Defined.Own.Origin
                                                     : nameOf(Defined.Unit));
}

/// Whether a function that it calls may do more with MPI than end the program.
static bool hasCommunicatingCallee(const Definition &Caller) {
  return llvm::any_of(
      llvm::zip(Caller.Own.Calls, Caller.Callees), [](const auto &Each) {
        const auto &[Call, Called] = Each;
        return Call.Is != CallSummary::Kind::Modelled &&
               llvm::any_of(Called.Targets, [](const Definition *Target) {
                 return Target->Does.has(Trait::Communicates) &&
                        !Target->Does.has(Trait::MayExit);
               });
      });
}

void ProjectView::record(Dependency Question, std::uint64_t Answer) {
  Question.Answer = Answer;
  if (Answers.try_emplace(hashOf(Question), Answer).second)
    Asked.push_back(Question);
}

bool ProjectView::decide(const Dependency &Question,
                         llvm::function_ref<bool()> Answer) {
  if (!Answers.contains(hashOf(Question)))
    record(Question, Answer());
  return Answers.at(hashOf(Question));
}

ProjectView::Callee ProjectView::lookUp(ir::SymbolId Symbol,
                                        CallSummary::Kind Is, unsigned From) {
  // The program's own choice among rivals holds in its libraries too.
  Resolution Called = Whole.resolve(Symbol, Is, Home);
  if (Definition *Own = Whole.definedIn(From, Symbol);
      Own && (Own->Own.IsEntry || !Whole.definedIn(Home, Symbol)))
    Called = {Resolution::Kind::Defined, {Own}};
  else if (Called.is(Resolution::Kind::Unknown) && !Called.Targets.empty())
    Called = Whole.resolve(Symbol, Is, From);

  Callee Found{Called.only(), Called.Targets.empty(), Whole.effectsOf(Called)};
  llvm::SmallVector<llvm::stable_hash, 16> Answer{Found.Does.digest(),
                                                  Found.IsUndefined};
  if (const Definition *Defined = Found.Defined) {
    Found.Around = Whole.traitsAround(*Defined);
    Found.Proven = Defined->Own.Forwards && !hasCommunicatingCallee(*Defined)
                       ? Defined->Own.Forwards
                       : Known.asAllocator(*Defined);
    const bool IsOwn =
        Whole.definedIn(Home, Symbol) || Whole.definedIn(From, Symbol);
    Answer.append({nameOf(*Defined), IsOwn ? 0 : nameOf(Defined->Unit),
                   static_cast<std::uint64_t>(Found.Around),
                   Defined->Own.IsThin, idOf(Found.Proven.Procedure),
                   static_cast<std::uint64_t>(Found.Proven.Scale)});
    llvm::append_range(Answer, Found.Proven.Arguments);
  }
  record({Asks::Function, Symbol, nameOf(From), static_cast<std::int64_t>(Is)},
         stable_hash_combine(Answer));
  return Found;
}

const Member &ProjectView::open(unsigned Unit) {
  record({Asks::Unit, 0, nameOf(Unit)}, Whole.units()[Unit].Digest);
  return Whole.units()[Unit];
}

std::optional<unsigned> ProjectView::definerOf(HolderId Global, unsigned From) {
  auto Found = Whole.resolveGlobal(Global, Home);
  if (!Found)
    Found = Whole.resolveGlobal(Global, From);
  if (Found && !Whole.mayBeLinked(Found->first, Home))
    Found.reset();
  record({Asks::Global, Global, nameOf(From)},
         Found ? nameOf(Found->first) : 0);
  return Found ? std::optional(Found->first) : std::nullopt;
}

const Fact *ProjectView::factOf(Slot Wanted) {
  const Fact *Found = Known.of(Wanted);
  llvm::SmallVector<llvm::stable_hash, 4> Answer;
  if (Found) {
    Answer.push_back(terms().digest(Found->Value));
    llvm::append_range(Answer, Found->Objects);
    for (const Definition *Each : Found->Setters)
      Answer.push_back(nameOf(*Each));
  }
  record({Asks::Fact, Wanted.Holder, nameOf(Home), Wanted.Part},
         stable_hash_combine(Answer));
  return Found;
}

std::optional<Effects> ProjectView::startupEffects(unsigned Unit) {
  Resolution All{Resolution::Kind::Defined};
  llvm::copy_if(Whole.startupCode(), std::back_inserter(All.Targets),
                [&](const Definition *Each) {
                  return Whole.mayBeLinked(Each->Unit, Unit);
                });
  std::optional<Effects> Found;
  if (!All.Targets.empty())
    Found = Whole.effectsOf(All);
  record({Asks::Startup, 0, nameOf(Unit)}, Found ? Found->digest() : 0);
  return Found;
}

std::vector<const Definition *>
ProjectView::programsReaching(const Definition &Inside) {
  std::vector<const Definition *> Found = reaching(&Inside);
  std::erase_if(Found, [&](const Definition *Each) {
    return !Each->Own.IsEntry || !Whole.mayBeLinked(Each->Unit, Home);
  });
  llvm::SmallVector<llvm::stable_hash> Answer;
  for (const Definition *Each : Found)
    Answer.append({nameOf(Each->Unit), Each->Does.Weight});
  record({Asks::Programs, Inside.Own.Symbol, nameOf(Inside.Unit)},
         stable_hash_combine(Answer));
  return Found;
}

/// Returns each of those that the home unit may be linked with, once.
std::vector<const Definition *>
ProjectView::recordAll(const Dependency &Question,
                       llvm::ArrayRef<const Definition *> Found) {
  llvm::SetVector<const Definition *, std::vector<const Definition *>> Linked;
  llvm::SmallVector<llvm::stable_hash> Answer;
  for (const Definition *Each : Found)
    if ((Each->IsShared || Whole.mayBeLinked(Each->Unit, Home)) &&
        Linked.insert(Each))
      Answer.push_back(nameOf(*Each));
  record(Question, stable_hash_combine(Answer));
  return Linked.takeVector();
}

std::vector<const Definition *> ProjectView::writersOf(HolderId Holder) {
  return recordAll(
      {Asks::Writers, Holder, nameOf(Home)},
      llvm::map_to_vector(Whole.writersOf(Holder), std::mem_fn(&Writer::In)));
}

std::vector<const Definition *>
ProjectView::callersOf(const Definition &Callee) {
  return recordAll(
      {Asks::Callers, Callee.Own.Symbol, nameOf(Callee.Unit)},
      llvm::map_to_vector(
          Callee.Callers,
          [](const Caller &Each) -> const Definition * { return Each.From; }));
}

Contribution ProjectView::contributionOf(Slot Wanted) {
  Contribution Found = Whole.contributionOf(Wanted);
  // A table of addresses is how programs broadcast all their settings.
  Found.IsAgreed |= Whole.isExposed(Wanted.Holder);
  Found.HasPlainWriters = Known.hasPlainWriters(Wanted);
  if (Found.PooledIn && !Whole.mayBeLinked(Found.PooledIn->Unit, Home))
    Found.PooledIn = nullptr;
  record({Asks::Contribution, Wanted.Holder, nameOf(Home), Wanted.Part},
         stable_hash_combine(Found.PooledIn ? nameOf(*Found.PooledIn) : 0,
                             Found.IsAgreed, Found.HasPlainWriters));
  return Found;
}

bool ProjectView::isClosed() {
  return decide({Asks::Closed, 0, nameOf(Home)},
                [&] { return Whole.isClosed(); });
}

bool ProjectView::isInClosedProgram(const Definition &Inside) {
  return decide({Asks::InProgram, Inside.Own.Symbol, nameOf(Inside.Unit)},
                [&] { return Whole.isClosed() && Inside.IsInProgram; });
}

bool ProjectView::mayUseHandle(HandleUse::Kind How, Slot At) {
  const std::int64_t Detail = (static_cast<std::int64_t>(How) << 32) |
                              static_cast<std::uint32_t>(At.Part);
  return decide({Asks::HandleUse, At.Holder, nameOf(Home), Detail},
                [&] { return Whole.mayUseHandle(How, At, Home); });
}

bool ProjectView::hasOtherHalf(const Definition &Inside,
                               const CollectiveKey &Made, std::int64_t Rank) {
  return decide(
      {Asks::OtherHalf, Inside.Own.Symbol, nameOf(Inside.Unit), Rank, Made},
      [&] { return link::hasOtherHalf(Whole, Known, Inside, Made, Rank); });
}

bool ProjectView::mayBeForSomeRanks(const Definition &Inside,
                                    const CollectiveKey &Made) {
  return decide(
      {Asks::ForSomeRanks, Inside.Own.Symbol, nameOf(Inside.Unit), 0, Made},
      [&] { return link::mayBeForSomeRanks(Whole, Inside, Made); });
}

bool ProjectView::mayFinalizeAtExit(unsigned Unit) {
  return decide({Asks::FinalizesAtExit, 0, nameOf(Unit)},
                [&] { return link::mayFinalizeAtExit(Whole, Unit); });
}

bool ProjectView::hasPartnerProgram(unsigned Unit) {
  return decide({Asks::PartnerProgram, 0, nameOf(Unit)},
                [&] { return link::hasPartnerProgram(Whole, Unit); });
}

bool ProjectView::hasResponder(const Definition &Asking,
                               std::optional<std::int64_t> Tag) {
  return decide({Asks::Responder, Asking.Own.Symbol, nameOf(Asking.Unit),
                 Tag.value_or(-1)},
                [&] { return link::hasResponder(Whole, Asking, Tag); });
}

/// Does nothing if the question is about a function that is gone.
void ProjectView::askAgain(const Dependency &Question, unsigned Unit) {
  const auto &[Is, Subject, UnitName, Detail, Collective, Answer] = Question;
  const Definition *Inside = Whole.definedIn(Unit, Subject);
  switch (Is) {
  case Asks::Function:
    lookUp(Subject, static_cast<CallSummary::Kind>(Detail), Unit);
    break;
  case Asks::Unit:
    open(Unit);
    break;
  case Asks::Global:
    definerOf(Subject, Unit);
    break;
  case Asks::Fact:
    factOf({Subject, static_cast<std::int32_t>(Detail)});
    break;
  case Asks::Startup:
    startupEffects(Unit);
    break;
  case Asks::Closed:
    isClosed();
    break;
  case Asks::OtherHalf:
    if (Inside)
      hasOtherHalf(*Inside, Collective, Detail);
    break;
  case Asks::ForSomeRanks:
    if (Inside)
      mayBeForSomeRanks(*Inside, Collective);
    break;
  case Asks::FinalizesAtExit:
    mayFinalizeAtExit(Unit);
    break;
  case Asks::PartnerProgram:
    hasPartnerProgram(Unit);
    break;
  case Asks::Responder:
    if (Inside)
      hasResponder(*Inside, Detail < 0 ? std::nullopt : std::optional(Detail));
    break;
  case Asks::Programs:
    if (Inside)
      programsReaching(*Inside);
    break;
  case Asks::InProgram:
    if (Inside)
      isInClosedProgram(*Inside);
    break;
  case Asks::Writers:
    writersOf(Subject);
    break;
  case Asks::Contribution:
    contributionOf({Subject, static_cast<std::int32_t>(Detail)});
    break;
  case Asks::Callers:
    if (Inside)
      callersOf(*Inside);
    break;
  case Asks::HandleUse:
    mayUseHandle(static_cast<HandleUse::Kind>(Detail >> 32),
                 {Subject, static_cast<std::int32_t>(Detail)});
    break;
  }
}

bool ProjectView::confirms(llvm::ArrayRef<Dependency> Earlier) {
  return llvm::all_of(Earlier, [&](const Dependency &Question) {
    if (const std::optional<unsigned> Unit = Whole.findUnit(Question.Unit))
      askAgain(Question, *Unit);
    const auto Now = Answers.find(hashOf(Question));
    return Now != Answers.end() && Now->second == Question.Answer;
  });
}

} // namespace mpitidy::link
