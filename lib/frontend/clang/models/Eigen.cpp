// Eigen's dense matrices and arrays, their maps and blocks, and the sizes of
// the expressions that are assigned to them. A vector has two dimensions too.

#include "lib/frontend/clang/lowering/Memory.h"
#include "lib/frontend/clang/lowering/Places.h"
#include "lib/frontend/clang/lowering/Values.h"
#include "lib/frontend/clang/models/Strided.h"

using namespace clang;

namespace mpitidy::frontend::library {

using ir::Builtin;
using ir::Node;
using ir::Operator;
using Order = ArrayLayout::Order;
using Spacing = ArrayLayout::Spacing;
using Storage = ArrayLayout::Storage;

namespace {

/// What a method takes of the rows or of the columns.
enum class Cut : std::uint8_t { Whole, One, Head, Tail, Middle };
using Cuts = std::array<Cut, 2>;

} // namespace

static bool isMatrix(const Expr *E) {
  return eigenExtent(ownTypeOf(E), 0).has_value();
}

static bool isNoChange(const Expr *E) {
  const EnumDecl *Enum = E->getType()->getAsEnumDecl();
  return Enum && identifierOf(Enum) == "NoChange_t";
}

static bool isFixedAtOne(const Axis &Of) {
  return ir::literalValue(Of.Extent) == 1;
}

static Array transposed(Array Of) {
  std::swap(Of.Axes[0], Of.Axes[1]);
  Of.IsTransposed = !Of.IsTransposed;
  if (Of.Runs != Order::Unknown)
    Of.Runs = Of.Runs == Order::FirstFastest ? Order::LastFastest
                                             : Order::FirstFastest;
  return Of;
}

static std::optional<Cuts> cutsOf(StringRef Name, bool IsRowVector) {
  using enum Cut;
  const auto Along = [&](Cut How) {
    return IsRowVector ? Cuts{Whole, How} : Cuts{How, Whole};
  };
  return llvm::StringSwitch<std::optional<Cuts>>(Name)
      .Case("row", Cuts{One, Whole})
      .Case("col", Cuts{Whole, One})
      .Case("block", Cuts{Middle, Middle})
      .Case("topRows", Cuts{Head, Whole})
      .Case("middleRows", Cuts{Middle, Whole})
      .Case("bottomRows", Cuts{Tail, Whole})
      .Case("leftCols", Cuts{Whole, Head})
      .Case("middleCols", Cuts{Whole, Middle})
      .Case("rightCols", Cuts{Whole, Tail})
      .Case("topLeftCorner", Cuts{Head, Head})
      .Case("topRightCorner", Cuts{Head, Tail})
      .Case("bottomLeftCorner", Cuts{Tail, Head})
      .Case("bottomRightCorner", Cuts{Tail, Tail})
      .Case("head", Along(Head))
      .Case("segment", Along(Middle))
      .Case("tail", Along(Tail))
      .Default(std::nullopt);
}

/// The arguments give the starts, and then the counts that `Result` lacks.
static Array block(Arrays &Self, const Array &Whole, Cuts How, Arguments From,
                   QualType Result) {
  const Numbers All = Self.numbers(From);
  ArrayRef<Number> Given = All;
  std::array<Slice, 2> Parts;
  for (const auto [Each, Part] : llvm::zip_equal(How, Parts))
    Part.Begin = (Each == Cut::One || Each == Cut::Middle) && !Given.empty()
                     ? Given.consume_front()
                     : Self.Make.integer(0);
  for (const auto [Index, Each, Part] : llvm::enumerate(How, Parts)) {
    Number Extent = Whole.Axes[Index].Extent;
    if (Each == Cut::Whole)
      Part.Count = Extent;
    else if (Each == Cut::One || Given.empty())
      Part.Count = Self.number(eigenExtent(Result, Index).value_or(1));
    else
      Part.Count = Given.consume_front();
    if (Each == Cut::Tail)
      Part.Begin = Self.subtract(Extent, Part.Count);
  }
  Array Made = Self.slice(Whole, Parts);
  Made.IsPacked = llvm::any_of(llvm::seq(2), [&](int Index) {
    return ir::literalValue(Made.Axes[Index].Stride) == 1 &&
           isFixedAtOne(Made.Axes[1 - Index]);
  });
  return Made;
}

static bool yieldsItsObject(StringRef Name) {
  return llvm::is_contained(
      {"derived", "const_derived", "const_cast_derived", "array", "matrix"},
      Name);
}

Recipe deriveEigen(Arrays &Self, const Invocation &Call) {
  const StringRef Name = Call.name();
  const Arguments Given = writtenArguments(Call);
  if (!Call.Object || !llvm::all_of(Given, isIndex))
    return nullptr;
  const std::optional<Cuts> How =
      cutsOf(Name, eigenExtent(ownTypeOf(Call.Object), 0) == 1);
  const bool IsSame = yieldsItsObject(Name) || Name == "noalias";
  Recipe Object =
      How || IsSame || Name == "transpose" ? Self.view(Call.Object) : nullptr;
  if (!Object || IsSame)
    return Object;
  if (!How)
    return [Object] { return transposed(Object()); };
  return [&Self, Object, How, Given, Result = Call.Site->getType()] {
    return block(Self, Object(), *How, Given, Result);
  };
}

/// The extents for a size, or for a number of rows and one of columns.
static Array shapeFor(Arrays &Self, const ArrayLayout &Layout,
                      ArrayRef<Number> Given) {
  if (Given.size() != 1)
    return Self.shape(Layout, Given);
  Number One = Self.number(1);
  return Layout.Dimensions[0].Extent == 1 ? Self.shape(Layout, {One, Given[0]})
                                          : Self.shape(Layout, {Given[0], One});
}

static Recipe makeMap(Arrays &Self, const ArrayLayout &Layout, Arguments From) {
  const Expr *Pointer = From.consume_front();
  const Arguments Extents = From.take_while(isIndex);
  // `Stride` is given the outer stride and the inner, and its heirs only one.
  Arguments Strides;
  StringRef Kind;
  if (Extents.size() < From.size()) {
    const std::optional<Invocation> Made = invocationIn(Self.Code, From.back());
    if (!Made || !isa<CXXConstructorDecl>(Made->Callee) ||
        !llvm::all_of(Made->Given, isIndex))
      return nullptr;
    Strides = Made->Given;
    Kind = classNameOf(Made->Site->getType());
  }
  return [&Self, Layout, Pointer, Extents, Strides, Kind] {
    Array Made = shapeFor(Self, Layout, Self.numbers(Extents));
    const Numbers Given = Self.numbers(Strides);
    Number Packed = Self.number(1);
    for (const auto [Speed, Index] :
         llvm::enumerate(fastestFirst(Layout.Runs, 2))) {
      const ArrayLayout::Dimension &Typed = Layout.Dimensions[Index];
      Axis &Each = Made.Axes[Index];
      const bool IsGiven =
          Given.size() == 2 ||
          (Given.size() == 1 &&
           Kind == (Speed == 0 ? "InnerStride" : "OuterStride"));
      if (Typed.Spaced == Spacing::Packed)
        Each.Stride = Packed;
      else if (Typed.Spaced == Spacing::Fixed)
        Each.Stride = Self.number(Typed.Stride);
      else if (IsGiven)
        Each.Stride = Speed == 0 ? Given.back() : Given.front();
      else
        Each.Stride = Self.unknown();
      Made.IsPacked &= Typed.Spaced == Spacing::Packed;
      Packed = Self.multiply(Each.Stride, Each.Extent);
    }
    return Self.wrap(Made, Pointer);
  };
}

/// Whether a `Ref` to constants refers to such an array, and makes no copy.
static bool bindsDirectly(const ArrayLayout &Ref, const ArrayLayout &Given) {
  const auto IsVector = [](const ArrayLayout &Of) {
    return Of.Dimensions[0].Extent == 1 || Of.Dimensions[1].Extent == 1;
  };
  const auto Fastest = [](const ArrayLayout &Of) {
    return Of.Dimensions[fastestFirst(Of.Runs, 2)[0]].Spaced;
  };
  return isSameType(Ref.Element, Given.Element) &&
         (IsVector(Ref) ? IsVector(Given) : Ref.Runs == Given.Runs) &&
         Fastest(Ref) == Spacing::Packed && Fastest(Given) == Spacing::Packed &&
         (IsVector(Ref) ||
          Ref.Dimensions[fastestFirst(Ref.Runs, 2)[1]].Spaced ==
              Spacing::Padded);
}

Recipe makeEigenView(Arrays &Self, const ArrayLayout &Layout, Arguments From) {
  if (Layout.Holds != Storage::Borrowed || From.empty())
    return nullptr;
  const StringRef Name = classNameOf(Layout.Class);
  if (Name == "Map" && From[0]->getType()->isPointerType())
    return makeMap(Self, Layout, From);
  const std::optional<ArrayLayout> Given =
      From.size() == 1 ? layoutIn(From[0]) : std::nullopt;
  if (!Given ||
      (Name == "Ref" && typeArgument(Layout.Class, 0).isConstQualified() &&
       !bindsDirectly(Layout, *Given)))
    return nullptr;
  // A row binds to a column.
  const auto IsTurned = [&](int Index) {
    return Layout.Dimensions[Index].Extent == 1 &&
           Given->Dimensions[Index].Extent != 1 &&
           Given->Dimensions[1 - Index].Extent == 1;
  };
  Recipe Source = Self.view(From[0]);
  if (IsTurned(0) || IsTurned(1))
    return [Source] { return transposed(Source()); };
  return Source;
}

static Numbers evaluate(Arrays &Self, const Expr *E);

/// `Zero` and the like, whose values follow the extents that the type lacks.
static Numbers evaluateFiller(Arrays &Self, const Invocation &Call) {
  const std::int64_t Rows = eigenExtent(Call.Site->getType(), 0).value_or(-1);
  const std::int64_t Columns =
      eigenExtent(Call.Site->getType(), 1).value_or(-1);
  const auto Values =
      llvm::StringSwitch<std::optional<std::size_t>>(Call.name())
          .Cases({"Zero", "Ones", "Random", "Identity"}, 0)
          .Case("Constant", 1)
          .Case("LinSpaced", 2)
          .Default(std::nullopt);
  if (!Values || Call.Given.size() < *Values)
    return {};
  Arguments Sizes = Call.Given.drop_back(*Values);
  // `LinSpaced` may be given a tag first.
  if (*Values == 2)
    Sizes = Sizes.take_back();
  if (!llvm::all_of(Sizes, isIndex) ||
      (Sizes.empty() && (Rows < 0 || Columns < 0)))
    return {};
  Numbers Extents = Self.numbers(Sizes);
  for (const Expr *E : Call.Given.take_back(*Values))
    Self.run(E);
  if (Extents.empty())
    return {Self.number(Rows), Self.number(Columns)};
  if (Extents.size() == 1)
    Extents.insert(Rows == 1 ? Extents.begin() : Extents.end(), Self.number(1));
  return Extents;
}

/// The extents of the result of an operation on matrices and numbers; empty,
/// with nothing lowered, if it is not known.
static Numbers evaluateCall(Arrays &Self, const Invocation &Call) {
  const QualType T = Call.Site->getType();
  const StringRef Result = classNameOf(T);
  const auto Given = Call.written();
  if (libraryOf(Call.Callee) != Library::Eigen ||
      isa<CXXConstructorDecl>(Call.Callee) ||
      !llvm::all_of(Given, [](const Expr *E) {
        return isMatrix(E) || E->getType()->isArithmeticType();
      }))
    return {};
  if (!Call.Object && Result == "CwiseNullaryOp")
    return evaluateFiller(Self, Call);
  const auto Matrices = llvm::count_if(Given, isMatrix);
  const bool IsProduct = Result == "Product" && Matrices == 2;
  if (Matrices == 0 ||
      (!IsProduct && !yieldsItsObject(Call.name()) &&
       !llvm::is_contained({"CwiseUnaryOp", "CwiseBinaryOp", "Transpose"},
                           Result)))
    return {};
  SmallVector<Numbers, 2> Operands;
  for (const Expr *E : Given) {
    if (isMatrix(E))
      Operands.push_back(evaluate(Self, E));
    else
      Self.run(E);
  }
  if (Call.name() == "transpose" || Call.name() == "adjoint")
    return {Operands[0][1], Operands[0][0]};
  return {Operands[0][0], Operands[IsProduct ? 1 : 0][1]};
}

/// Reads the operands of the expression, and gives its extents.
static Numbers evaluate(Arrays &Self, const Expr *E) {
  if (const Recipe View = Self.view(E)) {
    const Array Whole = View();
    Self.read(Whole);
    return {Whole.Axes[0].Extent, Whole.Axes[1].Extent};
  }
  if (const std::optional<Invocation> Call = invocationIn(Self.Code, E))
    if (Numbers Known = evaluateCall(Self, *Call); !Known.empty())
      return Known;
  Self.All.push_back(Self.Code.Values.effect(E));
  Numbers Extents;
  for (const unsigned Index : {0, 1}) {
    const std::int64_t Fixed = eigenExtent(ownTypeOf(E), Index).value_or(-1);
    Extents.push_back(Fixed < 0 ? Self.unknown() : Self.number(Fixed));
  }
  return Extents;
}

static Node *onList(Arrays &Self, Builtin Does, const Array &Of,
                    const Node *Operand = nullptr) {
  SmallVector<const Node *, 2> Given{Of.Place()};
  if (Operand)
    Given.push_back(Operand);
  return Self.Make.builtin(Does, Self.Code.TypeOf.nothing(), Given,
                           Self.Code.TypeOf.lower(Of.Element));
}

/// Gives a matrix that owns its elements that shape, and returns it as it then
/// is. It keeps its memory if the number of elements stays the same.
static Array resize(Arrays &Self, const Array &Old, Numbers Extents,
                    bool IsNew = false) {
  if (!Old.Place || Old.Layout->Holds != Storage::Unique)
    return Old;
  const ArrayLayout &Layout = *Old.Layout;
  if (Old.IsTransposed)
    std::ranges::reverse(Extents);
  // A vector takes the length of a row or a column alike.
  if (Extents.size() == 2 &&
      (Layout.Dimensions[0].Extent == 1 || Layout.Dimensions[1].Extent == 1))
    Extents = {Self.multiply(Extents[0], Extents[1])};
  for (Number &Each : Extents)
    Each = Self.keep(Each);
  const Array Shape = shapeFor(Self, Layout, Extents);
  Builder &Make = Self.Make;
  Number Size = Self.size(Shape);
  if (IsNew)
    Self.All.push_back(onList(Self, Builtin::ListCreate, Old));
  else
    Self.when(
        Self.certainly(Make.compare(Operator::NotEqual, Self.size(Old), Size)),
        [&] {
          Self.All.push_back(spelled(Make.builtin(
              Builtin::Reallocate, Old.First->Ty, {Old.First, Make.size(0)})));
          Self.All.push_back(onList(Self, Builtin::ListCreate, Old));
        });
  if (!Extents.empty())
    Self.All.push_back(spelled(onList(Self, Builtin::ListResize, Old, Size)));
  Self.store(Old.Place, Layout, Shape);
  return Self.load(Old.Place, Layout);
}

/// Whether a matrix that owns its elements takes over those of `E`.
static bool isMovedFrom(const Expr *E, const ArrayLayout &To) {
  return To.Holds == Storage::Unique && E->isXValue() &&
         !E->getType().isConstQualified() && isSameType(E->getType(), To.Class);
}

/// A move exchanges the two, so the source frees the old elements.
static void exchange(Arrays &Self, const Array &To, Array From) {
  Array Old = To;
  for (Axis &Each : llvm::concat<Axis>(Old.Axes, From.Axes))
    Each.Extent = Self.keep(Each.Extent);
  Self.All.push_back(
      spelled(onList(Self, Builtin::ListSwap, To, From.Place())));
  Self.store(To.Place, *To.Layout, From);
  Self.store(From.Place, *From.Layout, Old);
}

Node *constructMatrix(Arrays &Self, Saved Place, const ArrayLayout &Layout,
                      Arguments From) {
  const Array Made = Self.load(Place, Layout);
  const bool IsCopy = From.size() == 1 && isMatrix(From[0]);
  const bool IsFixed = Layout.Holds == Storage::Inline;
  Numbers Extents;
  if (IsCopy && isMovedFrom(From[0], Layout)) {
    const Array Source = Self.view(From[0])();
    exchange(Self, resize(Self, Made, {}, /*IsNew=*/true), Source);
    return Self.finish();
  }
  if (IsCopy) {
    Extents = evaluate(Self, From[0]);
  } else if (IsFixed && llvm::all_of(From, [](const Expr *E) {
               return E->getType()->isArithmeticType();
             })) {
    for (const Expr *E : From)
      Self.run(E);
  } else if (From.size() <= 2 && llvm::all_of(From, isIndex)) {
    Extents = Self.numbers(From);
  } else {
    return nullptr;
  }
  if (IsFixed)
    Self.write(Made);
  resize(Self, Made, Extents, /*IsNew=*/true);
  return Self.finish();
}

static Node *assignMatrix(Arrays &Self, const Invocation &Call,
                          const Recipe &Object) {
  const Expr *Source = Call.Given[0];
  const OverloadedOperatorKind Op = Call.op();
  // A product in place may change the shape.
  if (isMatrix(Source)
          ? Op == OO_StarEqual && classNameOf(Call.objectType()) == "MatrixBase"
          : !Source->getType()->isArithmeticType())
    return nullptr;
  if (const std::optional<ArrayLayout> Layout =
          arrayLayoutOf(ownTypeOf(Call.Object));
      Op == OO_Equal && Layout && isMovedFrom(Source, *Layout)) {
    const Array From = Self.view(Source)();
    const Array To = Object();
    exchange(Self, To, From);
    return Self.finishChange(Call, To);
  }
  Numbers Extents;
  if (isMatrix(Source))
    Extents = evaluate(Self, Source);
  else
    Self.run(Source);
  const Array To = Object();
  Self.write(Op == OO_Equal && !Extents.empty() ? resize(Self, To, Extents)
                                                : To);
  return Self.finishChange(Call, To);
}

/// `resize`, `setZero` and the like, whose first arguments may be a new shape.
static Node *resizeOrFill(Arrays &Self, const Invocation &Call,
                          const Recipe &Object) {
  const StringRef Name = Call.name();
  const Arguments Given = writtenArguments(Call);
  const bool Resizes = Name == "resize" || Name == "conservativeResize";
  const auto Values =
      llvm::StringSwitch<std::optional<std::size_t>>(Name)
          .Cases({"setZero", "setOnes", "setRandom", "setIdentity", "normalize",
                  "resize", "conservativeResize"},
                 0)
          .Cases({"setConstant", "fill"}, 1)
          .Case("setLinSpaced", 2)
          .Default(std::nullopt);
  if (!Values || Given.size() < *Values ||
      !llvm::all_of(Given.drop_back(*Values), isIndex))
    return nullptr;
  Array Whole = Object();
  Numbers Extents;
  for (const auto [Index, E] : llvm::enumerate(Given.drop_back(*Values)))
    Extents.push_back(isNoChange(E) ? Whole.Axes[Index].Extent
                                    : Self.number(E));
  for (const Expr *E : Given.take_back(*Values))
    Self.run(E);
  if (!Extents.empty())
    Whole = resize(Self, Whole, Extents);
  if (!Resizes)
    Self.write(Whole);
  return Self.finishChange(Call, Whole);
}

static Node *access(Arrays &Self, const Invocation &Call,
                    const Recipe &Object) {
  const StringRef Name = Call.name();
  const std::size_t Letter =
      Name.size() == 1 ? StringRef("xyzw").find(Name[0]) : StringRef::npos;
  if ((Letter == StringRef::npos && Call.op() != OO_Call &&
       Call.op() != OO_Subscript && Name != "coeff" && Name != "coeffRef") ||
      Call.Result || !llvm::all_of(Call.Given, isIndex))
    return nullptr;
  const Array Whole = Object();
  Numbers Indices = Self.numbers(Call.Given);
  if (Indices.empty())
    Indices.push_back(Self.number(static_cast<std::int64_t>(Letter)));
  if (Indices.size() == 2)
    return Self.finishAt(Call, Self.element(Whole, Indices));
  // One index runs along a vector, or through a matrix as it is stored.
  unsigned Along = fastestFirst(Whole.Runs, 2)[0];
  if (isFixedAtOne(Whole.Axes[Along]))
    Along = 1 - Along;
  return Self.finishAt(
      Call,
      Self.advance(Whole, Self.multiply(Indices[0], Whole.Axes[Along].Stride)));
}

static Node *measure(Arrays &Self, const Invocation &Call,
                     const Recipe &Object) {
  const StringRef Name = Call.name();
  if (!Call.Given.empty() ||
      !llvm::is_contained({"data", "size", "rows", "cols", "rowStride",
                           "colStride", "innerStride", "outerStride"},
                          Name))
    return nullptr;
  const Array Whole = Object();
  if (Name == "data")
    return Self.finish(Self.data(Whole, Call));
  if (Name == "size")
    return Self.finishWith(Call, Self.size(Whole));
  if (Name == "rows" || Name == "cols")
    return Self.finishWith(Call, Whole.Axes[Name == "cols"].Extent);
  // The inner dimension of a vector is the one that it runs along.
  const QualType T = ownTypeOf(Call.Object);
  const bool IsVector = eigenExtent(T, 0) == 1 || eigenExtent(T, 1) == 1;
  const unsigned Inner =
      IsVector ? eigenExtent(T, 1) != 1 : fastestFirst(Whole.Runs, 2)[0];
  unsigned Index = Name == "innerStride" ? Inner : 1 - Inner;
  if (Name == "rowStride" || Name == "colStride")
    Index = Name == "colStride";
  return IsVector && Index != Inner
             ? Self.Code.Calls.unknownResult(Call, Self.All)
             : Self.finishWith(Call, Whole.Axes[Index].Stride);
}

Node *callEigen(Arrays &Self, const Invocation &Call) {
  if (!Call.Object)
    return nullptr;
  const StringRef Name = Call.name();
  if (Call.Site->isGLValue() && (yieldsItsObject(Name) || Name == "eval") &&
      layoutIn(Call.Object))
    return Self.Make.convert(Self.Code.Calls.object(Call),
                             Self.Code.Values.resultType(Call.Site));
  if (const auto Layout = Name == "eval" && Call.Result
                              ? arrayLayoutOf(Call.Site->getType())
                              : std::nullopt)
    return constructMatrix(Self, Call.Result, *Layout, Call.Object);

  if (const Recipe Object = Self.view(Call.Object)) {
    if (llvm::is_contained({OO_Equal, OO_PlusEqual, OO_MinusEqual, OO_StarEqual,
                            OO_SlashEqual, OO_LessLess},
                           Call.op()))
      return assignMatrix(Self, Call, Object);
    for (const auto Model : {measure, access, resizeOrFill})
      if (Node *Result = Model(Self, Call, Object))
        return Result;
  }
  // A reduction, such as `sum`, `norm` or `dot`.
  const auto Given = Call.written();
  if (!Call.Site->getType()->isRealFloatingType() || !Call.Site->isPRValue() ||
      !cast<CXXMethodDecl>(Call.Callee)->isConst() || Call.op() != OO_None ||
      !llvm::all_of(Given, isMatrix))
    return nullptr;
  for (const Expr *E : Given)
    evaluate(Self, E);
  return Self.Code.Calls.unknownResult(Call, Self.All);
}

} // namespace mpitidy::frontend::library
