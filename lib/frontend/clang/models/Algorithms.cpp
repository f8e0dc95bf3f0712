// The standard algorithms, over contiguous elements.

#include "lib/frontend/clang/ast/Uses.h"
#include "lib/frontend/clang/lowering/LibraryModels.h"
#include "lib/frontend/clang/lowering/Memory.h"
#include "lib/frontend/clang/lowering/Values.h"

using namespace clang;

namespace mpitidy::frontend::library {

using ir::Builtin;
using ir::Node;
using ir::Operator;

static bool isPosition(const Expr *E) {
  return isPointerLike(E->getType()) && !E->getType()->isFunctionPointerType();
}

static bool isPlus(const Expr *E) {
  const CXXRecordDecl *Class = E->getType()->getAsCXXRecordDecl();
  return Class && isInStd(Class) && identifierOf(Class) == "plus";
}

/// Whether an algorithm can use `E` without any effect beyond its ranges.
static bool isInert(const Body &Code, const Expr *E) {
  const QualType T = E->getType();
  const CXXRecordDecl *Class = T->getAsCXXRecordDecl();
  if (isPosition(E) || T->isArithmeticType() || T->isEnumeralType() ||
      classify(T) == StdClass::SelfContained ||
      classify(T) == StdClass::Complex)
    return true;
  if (!Class || Code.TheUnit.Reach.reachesMpi(T))
    return false;
  if (!Class->isLambda())
    return isInStd(Class) && Class->isEmpty();
  if (!llvm::all_of(Class->fields(), [](const FieldDecl *Capture) {
        return Capture->getType()->isArithmeticType();
      }))
    return false;
  const Stmt *Lambda = Class->getLambdaCallOperator()->getBody();
  if (!Lambda)
    return false;
  bool Inert = true;
  forEachUse(Lambda, [&](const VarDecl *Var, Use /*How*/) {
    Inert &= !Var->hasGlobalStorage() || Var->getType().isConstQualified();
  });
  forEachDescendant(Lambda, [&](const Stmt *S) {
    if (const auto *Call = dyn_cast<CallExpr>(S))
      Inert &= Call->getDirectCallee() &&
               Code.TheUnit.Reach.isSystem(Call->getDirectCallee());
  });
  return Inert;
}

namespace {

class Algorithm {
public:
  Algorithm(Body &Code, const Invocation &Call)
      : Code(Code), Make(Code.Make), Call(Call), Given(Call.Given),
        Element(elementOf(Given[0]->getType())) {}

  Node *lower() {
    const StringRef Name = Call.name();
    if (Name == "fill" || Name == "fill_n" || Name == "iota")
      return fill(Name == "iota" ? Builtin::Iota : Builtin::Fill);
    if (Name == "copy" || Name == "copy_n" || Name == "move")
      return copy();
    if (Name == "accumulate" || Name == "reduce")
      return sum();
    if (Name == "partial_sum" || Name == "inclusive_scan")
      return scan(Builtin::InclusiveScan, 3);
    if (Name == "exclusive_scan")
      return scan(Builtin::ExclusiveScan, 4);
    return nullptr;
  }

private:
  /// Whether there are `Count` arguments, and after them at most `std::plus`.
  [[nodiscard]] bool adds(std::size_t Count) const {
    return Element->isIntegerType() &&
           (Given.size() == Count ||
            (Given.size() == Count + 1 && isPlus(Given.back())));
  }

  [[nodiscard]] bool writesSameType() const {
    return isPosition(Given[2]) &&
           isSameType(elementOf(Given[2]->getType()), Element);
  }

  void takeInput() {
    First = Make.share(Code.Values.value(Given[0]), All);
    Node *End = Code.Values.value(Given[1]);
    Count =
        Make.share(isPosition(Given[1]) ? countFrom(Code, First, End, Element)
                                        : Make.adapt(End, Code.TypeOf.size()),
                   All);
  }

  Node *apply(Builtin Does, const ir::Type *Ty, Operands More) {
    Steps From{First(), Count()};
    From.append(More.begin(), More.end());
    return spelled(Make.builtin(Does, Ty, From, Code.TypeOf.lower(Element)));
  }

  /// Most algorithms return the end of what they wrote.
  Node *finish(Node *Work, Saved Output) {
    All.push_back(Work);
    return Call.Site->getType()->isVoidType()
               ? Make.sequence(All)
               : Make.then(All,
                           Code.Memory.advance(Output(), Count(), Element));
  }

  Node *element(const Expr *E) {
    return Make.adapt(Code.Values.value(E), Code.TypeOf.lower(Element));
  }

  Node *fill(Builtin Does) {
    if (Given.size() != 3 || !isScalar(Element) ||
        !isScalar(Given[2]->getType()))
      return nullptr;
    takeInput();
    return finish(apply(Does, Code.TypeOf.nothing(), {element(Given[2])}),
                  First);
  }

