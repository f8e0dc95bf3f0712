#include "tool/lsp/Suppression.h"

#include "tool/languages/FileKinds.h"
#include "tool/languages/PythonFiles.h"

#include "llvm/Support/Path.h"

using namespace llvm;

namespace mpitidy::tool {

/// Whether `Text` has no `Close` after its last `Open`.
static bool leavesOpen(StringRef Text, StringRef Open, StringRef Close) {
  const size_t At = Text.rfind(Open);
  return At != StringRef::npos && !Text.substr(At).contains(Close);
}

/// Whether a line that is put above this one would change the program: after a
/// backslash, or within a string of several lines. Fortran allows a comment
/// between any two lines.
static bool isJoinedToLast(int Line, const Lines &Text, StringRef Source) {
  if (Line == 0 || Line >= Text.count())
    return false;
  if (Text.line(Line - 1).rtrim().ends_with("\\"))
    return true;
  const StringRef Above = Text.above(Line);
  if (isPython(Source))
    return Above.count(R"(""")") % 2 || Above.count("'''") % 2;
  return !isFortran(Source) && leavesOpen(Above, "R\"(", ")\"");
}

static std::string commentAbove(int Line, const Twine &Words, StringRef Indent,
                                const Lines &Text, StringRef Source) {
  // In the sixth column of fixed form, `!` would continue a statement.
  if (isFortran(Source))
    return ((Indent == "     " ? "" : Indent) + "! " + Words).str();
  if (isPython(Source))
    return (Indent + "# " + Words).str();
  // C89 has no `//`, and block comments do not nest.
  if (is_contained({".c", ".h"}, sys::path::extension(Source)) &&
      !leavesOpen(Text.above(Line), "/*", "*/"))
    return (Indent + "/* " + Words + " */").str();
  return (Indent + "// " + Words).str();
}

std::vector<lsp::TextEdit> suppress(StringRef Check, int Line,
                                    const Lines &Text, StringRef Source) {
  // A new line would part such a comment from the code that it is for.
  constexpr StringLiteral Next = "NOLINTNEXTLINE(";
  if (const size_t At = Line ? Text.line(Line - 1).find(Next) : StringRef::npos;
      At != StringRef::npos)
    return {{Text.position(Text.above(Line - 1).size() + At + Next.size()),
             (Check + ", ").str()}};

  int First = Line;
  while (isJoinedToLast(First, Text, Source))
    --First;
  const StringRef Indent = Text.line(First).take_while(
      [](char Each) { return Each == ' ' || Each == '\t'; });
  const std::string LineEnd = Text.text().detectEOL().str();
  auto Insert = [&](int Above, StringRef Word) -> lsp::TextEdit {
    const bool IsLast = Above == Text.count();
    const std::string Comment =
        commentAbove(IsLast ? Above - 1 : Above, Word + "(" + Check + ")",
                     Indent, Text, Source);
    if (IsLast)
      return {Text.position(Text.text().size()), LineEnd + Comment};
    return {lsp::Position(Above, 0), Comment + LineEnd};
  };
  if (First == Line)
    return {Insert(Line, "NOLINTNEXTLINE")};
  int End = Line + 1;
  while (isJoinedToLast(End, Text, Source))
    ++End;
  return {Insert(First, "NOLINTBEGIN"), Insert(End, "NOLINTEND")};
}

} // namespace mpitidy::tool
