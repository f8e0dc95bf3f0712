// Finds the names of a file that stand for communicators, where their values
// are not known. Evidence comes first, and the spelling of the name last.

#ifndef MPITIDY_LIB_FRONTEND_PYTHON_NAMES_COMMUNICATORS_H
#define MPITIDY_LIB_FRONTEND_PYTHON_NAMES_COMMUNICATORS_H

#include "lib/frontend/python/parser/Tree.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"

namespace mpitidy::frontend::python {

class Communicators {
public:
  /// The file may import mpi4py through other modules.
  Communicators(const Tree &Module, bool ImportsMpi4py);

  [[nodiscard]] bool contains(llvm::StringRef Name) const;
  /// Whether a class of the file has a method of that name.
  [[nodiscard]] bool isOwnMethod(llvm::StringRef Name) const {
    return OwnMethods.contains(Name);
  }
  /// Whether a parameter of that name is declared to be one.
  [[nodiscard]] bool isAnnotated(llvm::StringRef Name) const {
    return Annotated.contains(Name);
  }

private:
  void findDefinitions(const Tree &Part, const Tree *Class);
  void findEvidence(const Tree &Part, const Tree *Class);
  void noteMethod(const Tree &Attribute, const Tree *Class);
  void noteArguments(const Tree &Call);
  bool follow(llvm::StringRef Name, const Tree &Source);

  bool ImportsMpi4py;
  /// The file's classes, except those that extend or forward to MPI's.
  llvm::StringSet<> OwnClasses;
  llvm::StringSet<> OwnMethods;
  /// The parameters that a call supplies, by the name of the function or class.
  llvm::StringMap<std::vector<llvm::ArrayRef<Tree>>> Parameters;
  /// Each variable, attribute and parameter, with an expression that it gets.
  std::vector<std::pair<llvm::StringRef, const Tree *>> Flows;

  /// The names that are annotated or used as only a communicator can be.
  llvm::StringSet<> Proven;
  llvm::StringSet<> Annotated;
  /// The names used with a communicator's method that a class of the file has
  /// too.
  llvm::StringSet<> Ambiguous;
  /// The names that are given a value of MPI's, and those given an object of
  /// the file's classes.
  llvm::StringSet<> FromMpi;
  llvm::StringSet<> FromOwnClass;
};

} // namespace mpitidy::frontend::python

#endif
