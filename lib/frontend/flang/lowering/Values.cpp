// Scalar expressions and intrinsic functions.

#include "lib/frontend/flang/bindings/Bindings.h"
#include "lib/frontend/flang/lowering/Body.h"

#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/SaveAndRestore.h"

namespace mpitidy::fortran {

using ir::Builtin;
using ir::NodeKind;
using ir::Operator;

/// What has no type may yet be used as an integer or as a condition.
const ir::Type *Body::scalarType(const Type &Of) {
  return Of.isIntegral() || Of.isFloating() ? Shapes.element(Of)
                                            : Shapes.integer(4);
}

bool Body::hasSize(const Type &Of) {
  return Shapes.element(Of)->Size > 0 && !Of.IsPolymorphic;
}

Value Body::value(const Expr &Source) {
  if (!Source.Where)
    return compute(Source);
  llvm::SaveAndRestore Here(Make.Here, Source.Where);
  return Make.spelled(compute(Source), Source.Where);
}

Value Body::valueAs(const Expr &Source, const Type &Wanted) {
  Value Given = value(Source);
  if (Source.Ty.Is == Wanted.Is && Source.Ty.Kind <= Wanted.Kind)
    return Given;
  ir::Node *Made = Make.make(NodeKind::Convert, scalarType(Wanted), {Given});
  Made->Where = Given->Where;
  return Made;
}

Value Body::reusable(const Expr &Source) {
  return Source.Operands.empty() ? value(Source) : save(value(Source));
}

Value Body::unknownValue(const Expr &Source) {
  touch(Source);
  return Make.unknown(scalarType(Source.Ty));
}

Value Body::constant(const Expr &Source, const ir::Type *Ty) {
  const NamedConstant &Known =
      *findNamedConstant(llvm::StringRef(Source.Name).lower());
  if (Known.Is == NamedConstant::Form::Logical) {
    ir::Node *Asked = Make.builtin(Builtin::Pure, Ty, {});
    Asked->Name = Source.Name;
    return Asked;
  }
  // The library may or may not have been built with wide integers too, and then
  // with the program's reals, as Cray's is for `-s default64`.
  const DefaultKinds &Kinds = Whole.File.Rules.Kinds;
  bool MayBeWidened =
      Kinds.Integer != 4 &&
      (llvm::is_contained({"MPI_INTEGER", "MPI_LOGICAL", "MPI_2INTEGER"},
                          Known.Name) ||
       (Kinds.Real != 4 &&
        llvm::is_contained({"MPI_REAL", "MPI_COMPLEX", "MPI_2REAL"},
                           Known.Name)));
  bool IsAddress = Known.Is == NamedConstant::Form::Variable;
  if (MayBeWidened || IsAddress != Ty->is(ir::TypeKind::Pointer))
    return Make.unknown(Ty);
  ir::Node *Made = Make.make(NodeKind::MpiConstant, Ty);
  Made->Name = Source.Name;
  Made->setNumber(Known.Value);
  Made->Where = Source.Where;
  return Made;
}

Value Body::compute(const Expr &Source) {
  const ir::Type *Ty = scalarType(Source.Ty);
  if (Source.is(ExprKind::Call) || Source.is(ExprKind::MpiCall))
    return call(Source);
  if (Source.Rank > 0 || !Source.Ty.isIntegral())
    return unknownValue(Source);
  if (Source.isDesignator()) {
    Place From = place(Source);
    return From.Address ? Make.load(From.Address, Ty) : Make.unknown(Ty);
  }
  switch (Source.Kind) {
  case ExprKind::Integer:
    return Make.integer(*Source.Folded, Ty);
  case ExprKind::MpiConstant:
    return constant(Source, Ty);
  case ExprKind::Parentheses:
    return value(Source.operand(0));
  case ExprKind::Binary:
    if (!Source.operand(0).Ty.isIntegral() ||
        !Source.operand(1).Ty.isIntegral())
      return unknownValue(Source);
    return Make.binary(Source.Op, value(Source.operand(0)),
                       value(Source.operand(1)), Ty);
  case ExprKind::And:
  case ExprKind::Or:
    return Make.make(Source.is(ExprKind::And) ? NodeKind::And : NodeKind::Or,
                     Ty, {value(Source.operand(0)), enclose([&] {
                            return value(Source.operand(1));
                          })});
  case ExprKind::Not:
    return Make.make(NodeKind::Not, Ty, {value(Source.operand(0))});
  case ExprKind::Intrinsic:
    return intrinsic(Source);
  default:
    return unknownValue(Source);
  }
}

/// Whether it asks about its argument without reading it.
static bool isInquiry(llvm::StringRef Name) {
  return llvm::is_contained(
      {"allocated", "associated",  "bit_size",      "c_sizeof", "digits",
       "epsilon",   "huge",        "is_contiguous", "kind",     "lbound",
       "len",       "maxexponent", "minexponent",   "new_line", "precision",
       "present",   "radix",       "range",         "rank",     "shape",
       "size",      "sizeof",      "storage_size",  "tiny",     "ubound"},
      Name);
}

Value Body::intrinsic(const Expr &Call) {
  const ir::Type *Ty = scalarType(Call.Ty);
  if (Call.Name == "command_argument_count" || Call.Name == "iargc") {
    // The type keeps it from being negative, and it stays a plain input.
    ir::Node *Asked = Make.builtin(Builtin::ParseInput, Shapes.natural(), {});
    Asked->Name = "command_argument_count";
    return Make.make(NodeKind::Convert, Ty, {Asked});
  }
  Value Known = nullptr;
  if (!Call.Operands.empty() && isInquiry(Call.Name))
    Known = inquiry(Call);
  else if (!Call.Operands.empty())
    Known = Call.operand(0).Rank > 0 ? reduction(Call) : arithmetic(Call);
  return Known ? Known : unknownValue(Call);
}

Value Body::sizeInBytes(const Type &Of, Value Scalars) {
  if (!hasSize(Of))
    return Make.unknown(Types.Index);
  ir::Node *Each = Make.make(NodeKind::SizeOf, Types.Index);
  Each->setSize(Shapes.element(Of)->Size);
  return Make.compute(Operator::Multiply, Scalars, Each);
}

/// Null if the answer is not known, as for the two that follow.
Value Body::inquiry(const Expr &Call) {
  const Expr &Asked = Call.operand(0);
  if (!Asked.isDesignator() || Asked.Keyword == "dim")
    return nullptr;
  Place Of = place(Asked);
  if (!Of.Address)
    return nullptr;
  auto IsSet = [&](Value Pointer) {
    return Make.compare(Operator::NotEqual, Pointer,
                        Make.integer(0, Pointer->Ty));
  };
  bool IsAlone = Call.Operands.size() == 1;
  if (Call.Name == "present" && Asked.is(ExprKind::Variable))
    return IsSet(addressOf(*Asked.Var));
  if ((Call.Name == "allocated" || Call.Name == "associated") && IsAlone)
    return IsSet(Of.Address);
  if (Call.Name == "len")
    return Of.Length;

  if (Call.Name.ends_with("sizeof"))
    return sizeInBytes(
        Of.Ty,
        Make.spelled(scalarCount(Of), Whole.Spell.noteElementCount(Asked)));
  if (Call.Name == "storage_size" && hasSize(Of.Ty))
    return Make.compute(Operator::Multiply, elementBytes(Of), 8);

  bool NamesAxis = !IsAlone && Call.operand(1).Keyword != "kind";
  if (Call.Name == "size" && !NamesAxis)
    return elementCount(Of);
  llvm::SmallVector<Axis, 3> Shape = Of.shape();
  std::int64_t Number = NamesAxis ? Call.operand(1).Folded.value_or(0) : 0;
  if (Number < 1 || Number > std::ssize(Shape))
    return nullptr;
  const Axis &Along = Shape[Number - 1];
  if (Call.Name == "size")
    return countOf(Along);
  if (Call.Name == "ubound")
    return Make.compute(Operator::Add, countOf(Along),
                        Make.compute(Operator::Subtract, Along.Lower, 1));
  return Call.Name == "lbound" ? Along.Lower : nullptr;
}

Value Body::arithmetic(const Expr &Call) {
  const ir::Type *Ty = scalarType(Call.Ty);
  llvm::ArrayRef<const Expr *> Given = Call.Operands;
  if (Call.Name == "int" && Given[0]->Ty.is(Category::Integer) &&
      Given[0]->Keyword != "kind")
    return valueAs(*Given[0], Call.Ty);
  if (Call.Name == "ceiling")
    return roundedUp(Call);
  if (llvm::any_of(Given, [](const Expr *Each) {
        return !Each->Ty.isIntegral() || Each->Rank > 0 ||
               !Each->Keyword.empty();
      }))
    return nullptr;
  auto Apply = [&](Operator Op, Value Left, Value Right) {
    return Make.binary(Op, Left, Right, Ty);
  };
  if (auto Op = llvm::StringSwitch<std::optional<Operator>>(Call.Name)
                    .Cases({"max", "max0"}, Operator::Maximum)
                    .Cases({"min", "min0"}, Operator::Minimum)
                    .Case("mod", Operator::Remainder)
                    .Cases({"iand", "and"}, Operator::BitAnd)
                    .Cases({"ior", "or"}, Operator::BitOr)
                    .Cases({"ieor", "xor"}, Operator::BitXor)
                    .Cases({"shiftl", "lshift"}, Operator::ShiftLeft)
                    .Cases({"shifta", "rshift"}, Operator::ShiftRight)
                    .Default(std::nullopt)) {
    Value Result = value(*Given[0]);
    for (const Expr *Each : Given.drop_front())
      Result = Apply(*Op, Result, value(*Each));
    return Result;
  }
  if (Call.Name == "abs" || Call.Name == "iabs") {
    Value Number = reusable(*Given[0]);
    return Apply(Operator::Maximum, Number,
                 Apply(Operator::Subtract, Make.integer(0), Number));
  }
  if (Call.Name == "modulo" && Given.size() == 2) {
    Value Period = reusable(*Given[1]);
    Value Rest = Apply(Operator::Remainder, value(*Given[0]), Period);
    return Apply(Operator::Remainder, Apply(Operator::Add, Rest, Period),
                 Period);
  }
  if (Call.Name == "ishft" || Call.Name == "btest")
    return Given.size() == 2 ? bitwise(Call) : nullptr;
  if (Call.Name == "merge" && Given.size() == 3)
    return Make.make(NodeKind::If, Ty,
                     {value(*Given[2]), value(*Given[0]), value(*Given[1])});
  if (Call.Name == "**" && Given[0]->Folded == 2)
    return Apply(Operator::ShiftLeft, Make.integer(1, Ty), value(*Given[1]));
  if (Call.Name != "**" || (Given[1]->Folded != 2 && Given[1]->Folded != 3))
    return nullptr;
  Value Base = reusable(*Given[0]);
  Value Square = Apply(Operator::Multiply, Base, Base);
  return Given[1]->Folded == 2 ? Square
                               : Apply(Operator::Multiply, Square, Base);
}

/// The integer that it is, or that it only converts to a real; or null.
static const Expr *integerIn(const Expr &Source) {
  bool Converts = Source.is(ExprKind::Intrinsic) && !Source.Operands.empty() &&
                  Source.operand(0).Keyword.empty() &&
                  llvm::is_contained({"real", "dble", "float"}, Source.Name);
  const Expr &Inner = Converts ? Source.operand(0) : Source;
  return Inner.Ty.is(Category::Integer) ? &Inner : nullptr;
}

/// `ceiling(real(n) / p)`, where a real holds `n` exactly.
Value Body::roundedUp(const Expr &Call) {
  constexpr std::int64_t LargestExact = std::int64_t{1} << 23;
  const Expr &Ratio = Call.operand(0);
  if (!Ratio.is(ExprKind::Binary) || Ratio.Op != Operator::Divide ||
      !Ratio.Ty.is(Category::Real) || !integerIn(Ratio.operand(0)) ||
      !integerIn(Ratio.operand(1)))
    return nullptr;
  const ir::Type *Ty = scalarType(Call.Ty);
  Value Total = reusable(*integerIn(Ratio.operand(0)));
  Value Parts = reusable(*integerIn(Ratio.operand(1)));
  Value Padded = Make.binary(Operator::Add, Total,
                             Make.compute(Operator::Subtract, Parts, 1), Ty);
  Value Result = Make.binary(Operator::Divide, Padded, Parts, Ty);
  for (Value Holds :
       {Make.compare(Operator::Greater, Parts, Make.integer(0)),
        Make.compare(Operator::GreaterEqual, Total, Make.integer(0)),
        Make.compare(Operator::Less, Total, Make.integer(LargestExact))})
    Result = Make.make(NodeKind::If, Ty, {Holds, Result, Make.unknown(Ty)});
  return Result;
}

Value Body::bitwise(const Expr &Call) {
  const ir::Type *Ty = scalarType(Call.operand(0).Ty);
  Value Bits = reusable(Call.operand(0));
  Value Places = reusable(Call.operand(1));
  Value Zero = Make.integer(0);
  if (Call.Name == "btest")
    return Make.compare(
        Operator::NotEqual,
        Make.binary(Operator::BitAnd,
                    Make.binary(Operator::ShiftRight, Bits, Places, Ty),
                    Make.integer(1), Ty),
        Zero);
  // To the right it shifts zeros in, also for a negative number.
  Value Right = Make.make(
      NodeKind::If, Ty,
      {Make.compare(Operator::GreaterEqual, Bits, Zero),
       Make.binary(Operator::ShiftRight, Bits,
                   Make.compute(Operator::Subtract, Zero, Places), Ty),
       Make.unknown(Ty)});
  return Make.make(NodeKind::If, Ty,
                   {Make.compare(Operator::GreaterEqual, Places, Zero),
                    Make.binary(Operator::ShiftLeft, Bits, Places, Ty), Right});
}

Value Body::reduction(const Expr &Call) {
  const Expr &Terms = Call.operand(0);
  const ir::Type *Ty = scalarType(Call.Ty);
  if (Call.Operands.size() != 1 || !hasNoCall(&Terms))
    return nullptr;
  if (Call.Name == "sum" && Terms.isDesignator())
    if (Place Of = place(Terms); Of.Address && Of.IsContiguous)
      return save(Make.builtin(
          Builtin::Sum, Ty,
          {Make.pointTo(Of.Address, Ty), elementCount(Of), Make.integer(0)},
          Ty));

  // An operator, and its result for no elements.
  using Rule = std::pair<Operator, std::int64_t>;
  std::int64_t Huge = llvm::maxIntN(8 * std::min<std::int64_t>(Ty->Size, 8));
  auto Known = llvm::StringSwitch<std::optional<Rule>>(Call.Name)
                   .Cases({"sum", "count"}, Rule(Operator::Add, 0))
                   .Case("any", Rule(Operator::Maximum, 0))
                   .Case("all", Rule(Operator::Minimum, 1))
                   .Case("product", Rule(Operator::Multiply, 1))
                   .Case("maxval", Rule(Operator::Maximum, -Huge))
                   .Case("minval", Rule(Operator::Minimum, Huge))
                   .Default(std::nullopt);
  if (!Known || !isElementwise(Terms))
    return nullptr;
  llvm::SmallVector<Value, 3> Counts = countsOf(Terms);
  if (Counts.empty())
    return nullptr;
  Value Home = temporary(Make.integer(Known->second, Ty));
  Value SoFar = Make.load(Home, Ty);
  Elements Term = elementsOf(Terms);
  repeat(Counts.front(), [&](Value At) {
    emit(Make.store(Home, Make.binary(Known->first, SoFar, Term(At), Ty), Ty));
  });
  return SoFar;
}

void Body::touch(const Place &Read) {
  const ir::Type *Element = Shapes.element(Read.Ty);
  if (!Read.Address || Element->Size == 0)
    return;
  if (Read.isNumber())
    emit(Make.load(Read.Address, Element));
  else
    forEachEnd(Read, [&](Value First, Value Count) {
      emit(Make.builtin(Builtin::Read, Types.Nothing, {First, Count}, Element));
    });
}

void Body::touch(const Expr &Source) {
  llvm::SaveAndRestore Here(Make.Here, Source.Where ? Source.Where : Make.Here);
  if (Source.isDesignator()) {
    touch(place(Source));
  } else if (Source.is(ExprKind::Call) || Source.is(ExprKind::MpiCall)) {
    call(Source);
  } else if (Source.is(ExprKind::Intrinsic) && Source.IsSubroutine) {
    callIntrinsic(Source);
  } else if (Source.Operands.empty()) {
    return;
  } else if (Source.is(ExprKind::Intrinsic) &&
             (Source.Name == "loc" || Source.Name == "c_loc")) {
    if (Value Reached = exposure(Source.operand(0), /*WithDescriptor=*/false))
      emit(Make.unknown(Types.pointerTo(Types.Nothing), {Reached}));
  } else if (Source.is(ExprKind::ImpliedDo)) {
    countThrough(Source.Operands, [&] {
      for (const Expr *Each : llvm::drop_begin(Source.Operands, 4))
        touch(*Each);
    });
  } else if (Source.is(ExprKind::Intrinsic) && Source.Name == "transfer") {
    // Of the mold, only the type counts.
    touch(Source.operand(0));
  } else if (!Source.is(ExprKind::Intrinsic) || !isInquiry(Source.Name)) {
    for (const Expr *Each : Source.Operands)
      if (Each)
        touch(*Each);
  }
}

} // namespace mpitidy::fortran
