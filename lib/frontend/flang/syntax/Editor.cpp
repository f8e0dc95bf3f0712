#include "lib/frontend/flang/syntax/Editor.h"

#include "lib/frontend/flang/bindings/Bindings.h"

#include "llvm/ADT/StringExtras.h"

namespace mpitidy::fortran {

using frontend::Replacement;
using llvm::StringRef;

std::optional<frontend::Span> Editor::locate(ir::Range Where) const {
  if (!Text.find(Where) || (Where.End & ~InMacro) < (Where.Begin & ~InMacro))
    Where.End = Where.Begin;
  const SourceText *In = Text.find(Where);
  if (!In)
    return std::nullopt;
  return frontend::Span{
      {In->Path, In->Bytes},
      In->offsetOf(Where.Begin),
      std::min<unsigned>(In->offsetOf(Where.End) + 1, In->Bytes.size())};
}

/// A scope may import only those of MPI's names that it uses so far.
bool Editor::usesOnlyVisibleNames(const ir::Edit &Change) const {
  const Procedure *Around = Text.procedureAt(Change.Where.Begin);
  if (Around && Around->Sees.HasAll)
    return true;
  std::string Lower = StringRef(Change.Text).lower();
  llvm::SmallVector<StringRef> Words;
  llvm::SplitString(Lower, Words, " \n(),=*+-/");
  return llvm::all_of(Words, [&](StringRef Word) {
    // A literal has its kind after an underscore.
    Word = Word.ltrim("0123456789_");
    return (!findNamedConstant(Word) && !findFortranProcedure(Word)) ||
           (Around && llvm::is_contained(Around->Sees.Some, Word));
  });
}

/// What a statement needs before it to line up with the one in this line.
std::string Editor::indentAt(const SourceText &In, unsigned Offset) const {
  Line Here = Text.lineAt(In, Offset);
  StringRef Code = StringRef(In.Bytes).slice(Here.Begin, Here.CodeEnd);
  std::string Indent(Code.substr(0, Code.find_first_not_of("0123456789 \t")));
  std::ranges::replace_if(Indent, llvm::isDigit, ' ');
  if (Text.File.Rules.IsFixedForm && widthOf(Indent, Text.File.Rules) < Margin)
    Indent.resize(Margin, ' ');
  return Indent;
}

/// The last place between two tokens that is at most `Room` into the line.
static std::size_t findBreak(StringRef Code, std::size_t From,
                             std::size_t Room) {
  std::size_t Best = 0;
  char Quote = 0;
  for (std::size_t At = From; At < Room && At + 1 < Code.size(); ++At) {
    if (Code[At] == Quote)
      Quote = 0;
    else if (!Quote && (Code[At] == '\'' || Code[At] == '"'))
      Quote = Code[At];
    // `(/` is one token, and no line may hold only an ampersand.
    if (!Quote &&
        (Code[At] == ',' || (Code[At] == '(' && Code[At + 1] != '/')) &&
        Code.substr(At + 1).trim() != "&")
      Best = At + 1;
  }
  return Best;
}

/// Continues each of the lines that is too long, and ends them as `In` does.
std::optional<std::string> Editor::wrap(StringRef Lines,
                                        const SourceText &In) const {
  const Dialect &Rules = Text.File.Rules;
  llvm::SmallVector<std::string> Done;
  for (StringRef Each : llvm::split(Lines, '\n')) {
    std::string Rest = Each.str();
    std::size_t Indent = Each.size() - Each.ltrim().size();
    std::string Lead = Rules.IsFixedForm
                           ? "     &   "
                           : Each.take_front(Indent).str() + "    ";
    while (widthOf(Rest, Rules) > Rules.Width) {
      StringRef Mark = Rules.IsFixedForm ? "" : " &";
      std::size_t Room =
          Rules.Width - Mark.size() - (widthOf(Rest, Rules) - Rest.size());
      std::size_t Break = findBreak(Rest, Lead.size(), Room);
      // An include file may be read in both forms.
      if (Break == 0 || In.Path != Text.File.Path)
        return std::nullopt;
      Done.push_back(Rest.substr(0, Break) + Mark.str());
      Rest.replace(0, Rest.find_first_not_of(" \t", Break), Lead);
    }
    Done.push_back(Rest);
  }
  return llvm::join(Done, StringRef(In.Bytes).detectEOL());
}

static std::string indentBreaks(StringRef Statements, StringRef Indent) {
  return llvm::join(llvm::split(Statements, '\n'), "\n" + Indent.str());
}

bool Editor::addStatements(const ir::Edit &Change, Replacements &Done) const {
  const SourceText &In = *Text.find(Change.Where);
  unsigned End = In.offsetOf(Change.Where.End) + 1;
  Line Last = Text.lineAt(In, End - 1);
  std::optional<std::string> Lines = wrap(
      indentBreaks(Change.Text, indentAt(In, In.offsetOf(Change.Where.Begin))),
      In);
  if (Last.CodeEnd != End || !Lines)
    return false;
  Done.push_back({{{In.Path, In.Bytes}, Last.End, Last.End}, *Lines});
  return true;
}

/// The changes are in order, and together turn their lines into one.
bool Editor::editLines(const SourceText &In,
                       llvm::ArrayRef<Replacement> Changes,
                       Replacements &Done) {
  const Dialect &Rules = Text.File.Rules;
  StringRef Bytes = In.Bytes;
  Line First = Text.lineAt(In, Changes.front().Where.Begin);
  Line Last = Text.lineAt(In, Changes.back().Where.End);
  if (First.SplitsLiteral || Last.SplitsLiteral ||
      Changes.back().Where.End > Last.CodeEnd)
    return false;
  std::string Code;
  unsigned At = First.Begin;
  auto &Earlier = Grown[In.First + First.Begin];
  for (const Replacement &Each : Changes) {
    if (Each.Where.Begin < At)
      return false;
    Code += Bytes.slice(At, Each.Where.Begin);
    Code += indentBreaks(Each.Text, indentAt(In, First.Begin));
    At = Each.Where.End;
    Earlier.emplace(Each.Where.Begin, Each.Text,
                    static_cast<int>(Each.Text.size() + Each.Where.Begin - At));
  }
  Code += Bytes.slice(At, Last.CodeEnd);

  StringRef Old = Bytes.slice(First.Begin, First.CodeEnd);
  unsigned Widest = widthOf(Old, Rules);
  for (const auto &Each : Earlier)
    Widest += std::max(std::get<int>(Each), 0);
  StringRef Tail = Bytes.slice(Last.CodeEnd, Last.End);
  // What stands beyond the last column must stay there.
  bool IsNumbered = !Tail.trim().empty() && !Tail.ltrim().starts_with("!");
  bool MayBeLong = widthOf(Old, Rules) > Rules.Width;
  bool Fits = std::max(Widest, widthOf(Code, Rules)) <= Rules.Width;
  if ((Fits || MayBeLong) && !IsNumbered && !llvm::is_contained(Code, '\n')) {
    llvm::append_range(Done, Changes);
    return true;
  }
  // Replacing the whole line also keeps other fixes from lengthening it.
  std::optional<std::string> Lines = wrap(Code, In);
  if (!Lines)
    return false;
  if (IsNumbered) {
    StringRef Final = StringRef(*Lines).substr(Lines->rfind('\n') + 1);
    Lines->append(Rules.Width - widthOf(Final, Rules), ' ');
    Tail = Tail.ltrim();
  }
  Done.push_back(
      {{{In.Path, In.Bytes}, First.Begin, Last.End}, *Lines + Tail.str()});
  return true;
}

std::vector<Replacement> Editor::spell(const ir::Edits &Fix) {
  Replacements Done;
  std::map<const SourceText *, Replacements> InLines;
  for (const ir::Edit &Each : Fix) {
    if (Text.bytes(Each.Where).empty() || !usesOnlyVisibleNames(Each))
      return {};
    if (Each.Text.starts_with('\n')) {
      if (!addStatements(Each, Done))
        return {};
      continue;
    }
    frontend::Span Where = *locate(Each.Where);
    if (Each.How == ir::Edit::Place::Before)
      Where.End = Where.Begin;
    if (Each.How == ir::Edit::Place::After)
      Where.Begin = Where.End;
    InLines[Text.find(Each.Where)].push_back({Where, Each.Text});
  }
  for (auto &[In, Changes] : InLines) {
    std::ranges::stable_sort(
        Changes, {}, [](const Replacement &Each) { return Each.Where.Begin; });
    for (llvm::ArrayRef<Replacement> Rest = Changes; !Rest.empty();) {
      std::size_t Count = 1;
      while (Count < Rest.size() &&
             Rest[Count].Where.Begin <=
                 Text.lineAt(*In, Rest[Count - 1].Where.End).End)
        ++Count;
      if (!editLines(*In, Rest.take_front(Count), Done))
        return {};
      Rest = Rest.drop_front(Count);
    }
  }
  return Done;
}

} // namespace mpitidy::fortran
