// Reads each file of a project once, after the modules that it uses.

#include "lib/frontend/flang/Frontend.h"

#include "lib/frontend/flang/lowering/Unit.h"
#include "lib/frontend/flang/source/FlangFiles.h"
#include "lib/frontend/flang/source/Guard.h"
#include "lib/frontend/flang/source/ModuleSources.h"
#include "lib/frontend/flang/syntax/Editor.h"

#include "llvm/ADT/SetVector.h"

#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

namespace mpitidy::fortran {
namespace {

using frontend::LoweredFile;
using frontend::Source;
using llvm::StringRef;

/// A parsed file, with the files whose modules it uses.
struct Entry {
  enum class Stage : std::uint8_t { Scanning, Scanned, Read };

  ParsedFile File;
  Stage Reached = Stage::Scanning;
  std::vector<Entry *> Uses;
  /// The file or a module that it uses names an MPI procedure.
  bool MayReachMpi = false;
  bool IsOnlyNearby = false;
  /// The errors from scanning. Only these are reported for a file that names no
  /// MPI procedure.
  std::vector<ParsedFile::Error> ScanErrors;
};

/// The files that have one set of default kinds.
struct Workspace {
  Workspace(const DefaultKinds &Kinds, Sources &Texts)
      : Flang(Kinds, Texts, Parts) {}

  Tree Parts;
  Session Flang;
  std::map<Source, Entry> Entries;
};

class FortranFrontend : public frontend::Frontend {
public:
  FortranFrontend(llvm::ArrayRef<Source> Project, const std::string &Bindings)
      : Texts(Bindings), Project(Project), Index(Project) {}

  LoweredFile lower(const Source &File) override;
  std::string identity() override { return Index.describe(); }
  void readFrom(llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> Files,
                const frontend::Overlay &Overlaid) override {
    makeFlangReadFrom(std::move(Files));
    Index = ModuleSources(withAddedSources(Project, Overlaid));
  }

private:
  std::optional<Source> sourceOf(const std::string &Module, const Source &User);
  Entry &scan(Workspace &Space, const Source &File);
  void read(Workspace &Space, Entry &Scanned);
  const Entry *load(const Source &File);

