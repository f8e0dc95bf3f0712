// Which source of a project defines which module.

#ifndef MPITIDY_LIB_FRONTEND_FLANG_SOURCE_MODULESOURCES_H
#define MPITIDY_LIB_FRONTEND_FLANG_SOURCE_MODULESOURCES_H

#include "lib/frontend/Frontend.h"

#include <map>

namespace mpitidy::fortran {

/// The modules that preprocessed text uses, each once. A submodule is named
/// `ancestor:name`.
std::vector<std::string> modulesUsedIn(llvm::StringRef Cooked);
/// The modules that `Text` defines. It need not be preprocessed.
std::vector<std::string> modulesDefinedIn(llvm::StringRef Text,
                                          bool IsFixedForm);

/// Adds the sources that only `Texts` has, each with its nearest neighbour's
/// flags.
std::vector<frontend::Source>
withAddedSources(llvm::ArrayRef<frontend::Source> Project,
                 const frontend::Overlay &Texts);

class ModuleSources {
public:
  /// Reads all the files, but parses none.
  explicit ModuleSources(llvm::ArrayRef<frontend::Source> Project);

  /// The definition that is nearest to `User`. Null if there is none, or if two
  /// are equally near.
  [[nodiscard]] const frontend::Source *
  find(const std::string &Module, const frontend::Source &User) const;
  [[nodiscard]] bool contains(const std::string &Module) const {
    return Definitions.contains(Module);
  }
  /// A text for the cache, which changes whenever a result of `find` could.
  [[nodiscard]] std::string describe() const;

private:
  std::map<std::string, std::vector<frontend::Source>> Definitions;
};

} // namespace mpitidy::fortran

#endif
