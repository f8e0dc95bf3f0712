#include "tool/lint/IrSelfTest.h"

#include "lib/ir/Printer.h"
#include "lib/ir/Verifier.h"
#include "lib/ir/storage/Storage.h"
#include "lib/link/Linker.h"
#include "tool/support/Paths.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace mpitidy::tool {

static std::string placeOf(ir::Range Where, const ir::Module &Unit) {
  const std::optional<ir::Location> At = Unit.Syntax->locate(Where.Begin);
  return At ? formatv("{0}:{1}, byte {2}", sys::path::filename(At->Path),
                      At->Line, At->Offset)
                  .str()
            : "nowhere";
}

/// All that should survive storage, a line each. Messages quote the source,
/// which is not stored.
static std::string describe(const ir::Module &Unit, link::Member Summarized,
                            const checks::AnalysisOptions &Options) {
  std::string Text;
  raw_string_ostream Out(Text);
  ir::print(Unit, Out);
  link::LoneUnit Alone(Unit, std::move(Summarized), link::Extent::Named);
  const checks::AnalysisResult Result =
      checks::analyze(Alone.linker(), Options);
  for (const checks::Finding &Found : Result.Findings)
    Out << placeOf(Found.Where, Alone.linker().module()) << " [" << Found.Check
        << "]\n";
  for (const auto &[Counter, Count] : Result.Stats)
    Out << Count << ' ' << Counter << '\n';
  return Text;
}

Error testIr(const ir::Module &Unit, const link::Member &Summarized,
             const checks::AnalysisOptions &Options) {
  if (Error Fault = ir::verify(Unit))
    return Fault;
  const std::string Bytes = ir::write(Unit);
  ir::StoredModule Copy(Bytes);
  for (const ir::Function &Each : Copy.module().Functions)
    Copy.load(Each);
  const std::string Summary = link::encode(Summarized.Summary);

  const std::string Before = describe(Unit, Summarized, Options);
  const std::string After = describe(
      Copy.module(),
      {.Name = Summarized.Name, .Summary = link::decodeSummary(Summary)},
      Options);
  for (auto [Old, New] : zip_longest(split(Before, '\n'), split(After, '\n')))
    if (Old != New)
      return createStringError("the stored IR gives '" + New.value_or("") +
                               "' in place of '" + Old.value_or("") + "'");
  return Error::success();
}

/// The text of each function and global, sorted.
static std::vector<std::string> listParts(StringRef Bytes) {
  if (Bytes.empty())
    return {};
  ir::StoredModule Stored(Bytes);
  for (const ir::Function &Each : Stored.module().Functions)
    Stored.load(Each);
  std::string Text;
  raw_string_ostream Out(Text);
  ir::print(Stored.module(), Out);
  // `__FILE__` spells a header's path as its first includer has.
  const Regex Path(R"("[^" ]*/)");
  std::vector<std::string> Parts;
  for (StringRef Each : split(Text, '\n')) {
    if (Parts.empty() || (!Each.empty() && isAlpha(Each.front())))
      Parts.emplace_back();
    std::string Line = Each.str();
    while (Each.contains('/') && Path.match(Line))
      Line = Path.sub("\"", Line);
    Parts.back() += Line;
  }
  sort(Parts);
  return Parts;
}

TaskResult testSharing(const TaskResult &Shared, TaskResult Whole,
                       const Unit &Source) {
  const std::vector<std::string> After = listParts(Shared.Module);
  const std::vector<std::string> Alone = listParts(Whole.Module);
  const auto [New, Old] = std::ranges::mismatch(After, Alone);
  if (New != After.end() || Old != Alone.end())
    Whole.Linted.Failures.push_back(formatv(
        "cannot analyse '{0}': after shared headers, the IR has '{1}' in place "
        "of '{2}'",
        shortPath(realPath(Source.File)), New == After.end() ? "" : *New,
        Old == Alone.end() ? "" : *Old));
  return Whole;
}

} // namespace mpitidy::tool
