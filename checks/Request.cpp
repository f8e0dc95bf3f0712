// mpi-request: an operation is never completed, or its request is used in a
// state that it is not in.

#include "checks/support/api/Check.h"
#include "checks/support/messages/SkipWording.h"
#include "checks/support/messages/Wording.h"
#include "lib/analysis/handles/RequestSources.h"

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
    Warn("belongs to a collective, which cannot be cancelled or freed; every "
         "rank must start it and then wait for it",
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

/// A nonblocking collective's request is either active or null, and neither may
/// be cancelled or freed. So its status need not be known.
static void checkEndedCollective(const MpiCall &Call, const Argument &Given,
                                 Reporter &Report) {
  if (!Report.Faults.empty() || (Call.Called.Does != Effect::Cancel &&
                                 Call.Called.Does != Effect::FreeHandle))
    return;
  const Value Handle = Call.scalar(Given);
  const Resource *Request = Call.resource(Handle);
  const ir::Node *Source = analysis::findCollectiveSource(*Given.Source);
  if (Request && Request->Kind == HandleKind::Request && Request->MadeBy &&
      Request->MadeBy->IsCollective && !Request->isPersistent())
    Source = &Request->site();
  if (!Source || Handle.means(mpi::Meaning::Null))
    return;
  const std::string Name = nameIn(*Given.Source);
  Report
      .warn(Call, Given,
            formatv("the request{0} belongs to a collective, which only a wait "
                    "or a test can end",
                    Name.empty() ? "" : " '" + Name + "'"))
      .note(Source->Where, "it is started here")
      .RestsOn = Basis::EarlierCall;
}

void checkRequests(const MpiCall &Call, Reporter &Report) {
  for (const Argument &Given : Call.arguments()) {
    if (Given.Formal->Handle != HandleKind::Request ||
        Given.Formal->Use == mpi::Access::Out)
      continue;
    for (const Operand &Each : Call.handles(Given))
      checkRequest(Call, Given, Each, Report);
    checkEndedCollective(Call, Given, Report);
  }
}

static std::string describeLoss(const ResourceFault &Misuse) {
  const Resource &Lost = Misuse.Of;
  if (Misuse.Was.is(Stage::Inactive))
    return formatv("the persistent request of this {0} is never freed, and its "
                   "handle is lost {1}",
                   Lost.MadeBy->Name,
                   Misuse.Is == ResourceFault::Kind::LostInLoop
                       ? "in each iteration"
                       : "when the function returns");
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

/// Names the array of requests that a call is given.
static std::string describeArray(const ir::Node &Call) {
  for (auto [Formal, Given] :
       llvm::zip(mpi::findProcedure(Call.Name)->Parameters, Call.Operands))
    if (std::string Name = nameIn(*Given);
        Formal.Handle == HandleKind::Request && !Name.empty())
      return "'" + Name + "'";
  return "the array";
}

static void reportNotAwaited(const ResourceFault &Misuse, Reporter &Report) {
  const Resource &Lost = Misuse.Of;
  const std::string Filled = quantity(Misuse.Filled, "request");
  const std::string Given = Misuse.Given.str();
  const std::string Array = describeArray(*Misuse.At);
  Report
      .warn(Misuse.At->Where,
            Filled.empty() || Given.empty()
                ? formatv("{0} stops before the last request of {1}, which is "
                          "never completed",
                          Misuse.At->Name, Lost.MadeBy->Name)
                      .str()
                : formatv("{3} holds {0} but {1} gets only the first "
                          "{2}, so the others are never completed",
                          Filled, Misuse.At->Name, Given, Array)
                      .str())
      .note(Lost.site().Where, "the last of them is started here");
}

static void reportUnsetEntries(const ResourceFault &Misuse, Reporter &Report) {
  const Resource &Made = Misuse.Of;
  const std::string Array = describeArray(*Misuse.At);
  const std::string Given = quantity(Misuse.Given, "request");
  const std::string Filled = Misuse.Filled.str();
  if (Misuse.Is == ResourceFault::Kind::Skipped) {
    Report
        .warn(Misuse.At->Where,
              formatv("{0} is given entries of {1} that are not set when {2} "
                      "is skipped",
                      Misuse.At->Name, Array, Made.MadeBy->Name))
        .note(
            Made.site().Where,
            "this call is made under a condition; set the entry to "
            "MPI_REQUEST_NULL otherwise, or count the requests that are made");
    return;
  }
  Report
      .warn(Misuse.At->Where,
            Given.empty() || Filled.empty()
                ? formatv("{0} is given more entries of {1} than are set",
                          Misuse.At->Name, Array)
                      .str()
                : formatv("{0} is given {1} but at most {2} entries of {3} "
                          "are set",
                          Misuse.At->Name, Given, Filled, Array)
                      .str())
      .note(Made.site().Where, "the first is set here");
}

void checkLostRequest(const ResourceFault &Misuse, Reporter &Report) {
  const Resource &Lost = Misuse.Of;
  if (Lost.Kind != HandleKind::Request || Misuse.InFlight)
    return;
  if (Misuse.Is == ResourceFault::Kind::NotAwaited) {
    reportNotAwaited(Misuse, Report);
  } else if (Misuse.Is == ResourceFault::Kind::NotSet ||
             Misuse.Is == ResourceFault::Kind::Skipped) {
    reportUnsetEntries(Misuse, Report);
  } else if (Misuse.Is == ResourceFault::Kind::Restarted) {
    Report
        .warn(Misuse.At->Where,
              describe(Lost) + " is started again before it is completed")
        .note(Lost.site().Where, Misuse.At == &Lost.site()
                                     ? "an earlier pass starts it here"
                                     : "it is started here");
  } else if (Misuse.Is == ResourceFault::Kind::NeverStarted) {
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

void checkSkippedWait(const analysis::LostHandle &Lost, Reporter &Report) {
  if (Lost.Kind == HandleKind::Request)
    warnOfSkip(Lost, "completed", Report);
}

} // namespace mpitidy::checks