  Sources Texts;
  std::vector<Source> Project;
  ModuleSources Index;
  /// Workspaces are never freed, since that takes long and Flang may have
  /// crashed in one.
  std::map<std::array<int, 6>, Workspace *> Spaces;
  /// The file that Flang is working on, and what has gone wrong with those
  /// that it cannot read.
  std::string Busy;
  std::map<std::string, std::string> Fatal;
  /// Flang has crashed while it read these or their modules, which name no MPI
  /// procedure.
  std::set<std::string> Unreadable;
};

} // namespace

/// A project's own module named `mpi` comes before ours.
std::optional<Source> FortranFrontend::sourceOf(const std::string &Module,
                                                const Source &User) {
  bool IsOurs = StringRef(User.Path).starts_with(Texts.BindingsFolder);
  if (const Source *Found = IsOurs ? nullptr : Index.find(Module, User))
    return *Found;
  if (llvm::is_contained(
          {"mpi", "mpi_f08", "mpi_f08_types", "mpi_ext", "mpi_f08_ext"},
          Module))
    return Source{Texts.BindingsFolder + "/" + Module + ".f90"};
  return std::nullopt;
}

Entry &FortranFrontend::scan(Workspace &Space, const Source &File) {
  auto [Known, IsNew] = Space.Entries.try_emplace(
      File, Entry{{File.Path, Dialect(File.Path, File.Flags)}});
  Entry &Made = Known->second;
  if (!IsNew)
    return Made;
  Busy = File.Path;
  Made.IsOnlyNearby = File.IsOnlyNearby;
  if (Fatal.contains(File.Path)) {
    Made.File.Texts = {&Texts.get(File.Path)};
    Made.File.Errors.push_back(
        {{Made.File.Texts[0]->First, Made.File.Texts[0]->First},
         Fatal.at(File.Path)});
  } else {
    Space.Flang.scan(Made.File);
  }
  Made.ScanErrors = Made.File.Errors;
  StringRef Cooked = Made.File.Cooked;
  Made.MayReachMpi = Cooked.contains("mpi_") &&
                     !StringRef(File.Path).starts_with(Texts.BindingsFolder);
  std::vector<std::string> Own = modulesDefinedIn(Cooked, false);
  for (const std::string &Name : modulesUsedIn(Cooked)) {
    std::optional<Source> Defining =
        llvm::is_contained(Own, Name) ? std::nullopt : sourceOf(Name, File);
    if (!Defining)
      continue;
    // If files use each other's modules, one of them is read without the other.
    if (Entry &Used = scan(Space, *Defining);
        Used.Reached != Entry::Stage::Scanning) {
      Made.Uses.push_back(&Used);
      Made.MayReachMpi |= Used.MayReachMpi;
    }
  }
  Made.Reached = Entry::Stage::Scanned;
  return Made;
}

void FortranFrontend::read(Workspace &Space, Entry &Scanned) {
  if (std::exchange(Scanned.Reached, Entry::Stage::Read) == Entry::Stage::Read)
    return;
  std::vector<const ParsedFile *> Used;
  for (Entry *Each : Scanned.Uses) {
    read(Space, *Each);
    Used.push_back(&Each->File);
  }
  Busy = Scanned.File.Path;
  limitMemory(Scanned.File.Cooked.size());
  Space.Flang.read(Scanned.File, Used);
}

/// Returns null only if Flang crashes outside any file of the project.
const Entry *FortranFrontend::load(const Source &File) {
  DefaultKinds Kinds = Dialect(File.Path, File.Flags).Kinds;
  Workspace *&Space = Spaces[{Kinds.Integer, Kinds.Real, Kinds.Double,
                              Kinds.Integer4, Kinds.Real4, Kinds.Real8}];
  Entry *Loaded = nullptr;
  bool NamesMpi = true;
  auto Load = [&] {
    if (!Space)
      Space = new Workspace(Kinds, Texts);
    Loaded = &scan(*Space, File);
    NamesMpi = Loaded->MayReachMpi;
    if (Loaded->MayReachMpi || !Unreadable.contains(File.Path))
      read(*Space, *Loaded);
  };
  // After a crash, the other files are read again without the one that caused
  // it.
  while (std::optional<std::string> Failure = runGuarded(Load)) {
    Space = nullptr;
    // A file that names no MPI procedure is only unknown, and no error.
    if (!NamesMpi && Unreadable.insert(File.Path).second)
      continue;
    if (!Fatal.emplace(Busy, *Failure).second)
      return nullptr;
  }
  return Loaded;
}

/// Records the paths at which a file with the name of `Included` would have
/// been preferred to it.
static void addRivals(const ParsedFile &File, const SourceText &Included,
                      std::vector<std::string> &Rivals) {
  std::vector<std::string> Folders = File.Rules.IncludeFolders;
  for (const SourceText *Each : File.Texts)
    Folders.push_back(llvm::sys::path::parent_path(Each->Path).str());
  for (const std::string &Home : Folders)
    if (StringRef Name = Included.Path; Name.consume_front(Home + "/"))
      for (const std::string &Other : Folders)
        if (Other != Home)
          Rivals.push_back(Other + "/" + Name.str());
}

static bool hasSyntaxErrors(const Entry &Read) {
  return Read.File.Errors.size() > Read.ScanErrors.size();
}

static std::string describeUnchecked(const ParsedFile &File) {
  return llvm::formatv("left out {0}'{1}', which cannot be parsed; correct the "
                       "syntax, or give the flags that it is compiled with",
                       File.IsParsed ? "a procedure or module of " : "",
                       llvm::sys::path::filename(File.Path));
}

static std::string describeFailure(const Entry &Used) {
  const ParsedFile &File = Used.File;
  const ParsedFile::Error &First =
      File.Errors[File.IsParsed ? Used.ScanErrors.size() : 0];
  return llvm::formatv(
      "what comes from {0}'{1}' is unknown, as it cannot be parsed ({2}: {3})",
      File.IsParsed ? "a part of " : "", llvm::sys::path::filename(File.Path),
      Spelling({File, File.Texts}).line(First.Where.Begin, 0), First.Message);
}

/// The file first, and then all whose modules it uses.
static std::vector<const Entry *> withUsed(const Entry &Main) {
  llvm::SetVector<const Entry *, std::vector<const Entry *>> Closure;
  Closure.insert(&Main);
  for (std::size_t Next = 0; Next < Closure.size(); ++Next)
    Closure.insert_range(Closure[Next]->Uses);
  return Closure.takeVector();
}

static UsedFiles findUsedFiles(const Entry &Main, const ModuleSources &Index) {
  UsedFiles Used;
  for (const Entry *Each : withUsed(Main)) {
    Used.All.push_back(&Each->File);
    if (Each->IsOnlyNearby)
      Used.Nearby.push_back(&Each->File);
    for (const std::string &Absent : Each->File.AbsentModules)
      Used.LacksOwnModule |= Index.contains(Absent);
  }
  return Used;
}

static void describeInputs(const Entry &Main, UnitText &Text,
                           LoweredFile &Result) {
  const std::vector<const Entry *> Closure = withUsed(Main);
  llvm::SetVector<const SourceText *> All;
  for (std::size_t Next = 0; Next < Closure.size(); ++Next) {
    const ParsedFile &File = Closure[Next]->File;
    All.insert_range(File.Texts);
    for (const SourceText *Each :
         llvm::drop_begin(File.Texts, !File.Texts.empty()))
      addRivals(File, *Each, Result.LookedFor);
    if (!Main.MayReachMpi)
      continue;
    for (const std::string &Each : File.AbsentModules)
      Result.Remarks.push_back("no source was found for module '" + Each +
                               "'; what comes from it is unknown");
    if (hasSyntaxErrors(*Closure[Next]) ||
        (!File.IsParsed && !File.Errors.empty()))
      Result.Remarks.push_back(Next > 0 ? describeFailure(*Closure[Next])
                                        : describeUnchecked(File));
  }
  Text.All.assign(All.begin(), All.end());
  for (const SourceText *Each : All)
    Result.Read.push_back({Each->Path, Each->Bytes, Each->IsBinding});
}

LoweredFile FortranFrontend::lower(const Source &File) {
  using Clock = std::chrono::steady_clock;
  LoweredFile Result;
  Clock::time_point Start = Clock::now();
  const Entry *Loaded = load(File);
  Clock::time_point Parsed = Clock::now();
  Result.Parsing = Parsed - Start;
  if (!Loaded) {
    Result.Errors.push_back({std::nullopt, "Flang crashes"});
    return Result;
  }

  UnitText Text{Loaded->File};
  describeInputs(*Loaded, Text, Result);
  Result.Map = std::make_unique<Editor>(Text);
  for (const ParsedFile::Error &Each :
       Loaded->MayReachMpi ? Loaded->File.Errors : Loaded->ScanErrors)
    Result.Errors.push_back({Result.Map->locate(Each.Where), Each.Message});
  // With no module, the linker knows that some of the project is out of view.
  const bool IsEmpty =
      Loaded->File.Cooked.trim().empty() && Loaded->File.Errors.empty();
  if ((!Loaded->File.IsParsed && !IsEmpty) ||
      (!Loaded->MayReachMpi && hasSyntaxErrors(*Loaded)))
    return Result;

  Result.Module = std::make_unique<ir::Module>();
  ir::Module &Module = *Result.Module;
  Module.WrittenIn = ir::SourceLanguage::Fortran;
  auto Spell = std::make_unique<Spelling>(Text);
  Unit(Module, Loaded->File, findUsedFiles(*Loaded, Index), *Spell).lower();
  Module.Syntax = std::move(Spell);
  Result.Lowering = Clock::now() - Parsed;
  return Result;
}

} // namespace mpitidy::fortran

mpitidy::frontend::Frontend *
mpitidyOpenFortran(const std::vector<mpitidy::frontend::Source> &Project,
                   const char *Bindings) {
  return new mpitidy::fortran::FortranFrontend(Project, Bindings);
}
