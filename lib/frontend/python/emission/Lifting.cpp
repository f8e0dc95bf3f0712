#include "lib/frontend/python/emission/Lifting.h"

#include "lib/frontend/python/emission/Closures.h"
#include "lib/ir/Search.h"

#include "llvm/ADT/STLExtras.h"

namespace mpitidy::frontend::python {

using ir::NodeKind;

static bool isPassed(const Usage &Captured) {
  return Captured.Reads || Captured.needsAddress();
}

namespace {

/// Copies one closure into a function. Its callees must be lifted already.
class BodyCopier {
public:
  BodyCopier(const Draft &From, const Closure &Own, ir::Module &Into,
             ir::TypeTable &Types, ir::Function &Made)
      : From(From), Own(Own), Into(Into), Types(Types), Made(Made),
        Make(Into, Types, &Made) {}

  void copyFunction() {
    for (const Usage &Each : llvm::make_filter_range(Own.Captures, isPassed)) {
      const ir::Type *Ty = Each.Var->Ty;
      if (Each.needsAddress())
        Indirect.insert(Each.Var);
      addVariable(*Each.Var, Each.needsAddress() ? Types.pointerTo(Ty) : Ty);
    }
    for (const ir::Node *Each : Own.Constants)
      Constants[Each] = Make.local(Each->Ty);
    Made.ParameterCount = Made.Locals.size();
    for (const ir::Variable *Each : Own.Locals)
      addVariable(*Each, Each->Ty);
    Made.Body = copy(*Own.Source->Body);
  }

  /// What `Spelling` must know about the copy, if it is kept.
  llvm::DenseMap<const ir::Node *, ir::Range> FixRanges;
  llvm::DenseSet<const ir::Variable *> Nameable;

private:
  void addVariable(const ir::Variable &Old, const ir::Type *Ty) {
    ir::Variable *New = Make.local(Ty);
    New->Name = Old.Name;
    Variables[&Old] = New;
    if (From.Homes.lookup(&Old) == Own.Source)
      Nameable.insert(New);
  }

  [[nodiscard]] bool isLocal(const ir::Variable *Old) const {
    const ir::Variable *New = Variables.lookup(Old);
    return New && New->Slot >= Made.ParameterCount;
  }

  ir::Node *read(const ir::Variable *New) {
    return Make.load(Make.address(New), New->Ty);
  }

  ir::Node *addressOf(const ir::Variable *Old) {
    const ir::Variable *New = Variables.at(Old);
    if (!Indirect.contains(Old))
      return Make.address(New);
    // Messages call a value by the name of the place that it is loaded from.
    ir::Node *Pointer = read(New);
    Pointer->Name = Old->Name;
    return Pointer;
  }

  const ir::Node *constant(const ir::Node *Old) {
    const ir::Variable *Parameter = Constants.lookup(Old);
    return Parameter ? read(Parameter) : copy(*Old);
  }

  /// A fix may replace a constant that is all that a statement stores. A block
  /// around one keeps it from that, where another function's source spells it.
  const ir::Node *storedValue(const ir::Node *Old) {
    const ir::Node *New = constant(Old);
    bool IsForeign = New->is(NodeKind::MpiConstant) && !Old->Implicit &&
                     Old->Owner != Own.Source;
    return IsForeign ? Make.make(NodeKind::Block, New->Ty, New) : New;
  }

  /// A callee cannot begin or end the life of its caller's variable, so the
  /// caller does that around the call.
  const ir::Node *copyCall(const ir::Node &Old, const Closure &Callee) {
    std::vector<const ir::Node *> Arguments;
    for (const Usage &Each :
         llvm::make_filter_range(Callee.Captures, isPassed)) {
      const ir::Node *Address = addressOf(Each.Var);
      Arguments.push_back(
          Each.needsAddress() ? Address : Make.load(Address, Each.Var->Ty));
    }
    for (const ir::Node *Each : Callee.Constants)
      Arguments.push_back(constant(Each));

    Make.Here = Old.Where;
    std::vector<const ir::Node *> Steps;
    auto AddLifetimes = [&](NodeKind Kind, bool Usage::*IsWanted) {
      for (const Usage &Each : Callee.Captures)
        if (Each.*IsWanted && isLocal(Each.Var))
          Steps.push_back(Make.lifetime(Kind, Variables.at(Each.Var)));
    };
    AddLifetimes(NodeKind::Declare, &Usage::Declares);
    const ir::Type *Ty = Callee.Result ? Callee.Result->Ty : Types.Index;
    ir::Node *Call = Make.make(NodeKind::Call, Ty, Arguments);
    Call->Callee = Callee.Lifted;
    Call->Implicit = Old.Implicit;
    Steps.push_back(
        Callee.Result ? Make.store(addressOf(Callee.Result), Call, Ty) : Call);
    AddLifetimes(NodeKind::EndOfLife, &Usage::EndsLife);
    return Steps.size() == 1 ? Steps.front()
                             : Make.action(NodeKind::Block, Steps);
  }

  const ir::Node *copy(const ir::Node &Old) {
    if (const ir::Node *Known = Copies.lookup(&Old))
      return Known;
    const ir::Node *New = copyOnce(Old);
    return Copies[&Old] = New;
  }

