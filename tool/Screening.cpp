#include "tool/Screening.h"

#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendActions.h"
#include "clang/Lex/DependencyDirectivesScanner.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/Support/xxhash.h"

using namespace clang;

namespace mpitidy::tool {

namespace scan = dependency_directives_scan;

/// `MPI_Send`, `lib_MPI_INT`, or what may be pasted into such a name.
static bool isOfMpi(StringRef Name) {
  size_t At = Name.rfind("MPI");
  if (At == StringRef::npos)
    return false;
  StringRef Rest = Name.substr(At);
  // With no call, a constant can only be retired, or be measured as if a type.
  const mpi::Constant *Named = mpi::findConstant(Rest);
  return Rest.ends_with("_") || Name == "MPI" || mpi::findProcedure(Rest) ||
         (Named &&
          (Named->Retired || Named->Handle == mpi::HandleKind::Datatype));
}

namespace {

/// What is learnt of a file once, however many units include it.
struct Text {
  explicit Text(StringRef Bytes)
      : IsScanned(
            !scanSourceForDependencyDirectives(Bytes, Tokens, Directives)) {}

  [[nodiscard]] bool defines(StringRef Macro, StringRef Bytes) const;
  void findNames(StringRef Bytes);

  SmallVector<scan::Token, 0> Tokens;
  SmallVector<scan::Directive, 0> Directives;
  bool IsScanned;
  /// The identifiers of its code, each with whether it is more than declared.
  std::optional<llvm::StringMap<bool>> Names;
  bool NamesMpi = false;
};

/// By a hash of their bytes.
using Texts = std::map<std::uint64_t, Text>;

} // namespace

/// Whether the second of the tokens is declared, as in `int f(T x` or `int
/// f(void)`.
static bool isPrototype(ArrayRef<Token> Tokens) {
  auto IsWord = [](const Token &Each) { return Each.is(tok::raw_identifier); };
  return Tokens.size() >= 5 && IsWord(Tokens[0]) &&
         Tokens[2].is(tok::l_paren) && IsWord(Tokens[3]) &&
         !llvm::is_contained({"return", "else", "do"},
                             Tokens[0].getRawIdentifier()) &&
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
  // One dialect for all units, or the first to include a header would decide.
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
    if (!InDirective)
      Code.push_back(Next);
  }
  Names.emplace();
  for (auto [Index, Each] : llvm::enumerate(Code)) {
    if (Each.isNot(tok::raw_identifier))
      continue;
    bool &IsUsed = (*Names)[Each.getRawIdentifier()];
    if (IsUsed ||
        (Index > 0 && isPrototype(ArrayRef(Code).drop_front(Index - 1))))
      continue;
    IsUsed = true;
    NamesMpi |= isOfMpi(Each.getRawIdentifier()) || Each.needsCleaning();
  }
}

namespace {

/// Gives the preprocessor the directives of each file, and watches it work.
class Screen : public PPCallbacks, public DependencyDirectivesGetter {
public:
  Screen(Preprocessor &Macros, const frontend::DeclaredFunctions &Declared,
         Texts &Headers)
      : Macros(Macros), Sources(Macros.getSourceManager()), Headers(Headers) {
    for (StringRef Name : Declared.Wrappers.keys())
      Leading.insert(
          Macros.getIdentifierInfo(Name.substr(Name.rfind(':') + 1)));
  }

  std::unique_ptr<DependencyDirectivesGetter> cloneFor(FileManager &) override {
    return nullptr;
  }

  std::optional<ArrayRef<scan::Directive>>
  operator()(FileEntryRef File) override {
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
    // `-I` makes the library's headers look like the user's, who may have an
    // mpi.h too.
    if (llvm::is_contained(OfLibrary, From) ||
        (llvm::sys::path::filename(File->getName()) == "mpi.h" &&
         Found.defines("MPI_VERSION", Bytes))) {
      OfLibrary.push_back(Entered);
      return;
    }
    if (!Found.Names)
      Found.findNames(Bytes);
    Users.push_back(&Found);
    NamesMpi |= Found.NamesMpi;
  }

  void MacroDefined(const Token &Name, const MacroDirective *Defined) override {
    const IdentifierInfo *Word = nullptr;
    for (const Token &Part : Defined->getMacroInfo()->tokens()) {
      if (Word && Part.is(tok::hashhash) && Word->getName().contains("MPI_"))
        Leading.insert(Word);
      Word = Part.getIdentifierInfo();
      if (Word)
        UsedBy[Word].push_back(Name.getIdentifierInfo());
    }
  }

