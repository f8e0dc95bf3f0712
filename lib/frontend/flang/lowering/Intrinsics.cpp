#include "lib/frontend/flang/lowering/Intrinsics.h"

#include "lib/frontend/flang/lowering/Arrays.h"
#include "lib/frontend/flang/lowering/Assignments.h"
#include "lib/frontend/flang/lowering/Escapes.h"
#include "lib/frontend/flang/lowering/Geometry.h"
#include "lib/frontend/flang/lowering/Places.h"
#include "lib/frontend/flang/lowering/Statements.h"
#include "lib/frontend/flang/lowering/Values.h"
#include "lib/frontend/flang/lowering/Variables.h"
#include "lib/ir/Intrinsics.h"

#include "llvm/ADT/StringSwitch.h"

namespace mpitidy::fortran {

using ir::Builtin;
using ir::NodeKind;
using ir::Operator;

bool isInquiry(llvm::StringRef Name) {
  return llvm::is_contained(
      {"allocated", "associated",  "bit_size",      "c_sizeof", "digits",
       "epsilon",   "huge",        "is_contiguous", "kind",     "lbound",
       "len",       "maxexponent", "minexponent",   "new_line", "precision",
       "present",   "radix",       "range",         "rank",     "shape",
       "size",      "sizeof",      "storage_size",  "tiny",     "ubound"},
      Name);
}

/// Null unless the expression is a variable that holds one string.
static Value addressOfText(Body &Code, const Expr &Text) {
  return Text.is(ExprKind::Variable) && Text.Ty.is(Category::Character) &&
                 Text.Rank == 0
             ? Code.Places.place(Text).Address
             : nullptr;
}

/// Whether the subroutine's second argument receives a text from the user.
static bool readsUserText(const Expr &Call) {
  return llvm::is_contained({"get_command_argument", "getarg",
                             "get_environment_variable", "getenv"},
                            Call.Name) &&
         Call.Operands.size() > 1 &&
         (Call.operand(1).Keyword.empty() ||
          Call.operand(1).Keyword == "value");
}

Value IntrinsicLowering::function(const Expr &Call) {
  const ir::Type *Ty = Layouts.scalar(Call.Ty);
  if (Call.Name == "omp_get_thread_num")
    return ir::threadOperation(Make, ir::ThreadOperation::ThreadNumber, Ty);
  if (ThreadLowering(Code).lowerCall(Call))
    return Make.unknown(Ty);
  if (Call.Name == "command_argument_count" || Call.Name == "iargc") {
    // The unsigned type keeps the count from being negative, while it remains a
    // plain input.
    ir::Node *Asked = Make.builtin(Builtin::ParseInput, Layouts.natural(), {});
    Asked->Name = "command_argument_count";
    return Make.make(NodeKind::Convert, Ty, {Asked});
  }
  if (Value Text = Call.Name == "len_trim" && Call.Operands.size() == 1
                       ? addressOfText(Code, Call.operand(0))
                       : nullptr) {
    Code.Values.evaluate(Call);
    ir::Node *Asked = Make.builtin(Builtin::ParseInput, Ty, {Text});
    Asked->Name = Call.Name;
    return Asked;
  }
  Value Known = nullptr;
  if (!Call.Operands.empty() && isInquiry(Call.Name))
    Known = inquiry(Call);
  else if (!Call.Operands.empty())
    Known = Call.operand(0).Rank > 0 ? reduction(Call) : arithmetic(Call);
  if (Known)
    return Known;
  return !Call.Operands.empty() && Call.operand(0).Ty.isFloating()
             ? Code.Values.derivedValue(Call)
             : Code.Values.unknownValue(Call);
}

Value IntrinsicLowering::clock(const ir::Type *Ty) {
  ir::Node *Time = Make.builtin(Builtin::Pure, Ty, {Make.unknown(Ty)});
  Time->Name = ir::ReadsClock;
  return Time;
}

/// The argument in which the subroutine returns the time, or null.
static const Expr *timeArgument(const Expr &Call) {
  if (Call.Name != "cpu_time" && Call.Name != "system_clock")
    return nullptr;
  for (const Expr *Each : Call.Operands)
    if (Each->Keyword.empty() || Each->Keyword == "time" ||
        Each->Keyword == "count")
      return Each;
  return nullptr;
}

void IntrinsicLowering::storeTime(const Place &Into) {
  const ir::Type *Ty = Layouts.scalar(Into.Ty);
  if (!Into.Address || !Into.isNumber()) {
    Code.Assignments.forget(Into);
  } else if (Into.Ty.isFloating()) {
    // Unlike an `Overwrite`, this lets the engine step over a loop of reals.
    Make.emit(Make.store(Into.Address, clock(Ty), Ty));
  } else {
    ir::Node *Write =
        Make.builtin(Builtin::Overwrite, Types.Nothing, {Into.Address});
    Write->Name = ir::ReadsClock;
    Make.emit(Write);
  }
}

Value IntrinsicLowering::sizeInBytes(const Type &Of, Value Scalars) {
  if (!Layouts.hasSize(Of))
    return Make.unknown(Types.Index);
  ir::Node *Each = Make.make(NodeKind::SizeOf, Types.Index);
  Each->setSize(Layouts.element(Of)->Size);
  return Make.compute(Operator::Multiply, Scalars, Each);
}

Value IntrinsicLowering::inquiry(const Expr &Call) {
  const Expr &Asked = Call.operand(0);
  if (!Asked.isDesignator() || Asked.Keyword == "dim")
    return nullptr;
  Place Of = Code.Places.place(Asked);
  if (!Of.Address)
    return nullptr;
  auto IsSet = [&](Value Pointer) {
    return Make.compare(Operator::NotEqual, Pointer,
                        Make.integer(0, Pointer->Ty));
  };
  bool IsAlone = Call.Operands.size() == 1;
  if (Call.Name == "present" && Asked.is(ExprKind::Variable))
    return IsSet(Code.Variables.addressOf(*Asked.Var));
  if ((Call.Name == "allocated" || Call.Name == "associated") && IsAlone)
    return IsSet(Of.Address);
  if (Call.Name == "len")
    return Of.Length;

  if (Call.Name.ends_with("sizeof"))
    return sizeInBytes(Of.Ty,
                       Make.spelled(Code.Geometry.scalarCount(Of),
                                    TheUnit.Syntax.noteElementCount(Asked)));
  if (Call.Name == "storage_size" && Layouts.hasSize(Of.Ty))
    return Make.compute(Operator::Multiply, Code.Geometry.elementBytes(Of), 8);

  bool NamesAxis = !IsAlone && Call.operand(1).Keyword != "kind";
  if (Call.Name == "size" && !NamesAxis)
    return Code.Geometry.elementCount(Of);
  llvm::SmallVector<Axis, 3> Shape = Of.shape();
  std::int64_t Number = NamesAxis ? Call.operand(1).Folded.value_or(0) : 0;
  if (Number < 1 || Number > std::ssize(Shape))
    return nullptr;
  const Axis &Along = Shape[Number - 1];
  if (Call.Name == "size")
    return Code.Geometry.countOf(Along);
  if (Call.Name == "ubound")
    return Make.compute(Operator::Add, Code.Geometry.countOf(Along),
                        Make.compute(Operator::Subtract, Along.Lower, 1));
  return Call.Name == "lbound" ? Along.Lower : nullptr;
}

Value IntrinsicLowering::arithmetic(const Expr &Call) {
  const ir::Type *Ty = Layouts.scalar(Call.Ty);
  llvm::ArrayRef<const Expr *> Given = Call.Operands;
  if (Call.Name == "int" && Given[0]->Ty.is(Category::Integer) &&
      Given[0]->Keyword != "kind")
    return Code.Values.valueAs(*Given[0], Call.Ty);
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
    Value Result = Code.Values.value(*Given[0]);
    for (const Expr *Each : Given.drop_front())
      Result = Apply(*Op, Result, Code.Values.value(*Each));
    return Result;
  }
  if (Call.Name == "abs" || Call.Name == "iabs") {
    Value Number = Code.Values.reusable(*Given[0]);
    return Apply(Operator::Maximum, Number,
                 Apply(Operator::Subtract, Make.integer(0), Number));
  }
  if (Call.Name == "modulo" && Given.size() == 2) {
    Value Period = Code.Values.reusable(*Given[1]);
    Value Rest =
        Apply(Operator::Remainder, Code.Values.value(*Given[0]), Period);
    return Apply(Operator::Remainder, Apply(Operator::Add, Rest, Period),
                 Period);
  }
  if (Call.Name == "ishft" || Call.Name == "btest")
    return Given.size() == 2 ? bitwise(Call) : nullptr;
  if (Call.Name == "merge" && Given.size() == 3)
    return Make.make(NodeKind::If, Ty,
                     {Code.Values.value(*Given[2]),
                      Code.Values.value(*Given[0]),
                      Code.Values.value(*Given[1])});
  if (Call.Name == "**" && Given[0]->Folded == 2)
    return Apply(Operator::ShiftLeft, Make.integer(1, Ty),
                 Code.Values.value(*Given[1]));
  if (Call.Name != "**" || (Given[1]->Folded != 2 && Given[1]->Folded != 3))
    return nullptr;
  Value Base = Code.Values.reusable(*Given[0]);
  Value Square = Apply(Operator::Multiply, Base, Base);
  return Given[1]->Folded == 2 ? Square
                               : Apply(Operator::Multiply, Square, Base);
}

