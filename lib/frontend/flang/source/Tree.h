// A Fortran program with its names resolved, free of Flang's types.
//
// Flang's headers are slow to compile, so `reader/` copies what lowering needs
// into this tree.

#ifndef MPITIDY_LIB_FRONTEND_FLANG_SOURCE_TREE_H
#define MPITIDY_LIB_FRONTEND_FLANG_SOURCE_TREE_H

#include "lib/ir/Module.h"
#include "lib/ir/Threads.h"

#include <deque>
#include <optional>
#include <string>
#include <vector>

namespace mpitidy::fortran {

struct Entity;
struct Expr;
struct Procedure;
struct Record;

enum class Category : std::uint8_t {
  Unknown,
  Integer,
  Real,
  Complex,
  Logical,
  Character,
  Derived,
  /// A handle type of `mpi_f08`.
  Handle,
};

struct Type {
  Category Is = Category::Unknown;
  int Kind = 0;
  /// The definition of a derived type or a handle type.
  const Record *Parts = nullptr;
  /// The text of the type in its declaration, in lower case; empty for an
  /// implicit type.
  std::string Spelling;
  /// Its kind is a constant or a macro that the project chooses.
  bool IsConfigurable = false;
  /// Its kind is one of `iso_c_binding`.
  bool IsInteroperable = false;
  bool IsPolymorphic = false;
  /// A flag has changed its kind, which Flang does not know.
  bool IsPromoted = false;

  [[nodiscard]] bool is(Category Other) const { return Is == Other; }
  /// Whether the engine follows its values.
  [[nodiscard]] bool isIntegral() const {
    return is(Category::Integer) || is(Category::Logical) ||
           is(Category::Handle);
  }
  [[nodiscard]] bool isFloating() const {
    return is(Category::Real) || is(Category::Complex);
  }
};

/// A derived type or a common block.
struct Record {
  std::string Name;
  /// The symbol of a common block.
  ir::LinkName Linked;
  /// In storage order, a parent type first.
  std::vector<const Entity *> Members;
  bool IsHandle = false;
  bool HasFinalizer = false;
  /// A new variable of this type has initialised components.
  bool HasDefaults = false;
  /// An assignment does more than copy its bytes.
  bool HasDescriptors = false;
};

enum class Storage : std::uint8_t {
  /// The entity is not followed: it comes from an absent module, or shares its
  /// memory with other names.
  Unknown,
  Local,
  Dummy,
  /// Saved, or in a module.
  Static,
  Constant,
  Common,
  Component,
  /// An associate name, which stands for its `Value`.
  Associated,
};

enum class Form : std::uint8_t {
  /// Includes scalars and assumed-size arrays.
  Explicit,
  AssumedShape,
  Allocatable,
  Pointer,
};

/// Either is null where the declaration leaves it out.
struct Bounds {
  const Expr *Lower = nullptr;
  const Expr *Upper = nullptr;
};

struct Entity {
  /// The name as its declaration spells it.
  std::string Name;
  /// The symbol of a variable or a constant that has static storage.
  ir::LinkName Linked;
  ir::Range Where;
  Type Ty;
  Storage Kept = Storage::Unknown;
  Form Shaped = Form::Explicit;
  std::vector<Bounds> Shape;
  /// The length of a string; null if it is assumed or deferred.
  const Expr *Length = nullptr;
  /// Its initial or constant value, if that is known.
  const Expr *Value = nullptr;
  /// The derived type or the common block that it is a member of, or the common
  /// block that an `equivalence` puts it in.
  const Record *PartOf = nullptr;
  Procedure *Owner = nullptr;

  /// The statement that declares its type, and the type specifier there.
  ir::Range Statement;
  ir::Range TypeWhere;
  /// How many names that statement declares.
  unsigned NamesInStatement = 0;

  /// What Flang says of its shape or value may rest on a guess.
  bool IsUnreliable = false;
  bool IsInitialized = false;
  bool IsOptional = false;
  bool IsReadOnly = false;
  /// `INTENT(OUT)`.
  bool IsWriteOnly = false;
  bool IsImplicit = false;
  bool IsByValue = false;
  bool IsContiguous = false;
  bool IsResult = false;
  /// `ASYNCHRONOUS` or `VOLATILE` somewhere, or given to `MPI_F_sync_reg`.
  bool IsSynchronized = false;
  /// An internal procedure uses it.
  bool IsCaptured = false;
  bool IsInBlock = false;
  /// `THREADPRIVATE`.
  bool IsThreadLocal = false;
  /// `Uses` counts the mentions of a procedure's own variable. `Passes` counts
  /// those that need its kind to stay as it is, such as actual arguments.
  unsigned Uses = 0;
  unsigned Passes = 0;

