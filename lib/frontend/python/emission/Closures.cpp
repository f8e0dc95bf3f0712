#include "lib/frontend/python/emission/Closures.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"

namespace mpitidy::frontend::python {

using ir::NodeKind;

static bool isSpelledByCaller(const ir::Node &Value, const Closure &Callee) {
  if (Value.Implicit ||
      !(Value.is(NodeKind::Integer) || Value.is(NodeKind::MpiConstant)))
    return false;
  for (const Closure *Above = Callee.Caller; Above; Above = Above->Caller)
    if (Above->Source == Value.Owner)
      return true;
  return false;
}

namespace {

class ClosureFinder {
public:
  explicit ClosureFinder(const Draft &From) : From(From) {}

  std::unique_ptr<Closure> find() {
    std::unique_ptr<Closure> Root = scan(From.Root, nullptr);
    place(*Root);
    return Root;
  }

private:
  /// By the slot of the variable, which puts the oldest first.
  using Usages = std::map<unsigned, Usage>;

  std::unique_ptr<Closure> scan(const ir::Function &Source,
                                const Closure *Caller) {
    auto Made = std::make_unique<Closure>(&Source, Caller);
    llvm::DenseSet<const ir::Node *> Seen;
    scan(*Source.Body, *Made, Seen);
    return Made;
  }

  Usage &use(const ir::Variable &Var, const Closure &User) {
    auto [Entry, IsNew] = Direct[&User].try_emplace(Var.Slot, &Var, 1U);
    AllUsers[&Var] += IsNew;
    return Entry->second;
  }

  void scan(const ir::Node &Part, Closure &User,
            llvm::DenseSet<const ir::Node *> &Seen) {
    if (!Seen.insert(&Part).second)
      return;
    llvm::ArrayRef<const ir::Node *> Rest = Part.Operands;
    bool Loads = Part.is(NodeKind::Load);
    bool Stores = Part.is(NodeKind::Store) || Part.is(NodeKind::Update);
    if ((Loads || Stores) && Rest.front()->is(NodeKind::Address)) {
      Usage &Used = use(*Rest.consume_front()->Var, User);
      Used.Reads |= !Part.is(NodeKind::Store);
      Used.Writes |= Stores;
      if (Part.is(NodeKind::Store) && isSpelledByCaller(*Rest.front(), User))
        User.Constants.insert(Rest.front());
    } else if (Part.Var) {
      Usage &Used = use(*Part.Var, User);
      Used.TakesAddress |= Part.is(NodeKind::Address);
      Used.Declares |= Part.is(NodeKind::Declare);
      Used.EndsLife |= Part.is(NodeKind::EndOfLife);
    } else if (Part.is(NodeKind::Call) && Part.Callee && Part.Callee->Body) {
      User.Callees.try_emplace(&Part, scan(*Part.Callee, &User));
    }
    for (const ir::Node *Operand : Rest)
      scan(*Operand, User, Seen);
  }

  /// Whether a variable outlives the call that uses it, though no later code
  /// names it. The program still holds a handle until its life is ended, and
  /// only the script's own statements give a name to an integer.
  static bool belongsToRoot(const Usage &Used) {
    const ir::Variable &Var = *Used.Var;
    return !Used.EndsLife &&
           (Var.Ty->is(ir::TypeKind::Handle) ||
            (Var.Ty->is(ir::TypeKind::Integer) && !Var.Name.empty()));
  }

  /// Sorts what the closure and its callees use into locals and captures.
  /// Returns the part that its caller has to place.
  Usages place(Closure &Own) {
    Usages All = std::move(Direct[&Own]);
    for (const auto &[Call, Callee] : Own.Callees) {
      for (const auto &[Slot, Below] : place(*Callee)) {
        Usage &Sum = All.try_emplace(Slot, Below.Var).first->second;
        Sum.Users += Below.Users;
        Sum.Reads |= Below.Reads;
        Sum.Writes |= Below.Writes;
        Sum.TakesAddress |= Below.TakesAddress;
        Sum.Declares |= Below.Declares;
        Sum.EndsLife |= Below.EndsLife;
      }
      for (const ir::Node *Constant : Callee->Constants)
        if (Constant->Owner != Own.Source)
          Own.Constants.insert(Constant);
    }
    Usages Outer;
    for (const auto &[Slot, Used] : All) {
      if (!Own.Caller ||
          (Used.Users == AllUsers.lookup(Used.Var) && !belongsToRoot(Used))) {
        Own.Locals.push_back(Used.Var);
        continue;
      }
      Outer.emplace(Slot, Used);
      if (Used.Var == From.Results.lookup(Own.Source) && Used.Writes &&
          !Used.TakesAddress && !Used.Var->Ty->is(ir::TypeKind::Handle))
        Own.Locals.push_back(Own.Result = Used.Var);
      else
        Own.Captures.push_back(Used);
    }
    return Outer;
  }

  const Draft &From;
  /// What the body of each closure does itself.
  std::map<const Closure *, Usages> Direct;
  /// How many closures name each variable.
  llvm::DenseMap<const ir::Variable *, unsigned> AllUsers;
};

} // namespace

std::unique_ptr<Closure> findClosures(const Draft &From) {
  return ClosureFinder(From).find();
}

} // namespace mpitidy::frontend::python
