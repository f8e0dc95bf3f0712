#include "tool/parse/Screening.h"

#include "tool/commands/Invocation.h"
#include "tool/macros/ConditionalArms.h"

#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendActions.h"
#include "clang/Lex/DependencyDirectivesScanner.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/Support/xxhash.h"

#include <set>

using namespace clang;

namespace mpitidy::tool {

namespace scan = dependency_directives_scan;

/// Whether the name is like `MPI_Send` or `lib_MPI_INT`, or may be pasted into
/// such a name.
static bool isMpiName(StringRef Name) {
  size_t At = Name.rfind("MPI");
  if (At == StringRef::npos)
    return false;
  StringRef Rest = Name.substr(At);
  // Without a call, a constant can draw a warning only if it is retired, or is
  // a datatype in a `sizeof`.
  const mpi::Constant *Named = mpi::findConstant(Rest);
  return Rest.ends_with("_") || Name == "MPI" || mpi::findProcedure(Rest) ||
         (Named &&
          (Named->Retired || Named->Handle == mpi::HandleKind::Datatype));
}

namespace {

/// What is known of a file's text. It is computed once, however many units
/// include the file.
struct Text {
  explicit Text(StringRef Bytes)
      : IsScanned(
            !scanSourceForDependencyDirectives(Bytes, Tokens, Directives)) {}

  [[nodiscard]] bool defines(StringRef Macro, StringRef Bytes) const;
  void findNames(StringRef Bytes);

  SmallVector<scan::Token, 0> Tokens;
  SmallVector<scan::Directive, 0> Directives;
  bool IsScanned;
  /// The identifiers outside directives. Each maps to true if it occurs other
  /// than as the name in a prototype.
  std::optional<llvm::StringMap<bool>> Names;
  bool NamesMpi = false;
  /// Whether the file defines a function or includes an mpi.h, which no
  /// library's mpi.h does.
  bool WrapsMpi = false;
};

/// Texts by the hash of their bytes.
using Texts = std::map<std::uint64_t, Text>;

} // namespace

/// Whether the second token is the name in a prototype, as in `int f(T x` or
/// `int f(void)`.
static bool isPrototype(ArrayRef<Token> Tokens) {
  auto IsWord = [](const Token &Each) { return Each.is(tok::raw_identifier); };
  if (Tokens.size() < 5 || !IsWord(Tokens[0]) ||
      Tokens[2].isNot(tok::l_paren) || !IsWord(Tokens[3]) ||
      precedesExpression(Tokens[0].getRawIdentifier()))
    return false;
  // `TRY f(n * size, &type)` begins like a declaration.
  ArrayRef<Token> Parameters = Tokens.drop_front(3).take_until(
      [](const Token &Each) { return Each.is(tok::r_paren); });
  for (auto [Before, Each] : llvm::zip(Parameters, Tokens.drop_front(4)))
    if (Before.isOneOf(tok::comma, tok::star) &&
        (Each.isLiteral() || (Before.is(tok::comma) && Each.is(tok::amp))))
      return false;
  return !precedesExpression(Tokens[3].getRawIdentifier()) &&
         (IsWord(Tokens[4]) || Tokens[4].is(tok::star) ||
          Tokens[3].getRawIdentifier() == "void");
}

bool Text::defines(StringRef Macro, StringRef Bytes) const {
  return llvm::any_of(Directives, [&](const scan::Directive &Each) {
    return Each.Kind == scan::pp_define && Each.Tokens.size() > 2 &&
           Bytes.substr(Each.Tokens[2].Offset, Each.Tokens[2].Length) == Macro;
  });
}

void Text::findNames(StringRef Bytes) {
  // All units use one dialect, or else the first to include a header would
  // decide how it is lexed.
  LangOptions Language;
  std::vector<std::string> Implied;
  LangOptions::setLangDefaults(Language, clang::Language::CXX, {}, Implied);
  std::vector<Token> Code;
  Lexer Raw({}, Language, Bytes.begin(), Bytes.begin(), Bytes.end());
  bool InDirective = false;
  Token Next;
  for (Raw.LexFromRawLexer(Next); Next.isNot(tok::eof);
       Raw.LexFromRawLexer(Next)) {
    if (Next.isAtStartOfLine())
      InDirective = Next.is(tok::hash);
    // The scanner does not see `%:include`.
    NamesMpi |= Next.is(tok::hash) && Next.getLength() > 1;
    if (InDirective)
      continue;
    WrapsMpi |=
        Next.is(tok::l_brace) && !Code.empty() && Code.back().is(tok::r_paren);
    Code.push_back(Next);
  }
  WrapsMpi |= llvm::any_of(Directives, [&](const scan::Directive &Each) {
    if (Each.Kind != scan::pp_include && Each.Kind != scan::pp_include_next)
      return false;
    return llvm::any_of(Each.Tokens, [&](const scan::Token &Part) {
      return Bytes.substr(Part.Offset, Part.Length) == "<mpi.h>";
    });
  });
  Names.emplace();
  for (auto [Index, Each] : llvm::enumerate(Code)) {
    if (Each.isNot(tok::raw_identifier))
      continue;
    bool &IsUsed = (*Names)[Each.getRawIdentifier()];
    if (IsUsed ||
        (Index > 0 && isPrototype(ArrayRef(Code).drop_front(Index - 1))))
      continue;
    IsUsed = true;
    NamesMpi |= isMpiName(Each.getRawIdentifier()) || Each.needsCleaning();
  }
}

namespace {

enum class Verdict : std::uint8_t {
  NoMpi,
  /// The code uses macros that paste tokens, so only their expansion can tell.
  Pastes,
  Mpi
};

using FileSet = std::set<llvm::sys::fs::UniqueID>;

/// Gives the preprocessor the directives of each file, and watches it work.
class Screen : public PPCallbacks, public DependencyDirectivesGetter {
public:
  Screen(Preprocessor &Macros, const frontend::DeclaredFunctions &Declared,
         Texts &Headers)
      : Sources(Macros.getSourceManager()), Headers(Headers) {
    for (StringRef Name : Declared.Wrappers.keys())
      LeadsToMpi.insert(
          Macros.getIdentifierInfo(Name.substr(Name.rfind(':') + 1)));
  }

