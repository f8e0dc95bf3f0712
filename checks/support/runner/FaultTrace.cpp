#include "checks/support/runner/FaultTrace.h"

#include "lib/engine/explain/TraceWriter.h"

namespace mpitidy::checks {

bool FaultTrace::isTraced(const ir::Function *Root) const {
  return Root && !Traced.empty() && engine::isNamed(Unit, *Root, Traced);
}

llvm::SmallVector<FaultTrace::Decision *, 2>
FaultTrace::decisionsOn(const Candidate &Faulty) {
  if (!isTraced(Faulty.Root))
    return {};
  const Fault &Found = Faulty.Found;
  SubjectLog &Log = Roots[Faulty.Root][{Faulty.Where, Faulty.On}];
  Line &Entry = Log.Lines[{Found.Where.Begin, Found.Message}];
  Entry.Where = Found.Where;
  Entry.Check = Found.Check;
  return {&Entry.Own, &Log.Shared};
}

void FaultTrace::seen(const Candidate &Faulty) { decisionsOn(Faulty); }

void FaultTrace::dropped(const Candidate &Faulty, const Drop &Reason) {
  for (Decision *Each : decisionsOn(Faulty))
    Each->Dropped = Reason;
}

void FaultTrace::reported(const Candidate &Faulty) {
  for (Decision *Each : decisionsOn(Faulty))
    Each->IsReported = true;
}

void FaultTrace::print(llvm::raw_ostream &Out) const {
  const ir::Syntax &Syntax = *Unit.Syntax;
  for (const auto &[Root, Subjects] : Roots) {
    Out << "faults that checks saw in '" << Root->Name << "':\n";
    for (const auto &[At, Log] : Subjects) {
      Drop Fallback = Log.Shared.IsReported
                          ? Superseded
                          : Log.Shared.Dropped.value_or(Superseded);
      for (const auto &[Key, Entry] : Log.Lines) {
        Out << "  " << Syntax.line(Entry.Where.Begin, Root->Where.Begin);
        for (const ir::Node *Caller : llvm::drop_begin(At.first))
          if (Caller->Where)
            Out << ", from "
                << Syntax.line(Caller->Where.Begin, Root->Where.Begin);
        Out << ": " << Syntax.reword(Key.second, Entry.Where) << " ["
            << Entry.Check << "]: ";
        Drop Reason = Entry.Own.Dropped.value_or(Fallback);
        if (Entry.Own.IsReported)
          Out << "reported\n";
        else
          Out << "dropped (" << titleOf(Reason.Under) << "): " << Reason.Reason
              << '\n';
      }
    }
  }
}

} // namespace mpitidy::checks
