// Requests, and every way to start and to complete them.

#include "lib/engine/lifetimes/Lifetimes.h"

namespace mpitidy::engine {

using mpi::Effect;
using mpi::HandleKind;
using mpi::Role;

static const Argument &requestArgument(const MpiCall &Made) {
  const Argument *One = Made.argument(Role::Request);
  return One ? *One : *Made.argument(Role::Requests);
}

void Lifetimes::begin(const MpiCall &Made, Resource &Request) {
  holdBuffers(Made, Request);
  holdArrays(Made, Request);
  if (const Argument *Result = Made.argument(Role::Result);
      Result && Result->Formal->IsKept)
    if (Resource *Unfinished = find(Made.scalar(*Result)))
      Unfinished->MadeWith = &Request;
  Status First{Stage::Active, &Made.Site, Here.moment()};
  if (Request.isPersistent())
    First.Is = Stage::Inactive;
  else
    First.HoldsBuffers = true;
  for (const mpi::Transfer &Each : Made.Called.Transfers)
    if (Each.Form == mpi::Transfer::Shape::Partitioned &&
        Each.Moves == mpi::Transfer::Flow::Send && !Unit.unit().HasTasks)
      Request.Partitions = Made.number(Role::Length).constant().value_or(0);
  if (const Argument *Window = Made.argument(Role::Window))
    Request.Window = adopt(Window->Holds, HandleKind::Window);
  update(Request, First);
}

/// Empty unless each is null or a request that the run has seen made.
std::vector<Operand> Lifetimes::requestsOf(const MpiCall &Made) const {
  std::vector<Operand> Given = Made.handles(requestArgument(Made));
  bool AllKnown = llvm::all_of(Given, [&](const Operand &Each) {
    const Resource *Request = find(Each.Holds);
    return Request ? Request->IsOwned && Request->Kind == HandleKind::Request
                   : Each.Holds.means(mpi::Meaning::Null);
  });
  return AllKnown ? Given : std::vector<Operand>();
}

std::optional<std::pair<std::vector<Resource *>, std::size_t>>
Lifetimes::awaitedBy(const MpiCall &Made) const {
  std::vector<Operand> Given = requestsOf(Made);
  if (Made.mayFail() || (Given.empty() && Made.number(Role::Length) != 0))
    return std::nullopt;
  std::vector<Resource *> Awaited;
  for (const Operand &Each : Given)
    if (Resource *Request = find(Each.Holds))
      Awaited.push_back(Request);
  if (Made.Called.Does == Effect::CompleteAll)
    return std::pair(Awaited, Awaited.size());
  llvm::erase_if(Awaited, [&](const Resource *Each) {
    return status(*Each).is(Stage::Inactive);
  });
  if (Awaited.empty())
    return std::pair(Awaited, 0);
  // Those that earlier calls completed are not known, but their number is.
  std::int64_t Among = status(*Awaited.front()).ActiveAmong;
  if (Made.Called.Does != Effect::CompleteAny ||
      llvm::any_of(Awaited,
                   [&](const Resource *Each) {
                     Status Now = status(*Each);
                     return !Now.is(Stage::Active) || Now.Flag ||
                            Now.IsPartial || Now.ActiveAmong != Among;
                   }) ||
      Among > std::ssize(Awaited))
    return std::nullopt;
  return std::pair(Awaited, Among ? Awaited.size() - Among + 1 : 1);
}

/// What is done to one of several may tell which of them are still active.
void Lifetimes::forgetAmongOthers() {
  ResourceStates Before = Heap.Now.Resources;
  for (const auto &[Id, Was] : Before.entries())
    if (Was.ActiveAmong)
      update(All[Id], {});
}

void Lifetimes::completeAll(const MpiCall &Made, const Argument &Given) {
  for (auto [Index, Each] : llvm::enumerate(Made.handles(Given))) {
    Resource *Request = find(Each.Holds);
    if (!Request)
      continue;
    Status Was = status(*Request);
    if (Was.ActiveAmong)
      forgetAmongOthers();
    if (!Request->isPersistent()) {
      set(*Request, Stage::Completed, Made.Site);
      storeNull(Made, Given, static_cast<std::int64_t>(Index));
    } else if (Was.is(Stage::Inactive)) {
      Request->WaitedBy = &Made.Site;
      Request->WaitedInto = Made.arguments().back().Holds.Target;
    } else {
      set(*Request, Stage::Inactive, Made.Site);
    }
  }
}

void Lifetimes::completeAny(const MpiCall &Made, const Argument &Given) {
  auto Awaited = awaitedBy(Made);
  if (Awaited && Awaited->first.size() == Awaited->second) {
    completeAll(Made, Given);
    return;
  }
  if (!Awaited)
    forgetAmongOthers();
  for (auto [Index, Each] : llvm::enumerate(Made.handles(Given))) {
    Resource *Request = find(Each.Holds);
    if (!Request || status(*Request).is(Stage::Inactive))
      continue;
    Status Next;
    if (Awaited) {
      Next = {Stage::Active, &Made.Site, Here.moment()};
      Next.ActiveAmong =
          static_cast<std::int64_t>(Awaited->first.size() - Awaited->second);
    }
    update(*Request, Next);
    if (!Request->isPersistent())
      name(*Request, Given, static_cast<std::int64_t>(Index), {});
  }
}

void Lifetimes::test(const MpiCall &Made, const Argument &Given) {
  const Symbol &Flag = Heap.Algebra.create({0, 1});
  const Argument &Output = *Made.argument(Role::Flag);
  if (Output.entryType())
    Heap.store(Output.Holds, Value::integer(Integer(Flag)), *Output.entryType(),
               &Made.Site);
  else
    Flag.Escaped = true;
  for (auto [Index, Each] : llvm::enumerate(Made.handles(Given))) {
    Resource *Request = find(Each.Holds);
    Status Next = Request ? status(*Request) : Status();
    if (!Request || Next.is(Stage::Inactive))
      continue;
    if (Next.ActiveAmong)
      forgetAmongOthers();
    Next.Flag = &Flag;
    update(*Request,
           Next.is(Stage::Active) && !Next.ActiveAmong ? Next : Status());
    // Its handle may now be null.
    if (!Request->isPersistent())
      name(*Request, Given, static_cast<std::int64_t>(Index), {});
  }
}

void Lifetimes::complete(const MpiCall &Made) {
  const Argument &Given = requestArgument(Made);
  HandledRequests = true;
  Effect Does = Made.Called.Does;
  bool MayChangeHandles = Given.Formal->Use != mpi::Access::In;
  if (Made.number(Role::Length) == 0)
    return;
  std::vector<Operand> Requests = requestsOf(Made);
  if (Requests.empty()) {
    // A handle that is not known may be a copy of any.
    forget(HandleKind::Request);
    if (MayChangeHandles)
      Heap.forget(Given.Holds, Made.entriesNeeded(Given) *
                                   (Given.entryType() ? Given.entryType()->Size
                                                      : Integer()));
  } else if (!MayChangeHandles) {
    // They may be complete now, but the program must still say so.
    for (const Operand &Each : Requests) {
      const Resource *Request = find(Each.Holds);
      if (!Request)
        continue;
      Status Next = status(*Request);
      Next.HoldsBuffers &= Does == Effect::Cancel;
      Next.Unready = 0;
      update(*Request, Next);
    }
  } else if (Made.mayFail() &&
             (Does == Effect::CompleteAll || Requests.size() == 1)) {
    test(Made, Given);
  } else if (Does == Effect::CompleteAll) {
    completeAll(Made, Given);
  } else {
    completeAny(Made, Given);
  }
}

void Lifetimes::startRequests(const MpiCall &Made) {
  std::vector<Operand> Requests = requestsOf(Made);
  if (Requests.empty())
    forget(HandleKind::Request);
  for (const Operand &Each : Requests) {
    Resource *Request = find(Each.Holds);
    if (!Request || !Request->isPersistent())
      continue;
    Request->WasStarted = true;
    set(*Request, Stage::Active, Made.Site);
    Status Next = Heap.Now.Resources.find(Request->Id);
    Next.HoldsBuffers = true;
    Next.Unready = Request->Partitions;
    update(*Request, Next);
    for (const InFlightBuffer &InFlight : Request->Buffers)
      if (const ir::Node *Freed = Heap.contents(*InFlight.Target)->FreedBy)
        report(ResourceFault::Kind::Released, *Request, Freed, &InFlight);
  }
}

void Lifetimes::markReady(const MpiCall &Made) {
  const Resource *Request = find(requestArgument(Made).Holds);
  if (!Request) {
    forget(HandleKind::Request);
    return;
  }
  llvm::SmallVector<Integer, 2> Ends;
  for (const Argument &Each : Made.arguments())
    if (Each.Formal->Is == Role::Partition)
      Ends.push_back(Each.Holds.number());
  Integer Marked =
      Ends.empty() ? Made.number(Role::Length) : Ends.back() - Ends.front() + 1;
  Status Next = status(*Request);
  // Threads mark their own partitions, and the run is only one of them.
  bool IsCounted =
      Marked.constant() && (Ends.empty() || Ends.front().constant());
  Next.Unready =
      IsCounted ? std::max<std::int64_t>(Next.Unready - *Marked.constant(), 0)
                : 0;
  update(*Request, Next);
}

} // namespace mpitidy::engine