  std::unique_ptr<DependencyDirectivesGetter> cloneFor(FileManager &) override {
    return nullptr;
  }

  std::optional<ArrayRef<scan::Directive>>
  operator()(FileEntryRef File) override {
    if (Expanded.contains(File.getUniqueID()))
      return std::nullopt;
    Text &Found = textOf(File);
    return Found.IsScanned ? std::optional(ArrayRef(Found.Directives))
                           : std::nullopt;
  }

  void LexedFileChanged(FileID Entered, LexedFileChangeReason Reason,
                        SrcMgr::CharacteristicKind Kind, FileID From,
                        SourceLocation) override {
    OptionalFileEntryRef File = Sources.getFileEntryRefForID(Entered);
    if (Reason != LexedFileChangeReason::EnterFile || !File ||
        SrcMgr::isSystem(Kind))
      return;
    Text &Found = textOf(*File);
    StringRef Bytes = Sources.getBufferData(Entered);
    if (!Found.Names)
      Found.findNames(Bytes);
    // `-I` makes the library's headers look like the user's, who may have an
    // mpi.h too.
    StringRef Name = llvm::sys::path::filename(File->getName());
    bool MayBeLibrary =
        llvm::is_contained(LibraryFiles, From) ||
        (Name == "mpi.h" && Found.defines("MPI_VERSION", Bytes));
    if (MayBeLibrary &&
        (isCxxBindingsHeader(File->getName()) || !Found.WrapsMpi)) {
      LibraryFiles.push_back(Entered);
      return;
    }
    UserFiles.insert(File->getUniqueID());
    UserTexts.push_back(&Found);
    NamesMpi |= Found.NamesMpi;
  }

  void MacroDefined(const Token &Name, const MacroDirective *Defined) override {
    for (const Token &Part : Defined->getMacroInfo()->tokens())
      if (Part.is(tok::hashhash))
        Pasting.insert(Name.getIdentifierInfo());
      else if (const IdentifierInfo *Word = Part.getIdentifierInfo())
        UsedBy[Word].push_back(Name.getIdentifierInfo());
  }

  /// Decides whether the user's code reaches MPI through macros. Call it after
  /// all the directives are read.
  Verdict judgeMacros() {
    for (const IdentifierInfo *Word : llvm::make_first_range(UsedBy))
      if (isMpiName(Word->getName()))
        LeadsToMpi.insert(Word);
    if (usesAny(LeadsToMpi))
      return Verdict::Mpi;
    // Pasting may make any name, but none matters if nothing leads to MPI.
    return !LeadsToMpi.empty() && usesAny(Pasting) ? Verdict::Pastes
                                                   : Verdict::NoMpi;
  }

