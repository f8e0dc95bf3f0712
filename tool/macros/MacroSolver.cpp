#include "tool/macros/MacroSolver.h"

#include "lib/mpi/Procedure.h"

#include "clang/Basic/CharInfo.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringSwitch.h"

using namespace clang;

namespace mpitidy::tool {

static NeededFlags nothingMore() { return std::vector<std::string>(); }

NeededFlags both(NeededFlags First, const NeededFlags &Second) {
  if (!First || !Second)
    return std::nullopt;
  for (const std::string &Flag : *Second)
    if (!llvm::is_contained(*First, Flag))
      First->push_back(Flag);
  return First;
}

StringRef macroOf(StringRef Flag) {
  if (Flag.starts_with("-f"))
    return "_OPENMP";
  return Flag.drop_front(2).split('=').first;
}

bool isNamedAfterMpi(StringRef Macro) {
  return Macro.contains_insensitive("mpi") &&
         !Macro.contains_insensitive("compil");
}

static NeededFlags either(const NeededFlags &First, const NeededFlags &Second) {
  if (!First || !Second)
    return First ? First : Second;
  auto Cost = [](const std::vector<std::string> &Flags) {
    return std::tuple(!Flags.empty(), llvm::none_of(Flags, isNamedAfterMpi),
                      Flags.size());
  };
  return Cost(*Second) < Cost(*First) ? Second : First;
}

static bool startsWithAny(StringRef Name, ArrayRef<StringRef> Prefixes) {
  return llvm::any_of(Prefixes,
                      [&](StringRef Each) { return Name.starts_with(Each); });
}

/// Whether the macro is one that some MPI library or version defines.
static bool isLibraryMacro(StringRef Macro) {
  return startsWithAny(Macro,
                       {"MPI_VERSION", "MPI_SUBVERSION", "MPICH", "OMPI_",
                        "OPEN_MPI", "MVAPICH", "I_MPI_", "MSMPI_", "LAM_MPI",
                        "CRAY_MPICH", "MPIX_", "ROMIO_"}) ||
         mpi::findConstant(Macro) || mpi::findProcedure(Macro);
}

/// Whether the macro identifies the compiler or the system, and so is not the
/// user's to set.
static bool isPlatformMacro(StringRef Macro) {
  if (Macro.starts_with("__") && Macro.ends_with("__"))
    return !isNamedAfterMpi(Macro) && !Macro.contains_insensitive("paral");
  return startsWithAny(Macro, {"__cplusplus", "__cpp_", "__has_", "_WIN",
                               "WIN32", "WIN64", "_MSC_", "_AIX", "_CRAY",
                               "__INTEL_", "__PGI", "__NVCOMPILER", "__FUJITSU",
                               "__sun", "__hpux", "__sgi", "_OPENMP"});
}

bool MacroSolver::isDefined(StringRef Macro) const {
  return Macros.isMacroDefined(Macro);
}

/// Whether the macro is MPI's and mpi.h has not been read. The include of mpi.h
/// may itself be switched off.
bool MacroSolver::isNotYetKnown(StringRef Macro) const {
  return isLibraryMacro(Macro) && !isDefined("MPI_VERSION");
}

void MacroSolver::addDerived(StringRef Macro,
                             const std::vector<std::string> &Flags) {
  if (llvm::none_of(Flags,
                    [&](StringRef Flag) { return macroOf(Flag) == Macro; }))
    Derived.try_emplace(Macro, Flags);
}

bool MacroSolver::isUserMacro(StringRef Macro) const {
  if (isLibraryMacro(Macro) || isPlatformMacro(Macro))
    return false;
  const MacroInfo *Now = Macros.getMacroInfo(Macros.getIdentifierInfo(Macro));
  return !Now ||
         (!Now->isBuiltinMacro() &&
          !Macros.getSourceManager().isInSystemHeader(Now->getDefinitionLoc()));
}

NeededFlags MacroSolver::set(StringRef Macro, std::string Flag) const {
  // No flag chooses the version of OpenMP.
  if (bool IsOff = Flag[1] == 'U' || StringRef(Flag).ends_with("=0");
      Macro == "_OPENMP" && IsOff == isDefined(Macro))
    return std::vector<std::string>{IsOff ? "-fno-openmp" : "-fopenmp"};
  if (!isValidAsciiIdentifier(Macro) || !isUserMacro(Macro))
    return std::nullopt;
  if (auto Known = Derived.find(Macro);
      Known != Derived.end() && Flag[1] == 'D' && !Flag.ends_with("=0"))
    return Known->second;
  return std::vector{std::move(Flag)};
}

NeededFlags MacroSolver::solveDefined(StringRef Macro, bool Wanted) const {
  if (isDefined(Macro) == Wanted || isNotYetKnown(Macro))
    return nothingMore();
  if (!Wanted)
    return set(Macro, ("-U" + Macro).str());
  // `MPI` must expand to itself, for the sake of `use MPI` and `MPI::Init`.
  return set(Macro, Macro == "MPI" ? "-DMPI=MPI" : ("-D" + Macro).str());
}

/// Follows macros that expand to a single identifier, and returns the last
/// name.
std::string MacroSolver::resolve(StringRef Word) const {
  constexpr int MostNames = 8;
  for (int Step = 0; Step < MostNames; ++Step) {
    const MacroInfo *Macro =
        Macros.getMacroInfo(Macros.getIdentifierInfo(Word));
    if (!Macro || Macro->getNumTokens() != 1 ||
        Macro->tokens().front().isNot(tok::identifier))
      break;
    Word = Macro->tokens().front().getIdentifierInfo()->getName();
  }
  return Word.str();
}

std::optional<std::int64_t> MacroSolver::valueOf(StringRef Word) const {
  std::string Text = resolve(Word);
  if (isNotYetKnown(Text))
    return std::nullopt;
  if (isValidAsciiIdentifier(Text)) {
    const MacroInfo *Macro =
        Macros.getMacroInfo(Macros.getIdentifierInfo(Text));
    if (!Macro)
      return Text == "true";
    Text.clear();
    for (const Token &Part : Macro->tokens())
      Text += Macros.getSpelling(Part);
  }
  std::int32_t Value = 0;
  if (StringRef(Text).trim("()").rtrim("uUlL").getAsInteger(0, Value))
    return std::nullopt;
  return Value;
}

static std::optional<bool> compare(std::int64_t Left, StringRef Operator,
                                   std::int64_t Right) {
  return llvm::StringSwitch<std::optional<bool>>(Operator)
      .Case("==", Left == Right)
      .Case("!=", Left != Right)
      .Case("<", Left < Right)
      .Case("<=", Left <= Right)
      .Case(">", Left > Right)
      .Case(">=", Left >= Right)
      .Default(std::nullopt);
}

NeededFlags MacroSolver::solveComparison(StringRef Left, StringRef Operator,
                                         StringRef Right, bool Wanted) const {
  std::optional<std::int64_t> A = valueOf(Left);
  std::optional<std::int64_t> B = valueOf(Right);
  if (!A || !B || compare(*A, Operator, *B) != !Wanted)
    return nothingMore();
  bool SetsRight = isDigit(Left.front());
  std::string Macro = resolve(SetsRight ? Right : Left);
  if (Macro == "false" || Macro == "true")
    return std::nullopt;
  std::int64_t Other = SetsRight ? *A : *B;
  for (std::int64_t Value : {Other, Other + 1, Other - 1})
    if (compare(SetsRight ? Other : Value, Operator,
                SetsRight ? Value : Other) == Wanted)
      return set(Macro, "-D" + Macro +
                            (Value == 1 && (Other == 0 || !isDefined(Macro))
                                 ? ""
                                 : "=" + std::to_string(Value)));
  return std::nullopt;
}

bool MacroSolver::isSolvable(ArrayRef<StringRef> Comparison) const {
  return Comparison.size() == 3 && valueOf(Comparison[0]) &&
         compare(0, Comparison[1], 0).has_value() && valueOf(Comparison[2]);
}

bool MacroSolver::expandsToUsersOnly(StringRef Macro) const {
  llvm::SmallSetVector<const IdentifierInfo *, 8> Names;
  Names.insert(Macros.getIdentifierInfo(Macro));
  for (size_t Done = 0; Done < Names.size(); ++Done) {
    if (!isUserMacro(Names[Done]->getName()))
      return false;
    if (const MacroInfo *Body = Macros.getMacroInfo(Names[Done]))
      for (const Token &Part : Body->tokens())
        if (Part.is(tok::identifier) &&
            Part.getIdentifierInfo()->getName() != "__VA_ARGS__")
          Names.insert(Part.getIdentifierInfo());
  }
  return true;
}

/// The prefix that a macro pastes: "HAVE_" for `#define HAVE(x) HAVE_##x`.
static StringRef pastedPrefix(const MacroInfo &Macro) {
  for (auto [Left, Next] : llvm::zip(
           Macro.tokens(), Macro.tokens().drop_front(!Macro.tokens_empty())))
    if (Next.is(tok::hashhash) && Left.is(tok::identifier) &&
        Macro.getParameterNum(Left.getIdentifierInfo()) < 0)
      return Left.getIdentifierInfo()->getName();
  return "";
}

NeededFlags MacroSolver::nameMacros(ArrayRef<StringRef> Words) const {
  NeededFlags Flags = nothingMore();
  StringRef Prefix;
  for (StringRef Word : Words) {
    if (!isValidAsciiIdentifier(Word) ||
        llvm::is_contained({"defined", "and", "or", "not", "true", "false"},
                           Word))
      continue;
    std::string Name = (std::exchange(Prefix, "") + Word).str();
    if (!expandsToUsersOnly(Name))
      return nothingMore();
    const MacroInfo *Macro =
        Macros.getMacroInfo(Macros.getIdentifierInfo(Name));
    if (Macro && Macro->isFunctionLike())
      Prefix = pastedPrefix(*Macro);
    else
      Flags = both(Flags, std::vector{("-D" + Name + UnknownValue).str()});
  }
  return Flags;
}

/// The index of the first `Wanted` outside parentheses, or the number of words
/// if there is none.
static size_t findOutermost(ArrayRef<std::string> Words, StringRef Wanted) {
  int Depth = 0;
  for (auto [At, Word] : llvm::enumerate(Words)) {
    Depth += (Word == "(") - (Word == ")");
    if (Depth == 0 && Word == Wanted)
      return At;
  }
  return Words.size();
}

NeededFlags MacroSolver::solve(ArrayRef<std::string> Condition, bool Wanted,
                               Unsolved Policy) const {
  constexpr size_t MostWords = 500;
  if (Condition.empty() || Condition.size() > MostWords)
    return nothingMore();
  for (StringRef Operator : {"||", "&&"})
    if (size_t At = findOutermost(Condition, Operator); At < Condition.size()) {
      NeededFlags Left = solve(Condition.take_front(At), Wanted, Policy);
      NeededFlags Right = solve(Condition.drop_front(At + 1), Wanted, Policy);
      return (Operator == "&&") == Wanted ? both(Left, Right)
                                          : either(Left, Right);
    }
  if (Condition.front() == "!")
    return solve(Condition.drop_front(), !Wanted, Policy);
  if (Condition.front() == "(" &&
      findOutermost(Condition, ")") == Condition.size() - 1)
    return solve(Condition.drop_front().drop_back(), Wanted, Policy);

  SmallVector<StringRef> Words;
  for (StringRef Word : Condition)
    if (Word != "(" && Word != ")")
      Words.push_back(Word);
  if (Words.size() == 2 && Words[0] == "defined")
    return solveDefined(Words[1], Wanted);
  if (Words.size() == 1)
    Words.append({"!=", "0"});
  if (isSolvable(Words))
    return solveComparison(Words[0], Words[1], Words[2], Wanted);
  return Policy == Unsolved::NameMacros ? nameMacros(Words) : nothingMore();
}

} // namespace mpitidy::tool
