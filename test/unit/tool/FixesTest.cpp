#include "tool/fixes/Fixes.h"
#include "tool/fixes/Patch.h"
#include "tool/support/Paths.h"

#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/xxhash.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

using namespace llvm;
using namespace mpitidy::tool;
using clang::tidy::ClangTidyError;
using clang::tooling::DiagnosticMessage;
using clang::tooling::Replacement;

static DiagnosticMessage withFix(ArrayRef<Replacement> Edits) {
  DiagnosticMessage Message;
  for (const Replacement &Edit : Edits)
    cantFail(Message.Fix[Edit.getFilePath()].add(Edit));
  return Message;
}

static void write(StringRef File, StringRef Text) {
  std::error_code Failure;
  raw_fd_ostream(File, Failure) << Text;
  ASSERT_FALSE(Failure);
}

static std::string read(StringRef File) {
  return (*MemoryBuffer::getFile(File))->getBuffer().str();
}

namespace {

class FixesTest : public testing::Test {
protected:
  void SetUp() override {
    ASSERT_FALSE(sys::fs::createUniqueDirectory("fixes-test", Folder));
  }
  void TearDown() override {
    EXPECT_FALSE(sys::fs::remove_directories(Folder));
  }

  std::string parsedFile(StringRef Name, StringRef Text) {
    std::string File = absolutePath(Name, realPath(Folder));
    write(File, Text);
    Linted.FileHashes[File] = xxh3_64bits(Text);
    return File;
  }

  Diagnostic &finding(ArrayRef<Replacement> Edits) {
    ClangTidyError Found("mpi-check", ClangTidyError::Warning, "", false);
    Found.Message = withFix(Edits);
    return Linted.Diagnostics.emplace_back(Found);
  }

  /// Returns the number of findings fixed.
  size_t fix(const CommandLine &Args = {}) {
    Fixes Chosen = chooseFixes(Linted, Args, Out);
    cantFail(applyFixes(Chosen));
    return Chosen.FindingsFixed;
  }

  SmallString<128> Folder;
  LintResult Linted;
  Console Out{/*Quiet=*/true};
};

} // namespace

TEST_F(FixesTest, AnEditThatFindingsShareIsMadeOnce) {
  std::string File = parsedFile("a.c", "one two");
  finding({{File, 0, 0, "#include\n"}, {File, 1, 2, "NE"}});
  finding({{File, 0, 0, "#include\n"}, {File, 4, 3, "2"}});
  EXPECT_EQ(fix(), 2U);
  EXPECT_EQ(read(File), "#include\noNE 2");
}

TEST_F(FixesTest, AFixThatOverlapsAnotherIsLeftOutWholly) {
  std::string File = parsedFile("a.c", "one two three");
  finding({{File, 0, 7, "1 2"}});
  finding({{File, 4, 3, "II"}, {File, 8, 5, "III"}});
  EXPECT_EQ(fix(), 1U);
  EXPECT_EQ(read(File), "1 2 three");
}

TEST_F(FixesTest, DifferentInsertionsAtOnePlaceConflict) {
  std::string File = parsedFile("a.c", "x");
  finding({{File, 1, 0, ".data()"}});
  finding({{File, 1, 0, ".get()"}});
  EXPECT_EQ(fix(), 1U);
  EXPECT_EQ(read(File), "x.data()");
}

TEST_F(FixesTest, AFileThatChangedStopsTheWholeFix) {
  std::string Source = parsedFile("a.c", "source");
  std::string Header = parsedFile("a.h", "header");
  finding({{Source, 0, 1, "S"}, {Header, 0, 1, "H"}});
  write(Header, "edited");
  EXPECT_EQ(fix(), 0U);
  EXPECT_TRUE(Out.hasErrors());
  EXPECT_EQ(read(Source), "source");
  EXPECT_EQ(read(Header), "edited");
}

TEST_F(FixesTest, NoFileChangesUnlessAllCanBeWritten) {
  std::string First = parsedFile("a.c", "first");
  std::string Second = parsedFile("b.c", "second");
  finding({{First, 0, 1, "F"}, {Second, 0, 1, "S"}});
  Fixes Chosen = chooseFixes(Linted, {}, Out);
  ASSERT_FALSE(sys::fs::remove(Second));
  EXPECT_TRUE(errorToBool(applyFixes(Chosen)));
  EXPECT_EQ(read(First), "first");
}

TEST_F(FixesTest, ANotesFixIsAppliedOnRequestIfItIsTheOnlyOne) {
  std::string File = parsedFile("a.c", "a b");
  finding({}).Notes = {withFix({{File, 0, 1, "A"}})};
  finding({}).Notes = {withFix({{File, 2, 1, "B"}}),
                       withFix({{File, 2, 1, "C"}})};
  EXPECT_EQ(fix(), 0U);
  EXPECT_EQ(fix({.FixNotes = true}), 1U);
  EXPECT_EQ(read(File), "A b");
}

TEST_F(FixesTest, HunksCountTheLinesThatEarlierOnesAdd) {
  std::string File = parsedFile("a.c", "1\n2\n3\n4\n5\n6\n7\n8\n9");
  finding({{File, 0, 0, "a\nb\n"}, {File, 17, 0, ";"}});
  std::string Patch;
  raw_string_ostream Stream(Patch);
  printPatch(chooseFixes(Linted, {}, Out), Stream);
  EXPECT_THAT(Patch,
              testing::EndsWith("@@ -1,4 +1,6 @@\n-1\n+a\n+b\n+1\n 2\n 3\n 4\n"
                                "@@ -6,4 +8,4 @@\n 6\n 7\n 8\n"
                                "-9\n\\ No newline at end of file\n"
                                "+9;\n\\ No newline at end of file\n"));
}
