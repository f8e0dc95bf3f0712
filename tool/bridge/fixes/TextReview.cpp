#include "tool/bridge/fixes/TextReview.h"

#include "tool/bridge/fixes/Conditionals.h"
#include "tool/bridge/fixes/Review.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace mpitidy::tool {

using checks::Applicability;
using checks::Finding;
using Kind = RawToken::Kind;

void Review::object(Applicability Left, Located At, StringRef Why) {
  const frontend::File &In = At.first->Source;
  std::size_t Line = In.Bytes.take_front(At.second->Begin).count('\n') + 1;
  std::string Where =
      Found.Where && !Involved.empty() && Involved.front().first == At.first
          ? formatv("line {0}", Line).str()
          : formatv("{0}:{1}", sys::path::filename(In.Path), Line).str();
  Found.withhold({Left, formatv("{0}, {1}", Where, Why)});
}

bool Review::deletesComment(const ir::Edit &Change) const {
  std::optional<frontend::Span> At = Unit.Locate(Change.Where);
  const Outline *File = At ? Text.fileOf(*At) : nullptr;
  return File && Change.How == ir::Edit::Place::Instead &&
         any_of(File->Tokens, [&](const RawToken &Each) {
           bool IsInside = Each.Offset >= At->Begin && Each.Offset < At->End;
           return IsInside &&
                  (Each.is(Kind::Directive) || Each.is(Kind::Sentinel) ||
                   (Each.is(Kind::Comment) &&
                    none_of(Found.onlyRepair(), [&](const ir::Edit &Any) {
                      return StringRef(Any.Text).contains(Each.Text);
                    })));
         });
}

void Review::locate() {
  auto Add = [&](ir::Range Where) {
    std::optional<frontend::Span> At = Unit.Locate(Where);
    SmallVector<Located> All =
        At ? Text.statementsAt(*At) : SmallVector<Located>();
    Involved.insert_range(All);
    return All;
  };
  Add(Found.Where);
  std::optional<Conditions> Common;
  for (const ir::Edit &Change : Found.onlyRepair())
    for (const auto &[File, Edited] : Add(Change.Where)) {
      if (!Common)
        Common = Edited->Under;
      std::erase_if(*Common, [&](const auto &Test) {
        return !Edited->Under.contains(Test);
      });
    }
  Base = Common.value_or(Conditions());
  for (const checks::Note &Each : Found.Notes)
    Add(Each.Where);
  for (const auto &[File, Each] : Involved)
    if (Each->Function)
      Functions.emplace(File, Each->Function);
}

/// Gives MPI's names the prefix of a portability layer, or Fortran's lower
/// case.
void Review::respell(ir::Edit &Change) const {
  std::optional<frontend::Span> At = Unit.Locate(Change.Where);
  SmallVector<Located> Around =
      At ? Text.statementsAt(*At) : SmallVector<Located>();
  if (Around.empty())
    return;
  // The spelling is copied from the MPI name that is replaced, or else from the
  // last one in the statement.
  StringRef Model;
  for (const RawToken &Each : Around[0].first->Tokens)
    if (Each.Offset >= Around[0].second->Begin &&
        Each.Offset < Around[0].second->End && Each.is(Kind::Name) &&
        Each.Text.contains_insensitive("MPI_")) {
      Model = Each.Text;
      if (Each.Offset == At->Begin)
        break;
    }
  std::string Spelled;
  for (StringRef Rest = Change.Text; !Rest.empty();) {
    StringRef Word =
        Rest.take_while([](char Each) { return isAlnum(Each) || Each == '_'; });
    if (Word.empty())
      Word = Rest.take_front();
    Rest = Rest.drop_front(Word.size());
    std::string Prefixed =
        (Model.take_front(Model.find_insensitive("MPI_")) + Word).str();
    if (!Word.starts_with("MPI_") || Model.empty())
      Spelled += Word;
    else if (Text.Definitions.contains(normal(Prefixed)))
      Spelled += Prefixed;
    else
      Spelled +=
          isFortran() && Model == Model.lower() ? Word.lower() : Word.str();
  }
  Change.Text = std::move(Spelled);
}