  const ir::Node *copyOnce(const ir::Node &Old) {
    Make.Here = Old.Where;
    if (Old.is(NodeKind::Address))
      return addressOf(Old.Var);
    if (const auto *Callee = Own.Callees.find(&Old);
        Callee != Own.Callees.end())
      return copyCall(Old, *Callee->second);

    llvm::SmallVector<const ir::Node *, 2> Operands;
    for (const ir::Node *Each : Old.Operands) {
      bool IsLifetime =
          Each->is(NodeKind::Declare) || Each->is(NodeKind::EndOfLife);
      if (Old.is(NodeKind::Store) && Old.operand(0).Var)
        Operands.push_back(storedValue(Each));
      else if (!IsLifetime || isLocal(Each->Var))
        Operands.push_back(copy(*Each));
    }
    // Every Python function yields a value. Zero stands for one that the caller
    // does not take from the call.
    if (Old.is(NodeKind::Return) && Own.Caller)
      Operands.push_back(Own.Result ? read(Variables.at(Own.Result))
                                    : Make.integer(0));
    ir::Node &New = Into.NodeArena.emplace_back(Old);
    New.Operands = std::move(Operands);
    New.Owner = &Made;
    New.Var = Variables.lookup(Old.Var);
    if (Old.immediate() == ir::Node::Immediate::Label)
      New.setLabel(
          Labels.try_emplace(Old.label(), Labels.size() + 1).first->second);
    if (ir::Range Where = From.FixRanges.lookup(&Old))
      FixRanges[&New] = Where;
    return &New;
  }

  const Draft &From;
  const Closure &Own;
  ir::Module &Into;
  ir::TypeTable &Types;
  ir::Function &Made;
  ir::Builder Make;
  // These map the parts of the draft to those of the function.
  llvm::DenseMap<const ir::Node *, const ir::Node *> Copies;
  llvm::DenseMap<const ir::Variable *, const ir::Variable *> Variables;
  llvm::DenseMap<const ir::Node *, const ir::Variable *> Constants;
  llvm::DenseMap<std::int64_t, std::int64_t> Labels;
  /// The draft's variables whose parameter is their address.
  llvm::DenseSet<const ir::Variable *> Indirect;
};

/// Tells whether a new copy differs from a function that is in the module.
class Comparer {
public:
  Comparer(const Spelling &Spelled, const BodyCopier &Copied)
      : Spelled(Spelled), Copied(Copied) {}

  [[nodiscard]] bool isSame(const ir::Function &Old,
                            const ir::Function &New) const {
    return Old.ParameterCount == New.ParameterCount &&
           Old.ReachesMpi == New.ReachesMpi &&
           llvm::equal(Old.Locals, New.Locals,
                       [&](const ir::Variable *A, const ir::Variable *B) {
                         return A->Ty == B->Ty && A->Name == B->Name &&
                                Spelled.Nameable.contains(A) ==
                                    Copied.Nameable.contains(B);
                       }) &&
           isSame(*Old.Body, *New.Body);
  }

private:
  [[nodiscard]] bool isSame(const ir::Node &Old, const ir::Node &New) const {
    auto Looks = [](const ir::Node &Of) {
      return std::tuple(Of.Ty, Of.Element, Of.Where, Of.NameWhere, Of.Implicit,
                        Of.IsGuessed);
    };
    bool DoSame = Old.Var && New.Var
                      ? Old.Kind == New.Kind && Old.Var->Slot == New.Var->Slot
                      : Old.isSameOperation(New);
    return DoSame && Looks(Old) == Looks(New) &&
           Spelled.FixRanges.lookup(&Old) == Copied.FixRanges.lookup(&New) &&
           llvm::equal(Old.Operands, New.Operands,
                       [&](const ir::Node *A, const ir::Node *B) {
                         return isSame(*A, *B);
                       });
  }

  const Spelling &Spelled;
  const BodyCopier &Copied;
};

} // namespace

static bool hasBranches(const ir::Function &Callee) {
  return ir::anyNode(*Callee.Body, [](const ir::Node &Each) {
    return Each.is(NodeKind::If) || Each.is(NodeKind::Loop);
  });
}

Lifter::Lifter(ir::Module &Into, ir::TypeTable &Types, Spelling &Spelled)
    : Into(Into), Types(Types), Spelled(Spelled) {}

void Lifter::lift(const Draft &From, Closure &Own) {
  for (const auto &[Call, Callee] : Own.Callees)
    lift(From, *Callee);

  std::size_t Nodes = Into.NodeArena.size();
  std::size_t Variables = Into.Variables.size();
  ir::Function &Made = Into.Functions.emplace_back(*Own.Source);
  Made.Locals.clear();
  BodyCopier Copier(From, Own, Into, Types, Made);
  Copier.copyFunction();

  if (Own.Caller) {
    std::vector<const ir::Function *> &Known =
        Specializations[Made.Linked.Name];
    // A scenario decides each branch once. Two calls of one root keep their own
    // branches, so that the input can go either way in each.
    bool IsExclusive = hasBranches(Made);
    for (const ir::Function *Old : Known) {
      if ((IsExclusive && Called.contains(Old)) ||
          !Comparer(Spelled, Copier).isSame(*Old, Made))
        continue;
      Into.NodeArena.resize(Nodes);
      Into.Variables.resize(Variables);
      Into.Functions.pop_back();
      Called.insert(Own.Lifted = Old);
      return;
    }
    Known.push_back(&Made);
    Made.Linked = {Made.Linked.Name + "#" + std::to_string(Known.size()),
                   ir::Linkage::Internal};
  }
  Spelled.FixRanges.insert_range(Copier.FixRanges);
  Spelled.Nameable.insert_range(Copier.Nameable);
  Called.insert(Own.Lifted = &Made);
}

const ir::Function &Lifter::add(const Draft &From) {
  Called.clear();
  std::unique_ptr<Closure> Root = findClosures(From);
  lift(From, *Root);
  return *Root->Lifted;
}

} // namespace mpitidy::frontend::python
