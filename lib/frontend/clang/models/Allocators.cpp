// A project's own functions that allocate and free memory.

#include "lib/frontend/clang/lowering/LibraryModels.h"
#include "lib/frontend/clang/lowering/Values.h"

using namespace clang;

namespace mpitidy::frontend::library {

using ir::Builtin;
using ir::Node;

/// Evaluates the arguments once. The call may change a pool or an old block
/// among them.
static void prepare(Body &Code, const Invocation &Call,
                    std::optional<unsigned> Freed, Steps &All) {
  Steps Changed;
  if (Call.Object)
    All.push_back(Code.Calls.object(Call));
  for (const auto [Place, E] : llvm::enumerate(Call.Given)) {
    if (Place == Freed)
      continue;
    Code.Values.pin(E, All);
    const QualType T =
        E->isLValue() ? E->getType() : E->getType()->getPointeeType();
    if (!T.isNull() && !T.isConstQualified() &&
        !isa<StringLiteral, PredefinedExpr>(E->IgnoreParenImpCasts()))
      Changed.push_back(Code.Values.argument(E));
  }
  if (!Changed.empty())
    All.push_back(Code.Make.call(Code.TheUnit.inertFunction(),
                                 Code.TypeOf.nothing(), Changed));
}

Node *callAllocator(Body &Code, const Invocation &Call) {
  const auto Factors = Code.TheUnit.Convention.sizeFactors(Call.Callee);
  const std::optional<unsigned> Freed =
      Code.TheUnit.Convention.freedParameter(Call.Callee);
  if ((Factors.empty() && !Freed) || Call.Result ||
      Call.Given.size() < Call.Callee->getNumParams())
    return nullptr;
  Builder &Make = Code.Make;
  const ir::Type *Ty = Code.Values.resultType(Call.Site);
  Steps All;
  prepare(Code, Call, Factors.empty() ? Freed : std::nullopt, All);
  if (Factors.empty()) {
    All.push_back(spelled(
        Make.builtin(Builtin::Free, {Code.Values.value(Call.Given[*Freed])})));
    return Make.then(All, Make.unknown(Ty));
  }
  Node *Bytes = nullptr;
  for (const unsigned Place : Factors) {
    Node *Factor =
        Make.adapt(Code.Values.value(Call.Given[Place]), Code.TypeOf.size());
    Bytes = Bytes ? Make.binary(ir::Operator::Multiply, Bytes, Factor) : Factor;
  }
  Node *Allocation = Make.builtin(Builtin::Allocate, Ty, {Bytes});
  Allocation->MayCountElements =
      !Code.TheUnit.Convention.countsBytes(Call.Callee);
  Allocation->IsGuessed = Code.TheUnit.Convention.isGuessed(Call.Callee);
  const Saved Memory = Make.save(spelled(Allocation), All);
  // The allocator may or may not clear the memory.
  All.push_back(Make.builtin(Builtin::Overwrite, {Memory()}));
  return Make.then(All, Memory());
}

} // namespace mpitidy::frontend::library
