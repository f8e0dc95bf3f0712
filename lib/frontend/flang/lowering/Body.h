// Lowers one procedure, or the initialiser of one global.
//
// Whatever has an effect is emitted as a statement, so the values that these
// functions return only read, and can be used more than once.

#ifndef MPITIDY_LIB_FRONTEND_FLANG_LOWERING_BODY_H
#define MPITIDY_LIB_FRONTEND_FLANG_LOWERING_BODY_H

#include "lib/frontend/flang/lowering/Unit.h"
#include "lib/mpi/Procedure.h"

#include <functional>

namespace mpitidy::fortran {

struct Matched;

using Value = const ir::Node *;

/// One dimension of an array or of a section of it.
struct Axis {
  Value Lower = nullptr;
  Value Count = nullptr;
  /// In bytes.
  Value Stride = nullptr;
  /// The count that the whole array has.
  Value Extent = nullptr;
  /// A scalar subscript has taken it out of the section's shape.
  bool IsDropped = false;
  /// The section may be empty, with a count below zero.
  bool MayBeNegative = false;
};

/// The memory that a designator stands for.
struct Place {
  /// Its first element; null if that is not known.
  Value Address = nullptr;
  /// An address in its object; null if even that is not known.
  Value Root = nullptr;
  /// Set for the whole of something that has one.
  Value Descriptor = nullptr;
  Type Ty;
  /// For characters.
  Value Length = nullptr;
  /// Empty for a scalar.
  llvm::SmallVector<Axis, 3> Axes;
  /// In `a(:)%b(1)`, those of `a(:)` until `b` has its subscripts.
  llvm::SmallVector<Axis, 0> OuterAxes;
  /// It has no gaps, whatever its bounds turn out to be.
  bool IsContiguous = true;

  [[nodiscard]] bool isNumber() const {
    return Axes.empty() && (Ty.isIntegral() || Ty.isFloating());
  }
  /// The axes that are not dropped.
  [[nodiscard]] llvm::SmallVector<Axis, 3> shape() const;
};

class Body {
public:
  /// `Function` is null for an initialiser.
  Body(Unit &Whole, ir::Function *Function)
      : Whole(Whole), Shapes(Whole.Shapes), Types(Shapes.Types),
        Function(Function), Make(Whole.Module, Types, Function) {}

  void lower(const Procedure &Source);

private:
  using Steps = std::vector<Value>;
  /// Gives an element of a vector, by its distance from the first.
  using Elements = std::function<Value(Value)>;

  // Control.cpp
  void emit(Value Step) { Out->push_back(Step); }
  Value block(llvm::function_ref<void()> Fill);
  /// A value with the statements that it needs, for where it may not run.
  Value enclose(llvm::function_ref<Value()> Compute);
  void when(Value Condition, llvm::function_ref<void()> Then);
  void repeat(Value Count, llvm::function_ref<void(Value)> Step);
  /// The address of a new variable with this value.
  Value temporary(Value Initial);
  Value save(Value Computed);
  void label(std::int64_t Number);
  void jump(std::int64_t Number);
  void lower(const Block &All);
  void lower(const Stmt &Next);
  Value epilogue();
  void lowerIf(const Stmt &Next);
  void lowerWhile(const Stmt &Next);
  void countThrough(llvm::ArrayRef<const Expr *> Control,
                    llvm::function_ref<void()> Step);
  void lowerScope(const Stmt &Next);

  // Variables.cpp
  void receiveArguments();
  void clearOnEntry(const Entity &Dummy);
  [[nodiscard]] bool isFollowed(const Entity &Var) const;
  ir::Variable *allot(const Entity &Var, const ir::Type *Ty);
  const ir::Variable *variable(const Entity &Var);
  Value initializer(const Entity &Var);
  void enter(const Entity &Var);
  void saveBounds(const Entity &Var);
  void giveDefaults(const Place &Fresh, unsigned Depth = 0);
  void declareLocal(const Entity &Var);
  void leave(const Entity &Var);
  Value bound(const Expr *Given, std::int64_t Otherwise);
  Value addressOf(const Entity &Var);
  Place placeOf(const Entity &Var);
  Place placeAt(Value Address, const Entity &Var);

  // Places.cpp
  Place place(const Expr &Designator);
  Place component(const Expr &Designator);
  Place subscript(const Expr &Designator);
  Axis section(const Axis &Whole, const Expr &Triplet, Value First);
  Place substring(const Expr &Designator);
  Value elementBytes(const Place &Of);
  Value countOf(const Axis &Along);
  Value elementCount(const Place &Of);
  /// Of scalars, so that a string counts its characters.
  Value scalarCount(const Place &Of);
  /// Visits an address and a count of scalars for all of an array without gaps,
  /// and for the first and the last stretch of any other.
  void forEachEnd(const Place &Of,
                  llvm::function_ref<void(Value, Value)> Visit);
  Value elementAt(const Place &Vector, Value Skipped);
  Value descriptorPart(Value Descriptor, std::int64_t Offset);
  void fillDescriptor(Value Descriptor, const Place &With);
  /// Gives `Made` the axes of an array without gaps.
  void setStrides(Place &Made);
  Place freeze(Place Moving);
  /// A strided view, from its first element and the parts of a `Pack`.
  ir::Node *pack(Value First, llvm::ArrayRef<Value> Dimensions,
                 const Expr &Source, bool MayBeWritten);
  /// An address that is good for a contiguous argument.
  Value contiguous(const Place &Of, const Expr &Source, bool MayBeWritten,
                   llvm::StringRef UnlessSupported = "");

