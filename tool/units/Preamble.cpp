#include "tool/units/Preamble.h"

#include "lib/ir/storage/Archive.h"
#include "tool/bridge/RemovedMpi.h"
#include "tool/cache/Manifest.h"
#include "tool/parse/ReadFiles.h"
#include "tool/parse/SystemBodies.h"
#include "tool/support/Digest.h"
#include "tool/units/PreambleStore.h"

#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendAction.h"
#include "clang/Frontend/MultiplexConsumer.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "clang/Serialization/ASTWriter.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/EndianStream.h"
#include "llvm/Support/xxhash.h"

using namespace clang;

namespace mpitidy::tool {

constexpr llvm::StringLiteral PreambleName = "/mpi-tidy/preamble.pch";

/// The length of the whole lines of directives that the text begins with. An
/// `#if` that they leave open stays outside, so that the unit's own parse sees
/// which code it skips.
static unsigned preambleSize(StringRef Text, const LangOptions &Language) {
  const unsigned End = Lexer::ComputePreamble(Text, Language).Size;
  Lexer Raw({}, Language, Text.begin(), Text.begin(), Text.end());
  unsigned Size = 0;
  int Depth = 0;
  bool FollowsHash = false;
  for (Token Word; !Raw.LexFromRawLexer(Word);) {
    const unsigned At = Raw.getCurrentBufferOffset() - Word.getLength();
    if (Word.isAtStartOfLine() && Depth == 0)
      Size = At;
    if (At >= End)
      break;
    if (FollowsHash && Word.is(tok::raw_identifier))
      Depth += Word.getRawIdentifier().starts_with("if")
                   ? 1
                   : -(Word.getRawIdentifier() == "endif");
    FollowsHash = Word.isAtStartOfLine() && Word.is(tok::hash);
  }
  Size = std::min(Size, End);
  return Text.take_front(Size).contains('#') ? Size : 0;
}

namespace {

/// What the store holds after the precompiled bytes.
struct Contents {
  std::uint64_t Hash = 0;
  std::vector<Input> Inputs;
  std::string InputState;
  std::vector<std::string> Read;
  ConditionalMpi Conditional;
};

class ContentsArchive : public ir::Archive<ContentsArchive> {
public:
  using Archive::transfer;

  explicit ContentsArchive(raw_ostream &Out) : Archive(Out) {}
  explicit ContentsArchive(StringRef Bytes) : Archive(Bytes) {}

  void transfer(Input &Seen) { (*this)(Seen.Path, Seen.WasRead); }
  void transfer(Omission &Arm) {
    (*this)(Arm.Why, Arm.Cause, Arm.Path, Arm.Offset);
  }
  void transfer(std::pair<std::string, std::vector<std::string>> &Derived) {
    (*this)(Derived.first, Derived.second);
  }
  void transfer(Contents &All) {
    (*this)(All.Hash, All.Inputs, All.InputState, All.Read,
            All.Conditional.Arms, All.Conditional.Derived);
  }
};

class PrecompilePreamble : public ASTFrontendAction {
public:
  TranslationUnitKind getTranslationUnitKind() override { return TU_Prefix; }

  std::shared_ptr<PCHBuffer> Bytes = std::make_shared<PCHBuffer>();
  ConditionalMpi Conditional;

protected:
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler,
                                                 StringRef) override {
    declareRemovedMpi(Compiler.getPreprocessor());
    watchConditionalMpi(Compiler.getPreprocessor(), Conditional);
    std::vector<std::unique_ptr<ASTConsumer>> Both;
    Both.push_back(skipSystemBodies(Compiler));
    Both.push_back(std::make_unique<PCHGenerator>(
        Compiler.getPreprocessor(), Compiler.getModuleCache(), PreambleName, "",
        Bytes, Compiler.getCodeGenOpts(),
        ArrayRef<std::shared_ptr<ModuleFileExtension>>()));
    return std::make_unique<MultiplexConsumer>(std::move(Both));
  }
};

} // namespace

/// Returns the bytes for the store: the precompiled ones, which must come first
/// to be aligned, then the sealed `Contents`, then the size of the former. A
/// preamble with errors is stored with no precompiled bytes, so that it is not
/// tried again at each edit.
static std::string precompile(StringRef Text, StringRef Key, const Unit &Source,
                              const CompilerInvocation &Invocation,
                              IntrusiveRefCntPtr<llvm::vfs::FileSystem> Disk) {
  InputLog Log;
  auto Noted = llvm::makeIntrusiveRefCnt<ReadFiles>(Log.watch(std::move(Disk)));
  CompilerInstance Compiler(std::make_shared<CompilerInvocation>(Invocation));
  Compiler.getPreprocessorOpts().addRemappedFile(
      Compiler.getFrontendOpts().Inputs.front().getFile(),
      llvm::MemoryBuffer::getMemBufferCopy(Text).release());
  Compiler.getPreprocessorOpts().GeneratePreamble = true;
  Compiler.getLangOpts().CompilingPCH = true;
  DiagnosticConsumer Counter;
  Compiler.createVirtualFileSystem(Noted);
  Compiler.createDiagnostics(&Counter, /*ShouldOwnClient=*/false);
  Compiler.setVerboseOutputStream(std::make_unique<llvm::raw_null_ostream>());
  PrecompilePreamble Action;
  std::string Bytes;
  if (Compiler.ExecuteAction(Action) && Action.Bytes->IsComplete &&
      Log.isRepeatable())
    Bytes.assign(Action.Bytes->Data.begin(), Action.Bytes->Data.end());

  const Contents Made{
      llvm::xxh3_64bits(Bytes), Log.inputs(), Log.state(),
      Noted->userPaths(Source, Invocation.getHeaderSearchOpts()),
      std::move(Action.Conditional)};
  const std::uint64_t Size = Bytes.size();
  llvm::raw_string_ostream Out(Bytes);
  Out << seal(ir::toBytes<ContentsArchive>(Made), Key);
  llvm::support::endian::write(Out, Size, llvm::endianness::little);
  return Bytes;
}

