// Compares the model with an `mpi.h`, read from standard input as
// `mpicc -E -P -dD` prints it.

#include "lib/mpi/Constant.h"
#include "lib/mpi/Procedure.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/ADT/Twine.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Regex.h"
#include "llvm/Support/raw_ostream.h"

#include <algorithm>
#include <cstdint>
#include <string>

using namespace mpitidy::mpi;
using llvm::StringRef;

namespace {

/// A parameter as the header declares it.
struct Declared {
  explicit Declared(StringRef Text)
      : IsConst(Text.consume_front("const ")), HasBrackets(Text.contains('[')),
        Depth(Text.count('*') + HasBrackets),
        Type(Text.substr(0, Text.find_first_of(" *"))) {}

  bool IsConst;
  bool HasBrackets;
  /// Levels of indirection.
  unsigned Depth;
  StringRef Type;
};

class Comparison {
public:
  void compareMacro(StringRef Definition);
  void compareDeclaration(StringRef Declaration);
  /// Returns whether everything agreed.
  [[nodiscard]] bool summarize() const;

private:
  void compareParameter(const Procedure &Callee, const Parameter &Ours,
                        const Declared &Theirs);
  void expect(bool Agrees, StringRef Name, const llvm::Twine &Otherwise);

  const llvm::Regex Prototype{
      R"(([A-Za-z_]+) +(P?MPIX?_[A-Za-z0-9_]+) *\(([^()]*)\))"};
  const llvm::Regex HandleCast{R"(^(\(\(|OMPI_PREDEFINED_GLOBAL\( *))"
                               R"((MPI_[A-Za-z]+)[,)])"};
  llvm::StringMap<std::int64_t> Numbers;
  unsigned Procedures = 0;
  unsigned Constants = 0;
  unsigned Differences = 0;
};

} // namespace

static HandleKind handleKind(StringRef Type) {
  return llvm::StringSwitch<HandleKind>(Type)
      .Case("MPI_Comm", HandleKind::Comm)
      .Case("MPI_Datatype", HandleKind::Datatype)
      .Case("MPI_Op", HandleKind::Op)
      .Case("MPI_Group", HandleKind::Group)
      .Case("MPI_Request", HandleKind::Request)
      .Case("MPI_Win", HandleKind::Window)
      .Case("MPI_File", HandleKind::File)
      .Case("MPI_Info", HandleKind::Info)
      .Case("MPI_Errhandler", HandleKind::Errhandler)
      .Case("MPI_Message", HandleKind::Message)
      .Case("MPI_Session", HandleKind::Session)
      .Default(HandleKind::None);
}

static Entry entryKind(StringRef Type) {
  if (handleKind(Type) != HandleKind::None)
    return Entry::Handle;
  return llvm::StringSwitch<Entry>(Type)
      .Cases({"int", "MPI_Fint"}, Entry::Int)
      .Cases({"MPI_Aint", "MPI_Count", "MPI_Offset"}, Entry::Wide)
      .Case("MPI_Status", Entry::Status)
      .Case("void", Entry::Pointer)
      .Default(Entry::Other);
}

static bool isFunction(const Declared &Theirs) {
  return Theirs.Type.contains("_function");
}

static bool isPassedAlike(const Parameter &Ours, const Declared &Theirs) {
  if (isFunction(Theirs))
    return Ours.Passed == Passing::Untyped;
  if (Theirs.Depth == 0)
    return Ours.Passed == Passing::Value;
  if (Theirs.Type == "void")
    return Ours.Passed == Passing::Untyped || Ours.Entries == Entry::Pointer;
  if (Theirs.Type == "char" && Theirs.Depth == 1)
    return Ours.Passed == Passing::Text;
  // Headers declare some arrays as pointers, but never the reverse.
  return Ours.Passed == Passing::Array ||
         (Ours.Passed == Passing::Reference && !Theirs.HasBrackets);
}

static bool hasSameType(const Parameter &Ours, const Declared &Theirs) {
  const Entry Entries = entryKind(Theirs.Type);
  const bool HasEntries =
      Ours.Passed == Passing::Array || Ours.Passed == Passing::Reference;
  return Ours.Handle == handleKind(Theirs.Type) &&
         (Ours.IsWide == (Entries == Entry::Wide) || Ours.MayBeNarrow) &&
         Ours.Entries == (HasEntries ? Entries : Entry::Other);
}

/// The procedures that only read through a pointer which some header does not
/// declare `const`.
static bool lacksConst(const Procedure &Callee, const Parameter &Ours) {
  return Callee.Retired.RemovedIn == "3.0" || Ours.Name == "obj_handle" ||
         Ours.Name == "ranges" ||
         llvm::is_contained({"MPI_Cancel", "MPI_Comm_spawn",
                             "MPI_Comm_spawn_multiple", "MPI_Info_create_env",
                             "MPI_Pready_list", "MPI_Abi_set_fortran_booleans"},
                            Callee.BaseName);
}

