#include "lib/frontend/flang/source/Directives.h"

#include "lib/ir/Worksharing.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

#include <array>

namespace mpitidy::fortran {

using llvm::StringRef;
using Does = ir::ThreadOperation;

const Directive::Clause *Directive::find(StringRef Name) const {
  const auto Found = llvm::find_if(
      Clauses, [&](const Clause &Each) { return Each.Name == Name; });
  return Found == Clauses.end() ? nullptr : &*Found;
}

/// Fixed form has no blanks between words, so the longer of two comes first.
static constexpr std::array Names{
    "parallel",  "do",        "loop",   "sections",     "section",
    "single",    "workshare", "master", "masked",       "taskloop",
    "taskgroup", "taskwait",  "task",   "critical",     "atomic",
    "ordered",   "barrier",   "flush",  "threadprivate"};

/// Whether the word may follow the other in the name of a combined construct.
static bool continues(StringRef Last, StringRef Word) {
  if (Last == "parallel")
    return llvm::is_contained(
        {"do", "loop", "sections", "workshare", "master", "masked"}, Word);
  return (Last == "master" || Last == "masked") && Word == "taskloop";
}

/// Takes `(…)` from the front of `Rest`.
static void readItems(StringRef &Rest, Directive::Clause &Into) {
  std::string Item;
  int Depth = 0;
  for (; !Rest.empty(); Rest = Rest.drop_front()) {
    const char Next = Rest.front();
    Depth -= Next == ')';
    if (Depth == 1 && Next == ':' && Into.Modifier.empty() &&
        Into.Name != "linear") {
      Into.Modifier = std::exchange(Item, {});
    } else if (Depth == 1 && (Next == ',' || Next == ':')) {
      Into.Items.push_back(std::exchange(Item, {}));
    } else if (Depth > 0) {
      Item += Next;
    } else if (Next == ')') {
      Rest = Rest.drop_front();
      break;
    }
    Depth += Next == '(';
  }
  Into.Items.push_back(Item);
}

static std::optional<Directive> parse(StringRef Line) {
  Directive Made{Line.size()};
  std::string Dense;
  llvm::copy_if(Line, std::back_inserter(Dense),
                [](char Each) { return Each != ' '; });
  StringRef Rest = Dense;
  if (!Rest.consume_front("!$omp") || Rest.starts_with("taskyield"))
    return std::nullopt;
  Made.IsEnd = Rest.consume_front("end");
  for (;;) {
    const auto *Word = llvm::find_if(Names, [&](StringRef Each) {
      return (Made.Words.empty() || continues(Made.Words.back(), Each)) &&
             Rest.consume_front(Each);
    });
    if (Word == Names.end())
      break;
    Made.Words.emplace_back(*Word);
  }
  if (Made.Words.empty())
    return std::nullopt;
  while (!Rest.empty()) {
    Directive::Clause &Next = Made.Clauses.emplace_back();
    // These have no parentheses, and so run on into the next clause.
    for (StringRef Bare : {"simd", "nowait", "nogroup", "untied", "mergeable"})
      if (Next.Name.empty() && Rest.consume_front(Bare))
        Next.Name = Bare;
    if (Next.Name.empty()) {
      if (!Rest.starts_with("ordered("))
        Rest.consume_front("ordered");
      Next.Name =
          Rest.take_until([](char Each) { return Each == '(' || Each == ','; });
      Rest = Rest.drop_front(Next.Name.size());
      if (Rest.starts_with("("))
        readItems(Rest, Next);
    }
    Rest.consume_front(",");
  }
  return Made;
}

Directives takeDirectives(StringRef Cooked) {
  Directives Found;
  for (StringRef Line : llvm::split(Cooked, '\n')) {
    Line = Line.ltrim();
    if (!Line.starts_with("!$om"))
      continue;
    std::optional<Directive> Read = parse(Line);
    char *Text = const_cast<char *>(Line.begin());
    std::fill_n(Text, Line.size(), ' ');
    if (Read && !Read->is("threadprivate"))
      llvm::copy(StringRef("stop"), Text);
    if (Read)
      Found.emplace(Text, std::move(*Read));
  }
  return Found;
}

namespace {

class Nester {
public:
  Nester(Block Flat, llvm::ArrayRef<PlacedDirective> Placed,
         llvm::function_ref<const Expr *(std::int64_t)> Integer)
      : Flat(std::move(Flat)), Placed(Placed), Integer(Integer) {}

