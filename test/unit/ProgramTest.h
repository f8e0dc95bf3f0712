// A fixture for tests that write a small program in the IR and run it.

#ifndef MPITIDY_TEST_UNIT_PROGRAMTEST_H
#define MPITIDY_TEST_UNIT_PROGRAMTEST_H

#include "lib/analysis/ModuleIndex.h"
#include "lib/engine/events/Observer.h"
#include "lib/ir/Builder.h"
#include "lib/ir/storage/SourceTable.h"

#include "llvm/ADT/StringMap.h"

#include <gmock/gmock.h>

namespace mpitidy::engine {

/// Keeps what was known at each `MPI_Send` that a run reaches.
class SendRecorder : public Observer {
public:
  struct Send {
    std::optional<std::int64_t> Count;
    Certainty Reached = Certainty::Sure;
    bool IsDefinite = false;
  };

  CallValidity onCall(const MpiCall &Call) override {
    if (Call.Called.Name == "MPI_Send")
      Sends.push_back({Call.number(mpi::Role::Count).constant(),
                       Call.Context.Reached, Call.Context.IsDefinite});
    return CallValidity::Valid;
  }
  bool onResourceFault(const ResourceFault &) override { return false; }
  void onRemotePointerUse(const RemotePointerUse &) override {}
  void onWorld(const World &) override {}
  bool needsMoreWorlds() const override { return false; }
  bool hasSuspects() const override { return false; }
  bool suspectsTraffic() const override { return false; }
  void onScenario(bool) override {}
  void onDivergentCollective(const DivergentCollective &) override {}

  /// Empty where the count was not known.
  std::vector<std::optional<std::int64_t>> counts() const {
    std::vector<std::optional<std::int64_t>> Counts;
    Counts.reserve(Sends.size());
    for (const Send &Each : Sends)
      Counts.push_back(Each.Count);
    return Counts;
  }

  std::vector<Send> Sends;
};

class ProgramTest : public testing::Test {
protected:
  using Code = const ir::Node *;
  using Codes = llvm::ArrayRef<Code>;
  using Var = const ir::Variable *;
  using NodeKind = ir::NodeKind;
  using Operator = ir::Operator;

  ProgramTest() {
    Int->Signed = true;
    Unit.Syntax = std::make_unique<ir::SourceTable>();
  }

  /// Adds a function with `int` parameters. The nodes and variables that are
  /// made next are its own.
  ir::Function &begin(llvm::StringRef Name, unsigned Parameters = 0) {
    ir::Function &Made = Unit.Functions.emplace_back();
    Made.Name = Name;
    Made.Where = nextPosition();
    Made.ParameterCount = Parameters;
    Make.emplace(Unit, Types, &Made);
    for (unsigned Index = 0; Index < Parameters; ++Index)
      Make->local(Int);
    return Made;
  }
  /// A function whose body is in another unit.
  const ir::Function &external() { return Unit.Functions.emplace_back(); }

  Var variable() { return Make->local(Int); }
  Code number(std::int64_t Value) { return Make->integer(Value, Int); }
  Code unknown() { return Make->unknown(Int); }
  Code input() { return Make->builtin(ir::Builtin::ParseInput, Int, {}); }
  Code get(Var From) { return Make->load(Make->address(From), From->Ty); }
  Code set(Var To, Code Value) {
    return Make->store(Make->address(To), Value, To->Ty);
  }
  Code add(Code Left, Code Right) {
    return Make->binary(Operator::Add, Left, Right, Int);
  }
  Code equal(Code Left, std::int64_t Right) {
    return Make->compare(Operator::Equal, Left, number(Right));
  }
  Code block(Codes Statements) {
    return Make->action(NodeKind::Block, Statements);
  }
  Code branch(Code Condition, Codes Then, Codes Else = {}) {
    ir::Node *Made =
        Make->action(NodeKind::If, {Condition, block(Then), block(Else)});
    Made->Where = nextPosition();
    return Made;
  }
  /// `for (Counter = 0; Counter < Bound; ++Counter) Body`.
  Code loop(Var Counter, Code Bound, Codes Body) {
    Code Test = Make->compare(Operator::Less, get(Counter), Bound);
    Code Step =
        Make->make(NodeKind::Update, Int, {Make->address(Counter), number(1)});
    return block({set(Counter, number(0)),
                  Make->action(NodeKind::Loop, {Test, block(Body), Step})});
  }
  Code call(const ir::Function &Callee, Codes Arguments = {}) {
    ir::Node *Made = Make->make(NodeKind::Call, Int, Arguments);
    Made->Callee = &Callee;
    Made->Where = nextPosition();
    return Made;
  }

  /// Each name gets a negative value of its own.
  Code constant(llvm::StringRef Name, const ir::Type *Ty = nullptr) {
    ir::Node *Made = Make->make(NodeKind::MpiConstant, Ty ? Ty : Handle);
    Made->Name = Name;
    std::int64_t Next = -10 - static_cast<std::int64_t>(Constants.size());
    Made->setNumber(Constants.try_emplace(Name, Next).first->second);
    return Made;
  }
  Code world() { return constant("MPI_COMM_WORLD"); }
  Code mpi(llvm::StringRef Name, Codes Arguments) {
    ir::Node *Made = Make->make(NodeKind::MpiCall, Int, Arguments);
    Made->Name = Name;
    Made->Where = nextPosition();
    return Made;
  }

  /// Links the program as it now is, and returns the copy of `Root`.
  const ir::Function *linkFor(const ir::Function &Root) {
    Index.emplace(Alone.emplace(Unit, "").linker());
    return &*llvm::find_if(
        Index->unit().Functions,
        [&](const ir::Function &Each) { return Each.Where == Root.Where; });
  }
  /// The same call or branch in another module: the linked one, or `Unit`.
  static Code twinIn(const ir::Module &Other, const ir::Node &Own) {
    return &*llvm::find_if(Other.NodeArena, [&](const ir::Node &Each) {
      return Each.Where == Own.Where;
    });
  }

  ir::Module Unit;
  ir::TypeTable Types{Unit};
  ir::Type *Int = &Types.create(ir::TypeKind::Integer, "int", 4);
  const ir::Type *Handle = &Types.create(ir::TypeKind::Handle, "handle", 4);
  std::optional<ir::Builder> Make;
  SendRecorder Seen;
  std::optional<link::LoneUnit> Alone;
  std::optional<analysis::ModuleIndex> Index;

private:
  ir::Range nextPosition() {
    ++LastPosition;
    return {LastPosition, LastPosition};
  }

  llvm::StringMap<std::int64_t> Constants;
  ir::Position LastPosition = 0;
};

} // namespace mpitidy::engine

#endif