static bool isAccessedAlike(const Procedure &Callee, const Parameter &Ours,
                            const Declared &Theirs) {
  if (Theirs.IsConst || Theirs.Depth == 0 || isFunction(Theirs))
    return Ours.Use == Access::In;
  return Ours.Use != Access::In || lacksConst(Callee, Ours);
}

void Comparison::expect(bool Agrees, StringRef Name,
                        const llvm::Twine &Otherwise) {
  if (Agrees)
    return;
  llvm::outs() << Name << ": " << Otherwise << '\n';
  ++Differences;
}

void Comparison::compareMacro(StringRef Definition) {
  auto [Name, Body] = Definition.split(' ');
  Body = Body.trim();
  std::int64_t Value = Numbers.lookup(Body);
  if (Value != 0 || llvm::to_integer(Body, Value))
    Numbers[Name] = Value;
  if (!(Name.starts_with("MPI_") || Name.starts_with("MPIX_")) ||
      Name.contains('('))
    return;

  llvm::SmallVector<StringRef> Match;
  const HandleKind Kind =
      HandleCast.match(Body, &Match) ? handleKind(Match[2]) : HandleKind::None;
  const bool IsLimit = Name.starts_with("MPI_MAX_");
  if (Kind == HandleKind::None && !IsLimit)
    return;

  ++Constants;
  const Constant *Ours = findConstant(Name);
  expect(Ours, Name, "not in the table");
  if (!Ours)
    return;
  expect(Ours->Handle == Kind, Name, "another kind of handle");
  expect(!IsLimit || Ours->SmallestValue <= Value, Name,
         "smaller than the table's smallest value");
}

void Comparison::compareParameter(const Procedure &Callee,
                                  const Parameter &Ours,
                                  const Declared &Theirs) {
  const std::string Quoted = "'" + Ours.Name.str() + "' ";
  if (!isPassedAlike(Ours, Theirs)) {
    expect(false, Callee.Name, Quoted + "is passed differently");
    return;
  }
  expect(hasSameType(Ours, Theirs), Callee.Name, Quoted + "has another type");
  expect(isAccessedAlike(Callee, Ours, Theirs), Callee.Name,
         Quoted + "is accessed differently");
}

void Comparison::compareDeclaration(StringRef Declaration) {
  llvm::SmallVector<StringRef> Match;
  if (Declaration.contains("typedef") || Declaration.contains("QMPI_") ||
      !Prototype.match(Declaration, &Match))
    return;
  const StringRef Result = Match[1];
  const StringRef Name = Match[2];
  Procedures += !Name.starts_with("P");
  const Procedure *Ours = findProcedure(Name);
  expect(Ours, Name, "not in the table");
  if (!Ours)
    return;

  // These return an `int` that is an answer.
  const bool IsQuery = Name.ends_with("_c2f") || Name.ends_with("_toint") ||
                       Name.contains("X_Query_");
  expect(Ours->ReturnsError ==
             (Result == "int" && (!IsQuery || Name.contains("Status_"))),
         Name, "the result differs");

  llvm::SmallVector<Declared> Theirs;
  for (const StringRef Text : llvm::split(Match[3], ','))
    if (Text.trim() != "void" && Text.trim() != "...")
      Theirs.emplace_back(Text.trim());
  const bool IsAsLong = Theirs.size() == Ours->Parameters.size() &&
                        Ours->IsVariadic == Match[3].contains("...");
  expect(IsAsLong, Name, "the number of parameters differs");
  if (IsAsLong)
    for (const auto &[Our, Their] : llvm::zip_equal(Ours->Parameters, Theirs))
      compareParameter(*Ours, Our, Their);
}

bool Comparison::summarize() const {
  llvm::outs() << Procedures << " procedures, " << Constants << " constants, "
               << Differences << " differences\n";
  return Differences == 0;
}

int main() {
  const auto Input = llvm::MemoryBuffer::getSTDIN();
  if (!Input)
    return 2;
  Comparison Header;
  std::string Code;
  for (StringRef Line : llvm::split((*Input)->getBuffer(), '\n')) {
    if (Line.consume_front("#define "))
      Header.compareMacro(Line);
    else if (!Line.starts_with("#"))
      Code += Line.str() + ' ';
  }
  std::ranges::replace(Code, '\t', ' ');
  for (const StringRef Declaration : llvm::split(Code, ';'))
    Header.compareDeclaration(Declaration);
  return Header.summarize() ? 0 : 1;
}
