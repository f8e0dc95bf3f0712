// The one model of a strided array. Each library has an adapter, which reads
// its calls in these terms: Kokkos.cpp, Eigen.cpp, Mdspan.cpp and Thrust.cpp.
//
// A call that no adapter knows is a library's: it may change what it is given.

#ifndef MPITIDY_LIB_FRONTEND_CLANG_MODELS_STRIDED_H
#define MPITIDY_LIB_FRONTEND_CLANG_MODELS_STRIDED_H

#include "lib/frontend/clang/ast/Containers.h"
#include "lib/frontend/clang/lowering/LibraryModels.h"

#include <functional>

namespace mpitidy::frontend::library {

/// A signed integer that has no effects, and so may be used many times.
using Number = const ir::Node *;
using Numbers = llvm::SmallVector<Number, 3>;

struct Axis {
  Number Extent = nullptr;
  /// In elements.
  Number Stride = nullptr;
  /// A value that `ir::SkipsElements` may have marked, or null.
  Number Skips = nullptr;
};

/// An array, as expressions that read its parts.
struct Array {
  clang::QualType Element;
  /// Null for a shape without elements.
  const ir::Node *First = nullptr;
  /// A pointer that only the owners of the elements hold, or null.
  const ir::Node *Owner = nullptr;
  llvm::SmallVector<Axis, 3> Axes;
  ArrayLayout::Order Runs = ArrayLayout::Order::Unknown;
  /// The types alone show that it has no gaps.
  bool IsPacked = false;
  /// The object, if the array is the whole of one.
  Saved Place;
  std::optional<ArrayLayout> Layout;
  /// The axes are the object's, in reverse.
  bool IsTransposed = false;
};

/// What a view takes of one dimension.
struct Slice {
  Number Begin = nullptr;
  /// Null for a single index, which drops the dimension.
  Number Count = nullptr;
};

/// Lowers the operands of an expression, and gives the array that it stands
/// for. Making a recipe lowers nothing, so a model can still decline. It is
/// null if the expression is not understood.
using Recipe = std::function<Array()>;

/// Collects the steps of one operation on arrays.
class Arrays {
public:
  explicit Arrays(Body &Code) : Code(Code), Make(Code.Make) {}

  Body &Code;
  Builder &Make;
  Steps All;

  /// Runs the steps, and then yields `Result` if there is one.
  ir::Node *finish(const ir::Node *Result = nullptr);
  /// Yields the number as the result of the call.
  ir::Node *finishWith(const Invocation &Call, Number Result);
  /// Yields the element at the address, or its value if the call does.
  ir::Node *finishAt(const Invocation &Call, const ir::Node *Address);
  /// Yields the object that the call has changed, if the call does.
  ir::Node *finishChange(const Invocation &Call, const Array &Changed);

  Number number(const clang::Expr *E);
  Number number(std::int64_t Value) { return Make.integer(Value); }
  Numbers numbers(Arguments From);
  Number unknown();
  Number add(Number A, Number B) {
    return Make.compute(ir::Operator::Add, A, B);
  }
  Number subtract(Number A, Number B) {
    return Make.compute(ir::Operator::Subtract, A, B);
  }
  Number multiply(Number A, Number B) {
    return Make.compute(ir::Operator::Multiply, A, B);
  }
  /// A value that stays the same, whatever is stored later.
  const ir::Node *keep(const ir::Node *Value);
  /// A condition that is false unless the engine can prove it.
  ir::Node *certainly(const ir::Node *Condition);
  /// Runs the steps that `Then` adds only if the condition holds.
  void when(ir::Node *Condition, llvm::function_ref<void()> Then);
  /// Runs an argument that has no part in the model.
  void run(const clang::Expr *E);
  /// Shows that the library has run, and may have waited for a device.
  void enterLibrary(const Invocation &Call, Operands Given = {});

  /// `E` may also be a pointer to the array. A view that is used at once needs
  /// no object.
  Recipe view(const clang::Expr *E);
  /// Like `view`, but `E` may also allocate. The result must be stored.
  Recipe viewOrNew(const clang::Expr *E);
  Array load(Saved Place, const ArrayLayout &Layout);
  void store(Saved Place, const ArrayLayout &Layout, const Array &From);
  /// Like `store`, over an array that exists and that `From` may read.
  void assign(const Array &To, Array From);
  /// Frees the elements, if nothing else owns them. `Heir` may be null.
  void release(const Array &Old, const ir::Node *Heir, bool IsDestructor);

