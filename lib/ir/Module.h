// One translation unit in the IR, or one with what the linker has added to it.

#ifndef MPITIDY_LIB_IR_MODULE_H
#define MPITIDY_LIB_IR_MODULE_H

#include "lib/ir/Node.h"
#include "lib/ir/Syntax.h"

#include "llvm/ADT/iterator.h"

#include <deque>
#include <map>
#include <memory>
#include <string>
#include <vector>

namespace mpitidy::ir {

/// Which units mean the same function or global by one `LinkName::Name`.
enum class Linkage : std::uint8_t {
  /// None but this one: a local, a `static`, an internal procedure.
  Internal,
  /// All of them. A program has one definition.
  External,
  /// All of them. Each may have a definition, and any will do: an inline
  /// function, an instantiation.
  Mergeable,
};

/// A hash that stands for one function or global throughout a project.
using SymbolId = std::uint64_t;

/// What identifies a function or a global across units.
struct LinkName {
  /// As the linker has it for C, C++ and Fortran, and `module.name` for Python.
  /// Empty for what no declaration names.
  std::string Name;
  Linkage Links = Linkage::Internal;
  /// Set when the unit is summarised. Unlike `Name`, it tells the internal
  /// symbols of different units apart.
  SymbolId Id = 0;
};

/// Says that a call of a function is one call of MPI or of the allocator. The
/// linker puts that call in its place.
struct Model {
  enum class Kind : std::uint8_t { None, Wrapper, Allocator, Deallocator };

  Kind Is = Kind::None;
  /// The MPI procedure that a wrapper stands for.
  std::string Procedure;
  /// Indices of the call's operands: the procedure's arguments, the factors of
  /// the size, or the pointer that is freed.
  std::vector<unsigned> Arguments;
  /// For an allocator: a constant factor of the size.
  std::int64_t Scale = 1;
  /// Only the function's name suggests it, so a body overrules it.
  bool IsGuessed = false;
  /// See `Node::MayCountElements`.
  bool MayCountElements = false;

  [[nodiscard]] bool is(Kind Other) const { return Is == Other; }
  explicit operator bool() const { return Is != Kind::None; }
};

enum class SourceLanguage : std::uint8_t { C, Fortran, Python };

struct Variable {
  /// Empty for a temporary.
  std::string Name;
  /// For a global.
  LinkName Linked;
  const Type *Ty = nullptr;
  /// Its name in its declaration.
  Range Where;
  /// Its type in its declaration, if that declares nothing else.
  Range TypeWhere;
  /// The bound in `T name[bound]`.
  Range LengthWhere;
  /// For a local or a parameter: its place in `Function::Locals`.
  unsigned Slot = 0;

  /// It has static storage; static locals and static members too.
  bool IsGlobal = false;
  /// For a global: nothing changes it after its initialiser. It is constant,
  /// or private to this unit and never written or aliased there.
  bool NeverChanges = false;
  /// For a global: a system header declares it, so a library may change it.
  bool IsSystem = false;
  /// The compiler may assume that only calls which are given it change it.
  bool MayBeCached = false;
  /// For a global: gives zeroed storage its first value, and touches nothing
  /// else. Null if that value is not known here.
  const Node *Initializer = nullptr;
};

struct Function {
  std::string Name;
  LinkName Linked;
  Range Where;
  /// Parameters first, all scalars: the address for an aggregate result, the
  /// object's address, then the declared ones. An aggregate is passed as the
  /// address of the caller's copy.
  std::vector<const Variable *> Locals;
  unsigned ParameterCount = 0;
  /// Null if the module lacks the definition, or has not loaded it yet.
  const Node *Body = nullptr;
  Model Models;
  /// The symbols of the virtual functions whose calls may run this one.
  std::vector<std::string> Implements;
  /// It has no body, and stands for all the functions that implement it.
  bool IsVirtual = false;
  /// It runs before the entry function.
  bool IsStartup = false;
  /// The program starts here; the first parameter counts its arguments.
  bool IsEntry = false;
  /// It or a function that it calls directly or indirectly has an MPI call.
  bool ReachesMpi = false;
  /// It has no body, but is a library's and runs no code of the program's.
  bool IsInert = false;
  /// It is inert, but is given code of the program's that calls no MPI.
  bool MayCallBack = false;
  /// A system header declares it.
  bool IsSystem = false;

