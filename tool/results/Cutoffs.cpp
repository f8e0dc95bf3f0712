#include "tool/results/Cutoffs.h"

#include "tool/support/Paths.h"

#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace mpitidy::tool {

constexpr std::size_t MostNamed = 5;
/// The name of an instantiation may fill a screen.
constexpr std::size_t LongestName = 80;

std::vector<std::string> describeCutoffs(ArrayRef<engine::Cutoff> All,
                                         const ir::Syntax &Syntax,
                                         StringRef Folder) {
  std::vector<std::string> Remarks;
  // Instantiations share their source.
  DenseSet<ir::Position> Seen;
  std::string LastFile;
  for (const engine::Cutoff &Each : All) {
    const ir::Position Begin = Each.In->Where.Begin;
    if (Each.IsOfUnit || !Seen.insert(Begin).second)
      continue;
    const ir::Location At = Syntax.locate(Begin).value_or(ir::Location());
    LastFile = shortPath(realPath(At.Path, Folder));
    if (Seen.size() > MostNamed)
      continue;
    StringRef Name = Each.In->Name;
    std::string Lost =
        Each.Unreached
            ? formatv("its MPI calls from {0} on were checked",
                      Syntax.line(Each.Unreached->Where.Begin, Begin))
                  .str()
            : "the messages and collectives of its ranks were matched";
    Remarks.push_back(formatv(
        "{0}:{1}: '{2}{3}' spent its budget of steps before {4}; split it into "
        "smaller functions",
        LastFile, At.Line, Name.take_front(LongestName),
        Name.size() > LongestName ? "..." : "", Lost));
  }
  if (Seen.size() > MostNamed)
    Remarks.push_back(formatv("{0}: so did {1} more of its functions", LastFile,
                              Seen.size() - MostNamed));
  if (const auto *First = std::ranges::find_if(All, &engine::Cutoff::IsOfUnit);
      First != All.end()) {
    const ir::Location At =
        Syntax.locate(First->In->Where.Begin).value_or(ir::Location());
    Remarks.push_back(formatv(
        "{0}:{1}: the file spent its budget of steps before this function and "
        "{2} more were run; split it into smaller files",
        shortPath(realPath(At.Path, Folder)), At.Line, All.end() - First - 1));
  }
  return Remarks;
}

} // namespace mpitidy::tool
