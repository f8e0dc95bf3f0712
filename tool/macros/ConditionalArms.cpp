#include "tool/macros/ConditionalArms.h"

#include "lib/mpi/Procedure.h"

#include "clang/Basic/CharInfo.h"
#include "clang/Lex/Lexer.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"

#include <map>

using namespace clang;

namespace mpitidy::tool {

/// The marks that `outlineFortran` writes for `use mpi`, for an MPI call, and
/// for a call behind `!$`. The semicolon keeps a call after a word from looking
/// like a declaration.
static constexpr StringRef LibraryMark = "MPI_use";
static constexpr StringRef CallMark = ";MPI_Get(";
static constexpr StringRef OpenMpMark = "MPI_omp";

static bool isInName(char Each) { return isAsciiIdentifierContinue(Each); }

bool spellsCall(StringRef Bytes) {
  for (size_t At = Bytes.find("MPI_"); At != StringRef::npos;
       At = Bytes.find("MPI_", At + 1))
    if (mpi::findProcedure(Bytes.substr(At).take_while(isInName)))
      return true;
  return false;
}

bool precedesExpression(StringRef Word) {
  return llvm::is_contained({"return", "else", "do", "throw", "new", "sizeof",
                             "co_return", "co_yield", "co_await", "and", "or",
                             "not"},
                            Word);
}

bool isCxxBindingsHeader(StringRef Path) {
  return llvm::sys::path::filename(Path) == "mpicxx.h" ||
         Path.contains("ompi/mpi/cxx/");
}

/// Whether the word names an MPI procedure, or a wrapper such as
/// `hypre_MPI_Send`.
static bool isProcedure(StringRef Word) {
  size_t At = Word.rfind("MPI_");
  return At != StringRef::npos && mpi::findProcedure(Word.substr(At));
}

static bool hasCall(ArrayRef<StringRef> Words) {
  for (size_t At = 0; At + 1 < Words.size(); ++At) {
    bool IsDeclared = At > 0 && isInName(Words[At - 1].front()) &&
                      !precedesExpression(Words[At - 1]);
    if (Words[At + 1] == "(" && !IsDeclared && isProcedure(Words[At]))
      return true;
  }
  return false;
}

namespace {

class ArmFinder {
public:
  std::vector<Arm> find(StringRef Bytes);

private:
  void takeCode(ArrayRef<StringRef> Words);
  void takeDirective(unsigned Offset, ArrayRef<StringRef> Words);
  void takeDefinition(StringRef Name, ArrayRef<StringRef> Body);
  void open(unsigned Offset, StringRef Kind, ArrayRef<StringRef> Words,
            unsigned Previous);
  unsigned close(unsigned Offset);

