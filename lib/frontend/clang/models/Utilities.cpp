// std::move, swap, min, max and pair, and the dispatch to all the models.

#include "lib/frontend/clang/lowering/LibraryModels.h"
#include "lib/frontend/clang/lowering/Memory.h"
#include "lib/frontend/clang/lowering/Objects.h"
#include "lib/frontend/clang/lowering/Places.h"
#include "lib/frontend/clang/lowering/Scopes.h"
#include "lib/frontend/clang/lowering/Values.h"
#include "lib/frontend/clang/models/Sets.h"

using namespace clang;

namespace mpitidy::frontend::library {

using ir::Builtin;
using ir::Node;
using ir::Operator;

static bool isFreeInStd(const FunctionDecl *Callee) {
  return Callee && !isa<CXXMethodDecl>(Callee) && isInStd(Callee);
}

static Node *swapObjects(Body &Code, Arguments Given) {
  Builder &Make = Code.Make;
  const QualType T = Given[0]->getType();
  if (isList(T))
    return spelled(listOperation(
        Code, Builtin::ListSwap, T,
        {Code.Places.address(Given[0]), Code.Places.address(Given[1])}));
  if (!isPlainData(T, Code.Context) && !isSmartPointer(T))
    return nullptr;
  Steps All;
  const Saved Left = Make.save(Code.Places.address(Given[0]), All);
  const Saved Right = Make.save(Code.Places.address(Given[1]), All);
  const Saved Spare = Code.Temporaries.declare(T, All);
  const ir::Type *Ty = Code.TypeOf.lower(T);
  for (const auto &[To, From] : {std::pair(Spare, Left), std::pair(Left, Right),
                                 std::pair(Right, Spare)})
    All.push_back(isScalar(T) ? Make.store(To(), Make.load(From(), Ty), Ty)
                              : Code.Memory.copyBytes(To(), From(), T));
  return Make.block(All);
}

static Node *exchange(Body &Code, Arguments Given) {
  const QualType T = Given[0]->getType();
  if (!isScalar(T) || !isScalar(Given[1]->getType()))
    return nullptr;
  Builder &Make = Code.Make;
  Steps All;
  const Saved Place = Make.save(Code.Places.address(Given[0]), All);
  const Saved Old = Make.save(Make.load(Place(), Code.TypeOf.lower(T)), All);
  All.push_back(Code.Objects.emplace(Place, T, Given[1]));
  return Make.then(All, Old());
}

static llvm::SmallVector<const FieldDecl *, 2> partsOf(QualType Pair) {
  const RecordDecl *Record = laidOutRecord(Pair);
  if (!Record || classify(Pair) != StdClass::Pair)
    return {};
  return llvm::to_vector_of<const FieldDecl *, 2>(Record->fields());
}

/// `std::get<N>` of a pair or an array.
static Node *part(Body &Code, const Invocation &Call) {
  const TemplateArgumentList *Chosen =
      Call.Callee->getTemplateSpecializationArgs();
  if (!Chosen || Chosen->get(0).getKind() != TemplateArgument::Integral)
    return nullptr;
  const std::int64_t Index = Chosen->get(0).getAsIntegral().getExtValue();
  const Expr *Whole = Call.Given[0];
  const QualType T = Whole->getType();
  if (classify(T) == StdClass::Array)
    return Code.Memory.advance(firstOf(Code, Code.Places.address(Whole), T),
                               Code.Make.size(Index), elementOf(T));
  const auto Parts = partsOf(T);
  if (Parts.size() != 2 || Parts[Index]->getType()->isReferenceType())
    return nullptr;
  return Code.Places.field(Code.Places.address(Whole), Parts[Index]);
}

Node *extremum(Body &Code, const CallExpr *Call) {
  const FunctionDecl *Callee = Call->getDirectCallee();
  if (!isFreeInStd(Callee) || !Call->getType()->isRealType() ||
      (identifierOf(Callee) != "min" && identifierOf(Callee) != "max"))
    return nullptr;
  Arguments Given(Call->getArgs(), Call->getNumArgs());
  if (Given.size() == 1) {
    const auto *Braces =
        dyn_cast<CXXStdInitializerListExpr>(Given[0]->IgnoreImplicit());
    const auto *List =
        Braces ? dyn_cast<InitListExpr>(Braces->getSubExpr()->IgnoreImplicit())
               : nullptr;
    Given = List ? List->inits() : Arguments();
  }
  if (Given.empty() || !llvm::all_of(Given, [&](const Expr *E) {
        return isSameType(E->getType(), Call->getType());
      }))
    return nullptr;
  const Operator Op =
      identifierOf(Callee) == "min" ? Operator::Minimum : Operator::Maximum;
  Node *Result = Code.Values.value(Given[0]);
  for (const Expr *E : Given.drop_front())
    Result = Code.Make.binary(Op, Result, Code.Values.value(E));
  return Result;
}

Node *constructPair(Body &Code, Saved Place, QualType T, Arguments From) {
  const auto Parts = partsOf(T);
  if (Parts.size() != 2 || (!From.empty() && From.size() != 2) ||
      llvm::any_of(Parts, [](const FieldDecl *Part) {
        return Part->getType()->isReferenceType();
      }))
    return nullptr;
  Steps All;
  for (const auto [Index, Part] : llvm::enumerate(Parts))
    All.push_back(Code.Objects.emplace(
        Code.Make.fixed(Code.Places.field(Place(), Part)), Part->getType(),
        From.empty() ? From : From.slice(Index, 1)));
  return Code.Make.block(All);
}

Node *callUtility(Body &Code, const Invocation &Call) {
  const StringRef Name = Call.name();
  const Arguments Given = Call.Given;
  if (const QualType T = Call.objectType();
      Call.op() == OO_Equal && classify(T) == StdClass::Pair &&
      isSameType(T, Given[0]->getType()) && isPlainData(T, Code.Context)) {
    Node *To = Code.Calls.object(Call);
    return Code.Memory.copyBytes(To, Code.Places.address(Given[0]), T);
  }
  if (!isFreeInStd(Call.Callee))
    return nullptr;
  if (Given.size() == 1 &&
      llvm::is_contained({"move", "forward", "move_if_noexcept", "as_const",
                          "addressof", "__addressof"},
                         Name))
    return Code.Places.address(Given[0]);
  if (Given.size() == 1 && Name == "get")
    return part(Code, Call);
  if (Given.size() == 2 && Name == "swap")
    return swapObjects(Code, Given);
  if (Given.size() == 2 && Name == "exchange")
    return exchange(Code, Given);
  if (Name == "make_pair" && Call.Result)
    return constructPair(Code, Call.Result, Call.Site->getType(), Given);

  Node *Value = extremum(Code, cast<CallExpr>(Call.Site));
  if (!Value || Call.Site->isPRValue())
    return Value;
  Steps All;
  const Saved Copy = Code.Temporaries.declare(Call.Site->getType(), All);
  All.push_back(Code.Make.store(Copy(), Value, Value->Ty));
  return Code.Make.then(All, Copy());
}

Node *construct(Body &Code, Saved Place, QualType T, Arguments From) {
  if (Node *Set = constructSet(Code, Place, T, From))
    return Set;
  switch (classify(T)) {
  case StdClass::Vector:
  case StdClass::String:
    if (Node *List = constructList(Code, Place, T, From))
      return List;
    return constructContainer(Code, Place, T, From);
  case StdClass::View:
    return constructView(Code, Place, T, From);
  case StdClass::Pair:
    return constructPair(Code, Place, T, From);
  case StdClass::UniquePointer:
  case StdClass::SharedPointer:
    return constructSmartPointer(Code, Place, T, From);
  case StdClass::Callable:
    return constructThread(Code, Place, T, From);
  default:
    return constructContainer(Code, Place, T, From);
  }
}

Node *call(Body &Code, const Invocation &Call) {
  if (isa<CXXConstructorDecl>(Call.Callee))
    return nullptr;
  if (Node *Result = callThreads(Code, Call))
    return Result;
  if (Node *Result = callContainer(Code, Call))
    return Result;
  if (isInStd(Call.Callee))
    for (const auto Model :
         {callRange, callList, callIterator, callSmartPointer, callAlgorithm,
          callSet, callUtility})
      if (Node *Result = Model(Code, Call))
        return Result;
  return callC(Code, Call);
}

} // namespace mpitidy::frontend::library
