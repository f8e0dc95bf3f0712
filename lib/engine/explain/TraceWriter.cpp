#include "lib/engine/explain/TraceWriter.h"

#include "lib/analysis/LanguageTraits.h"
#include "lib/engine/explain/WorldReport.h"

#include "llvm/ADT/StringExtras.h"

namespace mpitidy::engine {

/// Ends the heading of a run of which only a part is printed.
constexpr const char *OnlyNew = ", where it differs\n";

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

/// Whether `Name` is `module::procedure` for a function whose own name lacks
/// its module's. Only its symbol has that.
static bool isNamedWithModule(llvm::StringRef Own, llvm::StringRef Symbol,
                              llvm::StringRef Name) {
  auto [Module, Procedure] = Name.split("::");
  return !Procedure.empty() && Procedure == Own &&
         Symbol.starts_with(("__" + Module + "_").str());
}

bool isNamed(const ir::Module &Unit, const ir::Function &Candidate,
             llvm::StringRef Name) {
  auto Folded = [&](llvm::StringRef Text) {
    return analysis::traitsOf(Unit).IgnoresCase ? Text.lower() : Text.str();
  };
  bool IsAbsolute = Name.consume_front("::");
  std::string Wanted = Folded(Name);
  std::string Own = Folded(Candidate.Name);
  auto EndsInName = [&](llvm::StringRef Qualified) {
    return Qualified.consume_back(Wanted) &&
           (Qualified.empty() || (!IsAbsolute && (Qualified.ends_with("::") ||
                                                  Qualified.ends_with("."))));
  };
  return EndsInName(Own) || EndsInName(withoutTemplateArguments(Own)) ||
         isNamedWithModule(Own, Candidate.Linked.Name, Wanted) ||
         (Candidate.IsEntry && Wanted == "main");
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

void TraceWriter::flushRepeats() {
  if (!Repeats.empty())
    Out << '\n' << llvm::join(Repeats, ", ") << " processes: nothing new\n";
  Repeats.clear();
}

llvm::raw_ostream &TraceWriter::beginSection() {
  flushRepeats();
  return Out << '\n';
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
  llvm::ArrayRef<std::string> JustSaid;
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
      if (!llvm::is_contained(JustSaid, Sentence))
        Lines.indent(Indent + 4) << Sentence << '\n';
    JustSaid = Each.Details;
  }
  return Text;
}

void TraceWriter::endSymbolicRun(const RunResult &Ended,
                                 llvm::StringRef Heading) {
  assert(Ranks.size() == 1 && "a symbolic run stands for all ranks");
  bool IsFirst = Printed.empty();
  std::string Text = select(Ranks.begin()->second.entries(),
                            IsFirst ? Detail::All : Detail::New, 2);
  clearRuns();
  if (!IsFirst && Text.empty() && !Ended.BudgetSpent) {
    beginSection() << Heading << ": nothing new\n";
    return;
  }
  beginSection() << Heading << (IsFirst ? "\n" : OnlyNew) << Text
                 << "  outcome: "
                 << (Ended.BudgetSpent ? "cut short" : "complete") << " after "
                 << Ended.Steps << " steps\n";
}

std::string TraceWriter::selectRanks(Detail Wanted, bool IsGiven) {
  std::string Text;
  std::string Previous;
  for (const auto &[Rank, Log] : Ranks) {
    Detail Own = Rank < 2 || IsGiven ? Wanted : Detail::NewShapes;
    std::string Lines = select(Log.entries(), Own, 4);
    if (!Lines.empty()) {
      Text += "  rank " + std::to_string(Rank);
      Text += Lines == Previous ? ": the same\n"
                                : (Own == Wanted ? "\n" : OnlyNew) + Lines;
    }
    Previous = std::move(Lines);
  }
  return Text;
}

void TraceWriter::endWorld(const World &Finished) {
  Detail Wanted = Detail::NewShapes;
  if (!HasWorld || Finished.IsGiven)
    Wanted = IsFirstScenario ? Detail::All : Detail::New;
  std::string Text = selectRanks(Wanted, Finished.IsGiven);
  clearRuns();
  bool IsDiscarded = Finished.Rejected || Finished.WentWrong;
  HasWorld |= !IsDiscarded;
  if (Finished.Exchanged && !IsDiscarded)
    if (std::string Lines =
            select(describeMatches(*Finished.Exchanged, Speller), Wanted, 4);
        !Lines.empty())
      Text += "  matching\n" + Lines;
  std::vector<std::string> Before =
      std::exchange(Outcome, describeOutcome(Finished, Speller));
  if (Text.empty() && Outcome == Before) {
    Repeats.push_back(std::to_string(Finished.Processes));
    return;
  }
  beginSection() << Finished.Processes
                 << (Finished.Processes == 1 ? " process" : " processes")
                 << (Wanted == Detail::All ? "\n" : OnlyNew) << Text;
  for (const std::string &Line : Outcome)
    Out << "  outcome: " << Line << '\n';
}

void TraceWriter::beginScenario(const Scenario &Choices) {
  IsFirstScenario = Choices.empty();
  HasWorld = false;
  if (Choices.empty())
    return;
  Outcome.clear();
  beginSection() << "again, for input with which\n";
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
  beginSection() << What << '\n';
}

} // namespace mpitidy::engine
