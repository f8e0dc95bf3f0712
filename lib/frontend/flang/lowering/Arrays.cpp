#include "lib/frontend/flang/lowering/Arrays.h"

#include "lib/frontend/flang/lowering/Assignments.h"
#include "lib/frontend/flang/lowering/Escapes.h"
#include "lib/frontend/flang/lowering/Geometry.h"
#include "lib/frontend/flang/lowering/Places.h"
#include "lib/frontend/flang/lowering/Statements.h"
#include "lib/frontend/flang/lowering/Values.h"

namespace mpitidy::fortran {

using ir::Builtin;
using ir::NodeKind;
using ir::Operator;

static llvm::ArrayRef<const Expr *> itemsOf(const Expr &Loop) {
  return llvm::ArrayRef(Loop.Operands).drop_front(4);
}

static bool isCountable(const Expr *Item) {
  if (Item->is(ExprKind::ImpliedDo))
    return llvm::all_of(itemsOf(*Item),
                        [](const Expr *Each) { return Each->Rank == 0; });
  return Item->Rank == 0 || (Item->Rank == 1 && Item->isDesignator());
}

bool isElementwise(const Expr &Source) {
  if (Source.Rank == 0)
    return Source.Ty.isIntegral();
  if (Source.Rank > 1 || !Source.Ty.isIntegral() || !hasNoCall(&Source))
    return false;
  if (Source.is(ExprKind::Constructor))
    return llvm::all_of(Source.Operands, isCountable);
  if (Source.is(ExprKind::Binary) || Source.is(ExprKind::Parentheses))
    return llvm::all_of(Source.Operands,
                        [](const Expr *Each) { return isElementwise(*Each); });
  return Source.isDesignator();
}

Value ArrayLowering::constructorCount(const Expr &Constructor) {
  Value Total = Make.integer(0);
  for (const Expr *Each : Constructor.Operands) {
    Value Count = Make.integer(1);
    if (Each->is(ExprKind::ImpliedDo)) {
      Value Step = Each->Operands[3] ? Code.Values.value(Each->operand(3))
                                     : Make.integer(1);
      Value Span =
          Make.compute(Operator::Subtract, Code.Values.value(Each->operand(2)),
                       Code.Values.value(Each->operand(1)));
      Value Trips = Make.compute(Operator::Divide,
                                 Make.compute(Operator::Add, Span, Step), Step);
      Count =
          Make.compute(Operator::Multiply,
                       Make.compute(Operator::Maximum, Trips, Make.integer(0)),
                       std::ssize(itemsOf(*Each)));
    } else if (Each->Rank > 0) {
      llvm::SmallVector<Value, 3> Counts = countsOf(*Each);
      Count = Counts.empty() ? Make.unknown(Types.Index) : Counts.front();
    }
    Total = Make.compute(Operator::Add, Total, Count);
  }
  return Total;
}

/// The list of scalars in `reshape(a, [m, n])`, or null.
static const Expr *shapeGivenTo(const Expr &Source) {
  if (!Source.is(ExprKind::Intrinsic) || Source.Name != "reshape" ||
      Source.Operands.size() != 2)
    return nullptr;
  const Expr &Shape = Source.operand(1);
  bool IsList = Shape.is(ExprKind::Constructor) && Shape.Keyword != "source" &&
                std::ssize(Shape.Operands) == Source.Rank &&
                llvm::all_of(Shape.Operands,
                             [](const Expr *Each) { return Each->Rank == 0; });
  return IsList ? &Shape : nullptr;
}

llvm::SmallVector<Value, 3> ArrayLowering::countsOf(const Expr &Source) {
  llvm::SmallVector<Value, 3> Counts;
  if (Source.Rank == 0 || Source.Ty.is(Category::Unknown) ||
      !hasNoCall(&Source))
    return Counts;
  if (Source.isDesignator()) {
    for (const Axis &Each : Code.Places.place(Source).shape())
      Counts.push_back(Code.Geometry.countOf(Each));
  } else if (Source.is(ExprKind::Constructor)) {
    if (llvm::all_of(Source.Operands, isCountable))
      Counts.push_back(constructorCount(Source));
  } else if (const Expr *Shape = shapeGivenTo(Source)) {
    for (const Expr *Each : Shape->Operands)
      Counts.push_back(Code.Values.value(*Each));
  } else if (Source.is(ExprKind::Intrinsic) && Source.Name == "transpose" &&
             Source.Operands.size() == 1) {
    Counts = countsOf(Source.operand(0));
    std::ranges::reverse(Counts);
  } else if (isElemental(Source)) {
    for (const Expr *Each : Source.Operands)
      if (Counts.empty())
        Counts = countsOf(*Each);
  }
  return Counts;
}

Elements ArrayLowering::elementsOf(const Expr &Source) {
  const ir::Type *Ty = Layouts.scalar(Source.Ty);
  if (Source.Rank == 0)
    return
        [Same = Make.save(Code.Values.value(Source))](Value) { return Same; };
  if (Source.is(ExprKind::Parentheses))
    return elementsOf(Source.operand(0));
  if (Source.is(ExprKind::Binary))
    return [this, Ty, Op = Source.Op, Left = elementsOf(Source.operand(0)),
            Right = elementsOf(Source.operand(1))](Value At) {
      return Make.binary(Op, Left(At), Right(At), Ty);
    };
  return [this, Ty, From = materialize(Source)](Value At) {
    return From.Address ? Make.load(Code.Geometry.elementAt(From, At), Ty)
                        : Make.unknown(Ty);
  };
}

void ArrayLowering::construct(const Place &Target, const Expr &Constructor) {
  const ir::Type *Ty = Layouts.scalar(Target.Ty);
  auto Put = [&](Value At, Value Item) {
    ir::Node *Made = Make.store(Code.Geometry.elementAt(Target, At), Item, Ty);
    Made->Implicit = false;
    Make.emit(Made);
  };
  if (llvm::all_of(Constructor.Operands,
                   [](const Expr *Each) { return Each->Rank == 0; })) {
    for (auto [Index, Each] : llvm::enumerate(Constructor.Operands))
      Put(Make.integer(static_cast<std::int64_t>(Index)),
          Code.Values.valueAs(*Each, Target.Ty));
    return;
  }
  Value Filled = Make.temporary(Make.integer(0));
  auto Append = [&](Value Item) {
    Put(Make.load(Filled, Types.Index), Item);
    Make.emit(Make.update(Filled, Operator::Add, Make.integer(1), Types.Index));
  };
  for (const Expr *Each : Constructor.Operands) {
    if (Each->is(ExprKind::ImpliedDo)) {
      Code.Statements.countedLoop(Each->Operands, [&] {
        for (const Expr *Item : itemsOf(*Each))
          Append(Code.Values.valueAs(*Item, Target.Ty));
      });
    } else if (Each->Rank == 0) {
      Append(Code.Values.valueAs(*Each, Target.Ty));
    } else {
      llvm::SmallVector<Value, 3> Counts = countsOf(*Each);
      Elements Items = elementsOf(*Each);
      Make.repeat(Counts.empty() ? Make.unknown(Types.Index) : Counts.front(),
                  [&](Value At) { Append(Items(At)); });
    }
  }
}

/// The result of an intrinsic such as `trim` or `pack` is a new object of
/// unknown size. Any other function may return a pointer.
Place ArrayLowering::unknownResult(const Expr &Source) {
  Place Made{.Ty = Source.Ty};
  Code.Values.evaluate(Source);
  if (!Source.is(ExprKind::Intrinsic) || Source.Name == "null")
    return Made;
  const ir::Type *Element = Layouts.element(Source.Ty);
  if (Source.Ty.is(Category::Character))
    Made.Length = Make.save(Make.unknown(Types.Index));
  for (int Each = 0; Each < Source.Rank; ++Each)
    Made.Axes.push_back(
        {Make.integer(1), Make.save(Make.unknown(Types.Index))});
  Code.Geometry.setStrides(Made);
  Made.Address = Made.Root =
      Make.save(Make.builtin(Builtin::Allocate, Types.pointerTo(Element),
                             {Make.unknown(Types.Index)}, Element));
  return Made;
}

Place ArrayLowering::materialize(const Expr &Source) {
  if (Source.isDesignator())
    return Code.Places.place(Source);
  Place Made{.Ty = Source.Ty};
  const ir::Type *Element = Layouts.element(Source.Ty);
  llvm::SmallVector<Value, 3> Counts = countsOf(Source);
  if (Source.is(ExprKind::Text) && Source.Ty.is(Category::Character)) {
    ir::Node *Text = Make.make(NodeKind::String, Types.pointerTo(Element));
    Text->Name = Source.Name;
    Text->setSize(std::ssize(Source.Name));
    Made.Address = Made.Root = Text;
    Made.Length = Make.integer(Text->size());
  } else if (Element->Size == 0 || Source.Ty.is(Category::Character) ||
             std::ssize(Counts) != Source.Rank) {
    // A value that is not followed may hold handles, or point to anything.
    if (Source.Ty.isFloating() || Source.Ty.is(Category::Character))
      return unknownResult(Source);
    if (Value Reached = Code.Escapes.reachableThrough(Source))
      Code.Escapes.escape(Reached);
  } else if (Counts.empty()) {
    const ir::Variable *Copy = Make.local(Element);
    Make.emit(Make.lifetime(NodeKind::Declare, Copy));
    Made.Address = Made.Root = Make.address(Copy);
    Code.Assignments.assign(Made, Source, nullptr);
  } else {
    for (Value Each : Counts)
      Made.Axes.push_back({Make.integer(1), Make.save(Each)});
    Code.Geometry.setStrides(Made);
    Made.Address = Made.Root = Make.save(Make.builtin(
        Builtin::Allocate, Types.pointerTo(Element),
        {Make.compute(Operator::Multiply, Code.Geometry.elementCount(Made),
                      Element->Size)},
        Element));
    Code.Assignments.assign(Made, Source, nullptr);
  }
  return Made;
}

} // namespace mpitidy::fortran
