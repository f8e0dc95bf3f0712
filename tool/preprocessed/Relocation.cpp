#include "tool/preprocessed/Relocation.h"

#include "tool/parse/Collector.h"
#include "tool/support/Paths.h"

using namespace llvm;

namespace mpitidy::tool {
namespace {

/// A source map whose positions are indices into a list of spans, from 1.
class SpanList : public frontend::SourceMap {
public:
  explicit SpanList(PreprocessedCopy &Copy) : Copy(Copy) {}

  ir::Range add(const clang::tooling::DiagnosticMessage &Message) {
    if (Message.FilePath.empty())
      return {};
    unsigned End = Message.FileOffset;
    for (const clang::tooling::FileByteRange &Range : Message.Ranges)
      if (Range.FilePath == Message.FilePath &&
          Range.FileOffset == Message.FileOffset)
        End += Range.Length;
    Spans.push_back(Copy.locate(Message.FilePath, Message.FileOffset, End));
    auto Number = static_cast<ir::Position>(Spans.size());
    return {Number, Number};
  }

  std::optional<frontend::Span> locate(ir::Range Where) const override {
    return Where ? std::optional(Spans[Where.Begin - 1]) : std::nullopt;
  }

  std::vector<frontend::Replacement> spell(const ir::Edits &) override {
    return {};
  }

private:
  PreprocessedCopy &Copy;
  std::vector<frontend::Span> Spans;
};

} // namespace

/// These checks tell a constant of MPI from a number that equals it.
static bool needsNames(StringRef Check) {
  return Check == "mpi-portability" || Check == "mpi-invalid-argument";
}

void relocate(LintResult &Result, const Unit &Source, PreprocessedCopy &Copy) {
  std::vector<Diagnostic> Parsed = std::exchange(Result.Diagnostics, {});
  auto Places = std::make_unique<SpanList>(Copy);
  frontend::LoweredFile Originals{.Read = {Copy.mainFile()}};
  std::vector<checks::Finding> Findings;
  for (const Diagnostic &Each : Parsed) {
    ir::Range Where = Places->add(Each.Message);
    if (!Each.isFinding()) {
      Originals.Errors.push_back({Places->locate(Where), Each.Message.Message});
      continue;
    }
    if (Copy.hasLostNames() && needsNames(Each.DiagnosticName))
      continue;
    checks::Finding Moved{.Check = Each.DiagnosticName,
                          .Where = Where,
                          .Message = Each.Message.Message,
                          .Picture = Each.Picture,
                          .IsAdvice = Each.IsAdvice};
    for (auto [Index, Note] : enumerate(Each.Notes))
      Moved.Notes.push_back(
          {.Where = Places->add(Note),
           .Message = Note.Message,
           .IsAtCaller = is_contained(Each.CallerNotes, Index)});
    Findings.push_back(std::move(Moved));
  }
  Originals.Map = std::move(Places);

  size_t Suppressed = Result.SuppressedByNolint;
  Collector Diagnostics(Source);
  Diagnostics.moveInto(Result, &Diagnostics.add(Findings, Originals));
  Result.SuppressedByNolint += Suppressed;
  Result.FileHashes.clear();
  Result.IsPreprocessed = true;
  if (Copy.hasLostNames())
    Result.Omissions.push_back(
        {Omission::Reason::NoOriginal, "", realPath(Source.File)});
}

} // namespace mpitidy::tool
