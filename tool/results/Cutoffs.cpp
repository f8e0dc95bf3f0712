#include "tool/results/Cutoffs.h"

#include "tool/support/Paths.h"

#include "clang/Basic/FileManager.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/Support/FormatVariadic.h"

using namespace clang;

namespace mpitidy::tool {

constexpr std::size_t MostNamed = 5;
/// The name of an instantiation may fill a screen.
constexpr std::size_t LongestName = 80;

namespace {

struct Line {
  std::string File;
  std::size_t Number = 0;
};

} // namespace

static void describe(ArrayRef<engine::Cutoff> All,
                     llvm::function_ref<Line(ir::Range)> Locate,
                     std::vector<std::string> &Remarks) {
  // Instantiations share their source.
  llvm::DenseSet<ir::Position> Seen;
  std::string LastFile;
  for (const engine::Cutoff &Each : All) {
    if (!Seen.insert(Each.In->Where.Begin).second)
      continue;
    Line At = Locate(Each.In->Where);
    LastFile = shortPath(realPath(At.File));
    if (Seen.size() > MostNamed)
      continue;
    StringRef Name = Each.In->Name;
    std::string Lost =
        Each.Unreached
            ? llvm::formatv("its MPI calls from line {0} on were checked",
                            Locate(Each.Unreached->Where).Number)
                  .str()
            : "the messages and collectives of its ranks were matched";
    Remarks.push_back(llvm::formatv(
        "{0}:{1}: '{2}{3}' spent its budget of steps before {4}; split it into "
        "smaller functions",
        LastFile, At.Number, Name.take_front(LongestName),
        Name.size() > LongestName ? "..." : "", Lost));
  }
  if (Seen.size() > MostNamed)
    Remarks.push_back(llvm::formatv("{0}: so did {1} more of its functions",
                                    LastFile, Seen.size() - MostNamed));
}

void describeCutoffs(ArrayRef<engine::Cutoff> All, const SourceManager &Sources,
                     std::vector<std::string> &Remarks) {
  auto Locate = [&](ir::Range Where) {
    SourceLocation At = Sources.getExpansionLoc(
        SourceLocation::getFromRawEncoding(Where.Begin));
    SmallString<128> File(Sources.getFilename(At));
    Sources.getFileManager().makeAbsolutePath(File);
    return Line{File.str().str(), Sources.getExpansionLineNumber(At)};
  };
  describe(All, Locate, Remarks);
}

void describeCutoffs(ArrayRef<engine::Cutoff> All,
                     const frontend::SourceMap &Map,
                     std::vector<std::string> &Remarks) {
  auto Locate = [&](ir::Range Where) {
    frontend::Span At = Map.locate(Where).value_or(frontend::Span());
    return Line{At.In.Path.str(),
                At.In.Bytes.take_front(At.Begin).count('\n') + 1};
  };
  describe(All, Locate, Remarks);
}

} // namespace mpitidy::tool
