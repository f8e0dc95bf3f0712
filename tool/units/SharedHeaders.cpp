#include "tool/units/SharedHeaders.h"

#include "lib/mpi/Constant.h"
#include "tool/bridge/RemovedMpi.h"
#include "tool/parse/ReadFiles.h"
#include "tool/parse/SystemBodies.h"
#include "tool/support/Digest.h"

#include "clang/Frontend/FrontendAction.h"
#include "clang/Frontend/MultiplexConsumer.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "clang/Serialization/ASTReader.h"
#include "clang/Serialization/ASTWriter.h"

using namespace clang;

namespace mpitidy::tool {

/// Precompiling costs about two parses, so it waits for a third user.
constexpr unsigned UsersBeforeSharing = 3;
constexpr size_t MostBytesKept = 200U << 20U;
constexpr llvm::StringLiteral PrecompiledName = "/mpi-tidy/shared.pch";

/// Returns `"name.h"` if the text begins with `#include "name.h"`.
static StringRef firstInclude(StringRef Text, const LangOptions &Language) {
  Lexer Raw({}, Language, Text.begin(), Text.begin(), Text.end());
  std::array<Token, 3> Words;
  for (Token &Each : Words)
    Raw.LexFromRawLexer(Each);
  const auto &[Hash, Directive, Name] = Words;
  if (Hash.isNot(tok::hash) || Directive.isNot(tok::raw_identifier) ||
      Directive.getRawIdentifier() != "include" ||
      Name.isNot(tok::string_literal))
    return "";
  return {Name.getLiteralData(), Name.getLength()};
}

/// Whether the front end finds the declaration without a use that leads to it.
static bool isLookedFor(const Decl &Declared) {
  if (const auto *Function = dyn_cast<FunctionDecl>(&Declared))
    return Function->doesThisDeclarationHaveABody();
  if (const auto *Var = dyn_cast<VarDecl>(&Declared))
    return Var->isThisDeclarationADefinition() != VarDecl::DeclarationOnly;
  const auto *Alias = dyn_cast<TypedefDecl>(&Declared);
  return Alias && !Alias->isImplicit() &&
         (mpi::datatypeFor(Alias->getName()) ||
          Alias->getName().starts_with("MPI_"));
}

namespace {

class Writer : public PCHGenerator {
public:
  Writer(CompilerInstance &Compiler, SharedHeader &Into)
      : PCHGenerator(Compiler.getPreprocessor(), Compiler.getModuleCache(),
                     PrecompiledName, "", Into.Bytes, Compiler.getCodeGenOpts(),
                     {}),
        Into(Into) {}

  void HandleTranslationUnit(ASTContext &Ast) override {
    PCHGenerator::HandleTranslationUnit(Ast);
    for (const Decl *Each : Ast.getTranslationUnitDecl()->decls())
      if (Into.Bytes->IsComplete && isLookedFor(*Each))
        Into.Definitions.push_back(getWriter().getDeclID(Each));
  }

private:
  SharedHeader &Into;
};

class Precompile : public ASTFrontendAction {
public:
  Precompile(StringRef Name, SharedHeader &Into) : Name(Name), Into(Into) {}

  /// Whether the unit's own `#include` of the header will add nothing.
  bool IsGuarded = false;

  TranslationUnitKind getTranslationUnitKind() override { return TU_Prefix; }

protected:
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler,
                                                 StringRef) override {
    declareRemovedMpi(Compiler.getPreprocessor());
    watchConditionalMpi(Compiler.getPreprocessor(), Into.Conditional);
    if (Into.Hidden)
      Into.Hidden->watch(Compiler.getPreprocessor());
    std::vector<std::unique_ptr<ASTConsumer>> Both;
    Both.push_back(skipSystemBodies(Compiler));
    Both.push_back(std::make_unique<Writer>(Compiler, Into));
    return std::make_unique<MultiplexConsumer>(std::move(Both));
  }

  void EndSourceFileAction() override {
    Preprocessor &Macros = getCompilerInstance().getPreprocessor();
    const SourceManager &Sources = Macros.getSourceManager();
    const OptionalFileEntryRef Main =
        Sources.getFileEntryRefForID(Sources.getMainFileID());
    const std::pair<OptionalFileEntryRef, DirectoryEntryRef> Includer(
        Main, Main->getDir());
    HeaderSearch &Search = Macros.getHeaderSearchInfo();
    const OptionalFileEntryRef File = Search.LookupFile(
        Name, {}, /*isAngled=*/false, nullptr, nullptr, Includer, nullptr,
        nullptr, nullptr, nullptr, nullptr, nullptr);
    IsGuarded = File && Search.isFileMultipleIncludeGuarded(*File);
  }

private:
  StringRef Name;
  SharedHeader &Into;
};

} // namespace