  Node *copy() {
    if (Given.size() != 3 || !writesSameType() ||
        !isPlainData(Element, Code.Context))
      return nullptr;
    takeInput();
    const Saved Output = Make.share(Code.Values.value(Given[2]), All);
    Node *Bytes =
        Make.binary(Operator::Multiply, Count(), Code.Memory.sizeOf(Element));
    return finish(spelled(Make.builtin(
                      Builtin::Copy, Code.Values.resultType(Call.Site),
                      {Output(), First(), Bytes}, Code.TypeOf.lower(Element))),
                  Output);
  }

  Node *sum() {
    if (!(adds(2) || adds(3)) || !Call.Site->getType()->isIntegerType())
      return nullptr;
    takeInput();
    const ir::Type *Ty = Code.Values.resultType(Call.Site);
    return Make.then(All, apply(Builtin::Sum, Ty,
                                {Given.size() > 2 ? Code.Values.value(Given[2])
                                                  : Make.zero(Ty)}));
  }

  Node *scan(Builtin Does, std::size_t Needed) {
    if (!adds(Needed) || !writesSameType())
      return nullptr;
    takeInput();
    const Saved Output = Make.share(Code.Values.value(Given[2]), All);
    Steps More{Output()};
    if (Does == Builtin::ExclusiveScan)
      More.push_back(element(Given[3]));
    return finish(apply(Does, Code.TypeOf.nothing(), More), Output);
  }

  Body &Code;
  Builder &Make;
  const Invocation &Call;
  Arguments Given;
  QualType Element;
  Steps All;
  Saved First;
  Saved Count;
};

} // namespace

constexpr std::size_t WritesNothing = -1;

/// The index of the first argument that the algorithm writes through; none if
/// `Call` is not a known algorithm.
static std::optional<std::size_t> firstOutput(const Invocation &Call) {
  std::size_t Last = 0;
  for (const auto [Index, E] : llvm::enumerate(Call.Given))
    if (isPosition(E))
      Last = Index;
  return llvm::StringSwitch<std::optional<std::size_t>>(Call.name())
      .Cases({"find",          "find_if",         "find_if_not", "count",
              "count_if",      "all_of",          "any_of",      "none_of",
              "equal",         "mismatch",        "is_sorted",   "min_element",
              "max_element",   "minmax_element",  "lower_bound", "upper_bound",
              "binary_search", "adjacent_find",   "accumulate",  "reduce",
              "inner_product", "transform_reduce"},
             WritesNothing)
      .Cases({"copy", "copy_n", "copy_if", "move", "transform", "partial_sum",
              "inclusive_scan", "exclusive_scan", "transform_inclusive_scan",
              "transform_exclusive_scan", "adjacent_difference", "reverse_copy",
              "merge", "set_union", "set_intersection", "set_difference"},
             Last)
      .Cases(
          {"sort",       "stable_sort", "partial_sort",     "nth_element",
           "reverse",    "rotate",      "shuffle",          "random_shuffle",
           "unique",     "remove",      "remove_if",        "replace",
           "replace_if", "partition",   "stable_partition", "generate",
           "generate_n", "fill",        "fill_n",           "iota",
           "for_each",   "swap_ranges", "inplace_merge",    "next_permutation"},
          0)
      .Default(std::nullopt);
}

Node *callAlgorithm(Body &Code, const Invocation &Call) {
  if (Call.Object || Call.Given.size() < 2 || !isPosition(Call.Given[0]))
    return nullptr;
  const std::optional<std::size_t> Output = firstOutput(Call);
  if (!Output)
    return nullptr;
  if (Node *Exact = Algorithm(Code, Call).lower())
    return Exact;
  // Elements that are not numbers may lead to other memory, or be handles.
  const QualType Element = elementOf(Call.Given[0]->getType());
  if (!isPlainData(Element, Code.Context) || Element->isPointerType() ||
      !llvm::all_of(Call.Given,
                    [&](const Expr *E) { return isInert(Code, E); }))
    return nullptr;

  Steps All;
  Steps Run;
  Steps Written;
  const bool YieldsPosition = isPointerLike(Call.Site->getType());
  for (const auto [Index, E] : llvm::enumerate(Call.Given)) {
    const Saved Value = Code.Make.share(Code.Values.argument(E), All);
    if (Index >= *Output && isPosition(E) && E->isPRValue() &&
        !elementOf(E->getType()).isConstQualified() &&
        (Written.empty() || Call.name() == "swap_ranges"))
      Written.push_back(Value());
    if (YieldsPosition || !isPosition(E))
      Run.push_back(Value());
  }
  if (!Written.empty()) {
    Node *Write = spelled(Code.Make.builtin(Builtin::Overwrite, Written));
    Write->WritesFirst =
        llvm::is_contained({"sort", "stable_sort", "reverse", "transform",
                            "generate", "generate_n"},
                           Call.name());
    All.push_back(Write);
  }
  return Code.Calls.unknownResult(Call, All, Run);
}

} // namespace mpitidy::frontend::library
