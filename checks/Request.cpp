// mpi-request: an operation is never completed, or its request is used in a
// state that it is not in.

#include "checks/support/api/Check.h"
#include "checks/support/messages/Wording.h"

#include "llvm/Support/FormatVariadic.h"

namespace mpitidy::checks {

using namespace engine;
using llvm::formatv;
using mpi::Effect;
using mpi::HandleKind;

static void checkRequestState(const MpiCall &Call, const Argument &Given,
                              const Resource &Request, const Status &Now,
                              Reporter &Report) {
  Effect Does = Call.Called.Does;
  auto Warn = [&](llvm::StringRef Predicate, std::string Note) {
    Report.warn(Call, Given, formatv("{0} {1}", describe(Request), Predicate),
                Now, std::move(Note));
  };
  bool IsOnlyActive = Now.is(Stage::Active) && !Now.ActiveAmong;
  bool NeedsActive = Does == Effect::PartitionReady || Does == Effect::Cancel;
  if (Does == Effect::Start && !Request.isPersistent())
    Warn("is not persistent, so it cannot be started", "it is made here");
  else if (Does == Effect::Start && IsOnlyActive)
    Warn("is started again before it is completed", "it is started here");
  else if (NeedsActive && Now.is(Stage::Inactive))
    Warn(formatv("is not started, which {0} needs", Call.Called.Name).str(),
         "it is inactive from here on");
  else if (Does == Effect::CompleteAll && IsOnlyActive && Now.Unready > 0 &&
           !Call.mayFail())
    Warn(formatv("is waited for with {0} of its {1} not marked ready",
                 Now.Unready, quantity(Request.Partitions, "partition"))
             .str(),
         "it is started here");
  else if ((Does == Effect::FreeHandle || Does == Effect::Cancel) &&
           IsOnlyActive && Request.MadeBy->IsCollective)
    Warn("belongs to a collective, which only a wait or a test can end",
         "it is started here");
}

static void checkRequest(const MpiCall &Call, const Argument &Given,
                         const Operand &Handle, Reporter &Report) {
  const Resource *Request = Call.resource(Handle.Holds);
  Status Now = Call.status(Handle.Holds);
  std::string Name = nameIn(*Given.Source);
  std::string Subject =
      Name.empty() ? "the request" : "the request '" + Name + "'";
  const ir::Node *Nulled =
      Handle.Holds.means(mpi::Meaning::Null) ? Handle.Holds.Origin : nullptr;
  if (Now.is(Stage::Freed) && Call.Called.Does == Effect::GeneralizedComplete &&
      !Request->IsOwned)
    return;
  bool IsReleased = Now.is(Stage::Completed) || Now.is(Stage::Freed);
  if (Handle.Holds.is(Value::Kind::Uninitialized) &&
      Given.Formal->Passed != mpi::Passing::Array)
    Report.warn(Call, Given,
                Subject + " is never set: no operation has been started on it");
  else if (Nulled && Nulled->is(ir::NodeKind::MpiCall) &&
           !Given.Formal->MayBeNull)
    Report
        .warn(Call, Given,
              formatv(
                  "{0} is already released, and {1} needs one that is not null",
                  Subject, Call.Called.Name))
        .note(Nulled->Where, "this releases it");
  else if (IsReleased && traitsOf(Call.Site).CopiesShareHandle)
    return; // The release has made this copy null, which is legal here.
  else if (IsReleased)
    Report.warn(Call, Given, Subject + " is used after it is released", Now,
                "this releases it through a copy of its handle");
  else if (!Now.is(Stage::Unknown) && Request->Kind == HandleKind::Request &&
           Request->MadeBy)
    checkRequestState(Call, Given, *Request, Now, Report);
}

void checkRequests(const MpiCall &Call, Reporter &Report) {
  for (const Argument &Given : Call.arguments())
    if (Given.Formal->Handle == HandleKind::Request &&
        Given.Formal->Use != mpi::Access::Out)
      for (const Operand &Each : Call.handles(Given))
        checkRequest(Call, Given, Each, Report);
}

static std::string describeLoss(const ResourceFault &Misuse) {
  const Resource &Lost = Misuse.Of;
  if (Misuse.Was.is(Stage::Inactive))
    return formatv("the persistent request of this {0} is never freed, so "
                   "every {1} loses one",
                   Lost.MadeBy->Name,
                   Misuse.Is == ResourceFault::Kind::LostInLoop ? "iteration"
                                                                : "call");
  std::string Subject = Lost.Name.empty() ? "the request" : describe(Lost);
  if (Misuse.Was.ActiveAmong)
    return formatv(
        "{0} of the requests waited for with {1} {2} never completed",
        Misuse.Was.ActiveAmong, Misuse.Was.By->Name,
        Misuse.Was.ActiveAmong == 1 ? "is" : "are");
  return formatv("{0} of {1} is {2}{3}", Subject, Lost.MadeBy->Name,
                 Misuse.Is == ResourceFault::Kind::Outlived
                     ? "not completed before MPI_Finalize"
                     : "never completed",
                 Misuse.Was.Flag ? " if the test of it fails" : "");
}

void checkLostRequest(const ResourceFault &Misuse, Reporter &Report) {
  const Resource &Lost = Misuse.Of;
  if (Lost.Kind != HandleKind::Request || Misuse.InFlight)
    return;
  if (Misuse.Is == ResourceFault::Kind::NeverStarted) {
    Report
        .warn(Misuse.At->Where,
              describe(Lost) +
                  " is waited for but never started, so no data moves")
        .note(Lost.site().Where, "this only prepares the operation");
  } else if (Misuse.Is == ResourceFault::Kind::Overwritten) {
    Report
        .warn(Misuse.At->Where,
              formatv("this overwrites {0} before its {1} is completed",
                      describe(Lost), Lost.MadeBy->Name))
        .note(Lost.site().Where, Misuse.At == &Lost.site()
                                     ? "an earlier pass starts it here"
                                     : "it is started here");
  } else {
    bool IsStartedLater =
        Misuse.Was.is(Stage::Active) && Misuse.Was.By != &Lost.site();
    const ir::Node &Source = IsStartedLater ? *Misuse.Was.By : sourceOf(Misuse);
    Fault &Found = Report.warn(Source.Where, describeLoss(Misuse));
    if (&Source != &Lost.site())
      Found.note(Lost.site().Where, "it is made here");
    if (Misuse.Is == ResourceFault::Kind::Outlived)
      Found.note(Misuse.At->Where, "MPI is finalized here");
  }
}

void checkNeverCompleted(const Unsettled &Start, Reporter &Report) {
  if (!Start.IsRequest)
    return;
  Report
      .warn(Start.Call->Where,
            formatv("the request of {0} is never completed: nothing {1} waits "
                    "for {2}'{3}'",
                    Start.Call->Name,
                    Start.At ? "in the program" : "after this",
                    Start.At.Part > 0 ? "this element of " : "", Start.name()))
      .BlamedCall = Start.Call;
}

} // namespace mpitidy::checks
