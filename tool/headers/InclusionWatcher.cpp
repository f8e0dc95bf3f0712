#include "tool/headers/InclusionWatcher.h"

#include "clang/Lex/HeaderSearch.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/StableHashing.h"

using namespace clang;

namespace mpitidy::tool {

/// The result is fit to be a key of a `DenseMap`.
static std::uint64_t mix(std::uint64_t A, std::uint64_t B) {
  return llvm::stable_hash_combine(A, B) >> 1U;
}

static std::uint64_t hashDefinition(const MacroInfo &Definition,
                                    std::vector<NameHash> &Names) {
  std::uint64_t Hash =
      mix(Definition.isFunctionLike(), Definition.getNumParams());
  for (const Token &Each : Definition.tokens()) {
    const IdentifierInfo *Word = Each.getIdentifierInfo();
    if (const int Parameter = Word ? Definition.getParameterNum(Word) : -1;
        Parameter >= 0)
      Hash = mix(~Hash, Parameter);
    else if (Word)
      Hash = mix(Hash, Names.emplace_back(hashName(Word->getName())));
    else if (Each.isLiteral() && Each.getLiteralData())
      Hash = mix(Hash, hashName({Each.getLiteralData(), Each.getLength()}));
    else
      Hash = mix(Hash, Each.getKind());
  }
  return Hash;
}

/// Covers the macros that those expand to as well.
std::uint64_t InclusionWatcher::hashMacrosIn(ArrayRef<NameHash> Names) {
  ++StretchesPassed;
  std::uint64_t Sum = 0;
  for (SmallVector<ArrayRef<NameHash>> Work{Names}; !Work.empty();) {
    for (const NameHash Name : Work.pop_back_val()) {
      const auto Entry = Defined.find(Name);
      if (Entry == Defined.end())
        continue;
      Macro &Met = Entry->second;
      if (!Met.Definition ||
          std::exchange(Met.LastMetIn, StretchesPassed) == StretchesPassed)
        continue;
      if (!Met.Hash)
        Met.Hash = hashDefinition(*Met.Definition, Met.Names);
      // The C library defines such as `stdin` as themselves.
      if (Met.Definition->getNumTokens() == 1 && Met.Names == std::vector{Name})
        continue;
      Sum += mix(Name, Met.Hash);
      Work.emplace_back(Met.Names);
    }
  }
  return Sum;
}

void InclusionWatcher::pass(const Stretch &Code) {
  Visit &Own = Open.back();
  IncludedFile &Noted = Found.All[Own.Index];
  Noted.Tokens += Code.Tokens;
  if (!Own.IsSystem) {
    Noted.Meaning =
        mix(mix(Noted.Meaning, Code.Offset), hashMacrosIn(Code.Names));
    Own.Counts = true;
    Own.IsAtTop = false;
    Own.Opens += Code.Opens;
    Own.Packs |= Code.Packs;
    return;
  }
  for (const NameHash Name : Code.Names) {
    if (UsersMacros.contains(Name)) {
      Noted.Meaning = mix(Noted.Meaning, Name + hashMacrosIn(Name));
      Own.Counts = true;
    }
  }
}

/// Call it before each change to the macros.
void InclusionWatcher::passTo(SourceLocation At) {
  if (!isInUsersFile())
    return;
  const auto [File, Offset] = Macros.getSourceManager().getDecomposedLoc(At);
  ArrayRef<Stretch> &Ahead = Open.back().Ahead;
  while (File == Open.back().File && !Ahead.empty() &&
         Ahead.front().Offset < Offset)
    pass(Ahead.consume_front());
}

void InclusionWatcher::SourceRangeSkipped(SourceRange Range,
                                          SourceLocation Last) {
  if (!isInUsersFile())
    return;
  passTo(Range.getBegin());
  const unsigned End = Macros.getSourceManager().getFileOffset(Last);
  Open.back().Ahead = Open.back().Ahead.drop_while(
      [&](const Stretch &Each) { return Each.Offset < End; });
}

void InclusionWatcher::define(const Token &Name, const MacroInfo *Definition) {
  passTo(Name.getLocation());
  const StringRef Spelled = Name.getIdentifierInfo()->getName();
  const NameHash Hash = hashName(Spelled);
  Defined[Hash] = {Definition};
  // The flags are the same in any order, and `__STDC_LIMIT_MACROS` and its
  // like have changed nothing since C++11.
  if (isInUsersFile() &&
      !(Spelled.starts_with("__STDC_") && Spelled.ends_with("_MACROS")) &&
      Macros.getSourceManager().getFileID(Name.getLocation()) ==
          Open.back().File)
    UsersMacros.insert(Hash);
  else
    UsersMacros.erase(Hash);
}

void InclusionWatcher::MacroDefined(const Token &Name,
                                    const MacroDirective *Defined) {
  define(Name, Defined->getMacroInfo());
}

void InclusionWatcher::MacroUndefined(const Token &Name,
                                      const MacroDefinition &Former,
                                      const MacroDirective *) {
  if (Former)
    define(Name, nullptr);
}

void InclusionWatcher::InclusionDirective(SourceLocation At, const Token &,
                                          StringRef Spelled, bool IsAngled,
                                          CharSourceRange,
                                          OptionalFileEntryRef File, StringRef,
                                          StringRef, const Module *, bool,
                                          SrcMgr::CharacteristicKind Kind) {
  passTo(At);
  NextName.clear();
  if (!File || !isInUsersFile())
    return;
  SmallString<256> Path(File->getName());
  Macros.getFileManager().makeAbsolutePath(Path);
  // Only a search makes a file a system header.
  NextName = (IsAngled || SrcMgr::isSystem(Kind) ? "<" + Spelled + ">"
                                                 : "\"" + Path + "\"")
                 .str();
}

void InclusionWatcher::enter(FileID File, bool IsSystem) {
  const SourceManager &Sources = Macros.getSourceManager();
  const llvm::sys::fs::UniqueID Id =
      Sources.getFileEntryRefForID(File)->getUniqueID();
  const auto [Outline, IsNew] = Known.try_emplace({Id, IsSystem});
  if (IsNew)
    Outline->second = outlineFile(Sources.getBufferData(File), IsSystem);
  const bool IsMovable = Open.empty() || Open.back().IsAtTop;
  Open.push_back({File, static_cast<unsigned>(Found.All.size()), IsSystem,
                  Outline->second, IsMovable});
  Found.All.push_back(
      {.Meaning = mix(mix(Id.getDevice(), Id.getFile()), IsSystem),
       .IsMovable = IsMovable,
       .Name = std::exchange(NextName, {})});
  while (IsSystem && !Open.back().Ahead.empty())
    pass(Open.back().Ahead.consume_front());
}

void InclusionWatcher::leave() {
  while (!Open.back().Ahead.empty())
    pass(Open.back().Ahead.consume_front());
  const Visit Own = Open.back();
  Open.pop_back();
  IncludedFile &Noted = Found.All[Own.Index];
  Noted.End = Found.All.size();
  if (Own.Counts)
    Found.Essence.push_back(Own.IsSystem
                                ? Noted.Meaning
                                : mix(Noted.Meaning, Repeats[Noted.Meaning]++));
  // A fragment begins or ends something around the headers that follow it.
  const bool IsFragment = Own.Opens != 0 || Own.Packs;
  if (IsFragment && !Open.empty())
    Open.back().IsAtTop = false;
  if (IsFragment ||
      (!Own.IsSystem &&
       !Macros.getHeaderSearchInfo().isFileMultipleIncludeGuarded(
           *Macros.getSourceManager().getFileEntryRefForID(Own.File))))
    Noted.Name.clear();
}

void InclusionWatcher::LexedFileChanged(FileID Entered,
                                        LexedFileChangeReason Why,
                                        SrcMgr::CharacteristicKind Kind,
                                        FileID Left, SourceLocation) {
  if (Why == LexedFileChangeReason::ExitFile) {
    if (!Open.empty() && Open.back().File == Left)
      leave();
  } else if (Macros.getSourceManager().getFileEntryRefForID(Entered)) {
    enter(Entered, SrcMgr::isSystem(Kind));
  }
}

std::vector<std::uint64_t> InclusionWatcher::essence() const {
  std::vector<std::uint64_t> Sorted = Found.Essence;
  llvm::sort(Sorted);
  Sorted.erase(llvm::unique(Sorted), Sorted.end());
  return Sorted;
}

void InclusionWatcher::leaveAll() {
  while (!Open.empty())
    leave();
}

Inclusions InclusionWatcher::finish() {
  leaveAll();
  Found.Essence = essence();
  return std::move(Found);
}

} // namespace mpitidy::tool
