// Parses a Fortran or Python unit.

#include "tool/bridge/fixes/TextReview.h"
#include "tool/parse/Collector.h"
#include "tool/parse/MissingHeaders.h"
#include "tool/preprocessed/Relocation.h"
#include "tool/project/ConditionalMpi.h"
#include "tool/support/Paths.h"
#include "tool/units/ParsedUnit.h"

#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace mpitidy::tool {
namespace {

class FrontendUnit : public ParsedUnit {
public:
  FrontendUnit(const Unit &Source, const OverlaidFiles &Disk, InputLog *Inputs)
      : Source(Source),
        Lowered(Source.Frontend->lower({Source.File, Source.Flags})) {
    IntrusiveRefCntPtr<vfs::FileSystem> Files = Disk.open();
    if (Inputs) {
      Inputs->note(Lowered, *Files);
      Files = Inputs->watch(Files);
    }
    if (Source.IsPreprocessed)
      Copy.emplace(Source, Files).matchFortran();

    Parsed = collect({});
    Parsed.UnitsAnalysed = Lowered.Module != nullptr;
    Parsed.Parsing = Lowered.Parsing;
    Parsed.Lowering = Lowered.Lowering;
    Parsed.Remarks = Lowered.Remarks;
    IsBroken = Parsed.isBroken();
    if (!Copy && mayHaveConditionalFortran(Source, Lowered))
      append_range(Parsed.Omissions, findConditionalMpi(Source, Files).Arms);
    noteMissingHeaders(Source, Parsed);
    std::set<std::string> Read;
    for (const frontend::File &Each : Lowered.Read)
      if (!Each.IsSystem)
        Read.insert(realPath(Each.Path));
    Parsed.Read.assign(Read.begin(), Read.end());
    // `report` must not repeat them.
    Lowered.Errors.clear();
  }

  ir::Module *module() override { return Lowered.Module.get(); }

  LintResult report(std::vector<checks::Finding> Findings) override {
    reviewText(Findings, Lowered, Source.Flags, !Source.HasNoFlags);
    return collect(Findings);
  }

  void review(checks::Finding &Found) override {
    reviewText(Found, Lowered, Source.Flags, !Source.HasNoFlags);
  }

  std::optional<clang::tooling::FileByteRange>
  locate(ir::Range Where) override {
    const std::optional<frontend::Span> At = Lowered.Map->locate(Where);
    if (!At)
      return std::nullopt;
    clang::tooling::FileByteRange Bytes;
    Bytes.FilePath = realPath(At->In.Path, Source.Folder);
    Bytes.FileOffset = At->Begin;
    Bytes.Length = At->End - At->Begin;
    return Bytes;
  }

  EditSet spell(const ir::Edits &Fix, LintResult &Into) override {
    EditSet Edits;
    for (const auto &[At, Text] : Lowered.Map->spell(Fix)) {
      const std::string File = realPath(At.In.Path, Source.Folder);
      Edits.emplace(File, At.Begin, At.End - At.Begin, Text);
      Into.add({.FileHashes = {{File, xxh3_64bits(At.In.Bytes)}}});
    }
    return Edits;
  }

private:
  LintResult collect(ArrayRef<checks::Finding> Findings) {
    LintResult Result;
    Collector Shown(Source);
    Shown.moveInto(Result, &Shown.add(Findings, Lowered));
    if (Copy)
      relocate(Result, Source, *Copy);
    return Result;
  }

  const Unit &Source;
  frontend::LoweredFile Lowered;
  std::optional<PreprocessedCopy> Copy;
};

} // namespace

std::unique_ptr<ParsedUnit> parseWithFrontend(const Unit &Source,
                                              const OverlaidFiles &Disk,
                                              InputLog *Inputs) {
  return std::make_unique<FrontendUnit>(Source, Disk, Inputs);
}

} // namespace mpitidy::tool
