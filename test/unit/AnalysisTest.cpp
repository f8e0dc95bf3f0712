#include "lib/analysis/AccessPath.h"
#include "lib/ir/Module.h"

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

} // namespace
} // namespace mpitidy::analysis
