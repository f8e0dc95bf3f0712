#include "tool/lsp/Translator.h"

#include "tool/output/Edits.h"
#include "tool/support/Digest.h"
#include "tool/support/Escaping.h"

#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;
using clang::tooling::DiagnosticMessage;

namespace mpitidy::tool {

static lsp::DiagnosticSeverity severityOf(const Diagnostic &Found) {
  if (Found.isMinor())
    return lsp::DiagnosticSeverity::Information;
  return Found.IsWarningAsError ? lsp::DiagnosticSeverity::Error
                                : lsp::DiagnosticSeverity::Warning;
}

lsp::Range Translator::Text::range(size_t Offset, size_t Length) const {
  Offset -= std::min(Offset, Hidden);
  return {Shown.position(Offset), Shown.position(Offset + Length)};
}

const Translator::Text &Translator::textOf(const std::string &File) {
  auto [Known, IsNew] = Texts.try_emplace(File);
  Text &Made = Known->second;
  if (!IsNew)
    return Made;
  if (const auto Edited = Open.find(File); Edited != Open.end()) {
    Made.Shown = Lines(Edited->second.Text);
  } else if (auto Read = MemoryBuffer::getFile(File)) {
    Made.Saved = std::move(*Read);
    StringRef Bytes = Made.Saved->getBuffer();
    Bytes.consume_front("\xEF\xBB\xBF");
    Made.Hidden = Made.Saved->getBufferSize() - Bytes.size();
    Made.Shown = Lines(Bytes);
  }
  return Made;
}

const std::string &Translator::fileOf(const DiagnosticMessage &At) const {
  return sys::path::is_absolute(At.FilePath) ? At.FilePath : Home;
}

/// The range runs from the caret to the end of the code that the message is
/// about, or else to the end of the line.
lsp::Location Translator::locate(const DiagnosticMessage &At) {
  const Text &In = textOf(fileOf(At));
  const size_t Caret = At.FileOffset;
  size_t End =
      In.Shown.text().find_first_of("\r\n", Caret - std::min(Caret, In.Hidden));
  End = std::min(End, In.Shown.text().size()) + In.Hidden;
  for (const clang::tooling::FileByteRange &Each : reverse(At.Ranges))
    if (Each.FilePath == At.FilePath && Each.FileOffset <= Caret &&
        Caret < Each.FileOffset + Each.Length)
      End = Each.FileOffset + Each.Length;
  return {uriOf(fileOf(At), Open), In.range(Caret, End - std::min(End, Caret))};
}

std::optional<QuickFix> Translator::fixOf(const DiagnosticMessage &At,
                                          StringRef Title, bool IsPreferred) {
  QuickFix Made{printable(Title), IsPreferred};
  for (const auto &[Name, Edits] : editsOf(At)) {
    const std::string File = Name.str();
    const Text &In = textOf(File);
    const StringRef Bytes = In.Saved ? In.Saved->getBuffer() : In.Shown.text();
    // The offsets mean nothing in a file that was saved during the analysis.
    if (const auto Parsed = Linted.FileHashes.find(File);
        Parsed == Linted.FileHashes.end() ||
        Parsed->second != xxh3_64bits(Bytes))
      return std::nullopt;
    if (In.Saved)
      Made.OnDisk[File] = digest(Bytes);
    for (const clang::tooling::Replacement &Edit : Edits)
      Made.Edit.changes[uriOf(File, Open).uri().str()].push_back(
          {In.range(Edit.getOffset(), Edit.getLength()),
           Edit.getReplacementText().str()});
  }
  if (Made.Edit.changes.empty())
    return std::nullopt;
  return Made;
}

Mark Translator::translate(const Diagnostic &Found, bool IsReviewed) {
  Mark Made =
      noticeOn(fileOf(Found.Message), Found.Message.Message, severityOf(Found));
  Made.Check = Found.DiagnosticName;
  Made.Shown.range = locate(Found.Message).range;
  auto Offer = [&](const DiagnosticMessage &At, StringRef Title,
                   bool IsPreferred) {
    if (std::optional<QuickFix> Fix = fixOf(At, Title, IsPreferred))
      Made.Fixes.push_back(std::move(*Fix));
  };
  if (IsReviewed)
    Offer(Found.Message,
          Found.Advice.empty() ? Found.Message.Message : Found.Advice,
          Found.isFixable(/*WithNotes=*/false) && !Found.InBrokenUnit);
  Made.Shown.relatedInformation.emplace();
  for (const DiagnosticMessage &Note : Found.Notes) {
    Made.Shown.relatedInformation->emplace_back(locate(Note),
                                                printable(Note.Message));
    Offer(Note, Note.Message, /*IsPreferred=*/false);
  }
  return Made;
}

Mark Translator::translateError(const Diagnostic &Error) {
  Mark Made =
      noticeOn(Home,
               "MPI calls are not checked in full until this compiles: " +
                   Error.Message.Message,
               lsp::DiagnosticSeverity::Information);
  lsp::Location Where = locate(Error.Message);
  if (fileOf(Error.Message) == Home)
    Made.Shown.range = Where.range;
  else
    Made.Shown.relatedInformation = {{{std::move(Where), "the error is here"}}};
  return Made;
}

} // namespace mpitidy::tool
