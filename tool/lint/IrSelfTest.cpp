#include "tool/lint/IrSelfTest.h"

#include "lib/ir/Printer.h"
#include "lib/ir/Verifier.h"
#include "lib/ir/storage/Storage.h"
#include "lib/link/Linker.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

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

} // namespace mpitidy::tool
