#include "lib/frontend/python/imports/ImportGraph.h"

#include "lib/frontend/python/imports/Scanner.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/Path.h"

namespace mpitidy::frontend::python {

using llvm::StringRef;
using llvm::sys::fs::file_type;
using llvm::sys::path::parent_path;

bool isHarmlessModule(StringRef Path) {
  static constexpr StringRef Harmless[] = {
      "__future__",  "abc",        "argparse",    "array",    "bisect",
      "builtins",    "cmath",      "collections", "copy",     "csv",
      "dataclasses", "datetime",   "decimal",     "enum",     "fractions",
      "functools",   "gc",         "glob",        "hashlib",  "heapq",
      "io",          "itertools",  "json",        "logging",  "math",
      "matplotlib",  "numba",      "numpy",       "operator", "optparse",
      "os",          "pandas",     "pathlib",     "pickle",   "platform",
      "pprint",      "random",     "re",          "scipy",    "shutil",
      "socket",      "statistics", "string",      "struct",   "sys",
      "tempfile",    "textwrap",   "time",        "timeit",   "traceback",
      "typing",      "warnings",   "zlib"};
  return llvm::is_contained(Harmless, Path.split('.').first) ||
         Path.starts_with("mpi4py.util.dtlib");
}

llvm::ErrorOr<ModuleFile *> ImportGraph::open(StringRef Path) {
  llvm::SmallString<256> Real;
  // A file that is only laid over the disk has no real path.
  if (Files->getRealPath(Path, Real)) {
    Real = Path;
    if (const std::error_code Failure = Files->makeAbsolute(Real))
      return Failure;
  }
  return read(Real.str().str());
}

llvm::ErrorOr<ModuleFile *> ImportGraph::read(const std::string &Path) {
  if (const auto Known = Modules.find(Path);
      Known != Modules.end() && Known->second.Bytes)
    return &Known->second;
  auto Bytes = Files->getBufferForFile(Path, /*FileSize=*/-1,
                                       /*RequiresNullTerminator=*/true,
                                       /*IsVolatile=*/true);
  if (!Bytes)
    return Bytes.getError();
  StringRef Stem = Path;
  if (!Stem.consume_back("/__init__.py"))
    Stem.consume_back(".py");
  return &(Modules[Path] = {
               .Path = Path, .Stem = Stem.str(), .Bytes = std::move(*Bytes)});
}

file_type ImportGraph::probe(ModuleFile &From, const llvm::Twine &Path) {
  const std::string &Whole = *From.LookedFor.insert(Path.str()).first;
  auto [Entry, IsNew] = Probed.try_emplace(Whole, file_type::file_not_found);
  if (IsNew)
    if (const auto Status = Files->status(Whole))
      Entry->second = Status->getType();
  return Entry->second;
}

bool ImportGraph::isPackage(ModuleFile &From, const llvm::Twine &Folder) {
  return probe(From, Folder + "/__init__.py") == file_type::regular_file;
}

bool ImportGraph::isProjectTop(ModuleFile &From, StringRef Folder) {
  static constexpr StringRef Marks[] = {"/pyproject.toml", "/setup.py",
                                        "/setup.cfg", "/.git"};
  return llvm::any_of(Marks, [&](StringRef Each) {
    return probe(From, Folder + Each) != file_type::file_not_found;
  });
}

ModuleFile *ImportGraph::moduleAt(ModuleFile &From, const std::string &Stem) {
  for (const std::string &Path : {Stem + "/__init__.py", Stem + ".py"})
    if (probe(From, Path) == file_type::regular_file) {
      const llvm::ErrorOr<ModuleFile *> Read = read(Path);
      return Read ? *Read : nullptr;
    }
  if (probe(From, Stem) != file_type::directory_file)
    return nullptr;
  return &Modules.try_emplace(Stem, ModuleFile{.Path = Stem, .Stem = Stem})
              .first->second;
}

/// The folder in which an absolute import finds `Name`; empty if there is none.
/// Python searches the folder of the script and those of installed projects. A
/// file does not say which these are, so its own folder and those above it are
/// tried, up to the top of its project.
std::string ImportGraph::findRoot(ModuleFile &From, StringRef Name,
                                  bool MayBeScript) {
  const bool SetsPath = From.Bytes->getBuffer().contains("sys.path");
  const StringRef Own = parent_path(From.Path);
  bool IsInPackage = true;
  for (StringRef Folder = Own; !parent_path(Folder).empty();
       Folder = parent_path(Folder)) {
    const StringRef Last = llvm::sys::path::filename(Folder);
    if (Last == "site-packages" || Last == "dist-packages")
      break;
    const bool IsPackage = isPackage(From, Folder);
    if (IsPackage && !(MayBeScript && (Folder == Own || SetsPath)))
      continue;
    const bool IsNearest = IsPackage || std::exchange(IsInPackage, false);
    const bool IsTop = !IsPackage && isProjectTop(From, Folder);
    for (const std::string &Root : {Folder.str(), (Folder + "/src").str()}) {
      const std::string Stem = (Root + "/" + Name).str();
      if (Stem == From.Stem && !isPackage(From, Stem))
        continue;
      // A lone module in a folder far above may be anyone's.
      const bool TakesAny =
          IsNearest || IsTop || SetsPath || From.Path.starts_with(Stem + "/");
      if (TakesAny ? moduleAt(From, Stem) != nullptr : isPackage(From, Stem))
        return Root;
    }
    if (IsTop)
      break;
  }
  return "";
}

void ImportGraph::addTarget(ModuleFile &From, StringRef Path,
                            bool MayBeScript) {
  const StringRef Dotted = Path.ltrim('.');
  const std::size_t Level = Path.size() - Dotted.size();
  std::string Stem =
      Level ? From.Path : findRoot(From, Dotted.split('.').first, MayBeScript);
  for (std::size_t Up = 0; Up < Level; ++Up)
    Stem = parent_path(Stem).str();
  if (Stem.empty())
    return;
  llvm::SmallVector<StringRef> Parts;
  Dotted.split(Parts, '.');
  const StringRef Name = Level || Parts.size() > 1 ? Parts.pop_back_val() : "";
  for (const StringRef Each : Parts)
    Stem += ("/" + Each).str();
  ModuleFile *In = moduleAt(From, Stem);
  if (!In)
    return;
  From.Targets[Path.str()] = {In, Name.str()};
  From.Imported.push_back(In);
  if (!Name.empty() && Name != "*" && In->Path != Stem + ".py")
    if (ModuleFile *Submodule = moduleAt(From, (Stem + "/" + Name).str()))
      From.Imported.push_back(Submodule);
}

void ImportGraph::resolve(ModuleFile &From) {
  if (std::exchange(From.IsResolved, true) || !From.Bytes)
    return;
  const std::set<std::string> Paths = scanImports(From.Bytes->getBuffer());
  // A file with a relative import cannot be run from its own folder.
  const bool MayBeScript =
      llvm::none_of(Paths, [](StringRef Each) { return Each.front() == '.'; });
  for (const StringRef Each : Paths) {
    if (Each.split('.').first == "mpi4py")
      From.ImportsMpi4py = true;
    else if (!isHarmlessModule(Each))
      addTarget(From, Each, MayBeScript);
  }
}

std::vector<ModuleFile *> ImportGraph::closureOf(ModuleFile &First) {
  llvm::SetVector<ModuleFile *, std::vector<ModuleFile *>> All;
  All.insert(&First);
  for (std::size_t Next = 0; Next < All.size(); ++Next) {
    ModuleFile &Each = *All[Next];
    resolve(Each);
    All.insert_range(Each.Imported);
  }
  return All.takeVector();
}

bool ImportGraph::reachesMpi4py(ModuleFile &First) {
  if (!First.ReachesMpi4py)
    First.ReachesMpi4py =
        llvm::any_of(closureOf(First), std::mem_fn(&ModuleFile::ImportsMpi4py));
  return *First.ReachesMpi4py;
}

bool ImportGraph::reachesMpi4py(StringRef Path) {
  const llvm::ErrorOr<ModuleFile *> First = open(Path);
  return First && reachesMpi4py(**First);
}

} // namespace mpitidy::frontend::python
