// Kokkos's parallel patterns, as serial loops that call the user's functor.

#include "lib/frontend/clang/lowering/Memory.h"
#include "lib/frontend/clang/lowering/Places.h"
#include "lib/frontend/clang/lowering/Scopes.h"
#include "lib/frontend/clang/lowering/Values.h"
#include "lib/frontend/clang/models/Strided.h"

using namespace clang;

namespace mpitidy::frontend::library {

using ir::Node;

static bool isLabel(const Expr *E) {
  const QualType T = E->getType();
  return classify(T) == StdClass::String || T->isArrayType() ||
         T->isPointerType();
}

/// The call operator that the policy selects, or null if that is not clear.
static const CXXMethodDecl *operatorFor(const Body &Code, QualType Functor,
                                        QualType Policy) {
  const auto *Class = dyn_cast_or_null<CXXRecordDecl>(laidOutRecord(Functor));
  if (!Class)
    return nullptr;
  // A reduction's hooks may write anywhere.
  for (const StringRef Hook : {"init", "join", "final"})
    if (!Class->lookup(&Code.Context.Idents.get(Hook)).empty())
      return nullptr;
  SmallVector<const CXXMethodDecl *, 2> Found;
  for (const NamedDecl *Each : Class->lookup(
           Code.Context.DeclarationNames.getCXXOperatorName(OO_Call))) {
    if (const auto *Generic = dyn_cast<FunctionTemplateDecl>(Each))
      for (const FunctionDecl *Instance : Generic->specializations())
        Found.push_back(cast<CXXMethodDecl>(Instance));
    else if (const auto *Method = dyn_cast<CXXMethodDecl>(Each))
      Found.push_back(Method);
    else
      return nullptr;
  }
  if (const QualType Tag = memberType(Policy, "work_tag");
      !Tag.isNull() && !Tag->isVoidType())
    llvm::erase_if(Found, [&](const CXXMethodDecl *Each) {
      return Each->param_empty() ||
             !isSameType(Each->getParamDecl(0)->getType().getNonReferenceType(),
                         Tag);
    });
  return Found.size() == 1 && Found[0]->isImplicitObjectMemberFunction() &&
                 !Found[0]->isVirtual() &&
                 Found[0]->getReturnType()->isVoidType()
             ? Found[0]
             : nullptr;
}

/// The ranges of the indices; empty unless the call itself spells them.
static SmallVector<Slice, 3> boundsOf(Arrays &Self, const Expr *Policy) {
  if (isIndex(Policy))
    return {{Self.Make.integer(0), Self.keep(Self.number(Policy))}};
  const StringRef Name = classNameOf(Policy->getType());
  const std::optional<Invocation> Made = invocationIn(Self.Code, Policy);
  const Arguments Given = Made && isa<CXXConstructorDecl>(Made->Callee)
                              ? writtenArguments(*Made)
                              : Arguments();
  std::optional<Arguments> Begins;
  std::optional<Arguments> Ends;
  if (Name == "RangePolicy" && Given.size() >= 2) {
    Begins = Given.take_back(2).drop_back();
    Ends = Given.take_back();
  } else if (Name == "MDRangePolicy" && Given.size() >= 2) {
    Begins = bracesIn(Given[0]);
    Ends = bracesIn(Given[1]);
  }
  if (!Begins || !Ends || Begins->size() != Ends->size() ||
      !llvm::all_of(*Begins, isIndex) || !llvm::all_of(*Ends, isIndex)) {
    Self.run(Policy);
    return {};
  }
  SmallVector<Slice, 3> Bounds;
  for (const auto [First, Last] : llvm::zip_equal(*Begins, *Ends)) {
    Number Begin = Self.keep(Self.number(First));
    Bounds.push_back(
        {Begin, Self.keep(Self.subtract(Self.number(Last), Begin))});
  }
  return Bounds;
}

/// Gives the indices to the first integer parameters, and unknown values to the
/// other parameters.
static Node *callOnce(Body &Code, const CXXMethodDecl *Operator, Saved Functor,
                      ArrayRef<Number> Indices) {
  Builder &Make = Code.Make;
  Steps Before;
  Steps Passed{Functor()};
  for (const ParmVarDecl *Parameter : Operator->parameters()) {
    const QualType T = Parameter->getType().getNonReferenceType();
    const ir::Type *Ty = Code.TypeOf.lower(T);
    Node *Value = nullptr;
    if (T->isIntegerType() && !Indices.empty())
      Value = Make.convert(Indices.consume_front(), Ty);
    else if (isScalar(T))
      Value = Make.unknown(Ty);
    if (Value && !Parameter->getType()->isReferenceType()) {
      Passed.push_back(Value);
      continue;
    }
    const Saved Place = Code.Temporaries.declare(T, Before);
    if (Value)
      Before.push_back(Make.store(Place(), Value, Ty));
    else if (!T->isRecordType() || !T->getAsCXXRecordDecl()->isEmpty())
      Before.push_back(Code.Memory.makeUnknown(Place, T));
    Passed.push_back(Place());
  }
  return Make.then(Before, spelled(Make.call(Code.TheUnit.function(Operator),
                                             Code.TypeOf.nothing(), Passed)));
}

static Node *iterate(Arrays &Self, const CXXMethodDecl *Operator, Saved Functor,
                     ArrayRef<Slice> Bounds, const Numbers &Indices) {
  if (Bounds.empty())
    return callOnce(Self.Code, Operator, Functor, Indices);
  Builder &Make = Self.Make;
  return Make.repeat(
      Make.size(0), Make.copy(Bounds[0].Count), [&](Saved Index) {
        Numbers More = Indices;
        More.push_back(Self.add(Bounds[0].Begin,
                                Make.convert(Index(), Bounds[0].Begin->Ty)));
        return iterate(Self, Operator, Functor, Bounds.drop_front(), More);
      });
}

Node *callKernel(Arrays &Self, const Invocation &Call) {
  Body &Code = Self.Code;
  Builder &Make = Self.Make;
  Arguments Given = writtenArguments(Call);
  const Expr *Label =
      !Given.empty() && isLabel(Given[0]) ? Given.consume_front() : nullptr;
  const CXXMethodDecl *Operator =
      Given.size() >= 2 && Call.Site->getType()->isVoidType()
          ? operatorFor(Code, Given[1]->getType(), Given[0]->getType())
          : nullptr;
  if (!Operator)
    return nullptr;
  if (Label)
    Self.run(Label);
  const auto Bounds = boundsOf(Self, Given[0]);
  const Saved Functor = Make.save(Code.Places.address(Given[1]), Self.All);
  Node *Loop = iterate(Self, Operator, Functor, Bounds, {});
  if (Bounds.empty())
    Loop =
        Make.action(ir::NodeKind::Loop, {Make.unknown(Code.TypeOf.boolean()),
                                         Make.block({Loop}), Make.block({})});
  Self.All.push_back(Loop);

  // The rest are the results of a reduction, or reducers that lead to them.
  Steps Reducers;
  bool Waits = false;
  for (const Expr *E : Given.drop_front(2)) {
    if (isLabel(E) && !E->getType()->isPointerType() &&
        E->getType().isConstQualified()) {
      Self.run(E);
      continue;
    }
    Waits = true;
    if (E->isLValue() && E->getType()->isArithmeticType())
      Self.All.push_back(
          spelled(Code.Memory.forget(Code.Places.address(E), E->getType())));
    else
      Reducers.push_back(Code.Values.argument(E));
  }
  if (Waits)
    Self.enterLibrary(Call, Reducers);
  return Self.finish();
}

} // namespace mpitidy::frontend::library