  [[nodiscard]] bool isAlone() const { return NamesInStatement == 1; }
  [[nodiscard]] bool hasDescriptor() const { return Shaped != Form::Explicit; }
  /// Whether its length is an argument of its own.
  [[nodiscard]] bool hasAssumedLength() const {
    return Ty.is(Category::Character) && Kept == Storage::Dummy && !Length &&
           !hasDescriptor();
  }
};

/// How many elements it has, if that is a constant.
std::optional<std::int64_t> constantElements(const Entity &Of);
/// Like `constantElements`, but a string counts its characters.
std::optional<std::int64_t> constantCount(const Entity &Of);

enum class ExprKind : std::uint8_t {
  /// Reads its operands.
  Unknown,
  /// Memory that nothing is known of. It may be part of its operands. `Name` is
  /// set for an MPI constant that implicit typing has made the variable `Var`.
  UnknownVariable,
  /// The integer or logical constant `Folded`.
  Integer,
  /// The literal `Name`.
  Text,
  /// `Name`, as the MPI model spells it.
  MpiConstant,

  /// `Var`. The name of a procedure has `Callee` or `External` too.
  Variable,
  /// (record): its component `Var`. The record's type may be unknown.
  Component,
  /// (array, subscripts…).
  Subscript,
  /// (string, first, last); the last two may be null.
  Substring,
  /// (first, last, step), each of which may be null.
  Triplet,

  Parentheses,
  /// (left, right) under `Op`.
  Binary,
  And,
  Or,
  Not,
  /// (items…).
  Constructor,
  /// (variable, first, last, step or null, items…).
  ImpliedDo,
  /// (components…).
  Structure,

  /// (arguments…): the intrinsic procedure `Name`.
  Intrinsic,
  /// (arguments…): `Callee`, or something out of view.
  Call,
  /// (arguments…): the procedure `Name`, as the MPI model spells it.
  MpiCall,
};

/// Where the name of an MPI procedure comes from.
enum class Binding : std::uint8_t {
  /// `mpif.h`, `use mpi`, or nowhere.
  Legacy,
  F08,
  /// Perhaps from an absent module.
  Unknown,
};

/// A procedure that is known by its symbol, which the linker resolves.
struct ExternalProcedure {
  std::string Name;
  ir::LinkName Linked;
  /// Has its dummy arguments; null if its interface is implicit.
  const Procedure *Interface = nullptr;
  bool IsInModule = false;
  /// It stands for a type's binding and for those that override it.
  bool IsVirtual = false;
  /// An absent module may give it an interface, or define it.
  bool MayBeImported = false;
};

/// Says that a call through a type's binding may run a procedure.
struct Implementation {
  /// The symbols of the binding and of the procedure.
  std::string Virtual;
  std::string Target;
  /// A submodule defines the procedure.
  bool IsSeparate = false;
};

struct Expr {
  ExprKind Kind = ExprKind::Unknown;
  ir::Operator Op = ir::Operator::Add;
  Binding Through = Binding::Legacy;
  /// Something in it is unknown, so Flang's type and value may be guesses.
  bool IsUnreliable = false;
  /// It must not be folded, since it holds an MPI constant or `sizeof`.
  bool KeepsForm = false;
  /// Flang's value for it is wrong: it holds the index of an implied loop, or
  /// the size of a derived or a promoted type.
  bool IsMisfolded = false;
  /// These two describe a call.
  bool IsSubroutine = false;
  bool HasImplicitInterface = false;
  int Rank = 0;
  Type Ty;
  std::optional<std::int64_t> Folded;
  std::string Name;
  /// The keyword that it has as an argument.
  std::string Keyword;
  const Entity *Var = nullptr;
  const Procedure *Callee = nullptr;
  /// Set in place of `Callee` if the linker will find the definition.
  const ExternalProcedure *External = nullptr;
  std::vector<const Expr *> Operands;
  ir::Range Where;
  ir::Range NameWhere;