/// Whether a `-D` flag defines the word. Macros are case-sensitive in Fortran
/// too: `-DMPI` leaves `use mpi` alone.
bool Review::isSetByFlag(StringRef Word) const {
  return any_of(Unit.Macros, [&](StringRef Macro) {
    return normal(Macro) == Word &&
           any_of(Text.Files, [&](const Outline &File) {
             return !isFortran() ||
                    any_of(File.Statements, [&](const Statement &Each) {
                      return (Each.IsDirective ||
                              is_contained(Each.Words, Word)) &&
                             File.Source.Bytes.slice(Each.Begin, Each.End)
                                 .contains(Macro);
                    });
           });
  });
}

/// Objects if a called function has assignments or returns that differ between
/// builds, since its result may then differ too.
void Review::reviewHelper(Located Head) {
  for (const Statement &Each : Head.first->Statements)
    if (Each.Function == Head.second->Function && !Each.IsDirective &&
        isOptional(Each) && !contradict(Each.Under, Base) &&
        (!Each.Defines.empty() || is_contained(Each.Words, "return")))
      object(Applicability::Suggested, {Head.first, &Each},
             "which differs between builds");
}

/// Objects if a definition that the fix depends on differs between builds. The
/// fix was worked out from one build's types and values.
void Review::reviewDefinitions() {
  SetVector<std::string, std::vector<std::string>, std::set<std::string>>
      Needed;
  for (const auto &[File, Each] : Involved)
    Needed.insert_range(Each->Words);
  bool NamesMpi = false;
  for (const ir::Edit &Change : Found.onlyRepair())
    for (const RawToken &Each :
         tokenize({"", Change.Text}, ir::SourceLanguage::Python)) {
      Needed.insert(normal(Each.Text));
      NamesMpi |= Each.Text.starts_with("MPI_");
    }
  Needed.insert(Outline::AnyName.str());

  for (std::size_t Next = 0; Next < Needed.size(); ++Next) {
    std::string Word = Needed[Next];
    if (isSetByFlag(Word))
      Found.withhold(
          {Applicability::Suggested,
           formatv("the builds that give '{0}' another value", Word)});
    auto All = Text.Definitions.lookup(Word);
    bool IsLocal = any_of(All, [&](const auto &Each) {
      return isInvolved(Each.first) && !Each.first.second->IsDirective;
    });
    for (const auto &[At, Made] : All) {
      const Statement &Each = *At.second;
      // Another function's variable of the same name is no concern.
      if (contradict(Each.Under, Base) ||
          (IsLocal && Each.Function && !Each.IsDirective && !isInvolved(At)))
        continue;
      if (isOptional(Each) && !Involved.contains(At))
        object(Applicability::Suggested, At, "which differs between builds");
      if (Each.IsHead && !isInvolved(At) && Made == &Each.Defines.front())
        reviewHelper(At);
      Needed.insert_range(Made->Uses);
    }
  }

  // A build without mpi.h has stubs, which may lack the new name.
  SmallVector<Located> Includes;
  for (const Outline &File : Text.Files)
    for (const Statement &Each : File.Statements)
      if (Each.Includes == "mpi.h")
        Includes.emplace_back(&File, &Each);
  if (NamesMpi && !Includes.empty() &&
      all_of(Includes, [&](Located At) { return isOptional(*At.second); }))
    object(Applicability::Suggested, Includes[0],
           "which some builds leave out");
}

