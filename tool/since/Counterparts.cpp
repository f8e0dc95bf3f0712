#include "tool/since/Counterparts.h"

#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace mpitidy::tool {
namespace {

/// How a piece of present code matches former code, from the surest match to
/// none.
enum class MatchKind : std::uint8_t {
  InPlace,
  /// The code is the same, but is wrapped differently or lies among changed
  /// lines.
  Rewrapped,
  MovedWithNeighbours,
  MovedAlone,
  Edited,
  None
};

/// The position of a piece of code among its occurrences in a hunk.
struct Ordinal {
  size_t Earlier = 0;
  size_t Total = 0;

  bool operator==(const Ordinal &) const = default;
};

/// The code that a warning or a caller's note points to.
struct Site {
  StringRef File;
  size_t Line = 0;
  size_t LastLine = 0;
  /// The code, without white space.
  std::string Code;
  /// The nearest lines that are not blank: two above and one below.
  SmallVector<StringRef, 3> Neighbours;
  /// The text before the code on its line.
  StringRef Lead;
  /// A cache for `ordinalOf`, by the text that is counted. The hunk is no part
  /// of the key, since a site lies in only one.
  mutable std::map<std::string, Ordinal> Ordinals;
};

struct LocatedFinding {
  const Diagnostic *Found = nullptr;
  Site At;
  std::vector<Site> Callers;
  SmallVector<StringRef> Words;
};

struct Pairing {
  MatchKind How = MatchKind::None;
  bool IsReworded = false;
  size_t Present = 0;
  size_t Former = 0;

  auto operator<=>(const Pairing &) const = default;
};

} // namespace

static bool isInWord(char Each) { return isAlnum(Each) || Each == '_'; }

static SmallVector<StringRef> wordsOf(StringRef Text) {
  SmallVector<StringRef> Words;
  for (; !(Text = Text.drop_until(isInWord)).empty();
       Text = Text.drop_while(isInWord))
    Words.push_back(Text.take_while(isInWord));
  return Words;
}

static Site siteOf(const clang::tooling::DiagnosticMessage &Message,
                   SourceFiles &Sources) {
  const SourceFile &File = Sources[Message.FilePath];
  Span Place = Sources.span(Message);
  Site At{Message.FilePath, Place.Begin.Line, Place.End.Line,
          Sources.code(&Message)};
  At.Lead = File.line(At.Line).take_front(Place.Begin.ByteColumn - 1);
  auto Gather = [&](auto Lines, size_t Total) {
    for (auto Line = Lines.begin();
         Line != Lines.end() && At.Neighbours.size() < Total; ++Line)
      if (!File.code(*Line).empty())
        At.Neighbours.push_back(File.code(*Line));
    At.Neighbours.resize(Total);
  };
  auto Above = seq<size_t>(1, At.Line);
  Gather(reverse(Above), 2);
  Gather(seq(At.LastLine + 1, File.lineCount() + 1), 3);
  return At;
}

static std::vector<LocatedFinding>
locateFindings(ArrayRef<Diagnostic> Diagnostics, SourceFiles &Sources) {
  std::vector<LocatedFinding> Findings;
  for (const Diagnostic &Found : Diagnostics) {
    LocatedFinding &Each = Findings.emplace_back(LocatedFinding{&Found});
    Each.At = siteOf(Found.Message, Sources);
    for (const auto *Caller : Found.callers())
      Each.Callers.push_back(siteOf(*Caller, Sources));
    Each.Words = wordsOf(Found.Message.Message);
  }
  return Findings;
}

/// The name before the first parenthesis, if there is one.
static StringRef calleeOf(const Site &At) {
  StringRef Head = StringRef(At.Code).substr(0, At.Code.find('('));
  if (Head.size() == At.Code.size())
    return "";
  return Head.take_back(find_if_not(reverse(Head), isInWord) -
                        reverse(Head).begin());
}