  [[nodiscard]] bool is(ExprKind Other) const { return Kind == Other; }
  [[nodiscard]] const Expr &operand(unsigned Index) const {
    return *Operands[Index];
  }
  [[nodiscard]] bool isDesignator() const {
    return is(ExprKind::UnknownVariable) ||
           (Kind >= ExprKind::Variable && Kind <= ExprKind::Substring);
  }
  /// The variable or component that it names without subscripts, or null.
  [[nodiscard]] const Entity *whole() const {
    return is(ExprKind::Variable) || is(ExprKind::Component) ? Var : nullptr;
  }
  /// The variable that a designator starts from, or null.
  [[nodiscard]] const Entity *base() const {
    if (is(ExprKind::Variable))
      return Var;
    return isDesignator() && !is(ExprKind::UnknownVariable) ? operand(0).base()
                                                            : nullptr;
  }
};

/// Whether `Source`, which may be null, can be evaluated twice.
bool hasNoCall(const Expr *Source);
/// Whether `Source` may read what is assigned to a part of `Base`.
bool mayRead(const Expr *Source, const Entity *Base);
/// Whether it works on its operands element by element, and has their shape.
bool isElemental(const Expr &Source);

enum class StmtKind : std::uint8_t {
  /// (expressions…), for what they read and call.
  Evaluate,
  /// (variable, value).
  Assign,
  /// (pointer, target).
  Point,
  /// (variables…) may from now on be reached in ways that are not followed.
  Alias,
  /// (variables…) get values that the user chooses.
  Input,
  /// (variables…) get unknown values.
  Define,
  /// (variable, value): an assignment to some elements, in a `where` or a
  /// `forall`.
  Mask,
  /// (variable, source or null, length or null, lower bound or null, upper
  /// bound, …).
  Allocate,
  /// (variable).
  Deallocate,
  Nullify,

  /// (condition): `Body`, or `Otherwise`.
  If,
  /// (variable, first, last, step or null): `Body`.
  Do,
  /// ([condition]): `Body`.
  While,
  /// `Body`, in which `Entities` exist.
  Scope,
  /// (operands…): the operation `Does`, with `Body` if it is a region. That
  /// shares `Entities`, and `Name` is a `critical` region's own, or else what
  /// the `default` clause says.
  Thread,
  /// `Body` is a loop, each of whose iterations is a region of the kind `Does`.
  SharedLoop,
  Label,
  Goto,
  Return,
  /// Ends the program with success, or as a failure.
  Stop,
  Fail,
};

struct Stmt;
using Block = std::vector<Stmt>;

struct Stmt {
  StmtKind Kind = StmtKind::Evaluate;
  ir::Range Where;
  std::vector<const Expr *> Operands;
  std::int64_t Label = 0;
  Block Body;
  Block Otherwise;
  std::vector<const Entity *> Entities;
  /// It has a label or is the action of an `if`, so no statement can be
  /// inserted next to it.
  bool IsAttached = false;
  /// An allocation takes only the shape of its source.
  bool IsMold = false;
  ir::ThreadOperation Does = ir::ThreadOperation::Scope;
  std::string Name;

  [[nodiscard]] const Expr &operand(unsigned Index) const {
    return *Operands[Index];
  }
};

/// The names from MPI that a scope can use.
struct MpiNames {
  bool HasAll = false;
  /// The visible names in lower case, unless `HasAll` is set.
  std::vector<std::string> Some;
};

struct Procedure {
  std::string Name;
  ir::LinkName Linked;
  ir::Range Where;
  /// The ranges of its first statement, its last statement and its whole text.
  ir::Range Heading;
  ir::Range Ending;
  ir::Range Whole;
  /// Null stands for an alternate return.
  std::vector<const Entity *> Dummies;
  const Entity *Result = nullptr;
  /// Its own variables that internal procedures use.
  std::vector<const Entity *> Captured;
  /// Its own variables with `err` in their names, whether used or not.
  std::vector<const Entity *> NamedAsErrors;
  Block Body;
  /// The labels that stand for its `entry` statements, and those that `assign`
  /// statements name.
  std::vector<std::int64_t> Entries;
  std::vector<std::int64_t> AssignedLabels;
  /// The procedures that its `entry` statements define.
  std::vector<ExternalProcedure> EntryPoints;
  std::vector<const Procedure *> Callees;
  std::vector<const Expr *> MpiCalls;
  MpiNames Sees;
  bool HasBody = false;
  bool IsMain = false;
  /// A `block data`. Its body assigns the first values.
  bool IsBlockData = false;
  bool IsInModule = false;
  bool IsElemental = false;
  bool IsBindC = false;
};

/// Owns the parts, whose addresses are stable.
struct Tree {
  std::deque<Record> Records;
  std::deque<Entity> Entities;
  std::deque<Expr> Exprs;
  std::deque<Procedure> Procedures;
  std::deque<ExternalProcedure> Externals;
};

} // namespace mpitidy::fortran

#endif
