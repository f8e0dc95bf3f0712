// Facts about a file's names, gathered from its text before it is lowered.

#ifndef MPITIDY_LIB_FRONTEND_PYTHON_NAMES_NAMETABLE_H
#define MPITIDY_LIB_FRONTEND_PYTHON_NAMES_NAMETABLE_H

#include "lib/frontend/python/imports/ImportGraph.h"
#include "lib/frontend/python/names/Communicators.h"
#include "lib/frontend/python/parser/Tree.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"

#include <map>
#include <set>

namespace mpitidy::frontend::python {

/// The names of a module, a function, a comprehension or a statement.
struct Names {
  /// The statements that bind each name, outside nested functions and classes.
  std::map<llvm::StringRef, std::vector<const Tree *>> Bound;
  /// How often each name is read, in nested functions too.
  std::map<llvm::StringRef, unsigned> Read;
  std::set<llvm::StringRef> Globals;
  std::set<llvm::StringRef> Nonlocals;
  /// The attributes that are named and the imports, in nested functions too.
  std::set<llvm::StringRef> Attributes;
  std::vector<const Tree *> Imports;
  /// The number of nodes in the syntax tree.
  std::size_t Size = 0;
  bool Yields = false;
  bool NamesMpiMethod = false;

  [[nodiscard]] bool owns(llvm::StringRef Name) const {
    return Bound.contains(Name) && !Globals.contains(Name) &&
           !Nonlocals.contains(Name);
  }
  [[nodiscard]] unsigned reads(llvm::StringRef Name) const {
    auto Found = Read.find(Name);
    return Found == Read.end() ? 0 : Found->second;
  }
};

/// It must not outlive any of the trees.
using NameCache = std::map<const Tree *, Names>;

/// The whole dotted path of an import: `a.b` for `import a.b`, which binds `a`.
llvm::StringRef pathOf(const Tree &Import);
/// Whether the handler of that `try` is for when an import fails.
bool isFallback(const Tree &Try, const Tree &Handler);

/// Whether the node is a call such as `assertRaises(…)`.
bool expectsException(const Tree &Call);
/// Whether the code calls a method of MPI's that does more than ask or abort.
bool mayCommunicate(const Tree &Part);

class NameTable {
public:
  NameTable(const Tree &Module, bool ReachesMpi4py, NameCache &Known);

  /// `Part` may belong to any module.
  const Names &namesOf(const Tree &Part);
  /// The module's own statements that bind the name.
  llvm::ArrayRef<const Tree *> bindingsOf(llvm::StringRef Name);
  /// The one statement that binds a global if all imports succeed; or null.
  const Tree *onlyBinding(llvm::StringRef Name);
  /// Whether no other statement can give the name of that scope another value.
  bool isBoundOnce(const Tree &Scope, llvm::StringRef Name);
  /// Whether a value that is only known by this name is a communicator.
  [[nodiscard]] bool isCommunicator(llvm::StringRef Name) const {
    return Guesses.contains(Name);
  }
  /// Whether the file computes with the value, and never asks if it is `None`.
  [[nodiscard]] bool isNumber(const Tree &Expression) const;
  /// The value that the constructor of the method's class always gives the
  /// attribute, if nothing else in the file sets it; or null.
  const Tree *onlyValueOf(llvm::StringRef Attribute, const Tree &Method);
  /// Whether any function has a variable of that name.
  bool isLocalAnywhere(llvm::StringRef Name);
  /// Whether the function is `main`, or is called once by the script's own
  /// statements, outside loops.
  [[nodiscard]] bool runsOnce(const Tree &Function) const;
  /// Whether the file may call the function, by name or otherwise.
  [[nodiscard]] bool mayBeCalled(const Tree &Function) const;
  /// The function's `__qualname__`, with `@N` after the Nth of that name.
  [[nodiscard]] llvm::StringRef qualifiedName(const Tree &Function) const {
    return QualifiedNames.at(&Function);
  }
  /// Whether another file can reach the function by its qualified name.
  [[nodiscard]] bool isImportable(const Tree &Function) const;
  [[nodiscard]] bool mentions(llvm::StringRef Name) const {
    return Mentions.contains(Name);
  }

  /// The functions in a function or class that declare names `global` or
  /// `nonlocal`.
  const std::vector<const Tree *> &functionsThatRebind(const Tree &Part);

  struct Definition {
    const Tree *Function;
    /// The functions and comprehensions around it, outermost first.
    std::vector<const Tree *> Within;
    /// A lambda has the name of the variable that it is assigned to, if any.
    llvm::StringRef Name;
  };
  /// The functions and lambdas that name an MPI method, or a function that
  /// does, or one of the names in `Callable`.
  std::vector<Definition>
  definitionsWithMpi(std::set<llvm::StringRef> Callable);

  /// Whether an import of the file runs code that the script does not.
  [[nodiscard]] bool hasCodeForImport() const;

  const Tree &Module;
  const Communicators Guesses;
  /// How often each name and attribute is read, and each attribute is bound.
  llvm::StringMap<unsigned> Mentions;
  llvm::StringMap<unsigned> AttributeStores;
  /// How often each attribute is bound on anything but `self`.
  llvm::StringMap<unsigned> ForeignStores;
  std::vector<const Tree *> Imports;
  /// The variables whose attributes are read, and so whose methods may run.
  llvm::StringSet<> HasMethodsCalled;
  /// The variables and attributes that are indexed or unpacked.
  llvm::StringSet<> Sequences;
  /// The modules of `from … import *`.
  std::vector<llvm::StringRef> Wildcards;
  /// The file uses `globals`, `exec` or all the names of a module out of view.
  bool MayRebindGlobals = false;
  /// How the module's own statements import `mpi4py.MPI`.
  std::string MpiName;

private:
  void qualify(const Tree &Part, const std::string &Prefix);
  void scanNumbers(const Tree &Part);
  void scanFailures(const Tree &Part);
  void scan(const Tree &Part, std::vector<const Tree *> &Within);

  NameCache &Known;
  /// The statements in the handlers for imports that fail.
  std::set<const Tree *> Fallbacks;
  std::map<const Tree *, std::vector<const Tree *>> Rebinding;
  std::vector<Definition> Definitions;
  std::map<const Tree *, std::string> QualifiedNames;
  /// How many functions and classes have each `__qualname__`.
  llvm::StringMap<unsigned> Namesakes;
  std::map<const Tree *, llvm::StringRef> LambdaNames;
  /// The class of each method.
  std::map<const Tree *, const Tree *> Classes;
  /// The lambdas and the names of functions that a test expects to fail.
  std::set<const Tree *> FailingLambdas;
  llvm::StringSet<> FailingNames;
  /// The variables and attributes that are operands or lengths of new arrays,
  /// and those that are tested for `None` or for truth.
  llvm::StringSet<> Computed;
  llvm::StringSet<> Tested;
  /// The names that the module's own statements call, outside loops.
  llvm::StringSet<> CalledByScript;
  /// The names in any `global` or `nonlocal`.
  llvm::StringSet<> Shared;
};

} // namespace mpitidy::frontend::python

#endif