  /// Its source is shared with other instantiations.
  bool IsInstantiation = false;
  /// Another unit defines it, and answers for what needs no caller.
  bool IsImported = false;
  /// It assumes what its callers pass, so it is only run through them.
  bool IsSpecialization = false;
  /// Its body is checked, but does not tell what a call does: it is a
  /// coroutine's, a template's, or one that has lost a jump.
  bool IsOpaqueToCallers = false;
  /// Unknown calls stand for statements of it that did not compile.
  bool HasGaps = false;
  /// One of those may be a jump, so its paths need not be the program's.
  bool MayLackJumps = false;
  /// Its callers are compiled against its definition, as a Fortran module's
  /// users are, so it is never taken for a wrapper.
  bool IsModuleProcedure = false;

  // The linker sets the rest.

  /// The project has its body, loaded or not.
  bool IsDefined = false;
  /// A fault of an MPI call in it is the fault of the call of this function.
  bool IsWrapper = false;
  /// The number of the unit that defines it.
  unsigned Unit = 0;
  SourceLanguage WrittenIn = SourceLanguage::C;
};

/// An MPI call that breaks the rules of a binding whose compiler need not
/// notice.
struct BindingError {
  enum class Kind : std::uint8_t {
    /// `Parameter` has no argument.
    MissingArgument,
    /// `Has` and `Needs` are numbers of arguments; `Parameter` lists them all.
    ArgumentCount,
    /// `Has` and `Needs` are the types of `Argument` and `Parameter`.
    ArgumentType,
    /// `Argument` is a variable that only has the name of a constant.
    UndeclaredConstant,
  };

  Kind Is = Kind::ArgumentCount;
  Range Where;
  std::string Procedure;
  std::string Parameter;
  std::string Argument;
  std::string Has;
  std::string Needs;
  Range DeclaredAt;
  /// A repair, what it does, and whether it is the only one.
  Edits Repair;
  std::string Advice;
  bool IsEvident = false;
};

/// A use of a name from MPI's C++ bindings, which are not lowered.
struct CxxBindingUse {
  Range Where;
  /// With its qualifiers: `MPI::Comm::Get_size`.
  std::string Name;
};

/// Owns the IR. Addresses of its parts are stable, and their order is the
/// same in every run.
struct Module {
  std::deque<Type> Types;
  std::deque<Variable> Variables;
  /// It also holds the nodes that a front end made and dropped: search
  /// `nodes()`.
  std::deque<Node> NodeArena;
  std::deque<Function> Functions;
  /// Any of its functions may run in a thread beside the others.
  bool HasThreads = false;
  /// The source did not compile, and any function may lack statements.
  bool HasErrors = false;
  /// `MPI_VERSION` of the library in use, or 0.
  int MpiVersion = 0;
  /// What the target makes of the types that MPI's datatypes stand for, by
  /// their names in the MPI model. The others are as on 64-bit Linux.
  std::map<std::string, const Type *, std::less<>> TargetTypes;
  /// Its mpi.h was made for another target: `MPI_Aint` cannot hold an address.
  bool HasForeignMpiHeader = false;
  std::unique_ptr<ir::Syntax> Syntax;
  std::vector<BindingError> BindingErrors;
  std::vector<CxxBindingUse> CxxBindingUses;
  /// C++ counts as C.
  SourceLanguage WrittenIn = SourceLanguage::C;
  /// What `nodes()` last found, and the size of the arena then.
  mutable std::pair<std::vector<const Node *>, std::size_t> NodesInUse;

  /// Each node of the functions' bodies and the globals' initialisers, once.
  /// They are searched for again only if nodes have been made since.
  [[nodiscard]] llvm::iterator_range<
      llvm::pointee_iterator<const Node *const *>>
  nodes() const;
};

} // namespace mpitidy::ir

#endif
