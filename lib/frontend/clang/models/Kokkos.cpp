// `Kokkos::View`, and the functions that make, copy and resize one.

#include "lib/frontend/clang/lowering/Values.h"
#include "lib/frontend/clang/models/Strided.h"

using namespace clang;

namespace mpitidy::frontend::library {

using ir::Node;
using ir::Operator;
using Order = ArrayLayout::Order;
using Storage = ArrayLayout::Storage;

static bool isView(const Expr *E) {
  const std::optional<ArrayLayout> Layout =
      E->getType()->isPointerType() ? std::nullopt : layoutIn(E);
  return Layout && Layout->Is == ArrayLayout::Family::View;
}

static Numbers extentsOf(const Array &Of) {
  Numbers All;
  for (const Axis &Each : Of.Axes)
    All.push_back(Each.Extent);
  return All;
}

Recipe deriveKokkos(Arrays &Self, const Invocation &Call) {
  if (Call.Object || Call.name() != "subview" || Call.Given.empty())
    return nullptr;
  return Self.subview(Call.Given[0], Call.Given.drop_front());
}

/// The arguments are extents, or a layout that is made from numbers in place.
static Recipe makeShape(Arrays &Self, const ArrayLayout &Layout,
                        Arguments From) {
  const std::size_t Rank = Layout.Dimensions.size();
  const bool IsStrided = Layout.Runs == Order::Unknown && Rank > 0;
  if (From.size() == 1 && !isIndex(From[0])) {
    const std::optional<Invocation> Made = invocationIn(Self.Code, From[0]);
    if (!Made || !isa<CXXConstructorDecl>(Made->Callee) ||
        !classNameOf(Made->Site->getType()).starts_with("Layout"))
      return nullptr;
    From = writtenArguments(*Made);
  }
  const auto Dynamic = llvm::count_if(
      Layout.Dimensions, [](const auto &Each) { return Each.Extent < 0; });
  if (!llvm::all_of(From, isIndex) || std::ssize(From) < Dynamic ||
      (IsStrided && From.size() != 2 * Rank))
    return nullptr;
  return [&Self, Layout, From, IsStrided] {
    const Numbers Given = Self.numbers(From);
    Array Shape = Self.shape(Layout, Given);
    if (IsStrided) {
      Shape.IsPacked = false;
      for (auto [Index, Each] : llvm::enumerate(Shape.Axes))
        Each = {Given[2 * Index], Given[(2 * Index) + 1]};
    }
    return Shape;
  };
}

/// Whether `E` is a label, or properties that ask for new, unpadded memory.
static bool asksForMemory(const Expr *E, QualType Element) {
  const QualType T = E->getType();
  if (isa<StringLiteral>(E->IgnoreParenImpCasts()) ||
      classify(T) == StdClass::String)
    return true;
  if (T->isPointerType() || T->isArrayType())
    return elementOf(T)->isCharType() && !Element->isCharType();
  return (classNameOf(T) == "ViewCtorProp" ||
          classNameOf(T) == "ViewAllocateWithoutInitializing") &&
         llvm::none_of(
             templateArgumentsOf(T), [](const TemplateArgument &Each) {
               return Each.getKind() != TemplateArgument::Type ||
                      Each.getAsType()->isPointerType() ||
                      classNameOf(Each.getAsType()) == "AllowPadding_t";
             });
}

Recipe makeKokkos(Arrays &Self, const ArrayLayout &Layout, Arguments From,
                  bool MayAllocate) {
  if (From.empty())
    return [&Self, Layout] { return Self.shape(Layout, {}); };
  const Expr *First = From.consume_front();
  if (isView(First)) {
    const auto Rank = From.empty() ? std::ssize(layoutIn(First)->Dimensions)
                                   : llvm::count_if(From, std::not_fn(isIndex));
    if (Rank != std::ssize(Layout.Dimensions))
      return nullptr;
    return From.empty() ? Self.view(First) : Self.subview(First, From);
  }
  const Recipe Shape = makeShape(Self, Layout, From);
  if (!Shape)
    return nullptr;
  if (asksForMemory(First, Layout.Element)) {
    if (!MayAllocate || Layout.Holds != Storage::Shared)
      return nullptr;
    return [&Self, Shape, First] {
      Self.run(First);
      return Self.allocate(Shape());
    };
  }
  if (!First->getType()->isPointerType() && !First->getType()->isArrayType())
    return nullptr;
  return [&Self, Shape, First] { return Self.wrap(Shape(), First); };
}

/// The one view among the arguments, after which `Rest` follows. Those before
/// it name spaces and properties.
static const Expr *findView(const Invocation &Call, Arguments &Before,
                            Arguments &Rest) {
  const Arguments Given = writtenArguments(Call);
  Before = Given.take_until(isView);
  Rest = Given.drop_front(Before.size());
  return Rest.empty() ? nullptr : Rest.consume_front();
}

static Node *mirror(Arrays &Self, const Invocation &Call) {
  Arguments Before;
  Arguments Rest;
  const Expr *Source = findView(Call, Before, Rest);
  const std::optional<ArrayLayout> To = arrayLayoutOf(Call.Site->getType());
  if (!Source || !To || !Call.Result)
    return nullptr;
  const ArrayLayout From = *layoutIn(Source);
  const QualType Space = memberType(To->Class, "memory_space");
  const bool IsAlias =
      Call.name() != "create_mirror" &&
      Space == memberType(From.Class, "memory_space") &&
      To->Element.getCanonicalType() == From.Element.getCanonicalType();
  if (Space.isNull() || To->Dimensions.size() != From.Dimensions.size() ||
      (!IsAlias &&
       (To->Holds != Storage::Shared || To->Runs == Order::Unknown)))
    return nullptr;
  for (const Expr *E : llvm::concat<const Expr *const>(Before, Rest))
    Self.run(E);
  const Array Original = Self.view(Source)();
  if (!IsAlias && Call.name().ends_with("_and_copy"))
    Self.read(Original);
  Self.store(Call.Result, *To,
             IsAlias ? Original
                     : Self.allocate(Self.shape(*To, extentsOf(Original))));
  if (Call.name().ends_with("_and_copy"))
    Self.enterLibrary(Call);
  return Self.finish();
}

static Node *deepCopy(Arrays &Self, const Invocation &Call) {
  const Arguments Given = writtenArguments(Call);
  if (Given.size() < 2 || !isView(Given[Given.size() - 2]))
    return nullptr;
  const Expr *Source = Given.back();
  if (!isView(Source) && !Source->getType()->isArithmeticType())
    return nullptr;
  for (const Expr *E : Given.drop_back(2))
    Self.run(E);
  const Array To = Self.view(Given[Given.size() - 2])();
  if (!isView(Source)) {
    Self.run(Source);
    Self.write(To);
  } else {
    // Kokkos copies nothing between a view and a mirror that is the same view.
    const Array From = Self.view(Source)();
    Builder &Make = Self.Make;
    Self.when(
        Self.certainly(Make.compare(Operator::NotEqual, To.First, From.First)),
        [&] {
          Self.read(From);
          Self.write(To);
        });
    Node *IsSame =
        Self.certainly(Make.compare(Operator::Equal, To.First, From.First));
    Self.when(Make.make(ir::NodeKind::Not, IsSame->Ty, {IsSame}), [&] {
      Self.All.push_back(Make.builtin(ir::Builtin::Forget,
                                      Self.Code.TypeOf.nothing(), {To.First}));
    });
  }
  Self.enterLibrary(Call);
  return Self.finish();
}

/// A view keeps its memory if its extents stay the same.
static Node *resize(Arrays &Self, const Invocation &Call) {
  Arguments Before;
  Arguments Rest;
  const Expr *Target = findView(Call, Before, Rest);
  const std::optional<ArrayLayout> Layout =
      Target ? layoutIn(Target) : std::nullopt;
  const Recipe Shape = Layout && Layout->Holds == Storage::Shared &&
                               Layout->Runs != Order::Unknown
                           ? makeShape(Self, *Layout, Rest)
                           : nullptr;
  if (!Shape)
    return nullptr;
  for (const Expr *E : Before)
    Self.run(E);
  Builder &Make = Self.Make;
  const ir::Type *Truth = Self.Code.TypeOf.boolean();
  const Array Old = Self.view(Target)();
  const Array New = Shape();
  const Node *Differs = Make.integer(0, Truth);
  const Node *MayDiffer = Differs;
  for (const auto [Was, Is] : llvm::zip_equal(Old.Axes, New.Axes)) {
    const Node *IsSame =
        Self.certainly(Make.compare(Operator::Equal, Was.Extent, Is.Extent));
    Differs = Make.binary(
        Operator::BitOr, Differs,
        Self.certainly(Make.compare(Operator::NotEqual, Was.Extent, Is.Extent)),
        Truth);
    MayDiffer = Make.binary(Operator::BitOr, MayDiffer,
                            Make.make(ir::NodeKind::Not, Truth, IsSame), Truth);
  }
  Self.All.push_back(Make.builtin(ir::Builtin::Forget,
                                  Self.Code.TypeOf.nothing(), {Old.First}));
  Self.when(Make.copy(MayDiffer), [&] {
    // If it may keep the old memory, no other view is the last to own that.
    Self.when(Make.make(ir::NodeKind::Not, Truth, Differs), [&] {
      Self.All.push_back(Make.unknown(Old.Owner->Ty, {Old.Owner}));
    });
    Self.assign(Old, Self.allocate(New));
  });
  Self.enterLibrary(Call);
  return Self.finish();
}

Node *callKokkos(Arrays &Self, const Invocation &Call) {
  const StringRef Name = Call.name();
  if (Call.Object)
    return callRange(Self.Code, Call);
  if (Name.starts_with("parallel_"))
    return callKernel(Self, Call);
  if (Name.starts_with("create_mirror"))
    return mirror(Self, Call);
  if (Name == "deep_copy")
    return deepCopy(Self, Call);
  if (Name == "resize" || Name == "realloc")
    return resize(Self, Call);
  if (Name == "make_pair" && Call.Result)
    return constructPair(Self.Code, Call.Result, Call.Site->getType(),
                         Call.Given);
  return nullptr;
}

} // namespace mpitidy::frontend::library