/// Whether the hunk of the old call still has as many calls of that function.
/// If so, the fault was repaired in place, and a similar one elsewhere is new.
static bool isStillCalledThere(const Site &Old, Versions &Files) {
  LineMap::Hunk Place = Files.linesOf(Old.File).hunkAt(Old.Line);
  StringRef Name = calleeOf(Old).empty() ? Old.Code : calleeOf(Old);
  auto Calls = [&](const SourceFile &File, LineMap::Lines Range) {
    return count_if(seq(Range.Begin, Range.End), [&](size_t Line) {
      return StringRef(File.code(Line)).contains(Name);
    });
  };
  return Calls(Files.Present[Files.presentName(Old.File)], Place.New) >=
         Calls(Files.Former[Old.File], Place.Old);
}

/// Whether the call was edited where it stood.
static bool wasEdited(const Site &Old, Versions &Files) {
  const LineMap &Lines = Files.linesOf(Old.File);
  return !Lines.present(Old.Line) &&
         Lines.hunkAt(Old.Line).Old.Begin + 1 >= Old.Line &&
         isStillCalledThere(Old, Files);
}

static Ordinal ordinalOf(const Site &At, StringRef Like, const SourceFile &File,
                         LineMap::Lines Hunk) {
  auto [Known, IsNew] = At.Ordinals.try_emplace(Like.lower());
  if (!IsNew)
    return Known->second;
  auto CountUpTo = [&](size_t End, StringRef Rest) {
    std::string Code;
    for (size_t Line = Hunk.Begin; Line < End; ++Line)
      Code += StringRef(File.code(Line)).lower();
    return StringRef(Code + withoutSpace(Rest.lower())).count(Known->first);
  };
  return Known->second = {CountUpTo(At.Line, At.Lead), CountUpTo(Hunk.End, "")};
}

/// Matches two sites in one hunk. The hunk may hold several such calls, of
/// which one was repaired and another broken, so they are paired in order.
static MatchKind matchInHunk(const Site &New, const Site &Old,
                             Versions &Files) {
  LineMap::Hunk Place = Files.linesOf(Old.File).hunkAt(Old.Line);
  auto Ordinals = [&](StringRef Like) {
    return std::pair(ordinalOf(New, Like, Files.Present[New.File], Place.New),
                     ordinalOf(Old, Like, Files.Former[Old.File], Place.Old));
  };
  if (New.Code == Old.Code) {
    auto [Now, Then] = Ordinals(New.Code);
    return Now == Then || Now.Total != Then.Total ? MatchKind::Rewrapped
                                                  : MatchKind::None;
  }
  if (!calleeOf(New).equals_insensitive(calleeOf(Old)))
    return MatchKind::None;
  if (calleeOf(New).empty())
    return MatchKind::Edited;
  auto [Now, Then] = Ordinals(calleeOf(New).str() + "(");
  return Now == Then ? MatchKind::Edited : MatchKind::None;
}

static MatchKind matchOf(const Site &New, const Site &Old, Versions &Files) {
  bool IsSameCode = New.Code == Old.Code;
  bool IsSameFile = Files.presentName(Old.File) == New.File;
  if (IsSameFile) {
    const LineMap &Lines = Files.linesOf(Old.File);
    if (IsSameCode && (Lines.present(Old.Line) == New.Line ||
                       Lines.present(Old.LastLine) == New.LastLine))
      return MatchKind::InPlace;
    if (Lines.hunkAt(Old.Line).New.contains(New.Line))
      return matchInHunk(New, Old, Files);
  }
  if (!IsSameCode || wasEdited(Old, Files))
    return MatchKind::None;
  // Within a file, the diff may have paired the line with an identical one.
  if (New.Neighbours == Old.Neighbours &&
      (IsSameFile || !Files.linesOf(Old.File).present(Old.Line)))
    return MatchKind::MovedWithNeighbours;
  return isStillCalledThere(Old, Files) ? MatchKind::None
                                        : MatchKind::MovedAlone;
}

