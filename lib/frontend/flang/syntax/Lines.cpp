#include "lib/frontend/flang/syntax/Lines.h"

#include "llvm/ADT/STLExtras.h"

namespace mpitidy::fortran {

using llvm::StringRef;

/// How many characters make up the margin. A tab may stand for it, and a digit
/// after that tab is the mark of a continuation line.
static unsigned marginOf(StringRef Text) {
  std::size_t Tab = Text.take_front(Margin).find('\t');
  if (Tab == StringRef::npos)
    return Margin;
  return Tab + (Text.find_first_of("123456789", Tab) == Tab + 1 ? 2 : 1);
}

unsigned widthOf(StringRef Text, const Dialect &Rules) {
  return Rules.IsFixedForm ? Text.size() + Margin - marginOf(Text)
                           : Text.size();
}

const SourceText *UnitText::find(ir::Range Where) const {
  for (const SourceText *Each : All)
    if (Where && Each->holds(Where.Begin))
      return Each->holds(Where.End) && !Each->IsBinding ? Each : nullptr;
  return nullptr;
}

StringRef UnitText::bytes(ir::Range Where) const {
  const SourceText *In = find(Where);
  if (!In || ((Where.Begin | Where.End) & InMacro))
    return "";
  return StringRef(In->Bytes).slice(In->offsetOf(Where.Begin),
                                    In->offsetOf(Where.End) + 1);
}

Line UnitText::lineAt(const SourceText &In, unsigned Offset) const {
  StringRef Bytes = In.Bytes;
  unsigned Begin = Bytes.rfind('\n', Offset) + 1;
  if (Begin == 0 && Bytes.starts_with(ByteOrderMark))
    Begin = ByteOrderMark.size();
  StringRef Text = Bytes.substr(Begin).split('\n').first;
  Text.consume_back("\r");
  StringRef Code = Text;
  unsigned At = 0;
  if (File.Rules.IsFixedForm) {
    At = std::min<unsigned>(marginOf(Text), Text.size());
    Code = Text.take_front(File.Rules.Width - Margin + At);
  }
  char Quote = 0;
  for (; At < Code.size() && (Quote || Code[At] != '!'); ++At) {
    if (Code[At] == Quote)
      Quote = 0;
    else if (!Quote && (Code[At] == '\'' || Code[At] == '"'))
      Quote = Code[At];
  }
  return {Begin,
          static_cast<unsigned>(Begin + Code.take_front(At).rtrim().size()),
          static_cast<unsigned>(Begin + Text.size()), Quote != 0};
}

const Procedure *UnitText::procedureAt(ir::Position At) const {
  // A host comes before what it contains.
  for (const Procedure *Each : llvm::reverse(File.Procedures))
    if ((Each->Whole.Begin & ~InMacro) <= At && At <= Each->Whole.End)
      return Each;
  return nullptr;
}

} // namespace mpitidy::fortran
