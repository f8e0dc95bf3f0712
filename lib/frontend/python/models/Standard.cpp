#include "lib/frontend/python/models/Standard.h"

#include "lib/frontend/python/lowering/Operators.h"
#include "lib/frontend/python/models/Scalars.h"
#include "lib/frontend/python/values/Arrays.h"
#include "lib/frontend/python/values/Dtypes.h"
#include "lib/frontend/python/values/Lists.h"

namespace mpitidy::frontend::python {

/// `math.floor` and `math.ceil` of a quotient of integers.
static Maybe roundQuotient(Lowering &L, StringRef Name, const Value &Quotient) {
  if (!Quotient.is(Kind::Real) || Quotient.Items.empty() ||
      (Name != "floor" && Name != "ceil"))
    return std::nullopt;
  const Value &Divisor = Quotient.Items[1];
  if (Name == "floor")
    return binaryOperator(L, "FloorDiv", Quotient.Items[0], Divisor);
  return unaryOperator(
      L, "USub",
      binaryOperator(L, "FloorDiv", unaryOperator(L, "USub", Quotient.Items[0]),
                     Divisor));
}

/// `itertools.accumulate`, as a list.
static Maybe runningSums(Environment &Env, const Arguments &Given) {
  Emitter &Emit = Env.Emit;
  const Value *Initial = Given.named("initial");
  if (Given.Positional.size() != 1 || Given.Named.size() != (Initial ? 1 : 0) ||
      (Initial && Initial->constant() != 0))
    return std::nullopt;
  std::optional<Sequence> Items = sequenceOf(Env, Given.Positional[0]);
  if (!Items ||
      !(Items->ItemType.is(Kind::Integer) || Items->ItemType.IsGathered))
    return std::nullopt;
  Code Leading = Emit.literal(Initial ? 1 : 0);
  Value Made =
      newDynamicList(Emit, Emit.apply(Operator::Add, Items->Length, Leading),
                     {Items->ItemType});
  Code Data = sequenceOf(Env, Made)->Data;
  if (Initial)
    Emit.addStore(Data, Emit.literal(0), Env.Types.Index);
  Emit.addBuiltin(Builtin::InclusiveScan,
                  {Items->Data, Items->Length,
                   Emit.element(Data, Leading, Env.Types.Index)},
                  Items->Element);
  return Env.container(Kind::List, Made);
}

Maybe callStandard(Lowering &L, StringRef Name, const Arguments &Given) {
  const Value *First = Given.find(0);
  if (Name == "array.array" && First)
    return makeBytes(L.Env, dtypeOf(L.Env, *First),
                     Given.find(1) ? *Given.find(1) : Value());
  if (Name == "itertools.accumulate")
    return runningSums(L.Env, Given);
  if (!Name.consume_front("math.") || !Given.are(1))
    return std::nullopt;
  Maybe Result = Name == "floor" || Name == "ceil"
                     ? roundQuotient(L, Name, *First)
                     : computeReal(L.Emit, Name, *First);
  if (Result && Result->is(Kind::Real))
    Result->IsWeak = true;
  return Result;
}

} // namespace mpitidy::frontend::python
