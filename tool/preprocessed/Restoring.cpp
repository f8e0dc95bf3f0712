// Writes the text that Clang parses in place of a copy.

#include "tool/preprocessed/Copy.h"

#include "tool/preprocessed/Words.h"

#include "clang/Lex/HeaderSearchOptions.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace mpitidy::tool {

/// Whether the inclusion is of a library's mpi.h, and not of a project's own
/// file of that name.
bool PreprocessedCopy::isMpiHeader(const Inclusion &Each) {
  if (sys::path::filename(Each.Name) != "mpi.h")
    return false;
  std::optional<frontend::File> Found = findOriginal(Each.Name);
  return !Found || Found->Bytes.contains("MPI_ERR_TRUNCATE");
}

/// Returns the name under which Clang finds a system header, or its own version
/// of another compiler's header. The name is empty if there is none.
static StringRef standardName(StringRef Path,
                              const clang::HeaderSearchOptions &Search) {
  if (size_t At = Path.rfind("/include/c++/"); At != StringRef::npos)
    return Path.substr(At).split("c++/").second.split('/').second;
  if (Path.contains("/gcc/") || Path.contains("/clang/"))
    return Path.rsplit("/include/").second;
  StringRef Shortest;
  for (const clang::HeaderSearchOptions::Entry &Each : Search.UserEntries)
    if (StringRef Name = Path;
        Name.consume_front(Each.Path + "/") && sys::fs::exists(Path) &&
        (Shortest.empty() || Name.size() < Shortest.size()))
      Shortest = Name;
  return Shortest;
}

void PreprocessedCopy::chooseHeaders(clang::HeaderSearchOptions &Search) {
  for (Inclusion &Each : Marked.Inclusions) {
    if (Each.Name.empty() || isReplaced(Each.Begin))
      continue;
    if (isMpiHeader(Each)) {
      Each.IsSystem = true;
      MpiHeader = &Each;
      std::optional<frontend::File> Found = findOriginal(Each.Name);
      if (!Found)
        continue;
      Headers[Each.Begin] = {Each.End, "<mpi.h>"};
      // This header's folder is searched before any other MPI's, even one that
      // `-I` names.
      StringRef Folder = sys::path::parent_path(
          sys::path::is_absolute(Each.Name) ? Each.Name : Found->Path);
      for (clang::HeaderSearchOptions::Entry &Other : Search.UserEntries)
        if (Other.Group == clang::frontend::Angled &&
            Files->exists(Other.Path + "/mpi.h"))
          Other.Group = clang::frontend::After;
      Search.UserEntries.emplace(Search.UserEntries.begin(), Folder,
                                 clang::frontend::System, false, true);
    } else if (StringRef Name = standardName(Each.Name, Search);
               Each.IsSystem && !Name.empty()) {
      Headers[Each.Begin] = {Each.End, ("<" + Name + ">").str()};
    }
  }
}

/// Returns the names that follow a `.` in the code. Some, such as `sa_handler`,
/// are macros that have been expanded already and must not be expanded again.
std::set<StringRef> PreprocessedCopy::membersIn(ArrayRef<Word> Code) {
  std::set<StringRef> Members;
  for (auto [Before, Each] : zip(Code, Code.drop_front(!Code.empty())))
    if (Before.Text == "." && isName(Each.Text) &&
        !Each.Text.starts_with("MPI"))
      Members.insert(Each.Text);
  return Members;
}

/// Defines the macros that the restored text needs when the library headers
/// stay expanded in it, because they are not on this machine or no marker shows
/// them.
void PreprocessedCopy::defineMacros(clang::PreprocessorOptions &Options) {
  std::set<StringRef> Named;
  for (const Word &Each : Words)
    if (!Each.Constant.empty() && Named.insert(Each.Constant).second)
      Options.addMacroDef(Each.Constant.str() + "=" +
                          join(Constants[Each.Constant], " "));
  // The constants are those of the MPI that is installed here.
  HasLostNames |=
      Copy.Bytes.contains("ompi_mpi_comm_world") !=
      is_contained(Constants["MPI_COMM_WORLD"], "ompi_mpi_comm_world");
  // GCC has these types built in.
  if (Headers.empty() && !Copy.Bytes.contains("typedef float _Float32;"))
    for (StringRef Type :
         {"_Float32=float", "_Float32x=double", "_Float64=double",
          "_Float64x=long double", "_Float128=long double"})
      Options.addMacroDef(Type);
}

std::string PreprocessedCopy::writeText() {
  std::string Text;
  MutableArrayRef<Word> Rest = Words;
  size_t Hidden = 0;
  bool InSystem = false;
  size_t LinesWritten = 0;
  auto Write = [&](const Twine &Line) {
    Text += Line.str() + '\n';
    ++LinesWritten;
  };
  for (auto [Number, Line] : enumerate(Marked.Lines)) {
    size_t Offset = Line.Text.begin() - Copy.Bytes.begin();
    if (auto Next = Headers.find(Offset); Next != Headers.end()) {
      Write("#include " + Next->second.Spelling);
      if (std::next(Next) == Headers.end())
        for (StringRef Member : membersIn(Rest))
          Write("#undef " + Member);
    }
    // With `-dD`, "<built-in>" has the other compiler's own macros.
    if (Line.IsMarker || isReplaced(Offset) ||
        (Line.Text.starts_with("#") &&
         Marked.Inclusions[Line.In].Name.starts_with("<")))
      continue;
    if (InSystem != Marked.Inclusions[Line.In].IsSystem) {
      InSystem = !InSystem;
      Write(InSystem ? R"(# 1 "system" 3)" : R"(# 1 "user")");
    }
    // Lines keep their numbers, since a remark about a function gives its line
    // in the copy.
    while (LinesWritten < Number)
      Write("");
    const char *Done = Line.Text.begin();
    for (; !Rest.empty() && Rest[0].Text.begin() < Line.Text.end();
         Rest = Rest.drop_front()) {
      Word &Each = Rest[0];
      Text.append(std::exchange(Done, Each.Text.end()), Each.Text.begin());
      if (Hidden) {
        Each.Parsed = std::prev(&Each)->Parsed;
        --Hidden;
      } else if (Each.Constant.empty()) {
        Each.Parsed = Text.size();
        Text += Each.Text;
      } else {
        Each.Parsed = Text.size() + 1;
        Text += " " + Each.Constant.str() + " ";
        Hidden = Constants[Each.Constant].size() - 1;
      }
    }
    Write(StringRef(Done, Line.Text.end() - Done));
  }
  return Text;
}

void PreprocessedCopy::restoreC(clang::CompilerInvocation &Invocation) {
  chooseHeaders(Invocation.getHeaderSearchOpts());
  splitLines();
  Expander Macros(Invocation, Files);
  // A file with line markers but no expanded mpi.h still includes its headers,
  // and has its constants' names.
  bool IsExpanded = MpiHeader || Marked.MainName.empty();
  if (IsExpanded)
    Constants = Macros.readConstants("<mpi.h>");
  std::vector<frontend::File> Originals = findOriginals();
  for (Redefinitions Kept : {Redefinitions::KeepFirst, Redefinitions::KeepLast})
    matchAll(Originals, Macros.expand(Originals, Constants, Kept),
             /*JoinsLines=*/true);
  if (IsExpanded)
    nameEvidentConstants();
  if (IsExpanded && (!MpiHeader || !isReplaced(MpiHeader->Begin)))
    defineMacros(Invocation.getPreprocessorOpts());
  Restored = MemoryBuffer::getMemBufferCopy(writeText(), Source.File);
  replaceMainFile(Invocation, *Restored);
}

} // namespace mpitidy::tool
