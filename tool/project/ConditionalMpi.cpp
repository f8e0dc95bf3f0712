#include "tool/project/ConditionalMpi.h"

#include "tool/commands/Invocation.h"
#include "tool/languages/FileKinds.h"
#include "tool/macros/ConditionalArms.h"
#include "tool/macros/MacroSolver.h"
#include "tool/support/Paths.h"
#include "tool/support/RewrittenFiles.h"

#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendActions.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"

#include <set>

using namespace clang;

namespace mpitidy::tool {

using Reason = Omission::Reason;

namespace {

class ConditionalWatcher : public PPCallbacks {
public:
  ConditionalWatcher(Preprocessor &Macros, ConditionalMpi &Found)
      : Macros(Macros), Sources(Macros.getSourceManager()), Solver(Macros),
        Found(Found) {
    for (const auto &[Macro, Flags] : Found.Derived)
      Solver.addDerived(Macro, Flags);
  }

  void LexedFileChanged(FileID Entered, LexedFileChangeReason Why,
                        SrcMgr::CharacteristicKind Kind, FileID,
                        SourceLocation) override;
  void SourceRangeSkipped(SourceRange Range, SourceLocation) override;
  void EndOfMainFile() override;

private:
  /// One inclusion of a file of the user's.
  struct Visit {
    ArrayRef<Arm> Arms;
    std::vector<bool> IsSkipped;
    std::string Path;
  };

  const std::string &pathOf(FileID File) const {
    return Visits.find(File)->second.Path;
  }
  NeededFlags flagsNeededFor(ArrayRef<Arm> Arms, const Arm &Wanted) const;
  bool includesCall(const Arm &Skipped, SourceLocation At);
  void noteOff(FileID File, const Arm &Skipped, ArrayRef<std::string> Flags);