/// Fills in what the store holds. Returns false if that is damaged, was made
/// for another key, or has read files that have changed.
static bool load(const PreambleStore &Store, StringRef Key,
                 IntrusiveRefCntPtr<llvm::vfs::FileSystem> Disk,
                 Preamble &Into) {
  constexpr size_t SizeBytes = sizeof(std::uint64_t);
  Into.Stored = Store.read();
  if (!Into.Stored || Into.Stored->getBufferSize() < SizeBytes)
    return false;
  const StringRef Bytes = Into.Stored->getBuffer().drop_back(SizeBytes);
  Into.Precompiled =
      Bytes.take_front(llvm::support::endian::read64le(Bytes.end()));
  const std::optional<StringRef> Listed =
      unseal(Bytes.drop_front(Into.Precompiled.size()), Key);
  if (!Listed)
    return false;
  auto Kept = ir::fromBytes<ContentsArchive, Contents>(*Listed);
  if (!Kept || Kept->Hash != llvm::xxh3_64bits(Into.Precompiled))
    return false;

  Into.Inputs = {};
  const auto Watched = Into.Inputs.watch(std::move(Disk));
  for (const Input &Each : Kept->Inputs)
    if (Each.WasRead)
      std::ignore = Watched->getBufferForFile(Each.Path);
    else
      std::ignore = Watched->status(Each.Path);
  Into.Read = std::move(Kept->Read);
  Into.Conditional = std::move(Kept->Conditional);
  return Into.Inputs.state() == Kept->InputState;
}

std::unique_ptr<Preamble> preambleOf(const Unit &Source,
                                     const CompilerInvocation &Invocation,
                                     llvm::vfs::FileSystem &Files,
                                     const OverlaidFiles &Disk) {
  if (!Source.Preamble || Source.IsPreprocessed ||
      !Invocation.getLangOpts().CPlusPlus)
    return nullptr;
  const IntrusiveRefCntPtr<llvm::vfs::FileSystem> Own = Disk.open();
  auto Text = Files.getBufferForFile(Source.File);
  if (!Text || Own->setCurrentWorkingDirectory(Source.Folder))
    return nullptr;
  auto Made = std::make_unique<Preamble>();
  Made->Text = std::move(*Text);
  Made->Size = preambleSize(Made->Text->getBuffer(), Invocation.getLangOpts());
  if (!Made->Size)
    return nullptr;

  const StringRef Start = Made->Text->getBuffer().take_front(Made->Size);
  const std::string Key =
      digest({Start, Source.File, Source.Folder, digestAll(Source.Flags)});
  if (!load(*Source.Preamble, Key, Own, *Made)) {
    Source.Preamble->write(precompile(Start, Key, Source, Invocation, Own));
    if (!load(*Source.Preamble, Key, Own, *Made))
      return nullptr;
  }
  return Made->Precompiled.empty() ? nullptr : std::move(Made);
}

IntrusiveRefCntPtr<llvm::vfs::FileSystem>
Preamble::addTo(CompilerInvocation &Invocation,
                IntrusiveRefCntPtr<llvm::vfs::FileSystem> Files) const {
  PreprocessorOptions &Options = Invocation.getPreprocessorOpts();
  // Otherwise Clang would take the file's text from the preamble.
  Options.addRemappedFile(Invocation.getFrontendOpts().Inputs.front().getFile(),
                          Text.get());
  Options.RetainRemappedFileBuffers = true;
  Options.ImplicitPCHInclude = PreambleName;
  Options.PrecompiledPreambleBytes = {Size, /*EndsAtStartOfLine=*/true};
  Options.DisablePCHOrModuleValidation = DisableValidationForModuleKind::PCH;
  Options.UsePredefines = false;
  auto InMemory = llvm::makeIntrusiveRefCnt<llvm::vfs::InMemoryFileSystem>();
  InMemory->addFileNoOwn(PreambleName, 0, {Precompiled, PreambleName});
  auto Both =
      llvm::makeIntrusiveRefCnt<llvm::vfs::OverlayFileSystem>(std::move(Files));
  Both->pushOverlay(InMemory);
  return Both;
}

} // namespace mpitidy::tool