  /// Whether a token that a macro has made is a name of MPI or of a wrapper.
  bool isExpandedMpiName(const Token &Next) const {
    return Next.is(tok::identifier) && Next.getLocation().isMacroID() &&
           (isMpiName(Next.getIdentifierInfo()->getName()) ||
            LeadsToMpi.contains(Next.getIdentifierInfo()));
  }

  bool NamesMpi = false;

  FileSet UserFiles;
  /// The files that are preprocessed in full, and not just for their
  /// directives.
  FileSet Expanded;

private:
  using Words = llvm::SetVector<const IdentifierInfo *>;

  /// Whether the user's code has one of the words, directly or through macros.
  /// Adds those macros to `Wanted`.
  bool usesAny(Words &Wanted) {
    // The set grows as it is read.
    for (size_t Done = 0; Done < Wanted.size(); ++Done)
      Wanted.insert_range(UsedBy.lookup(Wanted[Done]));
    return llvm::any_of(UserTexts, [&](const Text *Each) {
      return llvm::any_of(Wanted, [&](const IdentifierInfo *Word) {
        // What looks like a prototype may be a macro that is given a type.
        auto Found = Each->Names->find(Word->getName());
        return Found != Each->Names->end() &&
               (Found->second || Word->hadMacroDefinition());
      });
    });
  }

  Text &textOf(FileEntryRef File) {
    StringRef Bytes = Sources.getMemoryBufferForFileOrFake(File).getBuffer();
    Texts &Kept = File == Sources.getFileEntryRefForID(Sources.getMainFileID())
                      ? Main
                      : Headers;
    return Kept.try_emplace(llvm::xxh3_64bits(Bytes), Bytes).first->second;
  }

  SourceManager &Sources;
  Texts &Headers;
  Texts Main;
  std::vector<FileID> LibraryFiles;
  std::vector<const Text *> UserTexts;
  /// For each word, the macros whose bodies hold it.
  llvm::DenseMap<const IdentifierInfo *, SmallVector<const IdentifierInfo *, 2>>
      UsedBy;
  /// The names of MPI and of its wrappers, and the macros that expand to them.
  Words LeadsToMpi;
  /// The macros that paste tokens.
  Words Pasting;
};

class ScreenAction : public PreprocessorFrontendAction {
public:
  ScreenAction(const Unit &Source, ConditionalMpi &Conditional)
      : Source(Source), Conditional(Conditional) {}

  Verdict Found = Verdict::Mpi;
  /// The user's files that the first run found. A second run expands the macros
  /// in them.
  FileSet UserFiles;

protected:
  void ExecuteAction() override {
    static Texts Headers;
    Preprocessor &Macros = getCompilerInstance().getPreprocessor();
    auto Owned =
        std::make_unique<Screen>(Macros, Source.Options->Declared, Headers);
    Screen &Watcher = *Owned;
    Watcher.Expanded = UserFiles;
    Macros.addPPCallbacks(std::move(Owned));
    if (UserFiles.empty())
      watchConditionalMpi(Macros, Conditional);
    Macros.setDependencyDirectivesGetter(Watcher);
    Macros.IgnorePragmas();
    Macros.EnterMainSourceFile();
    Token Next;
    do {
      Macros.Lex(Next);
      Watcher.NamesMpi |= Watcher.isExpandedMpiName(Next);
    } while (Next.isNot(tok::eof) && !Watcher.NamesMpi);
    if (Watcher.NamesMpi || Macros.getDiagnostics().hasErrorOccurred())
      Found = Verdict::Mpi;
    else
      Found = UserFiles.empty() ? Watcher.judgeMacros() : Verdict::NoMpi;
    UserFiles = std::move(Watcher.UserFiles);
  }

private:
  const Unit &Source;
  ConditionalMpi &Conditional;
};

} // namespace

bool mayUseMpi(const Unit &Source, const CompilerInvocation &Invocation,
               const IntrusiveRefCntPtr<llvm::vfs::FileSystem> &Files,
               ConditionalMpi &Conditional) {
  // Most files that call MPI say so plainly, and need no preprocessor to tell.
  if (auto Main = Files->getBufferForFile(Source.File);
      Main && spellsCall((*Main)->getBuffer()))
    return true;
  ScreenAction Action(Source, Conditional);
  runSilently(Action, Invocation, Files);
  if (Action.Found == Verdict::Pastes)
    runSilently(Action, Invocation, Files);
  return Action.Found != Verdict::NoMpi;
}

} // namespace mpitidy::tool