static std::unique_ptr<SharedHeader>
precompile(StringRef Quoted, const Unit &Source,
           const CompilerInvocation &Invocation,
           const IntrusiveRefCntPtr<llvm::vfs::FileSystem> &Disk,
           bool HidesPrototypes) {
  auto Made = std::make_unique<SharedHeader>();
  auto Noted = llvm::makeIntrusiveRefCnt<ReadFiles>(Made->Inputs.watch(Disk));
  IntrusiveRefCntPtr<llvm::vfs::FileSystem> Files = Noted;
  if (HidesPrototypes)
    Files = Made->Hidden = llvm::makeIntrusiveRefCnt<RarePrototypes>(Noted);

  // A file beside the unit finds the header as the unit does.
  SmallString<256> Includer(Source.File);
  llvm::sys::path::remove_filename(Includer);
  llvm::sys::path::append(Includer, "<first include>");
  CompilerInstance Compiler(std::make_shared<CompilerInvocation>(Invocation));
  FrontendInputFile &Input = Compiler.getFrontendOpts().Inputs.front();
  Input = {Includer, Input.getKind()};
  Compiler.getPreprocessorOpts().addRemappedFile(
      Includer,
      llvm::MemoryBuffer::getMemBufferCopy(("#include " + Quoted + "\n").str())
          .release());
  Compiler.getLangOpts().CompilingPCH = true;

  DiagnosticConsumer Counter;
  Compiler.createVirtualFileSystem(Files);
  Compiler.createDiagnostics(&Counter, /*ShouldOwnClient=*/false);
  Compiler.setVerboseOutputStream(std::make_unique<llvm::raw_null_ostream>());
  Precompile Action(Quoted.trim('"'), *Made);
  if (!Compiler.ExecuteAction(Action) || !Action.IsGuarded ||
      !Made->Bytes->IsComplete || (Made->Hidden && Made->Hidden->wereNeeded()))
    return nullptr;
  Made->Read = Noted->userPaths(Source, Invocation.getHeaderSearchOpts());
  return Made;
}

const SharedHeader *SharedHeaders::find(const Unit &Source,
                                        const CompilerInvocation &Invocation,
                                        const OverlaidFiles &Disk,
                                        bool HidesPrototypes) {
  if (Invocation.getLangOpts().CPlusPlus || Source.IsPreprocessed ||
      !Invocation.getPreprocessorOpts().Includes.empty())
    return nullptr;
  IntrusiveRefCntPtr<llvm::vfs::FileSystem> Files = Disk.open();
  if (Files->setCurrentWorkingDirectory(Source.Folder))
    return nullptr;
  const auto Text = Files->getBufferForFile(Source.File);
  const StringRef Quoted =
      Text ? firstInclude((*Text)->getBuffer(), Invocation.getLangOpts()) : "";
  if (Quoted.empty())
    return nullptr;

  Entry &Found = Known[digest(
      {Quoted, llvm::sys::path::parent_path(Source.File), Source.Folder,
       digestAll(Source.Flags), HidesPrototypes ? "trimmed" : ""})];
  if (++Found.Users == UsersBeforeSharing && BytesKept < MostBytesKept) {
    Found.Header =
        precompile(Quoted, Source, Invocation, Files, HidesPrototypes);
    BytesKept += Found.Header ? Found.Header->Bytes->Data.size() : 0;
  }
  return Found.Header.get();
}

IntrusiveRefCntPtr<llvm::vfs::FileSystem>
SharedHeader::addTo(CompilerInvocation &Invocation,
                    IntrusiveRefCntPtr<llvm::vfs::FileSystem> Files) const {
  Invocation.getPreprocessorOpts().ImplicitPCHInclude = PrecompiledName;
  auto InMemory = llvm::makeIntrusiveRefCnt<llvm::vfs::InMemoryFileSystem>();
  InMemory->addFileNoOwn(
      PrecompiledName, 0,
      {StringRef(Bytes->Data.data(), Bytes->Data.size()), PrecompiledName});
  auto Both =
      llvm::makeIntrusiveRefCnt<llvm::vfs::OverlayFileSystem>(std::move(Files));
  Both->pushOverlay(InMemory);
  return Both;
}

void SharedHeader::exposeDefinitions(CompilerInstance &Compiler) const {
  TranslationUnitDecl &All = *Compiler.getASTContext().getTranslationUnitDecl();
  if (!All.hasExternalLexicalStorage())
    return;
  All.setHasExternalLexicalStorage(false);
  ASTReader &Reader = *Compiler.getASTReader();
  for (LocalDeclID Each : Definitions)
    if (Decl *Loaded = Reader.GetLocalDecl(
            Reader.getModuleManager().getPrimaryModule(), Each);
        !All.containsDecl(Loaded))
      All.addDecl(Loaded);
}

} // namespace mpitidy::tool
