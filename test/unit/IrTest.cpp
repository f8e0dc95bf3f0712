#include "lib/ir/Builder.h"
#include "lib/ir/Verifier.h"
#include "lib/ir/storage/Storage.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

namespace mpitidy::ir {
namespace {

using testing::HasSubstr;

/// Position `n` is byte `n - 1` of the file. Those from `InMacro` on are
/// expansions of a macro at the file's start.
class OneFile : public Syntax {
public:
  static constexpr Position InMacro = 1000;

  [[nodiscard]] std::string text(Range /*Where*/) const override { return ""; }
  [[nodiscard]] bool canEdit(Range /*Where*/) const override { return true; }
  [[nodiscard]] Position shownAt(Position At) const override {
    return At >= InMacro ? 1 : At;
  }
  [[nodiscard]] std::optional<Location> locate(Position At) const override {
    if (!At)
      return std::nullopt;
    const unsigned Offset = shownAt(At) - 1;
    return Location{"main.c", Offset, Offset < 8 ? 1U : 2U};
  }
};

class IrTest : public testing::Test {
protected:
  IrTest() {
    Unit.Syntax = std::make_unique<OneFile>();
    Main.Name = "main";
    Main.Body = Body;
  }

  std::string fault() { return llvm::toString(verify(Unit)); }

  Node *numbered(NodeKind Kind, int Label) {
    Node *Made = Make.action(Kind);
    Made->setLabel(Label);
    return Made;
  }

  Module Unit;
  TypeTable Types{Unit};
  Function &Main = Unit.Functions.emplace_back();
  Builder Make{Unit, Types, &Main};
  Node *Body = Make.action(NodeKind::Block);
};

TEST_F(IrTest, AcceptsSharedOperandsAndJumps) {
  const Node *One = Make.integer(1);
  Body->Operands = {numbered(NodeKind::Goto, 1),
                    Make.compare(Operator::Less, One, One),
                    numbered(NodeKind::Label, 1)};
  EXPECT_EQ(fault(), "");
}

TEST_F(IrTest, RejectsAMissingOperand) {
  Make.Here = {9, 9};
  Body->Operands = {Make.make(NodeKind::Load, Types.Index)};
  EXPECT_EQ(fault(), "malformed IR in 'main' at main.c:2: a node has the wrong "
                     "number of operands");
}

TEST_F(IrTest, RejectsBrokenJumps) {
  Body->Operands = {numbered(NodeKind::Goto, 1), numbered(NodeKind::Label, 2)};
  EXPECT_THAT(fault(), HasSubstr("a jump has no label"));
  Body->Operands = {numbered(NodeKind::Label, 1), numbered(NodeKind::Label, 1)};
  EXPECT_THAT(fault(), HasSubstr("a label stands twice"));
}

TEST_F(IrTest, RejectsACycle) {
  Body->Operands = {Make.action(NodeKind::Block, {Body})};
  EXPECT_THAT(fault(), HasSubstr("its own operand"));
}

TEST_F(IrTest, RejectsThePartsOfAnotherFunction) {
  Builder Other(Unit, Types, &Unit.Functions.emplace_back());
  Body->Operands = {Other.integer(1)};
  EXPECT_THAT(fault(), HasSubstr("belongs to another function"));
  Body->Operands = {Make.address(Other.local(Types.Index))};
  EXPECT_THAT(fault(), HasSubstr("a local of another function"));
}

TEST_F(IrTest, StoredPositionsAreFilesAndOffsets) {
  auto At = [&](Range Where) { return Make.spelled(Make.integer(-7), Where); };
  Body->Operands = {At({9, 14}), At({13, 14}), At({6, 6}), At({1000, 1000}),
                    At({1001, 1001})};
  Main.Linked = {"_Z4mainv", Linkage::Mergeable};

  const std::string Bytes = write(Unit);
  StoredModule Copy(Bytes);
  const Function &Stored = Copy.module().Functions.front();
  EXPECT_EQ(Stored.Body, nullptr);
  Copy.load(Stored);
  const Syntax &Sources = *Copy.module().Syntax;
  auto Where = [&](unsigned Index) {
    return Stored.Body->operand(Index).Where;
  };
  EXPECT_EQ(Stored.Linked.Name, "_Z4mainv");
  EXPECT_EQ(Stored.Linked.Links, Linkage::Mergeable);
  EXPECT_EQ(Stored.Body->operand(0).number(), -7);
  EXPECT_EQ(Sources.locate(Where(0).Begin)->Offset, 8U);
  EXPECT_EQ(Sources.locate(Where(2).Begin)->Line, 1U);
  EXPECT_EQ(Sources.locate(Where(1).Begin)->Offset, 12U);
  EXPECT_EQ(Sources.line(Where(1).Begin, 0), "main.c:2");

  // Two expansions are shown at one place, and are still two.
  EXPECT_NE(Where(3), Where(4));
  EXPECT_EQ(Sources.shownAt(Where(3).Begin), Sources.shownAt(Where(4).Begin));
}

} // namespace
} // namespace mpitidy::ir
