#include "lib/analysis/AccessPath.h"
#include "lib/analysis/ModuleIndex.h"

#include "llvm/ADT/SmallVectorExtras.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

namespace mpitidy::analysis {
namespace {

using ir::NodeKind;
using testing::ElementsAre;
using Step = AccessPath::Step;

class AnalysisTest : public testing::Test {
protected:
  AnalysisTest() { Grid.Name = "grid"; }

  ir::Node *make(NodeKind Kind,
                 std::initializer_list<const ir::Node *> Operands = {},
                 llvm::StringRef Name = "") {
    ir::Node &Made = Unit.NodeArena.emplace_back();
    Made.Kind = Kind;
    Made.Ty = &Opaque;
    Made.Name = Name;
    Made.Operands = Operands;
    return &Made;
  }
  const ir::Node *grid() {
    ir::Node *Made = make(NodeKind::Address);
    Made->Var = &Grid;
    return Made;
  }
  const ir::Node *element(const ir::Node *Array) {
    return make(NodeKind::Index, {Array, make(NodeKind::Integer)});
  }
  /// Makes a function whose body is one call.
  ir::Function &caller(ir::Node *Call) {
    ir::Function &Made = Unit.Functions.emplace_back();
    Call->Owner = &Made;
    Made.Body = Call;
    return Made;
  }
  ir::Node *call(const ir::Function &Callee) {
    ir::Node *Made = make(NodeKind::Call);
    Made->Callee = &Callee;
    return Made;
  }

  ir::Module Unit;
  ir::Type Opaque;
  ir::Variable Grid;
};

TEST_F(AnalysisTest, PathListsItsStepsFromTheVariable) {
  const ir::Node *Rows =
      make(NodeKind::Member, {make(NodeKind::Load, {grid()})}, "rows");
  AccessPath Path(*element(make(NodeKind::Convert, {Rows})));
  EXPECT_EQ(Path.variable(), &Grid);
  EXPECT_THAT(
      llvm::map_to_vector(Path.steps(), std::mem_fn(&Step::Is)),
      ElementsAre(Step::Kind::Load, Step::Kind::Member, Step::Kind::Subscript));
  EXPECT_EQ(Path.name(), "rows");
  EXPECT_EQ(Path.wholeVariable(), nullptr);
  EXPECT_EQ(Path.wholeMember(), nullptr);
  EXPECT_EQ(AccessPath(*Rows).wholeMember(), Rows);
}

TEST_F(AnalysisTest, BaseClassHasTheNameOfItsVariable) {
  AccessPath Path(*make(NodeKind::Member, {grid()}));
  EXPECT_EQ(Path.name(), "grid");
  EXPECT_EQ(Path.wholeMember(), nullptr);
}

TEST_F(AnalysisTest, PathStopsAtACall) {
  const ir::Node *Call = make(NodeKind::Call, {grid()});
  AccessPath Path(*element(Call));
  EXPECT_EQ(&Path.base(), Call);
  EXPECT_EQ(Path.variable(), nullptr);
  EXPECT_EQ(Path.name(), "");
}

TEST_F(AnalysisTest, TellsVariablesFromTheirElements) {
  const ir::Node *Element = element(grid());
  const ir::Node *Whole =
      make(NodeKind::Convert, {make(NodeKind::Load, {grid()})});
  const ir::Node *Part = make(NodeKind::Load, {Element});
  EXPECT_EQ(variableReadBy(*Whole), &Grid);
  EXPECT_EQ(variableReadBy(*Part), nullptr);
  EXPECT_EQ(elementReadBy(*Whole), nullptr);
  EXPECT_EQ(elementReadBy(*Part), Element);
  EXPECT_EQ(variableWrittenBy(*make(NodeKind::Store, {grid(), Part})), &Grid);
  EXPECT_EQ(variableWrittenBy(*make(NodeKind::Store, {Element, Part})),
            nullptr);
}

TEST_F(AnalysisTest, IndexFollowsCallsToMpi) {
  ir::Function &Leaf = caller(make(NodeKind::MpiCall, {}, "MPI_Finalize"));
  ir::Function &Main = caller(call(Leaf));
  Main.IsEntry = true;
  ir::Function &Quiet = caller(make(NodeKind::Block));
  ModuleIndex Index(Unit);
  EXPECT_TRUE(Index.mayCommunicate(&Main));
  EXPECT_FALSE(Index.mayCommunicate(&Quiet));
  EXPECT_TRUE(Index.hasCallers(Leaf));
  EXPECT_FALSE(Index.mayFinalizeAtExit());
}

TEST_F(AnalysisTest, IndexIgnoresNodesThatNoBodyHolds) {
  const ir::Node *Shared = make(NodeKind::Integer);
  ir::Function &Unused = caller(make(NodeKind::Block, {Shared, Shared}));
  call(Unused);
  make(NodeKind::MpiCall, {}, "MPI_Finalize");
  ModuleIndex Index(Unit);
  EXPECT_THAT(llvm::to_vector(llvm::make_pointer_range(Unit.nodes())),
              ElementsAre(Unused.Body, Shared));
  EXPECT_FALSE(Index.hasCallers(Unused));
  EXPECT_FALSE(Index.calls(mpi::Effect::Finalize));
}

} // namespace
} // namespace mpitidy::analysis
