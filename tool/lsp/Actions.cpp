#include "tool/lsp/Actions.h"

#include "tool/languages/FileKinds.h"
#include "tool/lsp/Suppression.h"
#include "tool/options/CheckCatalog.h"
#include "tool/support/Digest.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace mpitidy::tool {

std::vector<Posted> findingsAt(const Board &Shown, const std::string &File,
                               const lsp::Range &Where) {
  std::vector<Posted> Found = Shown.marksOn(File);
  std::erase_if(Found, [&](const Posted &Each) {
    const lsp::Range &Own = Each.What->Shown.range;
    return Each.What->Check.empty() || Own.end < Where.start ||
           Where.end < Own.start;
  });
  return Found;
}

/// An editor does not always tell of a change to a file that is not open.
static bool fitsDisk(const QuickFix &Fix) {
  return all_of(Fix.OnDisk, [](const auto &Each) {
    auto Text = MemoryBuffer::getFile(Each.first);
    return Text && digest((*Text)->getBuffer()) == Each.second;
  });
}

json::Value codeActions(const Board &Shown, const Document &Edited,
                        ArrayRef<Posted> Findings) {
  json::Array Actions;
  auto Offer = [&](const Mark &For, const QuickFix &Fix) {
    json::Value Action =
        lsp::CodeAction{.title = Fix.Title,
                        .kind = lsp::CodeAction::kQuickFix.str(),
                        .isPreferred = Fix.IsPreferred,
                        .edit = Fix.Edit};
    (*Action.getAsObject())["diagnostics"] =
        json::Array{Shown.diagnosticOf(For)};
    Actions.push_back(std::move(Action));
  };
  for (const Posted &Each : Findings)
    for (const QuickFix &Fix : Each.What->Fixes)
      if (fitsDisk(Fix))
        Offer(*Each.What, Fix);

  const Lines Text(Edited.Text);
  std::set<std::pair<int, StringRef>> Suppressed;
  for (const auto &[Found, Source] : Findings) {
    const int Line = Found->Shown.range.start.line;
    if (!Suppressed.emplace(Line, Found->Check).second)
      continue;
    const bool IsIncluded = is_contained({FileKind::Header, FileKind::Other},
                                         kindOfFile(Found->File));
    QuickFix Fix{"suppress " + Found->Check + " here with a NOLINT comment"};
    Fix.Edit.changes[Edited.Uri.uri().str()] =
        suppress(Found->Check, Line, Text, IsIncluded ? *Source : Found->File);
    Offer(*Found, Fix);
  }
  return Actions;
}

/// A link from one page of the manual to another leads nowhere in an editor.
static std::string withoutLocalLinks(std::string Page) {
  static const Regex Link(
      R"(\[([^][]*)\]\(([^():]*\.md|[^():]*#[a-z0-9-]+)\))");
  while (Link.match(Page))
    Page = Link.sub(R"(\1)", Page);
  return Page;
}

json::Value hover(ArrayRef<Posted> Findings) {
  SetVector<StringRef> Checks;
  for (const Posted &Each : Findings)
    Checks.insert(Each.What->Check);
  std::vector<std::string> Pages;
  for (StringRef Check : Checks)
    if (std::optional<StringRef> Page = expectedToOptional(checkPage(Check)))
      Pages.push_back(withoutLocalLinks(Page->str()));
  if (Pages.empty())
    return nullptr;
  lsp::Hover Made(Findings.front().What->Shown.range);
  Made.contents.value = join(Pages, "\n---\n\n");
  return Made;
}

} // namespace mpitidy::tool