  // Values.cpp
  const ir::Type *scalarType(const Type &Of);
  bool hasSize(const Type &Of);
  Value value(const Expr &Source);
  Value valueAs(const Expr &Source, const Type &Wanted);
  Value compute(const Expr &Source);
  Value constant(const Expr &Source, const ir::Type *Ty);
  Value unknownValue(const Expr &Source);
  Value intrinsic(const Expr &Call);
  Value sizeInBytes(const Type &Of, Value Scalars);
  Value inquiry(const Expr &Call);
  Value arithmetic(const Expr &Call);
  Value roundedUp(const Expr &Call);
  Value bitwise(const Expr &Call);
  Value reduction(const Expr &Call);
  /// A value that is cheap to use more than once.
  Value reusable(const Expr &Source);
  /// Emits what evaluating it reads and calls.
  void touch(const Expr &Source);
  void touch(const Place &Read);

  // Assignments.cpp
  void assign(const Expr &Target, const Expr &Source);
  void assign(const Place &Target, const Expr &Source, const Entity *Base);
  bool assignScalar(const Place &Target, const Expr &Source);
  bool assignVector(const Place &Target, const Expr &Source,
                    const Entity *Base);
  bool accumulate(const Expr &Target, const Expr &Source);
  void assignComponents(const Place &Target, const Expr &Source);
  void reallocate(const Expr &Target, const Expr &Source);
  void replaceUnseen(const Expr &Target, const Expr &Source);
  Value lengthOf(const Expr &Text);
  void define(const Place &Changed);
  void forget(const Place &Changed);
  /// The handles and pointers in it go where they are not followed.
  void letGo(const Expr &Source);
  void assignMasked(const Expr &Target, const Expr &Source);
  void input(const Expr &Target);
  void allocate(const Stmt &Next);
  void allocate(Value Descriptor, Place Shaped);
  void deallocate(const Place &Freed);
  void nullify(Value Descriptor, const Type &Of);
  void point(const Stmt &Next);

  // Arrays.cpp
  /// The counts of an array expression; empty if they are not known.
  llvm::SmallVector<Value, 3> countsOf(const Expr &Source);
  Value constructorCount(const Expr &Constructor);
  Elements elementsOf(const Expr &Source);
  void construct(const Place &Target, const Expr &Constructor);
  Place unknownResult(const Expr &Source);
  /// A designator's memory, or a copy of an expression's value.
  Place materialize(const Expr &Source);

  // Calls.cpp
  Value call(const Expr &Call);
  Value follow(const Expr &Call, llvm::ArrayRef<const Expr *> Actuals);
  Value pass(const Expr &Actual, const Entity &Dummy, Value &Length);
  Value passDescriptor(const Place &Given, const Expr &Actual,
                       const Entity &Dummy);
  /// Ends the life of the copy that holds `Actual` once the call has returned.
  void endAfterCall(const Expr &Actual, const Place &Given);
  Value endOfCopy(Value Address, const Expr &Actual);
  Value passCopy(const Expr &Actual, const Place &Given, const Entity &Dummy);
  Value unknownAddress(const Place &Of);
  /// What code out of view can reach through it, or null.
  Value exposure(const Expr &Source, bool WithDescriptor = true);
  Value callUnseen(llvm::ArrayRef<const Expr *> Arguments, const ir::Type *Ty,
                   bool WithDescriptors = true);
  /// Lets go of what they reach, as `callUnseen` does, but runs no code.
  void release(llvm::ArrayRef<Value> Reached);
  void release(llvm::ArrayRef<const Expr *> Sources);
  void callIntrinsic(const Expr &Call);

  // MpiCalls.cpp
  Value callMpi(const Expr &Call);
  Value textArgument(const mpi::Parameter &Formal, const Place &Given);
  Value mpiArgument(const Matched &Site, unsigned Index);
  void emitWithError(const Matched &Site, Value Call);

  Unit &Whole;
  Layout &Shapes;
  ir::TypeTable &Types;
  ir::Function *Function;
  ir::Builder Make;
  const Procedure *Own = nullptr;
  const Stmt *Statement = nullptr;

  Steps Prologue;
  Steps *Out = &Prologue;
  llvm::DenseSet<const Entity *> Entered;
  /// The locals that end with the procedure, in the order of their first use.
  std::vector<const Entity *> Locals;
  std::map<const Entity *, Place> Associated;
  llvm::DenseMap<std::int64_t, ir::Node *> Labels;
  /// A block for each `return`, which gets the epilogue once that is known.
  std::vector<ir::Node *> Returns;
  /// What follows the call that is being lowered.
  Steps AfterCall;
  bool HasReportedUndeclared = false;
};

/// Whether the engine can have the values of this scalar or vector.
bool isElementwise(const Expr &Source);

} // namespace mpitidy::fortran

#endif
