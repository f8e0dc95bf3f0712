#include "tool/parse/Collector.h"

#include "clang/Frontend/ASTUnit.h"
#include "clang/Tooling/Tooling.h"

#include <gtest/gtest.h>

using namespace mpitidy;
using llvm::StringRef;
using Place = ir::Edit::Place;

namespace {

/// Takes findings through the bridge and clang-tidy's filters.
class CollectorTest : public testing::Test {
protected:
  void parse(StringRef Text) {
    Code = Text;
    Ast = clang::tooling::buildASTFromCode(Code);
  }

  /// The token at the first `Text` in the code.
  ir::Range token(StringRef Text) const {
    const clang::SourceManager &Sources = Ast->getSourceManager();
    ir::Position At =
        Sources.getComposedLoc(Sources.getMainFileID(), Code.find(Text))
            .getRawEncoding();
    return {At, At};
  }

  tool::Diagnostic collect(checks::Finding Found) {
    Found.Check = "mpi-check";
    tool::FileOptions Options{clang::tidy::ClangTidyOptions::getDefaults(),
                              {.Enabled = {Found.Check}}};
    Options.Tidy.Checks = "mpi-*";
    tool::Unit Source{.File = "input.cc", .Folder = "/", .Options = &Options};
    tool::Collector Collector(Source);
    Collector.consumer().BeginSourceFile(Ast->getLangOpts());
    Collector.add(Found, Ast->getASTContext());
    Collector.consumer().EndSourceFile();
    tool::LintResult Result;
    Collector.moveInto(Result, nullptr);
    return Result.Diagnostics.at(0);
  }

  std::string fixed(const ir::Edits &Fix) {
    tool::Diagnostic Found = collect({.Where = Fix.front().Where, .Fix = Fix});
    return cantFail(clang::tooling::applyAllReplacements(
        Code, Found.Message.Fix.lookup(Found.Message.FilePath)));
  }

  StringRef Code;
  std::unique_ptr<clang::ASTUnit> Ast;
};

} // namespace

TEST_F(CollectorTest, MessagesAreNotFormats) {
  parse("int x;");
  tool::Diagnostic Found = collect({.Where = token("x"),
                                    .Message = "n %0 is 100%",
                                    .Notes = {{.Message = "%select{a|b}1"}},
                                    .Picture = checks::BufferMap{"byte", 4}});
  EXPECT_EQ(Found.Message.Message, "n %0 is 100%");
  ASSERT_EQ(Found.Notes.size(), 1U);
  EXPECT_EQ(Found.Notes[0].Message, "%select{a|b}1");
  EXPECT_EQ(Found.Notes[0].FileOffset, Found.Message.FileOffset);
  EXPECT_EQ(std::get<checks::BufferMap>(Found.Picture).Size, 4);
}

TEST_F(CollectorTest, EditsThatTouchKeepTheirOrder) {
  parse("int x=-12;");
  EXPECT_EQ(fixed({{token("12"), "345"},
                   {token("12"), ")", Place::After},
                   {token("12"), "(", Place::Before},
                   {token("-"), "+", Place::After}}),
            "int x=-+(345);");
}

TEST_F(CollectorTest, NewLinesEndAsTheFilesDo) {
  parse("int x;\r\nint y;\r\n");
  EXPECT_EQ(fixed({{token(";"), "\nint z;", Place::After}}),
            "int x;\r\nint z;\r\nint y;\r\n");
}

TEST_F(CollectorTest, AFixWithAnImpossibleEditIsDroppedWholly) {
  parse("int x = 1 + 2;");
  ir::Range Sum{token("1").Begin, token("2").End};
  EXPECT_EQ(fixed({{token("x"), "y"}, {Sum, "3"}, {token("+"), "-"}}), Code);
  EXPECT_EQ(fixed({{token("x"), "y"}, {ir::Range(), "3"}}), Code);
}