  Preprocessor &Macros;
  SourceManager &Sources;
  MacroSolver Solver;
  ConditionalMpi &Found;
  llvm::MapVector<FileID, Visit> Visits;
  /// The arms that have been recorded. An include guard skips a header the
  /// second time, which says nothing new.
  std::set<std::pair<std::string, unsigned>> Noted;
};

} // namespace

void ConditionalWatcher::LexedFileChanged(FileID Entered,
                                          LexedFileChangeReason Why,
                                          SrcMgr::CharacteristicKind Kind,
                                          FileID, SourceLocation) {
  OptionalFileEntryRef File = Sources.getFileEntryRefForID(Entered);
  if (Why != LexedFileChangeReason::EnterFile || !File ||
      SrcMgr::isSystem(Kind) || isCxxBindingsHeader(File->getName()))
    return;
  ArrayRef<Arm> Arms = findArms(Sources.getBufferData(Entered));
  SmallString<256> Path(File->getName());
  Sources.getFileManager().makeAbsolutePath(Path);
  Visits[Entered] = {Arms, std::vector<bool>(Arms.size()), realPath(Path)};
}

NeededFlags ConditionalWatcher::flagsNeededFor(ArrayRef<Arm> Arms,
                                               const Arm &Wanted) const {
  auto Solve = [&](MacroSolver::Unsolved Policy) {
    NeededFlags Flags = Solver.solve(Wanted.Condition, true, Policy);
    for (unsigned Before = Wanted.Previous; Before && Flags;
         Before = Arms[Before].Previous)
      Flags = both(Solver.solve(Arms[Before].Condition, false, Policy), Flags);
    return Flags;
  };
  // If no test that the solver understands keeps the arm off, one that it does
  // not understand must.
  NeededFlags Flags = Solve(MacroSolver::Unsolved::Ignore);
  return Flags && Flags->empty() ? Solve(MacroSolver::Unsolved::NameMacros)
                                 : Flags;
}

bool ConditionalWatcher::includesCall(const Arm &Skipped, SourceLocation At) {
  return llvm::any_of(Skipped.Includes, [&](StringRef Name) {
    OptionalFileEntryRef File = Macros.LookupFile(
        At, Name, /*isAngled=*/false, nullptr, nullptr, nullptr, nullptr,
        nullptr, nullptr, nullptr, nullptr, /*SkipCache=*/true,
        /*OpenFile=*/false);
    if (!File || File->isNamedPipe() || File->isDeviceFile() ||
        SrcMgr::isSystem(
            Macros.getHeaderSearchInfo().getFileDirFlavor(*File)) ||
        Macros.alreadyIncluded(*File))
      return false;
    auto Text = Sources.getFileManager().getBufferForFile(*File);
    return Text && llvm::any_of(findArms((*Text)->getBuffer()),
                                [](const Arm &Each) { return Each.HasCall; });
  });
}

void ConditionalWatcher::noteOff(FileID File, const Arm &Skipped,
                                 ArrayRef<std::string> Flags) {
  bool IsDefinedInFile = llvm::any_of(Flags, [&](StringRef Flag) {
    // An `#undef` overrules a flag as a `#define` does.
    const MacroDirective *Last = Macros.getLocalMacroDirectiveHistory(
        Macros.getIdentifierInfo(macroOf(Flag)));
    const SourceLocation At = Last ? Last->getLocation() : SourceLocation();
    const FileID In = Sources.getFileID(At);
    return At.isValid() &&
           (Visits.contains(In) ||
            (Sources.isLoadedFileID(In) && Sources.getFileEntryRefForID(In) &&
             !Sources.isInSystemHeader(At)));
  });
  Found.Arms.push_back(
      {IsDefinedInFile ? Reason::SwitchedOffInFile : Reason::SwitchedOff,
       llvm::join(Flags, " "), pathOf(File), Skipped.Begin});
}

void ConditionalWatcher::SourceRangeSkipped(SourceRange Range, SourceLocation) {
  auto [File, Begin] = Sources.getDecomposedLoc(Range.getBegin());
  unsigned End = Sources.getFileOffset(Range.getEnd());
  auto *Known = Visits.find(File);
  if (Known == Visits.end())
    return;
  auto &[Arms, IsSkipped, Path] = Known->second;
  // A nested arm gets the flags of the outermost skipped arm, unless no flags
  // could switch it on, as under `#if 0`.
  llvm::SmallDenseMap<unsigned, NeededFlags> Blamed;
  for (const auto *Each = llvm::partition_point(
           Arms.drop_front(), [&](const Arm &A) { return A.Begin < Begin; });
       Each != Arms.end() && Each->End <= End; ++Each) {
    unsigned Index = Each - Arms.begin();
    IsSkipped[Index] = true;
    NeededFlags Flags = flagsNeededFor(Arms, *Each);
    if (Flags && Blamed.contains(Each->Parent))
      Flags = Blamed[Each->Parent];
    Blamed[Index] = Flags;
    bool HasCall = Each->HasCall || Each->HasCallInMacro || Each->HasOpenMpCall;
    bool IsUnrecorded = (!HasCall && Each->Includes.empty()) ||
                        Noted.emplace(Path, Each->Begin).second;
    if (!Flags || Flags->empty() || !IsUnrecorded)
      continue;
    for (StringRef Macro : Each->Defines) {
      Solver.addDerived(Macro, *Flags);
      Found.Derived.emplace_back(Macro, *Flags);
    }
    if (HasCall || includesCall(*Each, Range.getBegin()))
      noteOff(File, *Each, *Flags);
  }
}

void ConditionalWatcher::EndOfMainFile() {
  for (const auto &[File, Seen] : Visits)
    for (auto [Index, Each] : llvm::enumerate(Seen.Arms)) {
      if (Seen.IsSkipped[Index])
        continue;
      Found.HasCall |= Each.HasCall;
      Found.HasCallInMainFile |=
          Each.HasCall && File == Sources.getMainFileID();
      Found.HasLibrary |= Each.HasLibrary;
      Found.ArmsWithCalls += Each.HasCall || Each.HasCallInMacro;
      // Adding 1 to the offset tells the `!$` lines from the rest of their arm.
      if (Each.HasOpenMpCall)
        Found.Arms.push_back({Macros.isMacroDefined("_OPENMP")
                                  ? Reason::SwitchedOn
                                  : Reason::SwitchedOff,
                              "-fopenmp", pathOf(File), Each.Begin + 1});
      // Most headers have an include guard, which never keeps code off, so it
      // need not be recorded for its includes.
      bool IsGuard = Index == 1 && Each.Condition.size() == 3 &&
                     llvm::is_contained(Each.Defines, Each.Condition.back());
      if (Index && (Each.HasCall || Each.HasCallInMacro || Each.HasOpenMpCall ||
                    (!Each.Includes.empty() && !IsGuard)))
        Found.Arms.push_back(
            {Reason::SwitchedOn, "", pathOf(File), Each.Begin});
    }
}

void watchConditionalMpi(Preprocessor &Macros, ConditionalMpi &Found) {
  Macros.addPPCallbacks(std::make_unique<ConditionalWatcher>(Macros, Found));
}

namespace {

/// Lets the preprocessor go on without a header.
class MissingHeaders : public PPCallbacks {
public:
  explicit MissingHeaders(unsigned &Count) : Count(Count) {}

