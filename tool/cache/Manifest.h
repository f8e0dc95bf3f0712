// The part of the cache that clang-tidy and clangd read: a list of a project's
// units, and the index of each.

#ifndef MPITIDY_TOOL_CACHE_MANIFEST_H
#define MPITIDY_TOOL_CACHE_MANIFEST_H

#include "lib/link/project/Project.h"
#include "tool/cache/Inputs.h"

namespace mpitidy::tool {

/// The user's cache folder, or empty if there is none.
std::string defaultCacheFolder();
/// The subfolder of a cache folder that holds the entries.
std::string entriesIn(llvm::StringRef CacheFolder);
std::string entryFile(llvm::StringRef Entries, llvm::StringRef Key);

/// Adds a checksum, which also covers the key.
std::string seal(llvm::StringRef Body, llvm::StringRef Key);
/// Returns nothing unless `seal` gave the bytes for this key.
std::optional<llvm::StringRef> unseal(llvm::StringRef Bytes,
                                      llvm::StringRef Key);

struct Manifest {
  struct Listed {
    /// The real path of its main file.
    std::string File;
    /// The key of its index.
    std::string Key;
    /// These two are as in a `link::Member`.
    std::string Name;
    std::vector<std::uint64_t> Affinities;
  };

  std::vector<Listed> Units;
  link::Extent Known = link::Extent::Named;
  /// The files that decide which units there are, and their flags and options.
  std::vector<Input> Inputs;
  std::string InputState;
};

/// The key of the manifest whose units have that deepest common folder. All
/// programs that are built from the same sources agree on it.
std::string manifestKey(llvm::StringRef Top);
std::string encode(const Manifest &Project, llvm::StringRef Key);
std::optional<Manifest> decodeManifest(llvm::StringRef Bytes,
                                       llvm::StringRef Key);

/// What a `CacheEntry` begins with.
struct StoredIndex {
  std::vector<Input> Inputs;
  std::string InputState;
  /// These three are as in a `TaskResult`.
  std::string Summary;
  std::string Module;
  bool IsBroken = false;
};

std::optional<StoredIndex> decodeIndex(llvm::StringRef Bytes,
                                       llvm::StringRef Key);

} // namespace mpitidy::tool

#endif
