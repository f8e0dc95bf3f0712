#include "lib/engine/explain/TraceWriter.h"

#include "lib/engine/explain/WorldReport.h"

#include "llvm/ADT/StringExtras.h"

namespace mpitidy::engine {

static std::string withoutTemplateArguments(llvm::StringRef Name) {
  std::string Plain;
  unsigned Depth = 0;
  for (char Each : Name) {
    bool Opens = Each == '<' && !Plain.empty() &&
                 !llvm::StringRef(Plain).contains("operator");
    if (Opens)
      ++Depth;
    else if (Depth == 0)
      Plain += Each;
    else if (Each == '>')
      --Depth;
  }
  return Plain;
}

bool isCalled(const ir::Module &Unit, const ir::Function &Candidate,
              llvm::StringRef Name) {
  llvm::StringRef Own = Candidate.Name;
  if (Unit.WrittenIn == ir::SourceLanguage::Fortran)
    return Own.equals_insensitive(Name) ||
           (Candidate.IsEntry && Name.equals_insensitive("main"));
  auto EndsInName = [&](llvm::StringRef Qualified) {
    return Qualified.consume_back(Name) &&
           (Qualified.empty() || Qualified.ends_with("::") ||
            Qualified.ends_with("."));
  };
  return EndsInName(Own) || EndsInName(withoutTemplateArguments(Own)) ||
         (Candidate.IsEntry && Name == "main");
}

TraceWriter::TraceWriter(const ir::Module &Unit, const ir::Function &Root,
                         llvm::raw_ostream &Out)
    : Unit(Unit), Root(Root), Out(Out), Speller(Unit, Root) {
  if (Out.tell() > 0)
    Out << '\n';
  Out << "function '" << Root.Name << "'\n";
}

void TraceWriter::attach(RunPlan &Plan, Symbols &Algebra) {
  auto [Made, IsNew] = Ranks.try_emplace(Plan.Rank, Unit, Root);
  assert(IsNew && "a rank runs once in a world");
  Plan.Log = &Made->second;
  if (!Algebra.Origins)
    Algebra.Origins = &Origins.emplace_back();
}

void TraceWriter::clearRuns() {
  Ranks.clear();
  Origins.clear();
}

/// The entry without its lists in braces and its numbers, except the position.
static std::string shapeOf(const Trace::Entry &Each) {
  auto [Position, Rest] = llvm::StringRef(Each.Text).split(": ");
  std::string Shape = Position.str();
  bool IsInList = false;
  for (char Next : Rest.split(" (rank").first) {
    IsInList = Next == '{' || (IsInList && Next != '}');
    if (!IsInList && !llvm::isDigit(Next) && Next != '-')
      Shape += Next;
  }
  return Shape + llvm::join(Each.Details, "\n");
}

std::string TraceWriter::select(llvm::ArrayRef<Trace::Entry> Entries,
                                Detail Wanted, unsigned Indent) {
  std::string Text;
  llvm::raw_string_ostream Lines(Text);
  for (const Trace::Entry &Each : Entries) {
    bool IsNew =
        Printed.insert(Each.Text + llvm::join(Each.Details, "\n")).second;
    bool IsNewShape = PrintedShapes.insert(shapeOf(Each)).second;
    if (Wanted != Detail::All && !(Wanted == Detail::New ? IsNew : IsNewShape))
      continue;
    Lines.indent(Indent) << Each.Text;
    if (Each.Times > 1)
      Lines << " [" << Each.Times << " times]";
    if (Each.Dropped > 0)
      Lines << " [and " << Each.Dropped << " more here]";
    Lines << '\n';
    for (const std::string &Sentence : Each.Details)
      Lines.indent(Indent + 4) << Sentence << '\n';
  }
  return Text;
}

void TraceWriter::endSymbolicRun(const RunResult &Ended,
                                 llvm::StringRef Heading) {
  assert(Ranks.size() == 1 && "a symbolic run stands for all ranks");
  Out << '\n'
      << Heading << (Printed.empty() ? "" : ", where it differs") << '\n';
  Out << select(Ranks.begin()->second.entries(),
                Printed.empty() ? Detail::All : Detail::New, 2);
  Out << "  outcome: " << (Ended.BudgetSpent ? "cut short" : "complete")
      << " after " << Ended.Steps << " steps\n";
  clearRuns();
}

void TraceWriter::endWorld(const World &Finished) {
  Detail First = HasWorld          ? Detail::NewShapes
                 : IsFirstScenario ? Detail::All
                                   : Detail::New;
  if (Finished.IsGiven && IsFirstScenario)
    First = Detail::All;
  Out << '\n'
      << Finished.Processes
      << (Finished.Processes == 1 ? " process" : " processes")
      << (First == Detail::All ? "" : ", where it differs") << '\n';
  for (const auto &[Rank, Log] : Ranks) {
    Detail Wanted = Rank < 2 || Finished.IsGiven ? First : Detail::NewShapes;
    if (std::string Text = select(Log.entries(), Wanted, 4); !Text.empty())
      Out << "  rank " << Rank << (Wanted == First ? "" : ", where it differs")
          << '\n'
          << Text;
  }
  bool IsDiscarded = Finished.Rejected || Finished.WentWrong;
  if (Finished.Exchanged && !IsDiscarded)
    if (std::string Text =
            select(describeMatches(*Finished.Exchanged, Speller), First, 4);
        !Text.empty())
      Out << "  matching\n" << Text;
  for (const std::string &Line : describeOutcome(Finished, Speller))
    Out << "  outcome: " << Line << '\n';
  HasWorld |= !IsDiscarded;
  clearRuns();
}

void TraceWriter::beginScenario(const Scenario &Choices) {
  IsFirstScenario = Choices.empty();
  HasWorld = false;
  if (Choices.empty())
    return;
  Out << "\nagain, for input with which\n";
  for (auto [If, Holds] : Choices) {
    std::string Text = Speller.quote(If->operand(0).Where);
    Out << "  " << Speller.line(*If) << ": "
        << (Text.empty() ? "the condition" : Text)
        << (Holds ? " is true\n" : " is false\n");
  }
}

void TraceWriter::unreached(const ir::Node &Call) {
  remark("no run reaches the call at " + Speller.line(Call));
}

void TraceWriter::remark(const llvm::Twine &What) {
  Out << '\n' << What << '\n';
}

} // namespace mpitidy::engine