  /// An array of that type with no gaps and no elements. There is an extent for
  /// each dimension, or for each dynamic one; those that are missing are 0.
  Array shape(const ArrayLayout &Layout, llvm::ArrayRef<Number> Extents);
  /// Puts the array on the memory that the pointer `E` leads to.
  Array wrap(Array Shape, const clang::Expr *E);
  Array allocate(Array Shape);
  Array slice(const Array &Whole, llvm::ArrayRef<Slice> Parts);
  /// Slices by indices, pairs of bounds and tags for a whole dimension.
  Recipe subview(const clang::Expr *Whole, Arguments Parts);

  Number size(const Array &Of);
  /// The number of elements from the first to the last, with the gaps.
  Number span(const Array &Of);
  ir::Node *hasNoGaps(const Array &Of);
  const ir::Node *advance(const Array &From, Number Elements);
  const ir::Node *element(const Array &Of, llvm::ArrayRef<Number> Indices);
  /// The pointer to the first element, as the program gets it from `Object`.
  ir::Node *data(const Array &Of, const Invocation &Call);
  void read(const Array &Whole);
  /// Gives all the elements unknown values.
  void write(const Array &Whole);

private:
  ir::Node *intrinsic(llvm::StringRef Name, const ir::Type *Ty,
                      ir::Builder::Operands From);
  ir::Node *slot(Saved Place, std::int64_t Offset, clang::QualType T);
  ir::Node *ownerSlot(Saved Place);
  void addDimensions(const Array &Of,
                     llvm::SmallVectorImpl<const ir::Node *> &To);
  Number leadingRun(const Array &Of);
  Slice sliceOf(const clang::Expr *E, Number Extent);
};

bool isIndex(const clang::Expr *E);
/// The call or construction that gives `E` its value, if there is one.
std::optional<Invocation> invocationIn(const Body &Code, const clang::Expr *E);
/// The expressions between the braces that `E` is made from, if it is.
std::optional<Arguments> bracesIn(const clang::Expr *E);
/// The type of the object that `E` is or points to, before it is taken for one
/// of its bases.
clang::QualType ownTypeOf(const clang::Expr *E);
/// The layout of the array that `E` is or points to.
std::optional<ArrayLayout> layoutIn(const clang::Expr *E);
/// The arguments that the source spells, without the object.
Arguments writtenArguments(const Invocation &Call);

// The adapters. `derive…` knows the calls that give a view of an existing
// array, `make…` the constructors, and `call…` the rest.

Recipe deriveKokkos(Arrays &Self, const Invocation &Call);
Recipe makeKokkos(Arrays &Self, const ArrayLayout &Layout, Arguments From,
                  bool MayAllocate);
ir::Node *callKokkos(Arrays &Self, const Invocation &Call);
/// `parallel_for`, `parallel_reduce` and `parallel_scan`, in Kernels.cpp.
ir::Node *callKernel(Arrays &Self, const Invocation &Call);

Recipe deriveEigen(Arrays &Self, const Invocation &Call);
Recipe makeEigenView(Arrays &Self, const ArrayLayout &Layout, Arguments From);
ir::Node *constructMatrix(Arrays &Self, Saved Place, const ArrayLayout &Layout,
                          Arguments From);
ir::Node *callEigen(Arrays &Self, const Invocation &Call);

Recipe deriveMdspan(Arrays &Self, const Invocation &Call);
Recipe makeMdspan(Arrays &Self, const ArrayLayout &Layout, Arguments From);
/// The methods that `mdspan` and `Kokkos::View` have in common.
ir::Node *callViewMethod(Arrays &Self, const Invocation &Call);

Recipe deriveThrust(Arrays &Self, const Invocation &Call);
Recipe makeThrustPointer(Arrays &Self, const ArrayLayout &Layout,
                         Arguments From);
ir::Node *constructThrustVector(Arrays &Self, Saved Place, clang::QualType T,
                                Arguments From);
ir::Node *callThrust(Arrays &Self, const Invocation &Call);

} // namespace mpitidy::frontend::library

#endif