/// Adds what a macro may expand to in any build. Returns whether that differs
/// between builds, or leaves out an argument.
bool Review::addExpansions(StringRef Word, StringSet<> &Words) const {
  if (!Words.insert(Word).second)
    return false;
  bool IsHidden = Word == "assert" && (is_contained(Unit.Macros, "NDEBUG") ||
                                       Text.Definitions.contains("NDEBUG"));
  for (const auto &[At, Made] : Text.Definitions.lookup(Word)) {
    if (!At.second->IsDirective || contradict(At.second->Under, Base))
      continue;
    IsHidden |= isOptional(*At.second) || At.second->DropsArgument;
    for (const std::string &Used : Made->Uses)
      IsHidden |= addExpansions(Used, Words);
  }
  return IsHidden;
}

void Review::reviewMentions(Located At) {
  const Statement &Each = *At.second;
  checks::FixPremises &Premises = Found.Premises;
  if (contradict(Each.Under, Base) || !Each.Function ||
      (Each.IsDirective && Each.Includes.empty()))
    return;
  StringSet<> Words;
  bool IsHidden = isOptional(Each);
  for (const std::string &Word : Each.Words)
    IsHidden |= addExpansions(Word, Words) && !Involved.contains(At);
  if (!IsHidden)
    return;
  // In a build that has this call, other files may take part in the program.
  if (Each.HasCall)
    Premises.NamesElsewhere = Premises.Names;

  auto IsNamed = [&](const std::string &Name) {
    return any_of(Words.keys(),
                  [&](StringRef Word) { return standsFor(Word, Name); });
  };
  bool IncludesCode = Each.IsDirective && isInvolved(At) &&
                      !(Premises.Locals.empty() && Premises.Names.empty());
  if (IncludesCode || (Each.IsSplit && Involved.contains(At)) ||
      any_of(Premises.Names, IsNamed) ||
      (isInvolved(At) && any_of(Premises.Locals, IsNamed)))
    object(Premises.ifUnproven(), At, "which differs between builds");
}

/// What a fix calls must exist in every build that compiles it.
void Review::reviewNewNames() {
  auto Writes = [&](StringRef Start) {
    return any_of(Found.onlyRepair(), [&](const ir::Edit &Change) {
      return StringRef(Change.Text).contains(Start);
    });
  };
  if (Writes("MPI_") && any_of(Base, [](const auto &Test) {
        return StringRef(Test.first).contains("MPI_VERSION");
      }))
    Found.withhold({Applicability::Suggested,
                    "that the versions of MPI which take this arm have it"});
  // Everything else that a fix writes is valid C++11.
  if (Writes("exclusive_scan") && !Unit.HasFlags)
    Found.withhold(
        {Applicability::Suggested, "that the build is C++17 or later"});
}

void Review::run() {
  if (any_of(Found.onlyRepair(),
             [&](const ir::Edit &Change) { return deletesComment(Change); })) {
    Found.withhold({Applicability::None});
    return;
  }
  if (Found.Premises.AssumesDefaultKinds && !Unit.HasFlags)
    Found.withhold(
        {Applicability::Suggested,
         "that no flag, such as -fdefault-real-8, widens the default "
         "kinds"});
  locate();
  for (ir::Edit &Change : Found.onlyRepair())
    respell(Change);
  reviewDefinitions();
  reviewNewNames();
  for (const Outline &File : Text.Files)
    for (const Statement &Each : File.Statements)
      reviewMentions({&File, &Each});
  reviewUnloweredUses();
}

bool standsFor(StringRef Word, StringRef Name) {
  return Name.starts_with("MPI_") ? Word.contains_insensitive(Name)
                                  : Word.equals_insensitive(Name);
}

void reviewText(MutableArrayRef<Finding> Findings, const UnitText &Unit) {
  std::optional<UnitOutline> Text;
  for (Finding &Each : Findings) {
    if (Each.onlyRepair().empty() || Unit.Files.empty())
      continue;
    if (!Text)
      Text.emplace(Unit);
    Review(Unit, *Text, Each).run();
  }
}

} // namespace mpitidy::tool