  std::vector<Arm> Arms{1};
  unsigned Current = 0;
};

} // namespace

void ArmFinder::takeCode(ArrayRef<StringRef> Words) {
  Arms[Current].HasCall |= hasCall(Words);
  Arms[Current].HasLibrary |= llvm::is_contained(Words, LibraryMark);
  Arms[Current].HasOpenMpCall |= llvm::is_contained(Words, OpenMpMark);
}

void ArmFinder::open(unsigned Offset, StringRef Kind, ArrayRef<StringRef> Words,
                     unsigned Previous) {
  Arm Next{Offset, ~0U, Current, Previous};
  if (Kind.ends_with("ndef"))
    Next.Condition.emplace_back("!");
  if (Kind.ends_with("def")) {
    Next.Condition.emplace_back("defined");
    Words = Words.take_front();
  }
  if (Kind == "else")
    Next.Condition.emplace_back("1");
  else
    Next.Condition.insert(Next.Condition.end(), Words.begin(), Words.end());
  Current = Arms.size();
  Arms.push_back(std::move(Next));
}

unsigned ArmFinder::close(unsigned Offset) {
  Arms[Current].End = Offset;
  return std::exchange(Current, Arms[Current].Parent);
}

void ArmFinder::takeDefinition(StringRef Name, ArrayRef<StringRef> Body) {
  // A macro that is named after a procedure is a stub, and does not count as a
  // call.
  Arms[Current].HasCallInMacro |=
      !isProcedure(Name) && llvm::any_of(Body, isProcedure);
  if (Body.size() != 1 || Body.front() != "0")
    Arms[Current].Defines.push_back(Name.str());
}

void ArmFinder::takeDirective(unsigned Offset, ArrayRef<StringRef> Words) {
  StringRef Kind = Words.empty() ? "" : Words.consume_front();
  if (llvm::is_contained({"if", "ifdef", "ifndef"}, Kind)) {
    open(Offset, Kind, Words, 0);
  } else if (Current && (Kind == "else" || Kind.starts_with("elif"))) {
    open(Offset, Kind, Words, close(Offset));
  } else if (Current && Kind == "endif") {
    close(Offset);
  } else if (Kind == "define" && !Words.empty()) {
    takeDefinition(Words.front(), Words.drop_front());
  } else if (Kind == "include") {
    std::string Name = StringRef(llvm::join(Words, "")).trim("\"<>").str();
    if (Name == "mpi.h" || Name == "mpif.h")
      Arms[Current].HasLibrary = true;
    if (!Name.empty())
      Arms[Current].Includes.push_back(Name);
  }
}

std::vector<Arm> ArmFinder::find(StringRef Bytes) {
  LangOptions Language;
  std::vector<std::string> Implied;
  LangOptions::setLangDefaults(Language, clang::Language::CXX, {}, Implied);
  Lexer Raw({}, Language, Bytes.begin(), Bytes.begin(), Bytes.end());
  std::vector<StringRef> Words;
  std::optional<unsigned> Directive;
  Token Next;
  do {
    Raw.LexFromRawLexer(Next);
    // With no file, a location is an offset.
    unsigned Offset = Next.getLocation().getRawEncoding();
    bool Opens = Next.isAtStartOfLine() && Next.is(tok::hash);
    if (Opens || Next.is(tok::eof) || (Directive && Next.isAtStartOfLine())) {
      if (Directive)
        takeDirective(*Directive, Words);
      else
        takeCode(Words);
      Words.clear();
      Directive = Opens ? std::optional(Offset) : std::nullopt;
    }
    // A token may begin with the end of a continued line.
    if (StringRef Word = Bytes.substr(Offset, Next.getLength()).ltrim("\\\r\n");
        !Opens && !Word.empty())
      Words.push_back(Word);
  } while (Next.isNot(tok::eof));
  return std::move(Arms);
}

const std::vector<Arm> &findArms(StringRef Bytes) {
  static std::map<std::uint64_t, std::vector<Arm>> ByHash;
  std::vector<Arm> &Known = ByHash[llvm::xxh3_64bits(Bytes)];
  if (Known.empty())
    Known = ArmFinder().find(Bytes);
  return Known;
}

/// `Line` must be in lower case, with its comment removed.
static bool hasFortranCall(StringRef Line) {
  static const llvm::StringSet<> Procedures = [] {
    llvm::StringSet<> Made;
    for (StringRef Each : mpi::procedureNames())
      Made.insert(Each.lower());
    return Made;
  }();
  for (size_t At = Line.find("mpi_"); At != StringRef::npos;
       At = Line.find("mpi_", At + 1)) {
    StringRef Name = Line.substr(At).take_while(isInName);
    StringRef Before = Line.take_front(At).rtrim();
    if (Procedures.contains(Name) &&
        (Before.ends_with("call") ||
         (Before.contains('=') && !Before.contains('\'') &&
          Line.substr(At + Name.size()).ltrim().starts_with("("))))
      return true;
  }
  return false;
}

static bool isOpenMpCall(StringRef Line) {
  auto [Before, Code] = Line.split('$');
  return (Before.ltrim() == "!" ||
          llvm::is_contained({"c", "C", "*"}, Before)) &&
         !Code.empty() && isWhitespace(Code.front()) &&
         hasFortranCall(Code.split('!').first.lower());
}

bool hasOpenMpCall(StringRef Bytes) {
  return Bytes.contains('$') &&
         llvm::any_of(llvm::split(Bytes, '\n'), isOpenMpCall);
}

/// Returns the outline of a line that is not a directive.
static std::string outlineStatement(StringRef Line) {
  if (isOpenMpCall(Line))
    return OpenMpMark.str();
  std::string Lower = Line.split('!').first.lower();
  StringRef Code = StringRef(Lower).trim();
  if (Line.starts_with("*") || Line.starts_with_insensitive("c "))
    return "";
  if (hasFortranCall(Code))
    return CallMark.str();
  if (Code.contains("mpif.h") ||
      (Code.consume_front("use ") &&
       llvm::is_contained({"mpi", "mpi_f08"},
                          Code.ltrim(" :").take_while(isInName))))
    return LibraryMark.str();
  if (Code.starts_with("include"))
    if (StringRef Name = Line.split('!').first.trim().drop_front(7).ltrim();
        Name.starts_with("'") || Name.starts_with("\""))
      return ("#include\"" + Name.trim("'\"") + "\"").str();
  return "";
}

std::string outlineFortran(StringRef Bytes) {
  // In fixed form, any character in this column continues a statement.
  constexpr size_t Continuation = 5;
  std::string Outline;
  bool IsContinued = false;
  for (StringRef Line : llvm::split(Bytes, '\n')) {
    bool IsDirective = IsContinued || (Line.ltrim().starts_with("#") &&
                                       Line.find('#') != Continuation);
    IsContinued = IsDirective && Line.rtrim().ends_with("\\");
    std::string Kept = IsDirective ? Line.str() : outlineStatement(Line);
    Kept.resize(Line.size(), ' ');
    Outline += Kept + '\n';
  }
  Outline.pop_back();
  return Outline;
}

} // namespace mpitidy::tool
