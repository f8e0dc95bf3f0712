// Finds the index that a run of mpi-tidy has left for a file's project.

#ifndef MPITIDY_TOOL_PLUGIN_STOREDPROJECT_H
#define MPITIDY_TOOL_PLUGIN_STOREDPROJECT_H

#include "lib/link/project/Project.h"

#include <memory>

namespace mpitidy::tool {

/// A member of a project, with the bytes that it refers to.
struct StoredUnit {
  std::string Module;
  link::Member Indexed;
};

struct StoredProject {
  /// The file's own unit, without a summary.
  link::Member Own;
  /// The other units whose files are as they were indexed.
  std::vector<std::shared_ptr<const StoredUnit>> Others;
  link::Extent Known = link::Extent::Named;
};

/// The project has no other units if there is no index for the file, which is a
/// real path. A call reads only the files that have changed since the one
/// before. Several threads may call this at once.
StoredProject findStoredProject(llvm::StringRef File);

} // namespace mpitidy::tool

#endif
