#include "tool/plugin/HostedCheck.h"

#include "lib/ir/storage/SourceTable.h"
#include "lib/link/Linker.h"
#include "tool/bridge/Nolint.h"

#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace mpitidy::tool {

using checks::Finding;

static bool isInName(char Each) { return llvm::isAlnum(Each) || Each == '_'; }

/// The file that holds the place, or an invalid ID.
static FileID load(const ir::Location &At, SourceManager &Sources) {
  const OptionalFileEntryRef File =
      Sources.getFileManager().getOptionalFileRef(At.Path);
  return File && At.Offset < File->getSize()
             ? Sources.getOrCreateFileID(*File, SrcMgr::C_User)
             : FileID();
}

namespace {

/// Lets messages quote a stored unit. A host cannot parse it again, since it
/// does not know that unit's flags.
class QuotingTable : public ir::SourceTable {
public:
  QuotingTable(const ir::Module &Stored, SourceManager &Sources)
      : SourceTable(static_cast<const SourceTable &>(*Stored.Syntax)),
        IsFortran(Stored.WrittenIn == ir::SourceLanguage::Fortran),
        Sources(Sources) {}

  [[nodiscard]] std::string text(ir::Range Where) const override {
    const std::optional<ir::Location> First = locate(Where.Begin);
    const std::optional<ir::Location> Last = locate(Where.End);
    if (!Where || !First || !Last || First->Path != Last->Path ||
        First->Line != Last->Line)
      return "";
    const FileID File = load(*Last, Sources);
    if (File.isInvalid())
      return "";
    // A range ends at its last byte in Fortran, and else where its last token
    // begins.
    const StringRef Text = Sources.getBufferData(File);
    const size_t Word = Text.substr(Last->Offset).take_while(isInName).size();
    return Text
        .slice(First->Offset,
               Last->Offset + (IsFortran ? 1 : std::max<size_t>(Word, 1)))
        .str();
  }

  [[nodiscard]] std::string operand(const ir::Node &Value) const override {
    const std::string Written = text(Value.Where);
    return llvm::all_of(Written, isInName) ? Written : "(" + Written + ")";
  }

private:
  bool IsFortran;
  SourceManager &Sources;
};

} // namespace

static bool isAtHome(ir::Range Where) { return link::partOf(Where.Begin) == 0; }

/// The host's own positions for a range of the linked module; nowhere if its
/// file cannot be loaded.
static ir::Range inHost(ir::Range Where, const ir::Syntax &Syntax,
                        SourceManager &Sources) {
  if (isAtHome(Where))
    return isAtHome({Where.End}) ? Where : ir::Range{Where.Begin, Where.Begin};
  auto Convert = [&](ir::Position Linked) -> ir::Position {
    const std::optional<ir::Location> At = Syntax.locate(Linked);
    const FileID File = At ? load(*At, Sources) : FileID();
    return File.isValid()
               ? Sources.getComposedLoc(File, At->Offset).getRawEncoding()
               : 0;
  };
  const ir::Position Begin = Convert(Where.Begin);
  return {Begin, Begin ? std::max(Begin, Convert(Where.End)) : 0};
}

/// Returns false if the finding is silenced where it lies, or has no place in
/// the home unit.
static bool moveToCaller(Finding &Found, const ir::Syntax &Syntax,
                         SourceManager &Sources) {
  const ir::Range Own = inHost(Found.Where, Syntax, Sources);
  if (!Own ||
      findNolint(Found.Check,
                 SourceRange(SourceLocation::getFromRawEncoding(Own.Begin),
                             SourceLocation::getFromRawEncoding(Own.End)),
                 Sources)
          .isValid())
    return false;
  auto IsHere = [](const checks::Note &Each) {
    return Each.Where && isAtHome(Each.Where);
  };
  auto Caller = llvm::find_if(Found.Notes, [&](const checks::Note &Each) {
    return IsHere(Each) && StringRef(Each.Message).ends_with("from here");
  });
  const bool IsCall = Caller != Found.Notes.end();
  if (!IsCall)
    Caller = llvm::find_if(Found.Notes, IsHere);
  if (Caller == Found.Notes.end())
    return false;
  checks::Note Origin{std::exchange(Found.Where, Caller->Where),
                      "the fault is here"};
  if (IsCall)
    Found.Notes.erase(Caller);
  Found.Notes.insert(Found.Notes.begin(), std::move(Origin));
  return true;
}

/// Returns false if the host cannot show the finding.
static bool adaptToHost(Finding &Found, const link::Linker &Link,
                        SourceManager &Sources) {
  const ir::Syntax &Syntax = *Link.module().Syntax;
  if (!isAtHome(Found.Where)) {
    if (!moveToCaller(Found, Syntax, Sources))
      return false;
    Found.Fix.clear();
    std::erase_if(Found.Notes,
                  [](const checks::Note &Each) { return !Each.Fix.empty(); });
  }
  for (checks::Note &Each : Found.Notes)
    Each.Where = inHost(Each.Where, Syntax, Sources);
  // Nothing reviews the text of the other units that the runs went through.
  if (llvm::any_of(Link.loaded(), [&](const ir::Function *Each) {
        return Each->Unit != Link.View.home();
      }))
    llvm::append_range(Found.Premises.NamesElsewhere, Found.Premises.Names);
  return true;
}

std::vector<Finding> findFaults(ir::Module &Unit, const StoredProject &Stored,
                                const checks::AnalysisOptions &Options,
                                SourceManager &Sources) {
  std::vector<link::Member> Members;
  Members.reserve(Stored.Others.size() + 1);
  Members.push_back(link::describe(Unit, Stored.Own.Name));
  Members.front().Affinities = Stored.Own.Affinities;
  for (const std::shared_ptr<const StoredUnit> &Each : Stored.Others)
    Members.push_back(Each->Indexed);
  const link::Project Whole(std::move(Members), Stored.Known);
  link::ModuleStore Store;
  Store.setLive(0, Unit);

  std::optional<link::Linker> Link(std::in_place, Whole, 0, Store);
  std::vector<Finding> Findings = checks::analyze(*Link, Options).Findings;
  if (const std::vector<unsigned> Opened = Link->openedUnits();
      !Findings.empty() && Opened.size() > 1) {
    Link.reset();
    for (unsigned Each : llvm::drop_begin(Opened)) {
      // The store is this function's own.
      auto &Read = const_cast<ir::Module &>(
          Store.open(Each, Whole.units()[Each]).module());
      Read.Syntax = std::make_unique<QuotingTable>(Read, Sources);
    }
    Findings = checks::analyze(Link.emplace(Whole, 0, Store), Options).Findings;
  }
  std::vector<Finding> Shown;
  for (Finding &Each : Findings)
    if (adaptToHost(Each, *Link, Sources))
      Shown.push_back(std::move(Each));
  return Shown;
}

} // namespace mpitidy::tool