  bool FileNotFound(StringRef Name) override {
    // The Fortran front end supplies its own `mpif.h`.
    Count += !Name.starts_with("mpif");
    return true;
  }

private:
  unsigned &Count;
};

class ConditionalAction : public PreprocessorFrontendAction {
public:
  ConditionalMpi Found;

protected:
  void ExecuteAction() override {
    Preprocessor &Macros = getCompilerInstance().getPreprocessor();
    watchConditionalMpi(Macros, Found);
    Macros.addPPCallbacks(std::make_unique<MissingHeaders>(Found.Errors));
    Macros.IgnorePragmas();
    Macros.SetMacroExpansionOnlyInDirectives();
    Macros.EnterMainSourceFile();
    Macros.LexTokensUntilEOF();
    Found.Errors += Macros.getDiagnostics().getNumErrors();
  }
};

} // namespace

bool mayHaveConditionalFortran(const Unit &Source,
                               const frontend::LoweredFile &Lowered) {
  return isFortran(Source.File) &&
         llvm::any_of(Lowered.Read, [](const frontend::File &Each) {
           return !Each.IsSystem &&
                  ((Each.Bytes.contains('#') && Each.Bytes.contains("endif")) ||
                   hasOpenMpCall(Each.Bytes));
         });
}

ConditionalMpi
findConditionalMpi(const Unit &Source,
                   const IntrusiveRefCntPtr<llvm::vfs::FileSystem> &Files) {
  Unit AsC = Source;
  IntrusiveRefCntPtr<llvm::vfs::FileSystem> Shown = Files;
  if (isFortran(Source.File)) {
    AsC.Flags = {"-xc", "-undef", "-nostdinc"};
    for (StringRef Flag : Source.Flags)
      if (llvm::is_contained({"-D", "-U", "-I"}, Flag.take_front(2)))
        AsC.Flags.push_back(Flag.str());
      else if (Flag == "-fopenmp")
        AsC.Flags.emplace_back("-D_OPENMP=201511");
      else if (Flag == "-fno-openmp")
        AsC.Flags.emplace_back("-U_OPENMP");
    Shown = rewriteFiles(Files, outlineFortran);
  }
  // The driver gets the plain file system, so that the files that it probes do
  // not count as inputs of the unit.
  auto Invocation = llvm::expectedToOptional(
      makeInvocation(AsC, llvm::vfs::createPhysicalFileSystem()));
  ConditionalAction Action;
  if (Invocation && !Files->setCurrentWorkingDirectory(Source.Folder))
    runSilently(Action, **Invocation, Shown);
  return std::move(Action.Found);
}

} // namespace mpitidy::tool
