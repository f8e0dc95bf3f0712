#include "tool/fixes/Fixes.h"

#include "tool/support/Paths.h"
#include "tool/support/Writing.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;
using clang::tooling::Replacement;

namespace mpitidy::tool {

std::string FileFix::edited(size_t Begin, size_t End) const {
  StringRef Text = Original;
  std::string Result;
  for (const Replacement &Edit : Edits) {
    if (Edit.getOffset() < Begin || Edit.getOffset() > End)
      continue;
    // An edit that begins at `End` belongs to the next range.
    if (Edit.getOffset() == End && End != Text.size())
      break;
    Result += Text.slice(Begin, Edit.getOffset());
    Result += Edit.getReplacementText();
    Begin = Edit.getOffset() + Edit.getLength();
  }
  return Result += Text.slice(Begin, End);
}

namespace {

class FixChooser {
public:
  FixChooser(const LintResult &Linted, bool WillWrite, Console &Out)
      : Linted(Linted), WillWrite(WillWrite), Out(Out) {}

  bool canEditAll(const EditSet &Fix) {
    return all_of(Fix, [&](const Replacement &Edit) {
      return load(Edit.getFilePath().str());
    });
  }

  /// Returns false if the fix overlaps one that has been added.
  bool add(const EditSet &Fix) {
    if (!fitsInto(Fix, Taken))
      return false;
    Taken.insert(Fix.begin(), Fix.end());
    for (const Replacement &Edit : Fix)
      Chosen.Files[Edit.getFilePath().str()].Edits.insert(Edit);
    ++Chosen.FindingsFixed;
    return true;
  }

  Fixes take() {
    std::erase_if(Chosen.Files,
                  [](const auto &File) { return File.second.Edits.empty(); });
    return std::move(Chosen);
  }

private:
  bool load(const std::string &File) {
    if (Chosen.Files.contains(File))
      return true;
    Expected<std::string> Text = read(File);
    if (!Text) {
      Out.error("cannot fix '" + shortPath(File) +
                "': " + toString(Text.takeError()));
      return false;
    }
    Chosen.Files[File].Original = std::move(*Text);
    return true;
  }

  Expected<std::string> read(const std::string &File) const {
    ErrorOr<std::unique_ptr<MemoryBuffer>> Text = MemoryBuffer::getFile(File);
    if (!Text)
      return errorCodeToError(Text.getError());
    auto Parsed = Linted.FileHashes.find(File);
    if (Parsed == Linted.FileHashes.end() ||
        Parsed->second != xxh3_64bits((*Text)->getBuffer()))
      return createStringError("it changed during the run; run again");
    if (WillWrite && !(sys::fs::can_write(File) &&
                       sys::fs::can_write(sys::path::parent_path(File))))
      return createStringError("it or its folder is read-only");
    return (*Text)->getBuffer().str();
  }

  const LintResult &Linted;
  bool WillWrite;
  Console &Out;
  Fixes Chosen;
  EditSet Taken;
};

} // namespace

Fixes chooseFixes(const LintResult &Linted, const CommandLine &Args,
                  Console &Out) {
  FixChooser Chooser(Linted, !Args.Diff, Out);
  size_t Withheld = 0;
  size_t Conflicting = 0;
  for (const Diagnostic &Found : Linted.Diagnostics) {
    if (!Found.isFixable(Args.FixNotes))
      continue;
    EditSet Fix = Found.onlyRepair();
    if (Found.InBrokenUnit && !Args.FixErrors)
      ++Withheld;
    else if (Chooser.canEditAll(Fix) && !Chooser.add(Fix))
      ++Conflicting;
  }
  if (Withheld)
    Out.remark("left " + countOf(Withheld, "repair") +
               " out of code that does not compile; --fix-errors applies them");
  if (Conflicting)
    Out.remark("left out " + countOf(Conflicting, "repair") +
               " that would overlap another; run again");
  return Chooser.take();
}

Error applyFixes(const Fixes &Chosen) {
  std::map<std::string, std::string> Texts;
  for (const auto &[File, Fix] : Chosen.Files) {
    if (!sys::fs::exists(File))
      return createStringError("cannot fix " + shortPath(File) +
                               ": it was removed during the run");
    Texts[File] = Fix.edited(0, Fix.Original.size());
  }
  if (Error Failure = replaceFiles(Texts))
    return createStringError("cannot fix " + toString(std::move(Failure)));
  return Error::success();
}

} // namespace mpitidy::tool