  /// Once all the directives are read.
  bool usesMacroOfMpi() {
    for (const IdentifierInfo *Word : llvm::make_first_range(UsedBy))
      if (isOfMpi(Word->getName()))
        Leading.insert(Word);
    // The set grows as it is read.
    for (size_t Done = 0; Done < Leading.size(); ++Done) {
      Leading.insert_range(UsedBy.lookup(Leading[Done]));
      // `SEND_` may be pasted into `SEND_real`.
      StringRef Name = Leading[Done]->getName();
      if (size_t Gap = Name.drop_back().rfind('_');
          Gap != StringRef::npos && Gap > 1)
        Leading.insert(Macros.getIdentifierInfo(Name.take_front(Gap + 1)));
    }
    return llvm::any_of(Users, [&](const Text *Each) {
      return llvm::any_of(Leading, [&](const IdentifierInfo *Word) {
        // What looks like a prototype may be a macro that is given a type.
        auto Found = Each->Names->find(Word->getName());
        return Found != Each->Names->end() &&
               (Found->second || Word->hadMacroDefinition());
      });
    });
  }

  bool NamesMpi = false;

private:
  Text &textOf(FileEntryRef File) {
    StringRef Bytes = Sources.getMemoryBufferForFileOrFake(File).getBuffer();
    Texts &Kept = File == Sources.getFileEntryRefForID(Sources.getMainFileID())
                      ? Main
                      : Headers;
    return Kept.try_emplace(llvm::xxh3_64bits(Bytes), Bytes).first->second;
  }

  Preprocessor &Macros;
  SourceManager &Sources;
  Texts &Headers;
  Texts Main;
  std::vector<FileID> OfLibrary;
  std::vector<const Text *> Users;
  /// The macros whose bodies hold each word, and the words that lead to MPI.
  llvm::DenseMap<const IdentifierInfo *, SmallVector<const IdentifierInfo *, 2>>
      UsedBy;
  llvm::SetVector<const IdentifierInfo *> Leading;
};

class ScreenAction : public PreprocessorFrontendAction {
public:
  explicit ScreenAction(const Unit &Source) : Source(Source) {}

  bool MayUseMpi = true;

protected:
  void ExecuteAction() override {
    static Texts Headers;
    Preprocessor &Macros = getCompilerInstance().getPreprocessor();
    auto Owned =
        std::make_unique<Screen>(Macros, Source.Options->Declared, Headers);
    Screen &Watcher = *Owned;
    Macros.addPPCallbacks(std::move(Owned));
    Macros.setDependencyDirectivesGetter(Watcher);
    Macros.IgnorePragmas();
    Macros.EnterMainSourceFile();
    Token Next;
    do
      Macros.Lex(Next);
    while (Next.isNot(tok::eof) && !Watcher.NamesMpi);
    MayUseMpi = Watcher.NamesMpi ||
                Macros.getDiagnostics().hasErrorOccurred() ||
                Watcher.usesMacroOfMpi();
  }

private:
  const Unit &Source;
};

} // namespace

/// Most files that call MPI say so plainly, and need no preprocessor to tell.
static bool spellsCall(StringRef Bytes) {
  for (size_t At = Bytes.find("MPI_"); At != StringRef::npos;
       At = Bytes.find("MPI_", At + 1))
    if (mpi::findProcedure(Bytes.substr(At).take_while(
            [](char Each) { return isAsciiIdentifierContinue(Each); })))
      return true;
  return false;
}

bool mayUseMpi(const Unit &Source, const CompilerInvocation &Invocation,
               const IntrusiveRefCntPtr<llvm::vfs::FileSystem> &Files) {
  if (auto Main = Files->getBufferForFile(Source.File);
      Main && spellsCall((*Main)->getBuffer()))
    return true;
  IgnoringDiagConsumer Nobody;
  CompilerInstance Compiler(std::make_shared<CompilerInvocation>(Invocation));
  Compiler.createVirtualFileSystem(Files);
  Compiler.createDiagnostics(&Nobody, /*ShouldOwnClient=*/false);
  Compiler.setVerboseOutputStream(std::make_unique<llvm::raw_null_ostream>());
  ScreenAction Action(Source);
  Compiler.ExecuteAction(Action);
  return Action.MayUseMpi;
}

} // namespace mpitidy::tool
