#include "tool/lint/Linter.h"
#include "tool/project/Plan.h"
#include "tool/support/Paths.h"
#include "tool/support/Writing.h"

#include "llvm/Support/FileSystem.h"

#include <gmock/gmock.h>

using namespace mpitidy::tool;
using llvm::StringRef;
using mpitidy::frontend::Overlay;
using testing::ElementsAre;
using testing::IsEmpty;

namespace {

class OverlayTest : public testing::Test {
protected:
  void SetUp() override {
    llvm::SmallString<128> Made;
    ASSERT_FALSE(llvm::sys::fs::createUniqueDirectory("overlay", Made));
    Folder = realPath(Made);
    Args.CacheFolder = path("cache");
    Args.CompilerFlags.emplace();
    Args.Python = "python3";
  }
  void TearDown() override {
    std::ignore = llvm::sys::fs::remove_directories(Folder);
  }

  std::string path(StringRef Name) const { return absolutePath(Name, Folder); }
  void write(StringRef Name, const std::string &Text) const {
    cantFail(replaceFiles({{path(Name), Text}}));
  }

  /// False if this build cannot read the file's language.
  bool plan(StringRef Name) {
    Args.Paths = {path(Name)};
    Config.emplace(cantFail(Configuration::load(Args)));
    Planned =
        cantFail(makePlan(cantFail(loadProject(Args)), *Config, Args, Out));
    return !Planned.Units.empty();
  }

  /// The names of the diagnostics.
  std::vector<std::string> lint(const Overlay &Texts) {
    Last = Linter(Planned, Args, Out).lint(Planned.Units, Texts).at(0);
    EXPECT_THAT(Last.Failures, IsEmpty());
    std::vector<std::string> Names;
    Names.reserve(Last.Diagnostics.size());
    for (const Diagnostic &Each : Last.Diagnostics)
      Names.push_back(Each.DiagnosticName);
    return Names;
  }

  std::string Folder;
  CommandLine Args;
  Console Out{/*Quiet=*/true};
  std::optional<Configuration> Config;
  Plan Planned;
  LintResult Last;
};

constexpr const char *Mismatch = "mpi-type-mismatch";

TEST_F(OverlayTest, ReplacesAddsAndHidesHeaders) {
  write("a.c", "#include <mpi.h>\n#include \"link.h\"\n"
               "void f(T *x) { MPI_Bcast(x, 1, MPI_INT, 0, MPI_COMM_WORLD); }");
  write("t.h", "typedef int T;");
  ASSERT_FALSE(llvm::sys::fs::create_link("t.h", path("link.h")));
  ASSERT_TRUE(plan("a.c"));
  EXPECT_THAT(lint({}), IsEmpty());

  Overlay Moved = {{path("t.h"), "#include \"new/u.h\""},
                   {path("new/u.h"), "typedef double T;"}};
  for (size_t FromCache : {0, 1}) {
    EXPECT_THAT(lint(Moved), ElementsAre(Mismatch));
    EXPECT_EQ(Last.UnitsFromCache, FromCache);
    EXPECT_THAT(Last.Read,
                ElementsAre(path("a.c"), path("new/u.h"), path("t.h")));
  }
  EXPECT_THAT(lint({{path("t.h"), std::nullopt}}),
              testing::Contains("clang-diagnostic-error"));

  EXPECT_THAT(lint({{path("unread.h"), ""}}), IsEmpty());
  EXPECT_EQ(Last.UnitsFromCache, 1U);
  EXPECT_THAT(Last.Read, ElementsAre(path("a.c"), path("t.h")));
}

TEST_F(OverlayTest, ReplacesFortranModulesAndIncludes) {
  write("a.F90", "subroutine f(e)\nuse mpi\nuse m\ninteger e\n"
                 "include 'x.inc'\n"
                 "call MPI_Bcast(x, 1, MPI_REAL, 0, MPI_COMM_WORLD, e)\nend\n");
  write("x.inc", "real(k) x\n");
  write("m.f90", "module m\ninteger, parameter :: k = 4\nend\n");
  if (!plan("a.F90"))
    GTEST_SKIP();
  EXPECT_THAT(lint({}), IsEmpty());
  EXPECT_THAT(Last.Read,
              ElementsAre(path("a.F90"), path("m.f90"), path("x.inc")));

  std::string Wide = "module m\ninteger, parameter :: k = 8\nend\n";
  EXPECT_THAT(lint({{path("m.f90"), Wide}}), ElementsAre(Mismatch));
  EXPECT_THAT(lint({{path("m.f90"), std::nullopt}, {path("n.f90"), Wide}}),
              ElementsAre(Mismatch));
  EXPECT_THAT(lint({{path("x.inc"), "#include \"y.h\"\n"},
                    {path("y.h"), "integer x\n"}}),
              ElementsAre(Mismatch));
  EXPECT_THAT(lint({}), IsEmpty());
  EXPECT_EQ(Last.UnitsFromCache, 1U);
}

TEST_F(OverlayTest, GivesOffsetsIntoTheOverlaidText) {
  write("a.py", "from mpi4py import MPI\n");
  ASSERT_TRUE(plan("a.py"));
  std::string Text = "from mpi4py import MPI\nimport numpy\n"
                     "MPI.COMM_WORLD.Bcast([numpy.zeros(4), MPI.INT])\n";
  ASSERT_THAT(lint({{path("a.py"), Text}}), ElementsAre(Mismatch));
  EXPECT_EQ(Last.Diagnostics[0].Message.FilePath, path("a.py"));
  EXPECT_GE(Last.Diagnostics[0].Message.FileOffset, Text.find("MPI.COMM"));
  EXPECT_THAT(lint({}), IsEmpty());
}

} // namespace
