#include "checks/support/runner/FaultTrace.h"

#include "lib/engine/explain/TraceWriter.h"

#include "llvm/ADT/StringExtras.h"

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
  for (Decision *Each : decisionsOn(Faulty)) {
    Each->Dropped = Reason;
    Each->Condition =
        Reason.BlamesCondition ? Faulty.UnknownCondition : nullptr;
  }
}

void FaultTrace::reported(const Candidate &Faulty) {
  for (Decision *Each : decisionsOn(Faulty))
    Each->IsReported = true;
}

std::string FaultTrace::verdictOn(const Line &Entry, const SubjectLog &Log,
                                  const engine::Trace &Speller) {
  if (Entry.Own.IsReported)
    return "reported, unless NOLINT, a baseline or a header filter hides it";
  Decision Made = Entry.Own;
  if (!Made.Dropped && !Log.Shared.IsReported)
    Made = Log.Shared;
  Drop Reason = Made.Dropped.value_or(Superseded);
  std::string Text =
      ("dropped (" + titleOf(Reason.Under) + "): " + Reason.Reason).str();
  if (!Made.Condition)
    return Text;
  std::string Quoted = Speller.quote(Made.Condition->Where);
  return Text + "; the condition is " + (Quoted.empty() ? "" : Quoted + " ") +
         "at " + Speller.line(*Made.Condition);
}

/// The message without its numbers, which differ from world to world.
static std::string shapeOf(std::string Message) {
  llvm::erase_if(Message, llvm::isDigit);
  return Message;
}

void FaultTrace::print(llvm::raw_ostream &Out) const {
  const ir::Syntax &Syntax = *Unit.Syntax;
  for (const auto &[Root, Subjects] : Roots) {
    Out << "faults that checks saw in '" << Root->Name << "':\n";
    engine::Trace Speller(Unit, *Root);
    // The first line of each shape, and the number of lines that have it.
    llvm::MapVector<std::string, std::pair<std::string, unsigned>,
                    llvm::StringMap<unsigned>>
        ByShape;
    for (const auto &[At, Log] : Subjects) {
      for (const auto &[Key, Entry] : Log.Lines) {
        std::string Place = Speller.line(Entry.Where.Begin);
        for (const ir::Node *Caller : llvm::drop_begin(At.first))
          if (Caller->Where)
            Place += ", from " + Speller.line(*Caller);
        Place += ": ";
        std::string Message = Syntax.reword(Key.second, Entry.Where);
        std::string Verdict =
            (" [" + Entry.Check + "]: " + verdictOn(Entry, Log, Speller)).str();
        auto &[First, Count] =
            ByShape[llvm::join_items("", Place, shapeOf(Message), Verdict)];
        if (Count++ == 0)
          First = llvm::join_items("", Place, Message, Verdict);
      }
    }
    for (const auto &[First, Count] : llvm::make_second_range(ByShape)) {
      Out << "  " << First;
      if (Count > 1)
        Out << " [and " << Count - 1 << " more with other numbers]";
      Out << '\n';
    }
  }
}

} // namespace mpitidy::checks