  /// Takes statements until the directive that ends `Open`, which may be null.
  Block takeUntilEnd(const Directive *Open);

private:
  /// The directive that comes before the next statement, or null.
  [[nodiscard]] const Directive *next() const {
    return !Placed.empty() && Placed.front().After <= Done ? Placed.front().Text
                                                           : nullptr;
  }
  Block takeBody(const Directive &Open);
  void takeConstruct(Block &Into);
  const Expr *valueOf(const PlacedDirective &Of, StringRef Clause,
                      std::int64_t Otherwise);
  void wrap(const PlacedDirective &Of, StringRef Word, bool Waits, Block &Body);

  Block Flat;
  llvm::ArrayRef<PlacedDirective> Placed;
  llvm::function_ref<const Expr *(std::int64_t)> Integer;
  std::size_t Done = 0;
};

} // namespace

static Stmt operation(Does What, ir::Range Where,
                      std::vector<const Expr *> Operands = {},
                      Block Body = {}) {
  Stmt Made{StmtKind::Thread, Where, std::move(Operands)};
  Made.Does = What;
  Made.Body = std::move(Body);
  return Made;
}

static bool isLoop(StringRef Word) {
  return Word == "do" || Word == "loop" || Word == "taskloop";
}

Block Nester::takeUntilEnd(const Directive *Open) {
  Block Taken;
  for (;;) {
    const Directive *Next = next();
    if (!Next && Done == Flat.size())
      return Taken;
    if (!Next) {
      Taken.push_back(std::move(Flat[Done++]));
      continue;
    }
    const bool EndsSection =
        Open && Open->Words.back() == "section" &&
        (Next->IsEnd ? Next->Words.back() == "sections" : Next->is("section"));
    if (EndsSection || (Open && Next->IsEnd && Next->Words == Open->Words))
      return Taken;
    if (Next->IsEnd)
      Placed = Placed.drop_front();
    else
      takeConstruct(Taken);
  }
}

/// A loop and a plain `atomic` need no directive at their end.
Block Nester::takeBody(const Directive &Open) {
  const bool IsAtomic = Open.is("atomic");
  const bool HasEnd = !Placed.empty() && Placed.front().Text->IsEnd &&
                      Placed.front().Text->is("atomic");
  if (!isLoop(Open.Words.back()) && (!IsAtomic || HasEnd))
    return takeUntilEnd(&Open);
  Block Taken;
  while (Done < Flat.size() && !next() &&
         (Taken.empty() || Taken.back().Kind == StmtKind::Label))
    Taken.push_back(std::move(Flat[Done++]));
  return Taken;
}

const Expr *Nester::valueOf(const PlacedDirective &Of, StringRef Clause,
                            std::int64_t Otherwise) {
  const Directive::Clause *Given = Of.Text->find(Clause);
  return Given && !Given->Items.empty() ? Of.Named.at(Given->Items[0]).front()
                                        : Integer(Otherwise);
}

/// Every compiler's default is static.
static std::int64_t scheduleOf(const Directive &Loop) {
  const Directive::Clause *Given = Loop.find("schedule");
  if (!Given || Given->Items.empty() || Given->Items.front() == "auto")
    return ir::BlockSchedule;
  if (!llvm::is_contained(Given->Items, "static"))
    return ir::DynamicSchedule;
  std::int64_t Chunk = 0;
  return llvm::to_integer(Given->Items.back(), Chunk, 10) ? Chunk
                                                          : ir::BlockSchedule;
}

/// Puts `Body` into the region of one word of the directive's name.
void Nester::wrap(const PlacedDirective &Of, StringRef Word, bool Waits,
                  Block &Body) {
  auto Enclose = [&](Does What, std::vector<const Expr *> Given = {}) {
    Stmt Region = operation(What, Of.Where, std::move(Given), std::move(Body));
    Body = Block();
    Body.push_back(std::move(Region));
  };
  if (isLoop(Word)) {
    Enclose(Word == "taskloop" ? Does::Task : Does::Iteration);
    Body.front().Kind = StmtKind::SharedLoop;
    if (Word == "taskloop")
      Enclose(Of.Text->find("nogroup") ? Does::Scope : Does::TaskGroup);
    else
      Enclose(Does::Scope, {Integer(Waits), Integer(scheduleOf(*Of.Text))});
  } else if (Word == "single" || Word == "workshare") {
    Enclose(Does::Single, {Integer(Waits)});
    Enclose(Does::Scope, {Integer(Waits), Integer(ir::DynamicSchedule)});
  } else if (Word == "sections") {
    // The first section needs no directive.
    const auto Second = llvm::find_if(Body, [](const Stmt &Each) {
      return Each.Kind == StmtKind::Thread && Each.Does == Does::Section;
    });
    Block Rest(std::make_move_iterator(Second),
               std::make_move_iterator(Body.end()));
    Body.erase(Second, Body.end());
    if (!Body.empty())
      Enclose(Does::Section);
    std::ranges::move(Rest, std::back_inserter(Body));
    Enclose(Does::Scope, {Integer(Waits), Integer(ir::DynamicSchedule)});
  } else if (Word == "parallel") {
    Enclose(Does::Parallel,
            {valueOf(Of, "num_threads", 0), valueOf(Of, "if", 1)});
  } else if (Word == "master" || Word == "masked") {
    Enclose(Does::Masked, {valueOf(Of, "filter", 0)});
  } else if (Word == "task") {
    Enclose(Does::Task, {valueOf(Of, "if", 1)});
  } else if (Word == "critical") {
    Enclose(Does::Critical);
    if (const Directive::Clause *Name = Of.Text->find(""))
      Body.front().Name = llvm::join(Name->Items, "");
  } else if (Word == "section") {
    Enclose(Does::Section);
  } else if (Word == "taskgroup") {
    Enclose(Does::TaskGroup);
  } else {
    Enclose(Word == "atomic" ? Does::Atomic : Does::Ordered);
  }
}

/// Adds the clauses to the region. Returns what makes the variables unknown
/// that get a value from the threads' copies.
static Block applyClauses(const PlacedDirective &Of, Stmt &Region) {
  Block Dependences;
  Block Copies;
  Block Results;
  for (const Directive::Clause &Each : Of.Text->Clauses) {
    const StringRef Name = Each.Name;
    if (Name == "default" && !Each.Items.empty())
      Region.Name = Each.Items.front();
    const bool IsResult = Name.ends_with("reduction") ||
                          Name == "lastprivate" || Name == "linear";
    for (const std::string &Item : Each.Items) {
      for (const Expr *Var : Of.Named.at(Item)) {
        if (Name == "depend")
          Dependences.push_back(operation(
              Each.Modifier == "in" ? Does::DependsIn : Does::DependsOut,
              Of.Where, {Var}));
        if (!Var->is(ExprKind::Variable))
          continue;
        if (Name == "shared")
          Region.Entities.push_back(Var->Var);
        else if (Name == "private" || Name == "firstprivate" || IsResult)
          Copies.push_back(
              operation(Name == "private" ? Does::Private : Does::FirstPrivate,
                        Of.Where, {Var}));
        if (IsResult)
          Results.push_back({StmtKind::Define, Of.Where, {Var}});
      }
    }
  }
  for (Block *Part : {&Copies, &Dependences})
    Region.Body.insert(Region.Body.begin(),
                       std::make_move_iterator(Part->begin()),
                       std::make_move_iterator(Part->end()));
  return Results;
}

void Nester::takeConstruct(Block &Into) {
  const PlacedDirective &Own = Placed.consume_front();
  const Directive &Text = *Own.Text;
  if (Text.is("barrier") || Text.is("taskwait")) {
    Into.push_back(operation(
        Text.is("barrier") ? Does::Barrier : Does::TaskWait, Own.Where));
    return;
  }
  if (Text.is("flush") ||
      (Text.is("ordered") && (Text.find("depend") || Text.find("doacross")))) {
    Into.push_back(operation(Does::Signal, Own.Where));
    return;
  }
  Block Body = takeBody(Text);
  bool Waits = !Text.find("nowait");
  if (const Directive *End = next();
      End && End->IsEnd && End->Words == Text.Words) {
    Waits &= !End->find("nowait");
    Placed = Placed.drop_front();
  }
  for (const std::string &Word : llvm::reverse(Text.Words))
    wrap(Own, Word, Waits, Body);
  Block Results = applyClauses(Own, Body.front());
  Into.push_back(std::move(Body.front()));
  if (Waits &&
      llvm::is_contained({"do", "loop", "single", "sections", "workshare"},
                         Text.Words.front()))
    Into.push_back(operation(Does::Barrier, Own.Where));
  if (Results.empty())
    return;
  Into.push_back(operation(Does::Results, Own.Where, {}, std::move(Results)));
  if (!Waits)
    Into.back().Operands.push_back(Integer(1));
}

void nestRegions(Block &All, llvm::ArrayRef<PlacedDirective> Placed,
                 llvm::function_ref<const Expr *(std::int64_t)> Integer) {
  All = Nester(std::move(All), Placed, Integer).takeUntilEnd(nullptr);
}

} // namespace mpitidy::fortran
