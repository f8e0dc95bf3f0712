// `std::mdspan`, with its extents and mappings, and the methods that
// `Kokkos::View` has in common with it.

#include "lib/frontend/clang/lowering/Memory.h"
#include "lib/frontend/clang/lowering/Places.h"
#include "lib/frontend/clang/lowering/Values.h"
#include "lib/frontend/clang/models/Strided.h"

#include "llvm/ADT/SmallVectorExtras.h"

using namespace clang;

namespace mpitidy::frontend::library {

using ir::Node;
using ir::Operator;
using Storage = ArrayLayout::Storage;

Recipe deriveMdspan(Arrays &Self, const Invocation &Call) {
  if (!Call.Object)
    return Call.Given.empty()
               ? nullptr
               : Self.subview(Call.Given[0], Call.Given.drop_front());
  if (Call.name() != "extents" && Call.name() != "mapping")
    return nullptr;
  return [Whole = Self.view(Call.Object)] {
    Array Shape = Whole();
    Shape.Place = {};
    return Shape;
  };
}

/// The length of an `array` or a `span` of integers, if its type gives that.
static std::optional<std::int64_t> countOfNumbers(const Expr *E) {
  const QualType T = E->getType();
  return isContiguous(T) && !isList(T) && elementOf(T)->isIntegerType()
             ? fixedLength(T)
             : std::nullopt;
}

static Numbers numbersIn(Arrays &Self, const Expr *E) {
  Body &Code = Self.Code;
  const QualType Element = elementOf(E->getType());
  const Saved Range = Self.Make.share(Code.Places.address(E), Self.All);
  Numbers All;
  for (const std::int64_t Index : llvm::seq(*countOfNumbers(E))) {
    Node *At = Code.Memory.advance(firstOf(Code, Range(), E->getType()),
                                   Self.Make.size(Index), Element);
    All.push_back(
        Self.Make.convert(Self.Make.load(At, Code.TypeOf.lower(Element)),
                          Code.TypeOf.difference()));
  }
  return All;
}

/// The arguments are extents in any form, or a mapping, or extents and strides.
static Recipe makeShape(Arrays &Self, const ArrayLayout &Layout,
                        Arguments From) {
  if (llvm::all_of(From, isIndex))
    return [&Self, Layout, From] {
      return Self.shape(Layout, Self.numbers(From));
    };
  if (From.size() == 1 && countOfNumbers(From[0]))
    return [&Self, Layout, From] {
      return Self.shape(Layout, numbersIn(Self, From[0]));
    };
  const std::optional<ArrayLayout> Given = layoutIn(From[0]);
  const auto Rank = std::ssize(Layout.Dimensions);
  if (!Given || std::ssize(Given->Dimensions) != Rank || From.size() > 2 ||
      (From.size() == 2 && countOfNumbers(From[1]) != Rank))
    return nullptr;
  return [&Self, Layout, From, Source = Self.view(From[0]),
          HasStrides = classNameOf(Given->Class) != "extents"] {
    Array Shape = Source();
    Shape.Element = Layout.Element;
    if (HasStrides)
      return Shape;
    Shape = Self.shape(Layout, llvm::map_to_vector(Shape.Axes, [](Axis &Each) {
                         return Each.Extent;
                       }));
    if (From.size() == 2) {
      Shape.IsPacked = false;
      for (auto [Each, Stride] :
           llvm::zip_equal(Shape.Axes, numbersIn(Self, From[1])))
        Each.Stride = Stride;
    }
    return Shape;
  };
}

Recipe makeMdspan(Arrays &Self, const ArrayLayout &Layout, Arguments From) {
  const bool HasPointer = !From.empty() && Layout.Holds != Storage::None &&
                          (From[0]->getType()->isPointerType() ||
                           From[0]->getType()->isArrayType());
  Recipe Shape = makeShape(Self, Layout, From.drop_front(HasPointer));
  if (!Shape || !HasPointer)
    return Shape;
  return [&Self, Shape, From] { return Self.wrap(Shape(), From[0]); };
}

/// The dimension that `extent(1)` or `stride_1()` asks about.
static std::optional<std::size_t> axisIn(const Body &Code,
                                         const Invocation &Call) {
  std::size_t Index = 0;
  if (Call.Given.empty())
    return Call.name().rsplit('_').second.getAsInteger(10, Index)
               ? std::nullopt
               : std::optional(Index);
  Expr::EvalResult Known;
  if (Call.Given[0]->isValueDependent() ||
      !Call.Given[0]->EvaluateAsInt(Known, Code.Context))
    return std::nullopt;
  return Known.Val.getInt().getLimitedValue();
}

/// Answers a question about the array with a number; null if it is not known.
static Number ask(Arrays &Self, const Invocation &Call, const Array &Of) {
  const StringRef Name = Call.name();
  Builder &Make = Self.Make;
  if (Name == "size")
    return Self.size(Of);
  if (Name == "empty")
    return Make.compare(Operator::Equal, Self.size(Of), Make.integer(0));
  if (Name == "required_span_size")
    return Self.span(Of);
  if (Name.starts_with("extent") || Name.starts_with("stride")) {
    const std::optional<std::size_t> Index = axisIn(Self.Code, Call);
    if (!Index || *Index >= Of.Axes.size())
      return Index && Name.starts_with("extent") ? Make.integer(1) : nullptr;
    return Name.starts_with("extent") ? Of.Axes[*Index].Extent
                                      : Of.Axes[*Index].Stride;
  }
  if (!Of.First || Of.Element.isNull())
    return nullptr;
  if (Name == "span_is_contiguous" || Name == "is_exhaustive")
    return Self.hasNoGaps(Of);
  const auto Choose = [&](const Node *Condition, Number Then, Number Else) {
    return Make.make(ir::NodeKind::If, Then->Ty, {Condition, Then, Else});
  };
  const Node *Unknown = Make.unknown(Self.Code.TypeOf.difference());
  // Versions of Kokkos differ in whether a span has the gap at its end.
  if (Name == "span")
    return Choose(Self.certainly(Self.hasNoGaps(Of)), Self.size(Of), Unknown);
  const Node *IsSet =
      Make.compare(Operator::NotEqual, Of.First, Make.zero(Of.First->Ty));
  if (Name == "is_allocated")
    return IsSet;
  if (Name == "use_count")
    return Choose(
        Self.certainly(Make.make(ir::NodeKind::Not, IsSet->Ty, IsSet)),
        Make.integer(0), Unknown);
  return nullptr;
}

Node *callViewMethod(Arrays &Self, const Invocation &Call) {
  const ArrayLayout Layout = *layoutIn(Call.Object);
  const Arguments Given = writtenArguments(Call);
  const StringRef Name = Call.name();
  const Recipe Object = Self.view(Call.Object);
  if (Call.op() == OO_Equal) {
    const std::optional<ArrayLayout> Other = layoutIn(Given[0]);
    if (!Other || Other->Dimensions.size() != Layout.Dimensions.size() ||
        Call.Object->IgnoreImpCasts()->isXValue())
      return nullptr;
    const Array From = Self.viewOrNew(Given[0])();
    const Array To = Object();
    Self.assign(To, From);
    return Self.finishChange(Call, To);
  }
  if (!cast<CXXMethodDecl>(Call.Callee)->isConst() ||
      !llvm::all_of(Given, isIndex))
    return nullptr;
  if (Layout.Holds != Storage::None) {
    if (Name == "data" && Call.Site->isPRValue())
      return Self.finish(Self.data(Object(), Call));
    if (Call.op() == OO_Call || Call.op() == OO_Subscript || Name == "access") {
      if (!Call.Site->isGLValue() || Given.size() < Layout.Dimensions.size())
        return nullptr;
      const Array Whole = Object();
      return Self.finishAt(Call, Self.element(Whole, Self.numbers(Given)));
    }
  }
  const QualType Result = Call.Site->getType();
  if (!Call.Site->isPRValue() ||
      (!Result->isIntegerType() && classify(Result) != StdClass::String))
    return nullptr;
  const Array Whole = Object();
  for (const Expr *E : Given)
    Self.run(E);
  Number Answer = Call.Result ? nullptr : ask(Self, Call, Whole);
  return Answer ? Self.finishWith(Call, Answer)
                : Self.Code.Calls.unknownResult(Call, Self.All);
}

Node *dataHandle(Body &Code, const CallExpr *E) {
  const std::optional<Invocation> Call = invocationIn(Code, E);
  if (!Call || !Call->Object || Call->name() != "data_handle" ||
      !E->getType()->isPointerType() || !layoutIn(Call->Object))
    return nullptr;
  Arrays Self(Code);
  return Self.finish(Self.data(Self.view(Call->Object)(), *Call));
}

} // namespace mpitidy::frontend::library