/// Returns the integer that `Source` is, or that it only converts to a real; or
/// null.
static const Expr *integerIn(const Expr &Source) {
  bool Converts = Source.is(ExprKind::Intrinsic) && !Source.Operands.empty() &&
                  Source.operand(0).Keyword.empty() &&
                  llvm::is_contained({"real", "dble", "float"}, Source.Name);
  const Expr &Inner = Converts ? Source.operand(0) : Source;
  return Inner.Ty.is(Category::Integer) ? &Inner : nullptr;
}

/// `ceiling(real(n) / p)`, where a real holds `n` exactly.
Value IntrinsicLowering::roundedUp(const Expr &Call) {
  constexpr std::int64_t LargestExact = std::int64_t{1} << 23;
  const Expr &Ratio = Call.operand(0);
  if (!Ratio.is(ExprKind::Binary) || Ratio.Op != Operator::Divide ||
      !Ratio.Ty.is(Category::Real) || !integerIn(Ratio.operand(0)) ||
      !integerIn(Ratio.operand(1)))
    return nullptr;
  const ir::Type *Ty = Layouts.scalar(Call.Ty);
  Value Total = Code.Values.reusable(*integerIn(Ratio.operand(0)));
  Value Parts = Code.Values.reusable(*integerIn(Ratio.operand(1)));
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

Value IntrinsicLowering::bitwise(const Expr &Call) {
  const ir::Type *Ty = Layouts.scalar(Call.operand(0).Ty);
  Value Bits = Code.Values.reusable(Call.operand(0));
  Value Places = Code.Values.reusable(Call.operand(1));
  Value Zero = Make.integer(0);
  if (Call.Name == "btest")
    return Make.compare(
        Operator::NotEqual,
        Make.binary(Operator::BitAnd,
                    Make.binary(Operator::ShiftRight, Bits, Places, Ty),
                    Make.integer(1), Ty),
        Zero);
  // A shift to the right fills with zeros, even for a negative number.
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

Value IntrinsicLowering::reduction(const Expr &Call) {
  const Expr &Terms = Call.operand(0);
  const ir::Type *Ty = Layouts.scalar(Call.Ty);
  if (Call.Operands.size() != 1 || !hasNoCall(&Terms))
    return nullptr;
  if (Call.Name == "sum" && Terms.isDesignator())
    if (Place Of = Code.Places.place(Terms); Of.Address && Of.IsContiguous)
      return Make.save(
          Make.builtin(Builtin::Sum, Ty,
                       {Make.pointTo(Of.Address, Ty),
                        Code.Geometry.elementCount(Of), Make.integer(0)},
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
  llvm::SmallVector<Value, 3> Counts = Code.Arrays.countsOf(Terms);
  if (Counts.empty())
    return nullptr;
  Value Home = Make.temporary(Make.integer(Known->second, Ty));
  Value SoFar = Make.load(Home, Ty);
  Elements Term = Code.Arrays.elementsOf(Terms);
  Make.repeat(Counts.front(), [&](Value At) {
    Make.emit(
        Make.store(Home, Make.binary(Known->first, SoFar, Term(At), Ty), Ty));
  });
  return SoFar;
}

void IntrinsicLowering::subroutine(const Expr &Call) {
  if (Call.Name == "exit") {
    Make.emit(Make.builtin(Builtin::Exit, Types.Nothing,
                           {Call.Operands.empty()
                                ? Make.integer(0)
                                : Code.Values.value(Call.operand(0))}));
  } else if (Call.Name == "abort") {
    Make.emit(Make.builtin(Builtin::Abort, Types.Nothing, {}));
  } else if (Call.Name == "move_alloc" || Call.Name == "c_f_pointer" ||
             Call.Name == "c_f_procpointer") {
    Code.Escapes.escape(Call.Operands);
  } else if (Call.Name == "random_number" && !Call.Operands.empty()) {
    Code.Assignments.storeUnknown(Code.Places.place(Call.operand(0)));
  } else if (Call.Name == "mpi_sizeof" && Call.Operands.size() > 1 &&
             Call.operand(1).Keyword.empty() &&
             !Call.operand(0).Ty.is(Category::Character)) {
    for (const Expr *Each : llvm::drop_begin(Call.Operands))
      Code.Assignments.storeUnknown(Code.Places.place(*Each));
    if (Place Size = Code.Places.place(Call.operand(1));
        Size.Address && Size.isNumber())
      Make.emit(Make.store(Size.Address,
                           sizeInBytes(Call.operand(0).Ty, Make.integer(1)),
                           Layouts.scalar(Size.Ty)));
  } else if (Call.Name != "mpi_f_sync_reg" &&
             !ThreadLowering(Code).lowerCall(Call)) {
    // It is not known which arguments the subroutine writes, so none counts as
    // read or written for certain.
    for (const Expr *Each : Call.Operands) {
      if (Each->isDesignator() && Each == timeArgument(Call))
        storeTime(Code.Places.place(*Each));
      else if (Each->isDesignator())
        Code.Assignments.forget(Code.Places.place(*Each));
      else
        Code.Values.evaluate(*Each);
    }
    if (Value Text = readsUserText(Call) ? addressOfText(Code, Call.operand(1))
                                         : nullptr)
      Make.emit(Make.builtin(
          Builtin::ReadInput, Types.Nothing,
          {Make.pointTo(Text, Layouts.element(Call.operand(1).Ty))}));
  }
}

} // namespace mpitidy::fortran
