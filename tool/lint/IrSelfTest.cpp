#include "tool/lint/IrSelfTest.h"

#include "lib/ir/Printer.h"
#include "lib/ir/Verifier.h"
#include "lib/ir/storage/Storage.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace mpitidy::tool {

static std::string placeOf(ir::Range Where, const ir::Module &Unit) {
  const std::optional<ir::Location> At = Unit.Syntax->locate(Where.Begin);
  return At ? formatv("{0}:{1}, byte {2}", At->Path, At->Line, At->Offset).str()
            : "nowhere";
}

/// All that should survive storage, a line each.
static std::string describe(const ir::Module &Unit,
                            const checks::AnalysisResult &Result) {
  std::string Text;
  raw_string_ostream Out(Text);
  ir::print(Unit, Out);
  for (const checks::Finding &Found : Result.Findings) {
    Out << placeOf(Found.Where, Unit) << ": " << Found.Message << " ["
        << Found.Check << "]\n";
    for (const checks::Note &Each : Found.Notes)
      if (Each.Fix.empty())
        Out << placeOf(Each.Where, Unit) << ": " << Each.Message << '\n';
    for (StringRef Line : Found.Picture)
      Out << Line << '\n';
  }
  for (const auto &[Counter, Count] : Result.Stats)
    Out << Count << ' ' << Counter << '\n';
  return Text;
}

/// Only the front end knows the language's own names for MPI's.
static void reword(checks::Finding &Found, const ir::Syntax &Syntax,
                   ir::Range Where) {
  Found.Message = Syntax.reword(Found.Message, Where);
  for (checks::Note &Each : Found.Notes)
    Each.Message = Syntax.reword(Each.Message, Where);
  for (std::string &Line : Found.Picture)
    Line = Syntax.reword(Line, Where);
}

/// A check that cannot spell its edit may give advice on a note instead.
static void dropAdvice(checks::Finding &Stored, const checks::Finding &Live) {
  if (!Live.onlyRepair().empty())
    erase_if(Stored.Notes, [&](const checks::Note &Own) {
      return none_of(Live.Notes, [&](const checks::Note &Each) {
        return Each.Message == Own.Message;
      });
    });
}

Error testIr(const ir::Module &Unit, const checks::AnalysisOptions &Options) {
  if (Error Fault = ir::verify(Unit))
    return Fault;
  Expected<std::unique_ptr<ir::Module>> Copy = ir::read(ir::write(Unit));
  if (!Copy)
    return Copy.takeError();
  const checks::AnalysisResult Live = checks::analyze(Unit, Options);
  checks::AnalysisResult Stored = checks::analyze(**Copy, Options);
  for (auto [Found, Original] : zip(Stored.Findings, Live.Findings)) {
    reword(Found, *Unit.Syntax, Original.Where);
    dropAdvice(Found, Original);
  }
  const std::string Before = describe(Unit, Live);
  const std::string After = describe(**Copy, Stored);
  for (auto [Old, New] : zip_longest(split(Before, '\n'), split(After, '\n')))
    if (Old != New)
      return createStringError("the stored IR gives '" + New.value_or("") +
                               "' in place of '" + Old.value_or("") + "'");
  return Error::success();
}

} // namespace mpitidy::tool
