// Finds the files of the project that a Python file imports.

#ifndef MPITIDY_LIB_FRONTEND_PYTHON_IMPORTS_IMPORTGRAPH_H
#define MPITIDY_LIB_FRONTEND_PYTHON_IMPORTS_IMPORTGRAPH_H

#include "llvm/ADT/StringMap.h"
#include "llvm/Support/VirtualFileSystem.h"

#include <map>
#include <optional>
#include <set>

namespace mpitidy::frontend::python {

/// Whether the module calls MPI only through functions that it is given.
bool isHarmlessModule(llvm::StringRef Path);

/// A source file, or a folder that is a package without an `__init__.py`.
struct ModuleFile {
  /// The module `In` itself if `Name` is empty or a star, or else its member.
  struct Target {
    const ModuleFile *In = nullptr;
    std::string Name;
  };

  std::string Path;
  /// The path without `.py` or `/__init__.py`. Submodules lie below it.
  std::string Stem;
  /// Null for a folder.
  std::shared_ptr<const llvm::MemoryBuffer> Bytes;
  /// By their paths as `scanImports` gives them. Libraries have no entry.
  std::map<std::string, Target, std::less<>> Targets;
  std::vector<ModuleFile *> Imported;
  /// The paths whose presence has decided the targets.
  std::set<std::string> LookedFor;
  bool IsResolved = false;
  bool ImportsMpi4py = false;
  std::optional<bool> ReachesMpi4py;
};

/// Reads each file once. It looks for modules only around the file that imports
/// them, and so never among installed packages.
class ImportGraph {
public:
  explicit ImportGraph(llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> Files =
                           llvm::vfs::getRealFileSystem())
      : Files(std::move(Files)) {}

  llvm::ErrorOr<ModuleFile *> open(llvm::StringRef Path);
  /// The module, and then all that it imports, directly or not.
  std::vector<ModuleFile *> closureOf(ModuleFile &First);
  /// Whether a module of its closure imports mpi4py.
  bool reachesMpi4py(ModuleFile &First);
  bool reachesMpi4py(llvm::StringRef Path);

private:
  llvm::ErrorOr<ModuleFile *> read(const std::string &Path);
  llvm::sys::fs::file_type probe(ModuleFile &From, const llvm::Twine &Path);
  bool isPackage(ModuleFile &From, const llvm::Twine &Folder);
  bool isProjectTop(ModuleFile &From, llvm::StringRef Folder);
  ModuleFile *moduleAt(ModuleFile &From, const std::string &Stem);
  std::string findRoot(ModuleFile &From, llvm::StringRef Name,
                       bool MayBeScript);
  void addTarget(ModuleFile &From, llvm::StringRef Path, bool MayBeScript);
  void resolve(ModuleFile &From);

  llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> Files;
  llvm::StringMap<ModuleFile> Modules;
  llvm::StringMap<llvm::sys::fs::file_type> Probed;
};

} // namespace mpitidy::frontend::python

#endif