/// Returns the weakest match among the warning's site and its callers' sites. A
/// fault with an additional caller is a new one.
static MatchKind matchOf(const LocatedFinding &New, const LocatedFinding &Old,
                         Versions &Files) {
  if (New.Callers.empty() != Old.Callers.empty())
    return MatchKind::None;
  MatchKind Worst = matchOf(New.At, Old.At, Files);
  std::vector<Site> Unused;
  if (Worst != MatchKind::None)
    Unused = Old.Callers;
  for (const Site &Caller : New.Callers) {
    auto Rank = [&](const Site &Each) { return matchOf(Caller, Each, Files); };
    auto Best = std::ranges::min_element(Unused, {}, Rank);
    if (Best == Unused.end())
      return MatchKind::None;
    Worst = std::max(Worst, Rank(*Best));
    Unused.erase(Best);
  }
  return Worst;
}

static bool mentions(const LocatedFinding &Each, StringRef Word) {
  auto Has = [&](const Site &At) {
    return any_of(wordsOf(At.Code),
                  [&](StringRef Own) { return Own.equals_insensitive(Word); });
  };
  return Has(Each.At) || any_of(Each.Callers, Has);
}

/// Whether the messages differ only in numbers and in the user's names.
static bool saysTheSame(const LocatedFinding &New, const LocatedFinding &Old,
                        Versions &Files) {
  // Only its text ties a call to one in other surroundings, so the messages
  // must then be identical.
  if (New.Words != Old.Words &&
      (matchOf(New.At, Old.At, Files) == MatchKind::MovedAlone ||
       matchOf(New, Old, Files) == MatchKind::MovedAlone))
    return false;
  auto IsAlike = [&](StringRef Now, StringRef Then) {
    if (Now.rtrim('s') == Then.rtrim('s') ||
        (isDigit(Now.front()) && isDigit(Then.front())))
      return true;
    if (Now.starts_with("MPI") || Then.starts_with("MPI"))
      return false;
    StringRef Text = Files.Present[New.At.File].text();
    StringRef FormerText = Files.Former[Old.At.File].text();
    return (mentions(New, Now) && mentions(Old, Then) &&
            !mentions(New, Then)) ||
           (Text.contains(Now) && !FormerText.contains(Now) &&
            FormerText.contains(Then));
  };
  return std::ranges::equal(New.Words, Old.Words, IsAlike);
}

std::vector<bool> haveCounterparts(ArrayRef<Diagnostic> Present,
                                   ArrayRef<Diagnostic> Former,
                                   Versions &Files) {
  std::vector<LocatedFinding> News = locateFindings(Present, Files.Present);
  std::vector<LocatedFinding> Olds = locateFindings(Former, Files.Former);
  std::vector<Pairing> Pairings;
  for (auto [NewIndex, New] : enumerate(News))
    for (auto [OldIndex, Old] : enumerate(Olds))
      if (New.Found->isFinding() && New.Words.size() == Old.Words.size() &&
          New.Found->DiagnosticName == Old.Found->DiagnosticName)
        if (MatchKind How = matchOf(New, Old, Files);
            How != MatchKind::None && saysTheSame(New, Old, Files))
          Pairings.push_back({How, New.Words != Old.Words, NewIndex, OldIndex});

  llvm::sort(Pairings);
  std::vector<bool> IsOld(News.size());
  std::vector<size_t> CallersLeft;
  // The callers of one finding may since have gone to several units.
  CallersLeft.reserve(Olds.size());
  for (const LocatedFinding &Old : Olds)
    CallersLeft.push_back(std::max<size_t>(Old.Callers.size(), 1));
  for (const Pairing &Each : Pairings) {
    size_t Needed = std::max<size_t>(News[Each.Present].Callers.size(), 1);
    if (IsOld[Each.Present] || CallersLeft[Each.Former] < Needed)
      continue;
    IsOld[Each.Present] = true;
    CallersLeft[Each.Former] -= Needed;
  }
  return IsOld;
}

} // namespace mpitidy::tool
