#include "tool/cache/Entry.h"

#include "lib/ir/storage/Archive.h"

using namespace llvm;

namespace mpitidy::tool {

using clang::tooling::Replacement;
using clang::tooling::Replacements;

namespace {

class EntryArchive : public ir::Archive<EntryArchive> {
public:
  using Archive::transfer;

  explicit EntryArchive(raw_ostream &Out) : Archive(Out) {}
  explicit EntryArchive(StringRef Bytes) : Archive(Bytes) {}

  void transfer(Seconds &Time) {
    auto Bits = std::bit_cast<std::uint64_t>(Time.count());
    transfer(Bits);
    Time = Seconds(std::bit_cast<double>(Bits));
  }

  template <typename T> static T blank() {
    if constexpr (std::is_same_v<T, Diagnostic>)
      return Diagnostic({"", Diagnostic::Warning, "", false});
    else
      return T();
  }

  void transfer(Replacement &Edit) {
    std::string File = Edit.getFilePath().str();
    unsigned Offset = Edit.getOffset();
    unsigned Length = Edit.getLength();
    std::string Text = Edit.getReplacementText().str();
    (*this)(File, Offset, Length, Text);
    Edit = Replacement(File, Offset, Length, Text);
  }

  void transfer(StringMap<Replacements> &Fix) {
    std::vector<Replacement> Edits;
    for (const auto &File : Fix)
      append_range(Edits, File.second);
    transfer(Edits);
    if (!Out)
      for (const Replacement &Edit : Edits)
        consumeError(Fix[Edit.getFilePath()].add(Edit));
  }

  void transfer(clang::tooling::FileByteRange &Range) {
    (*this)(Range.FilePath, Range.FileOffset, Range.Length);
  }

  void transfer(clang::tooling::DiagnosticMessage &Message) {
    auto &[Text, File, Offset, Fix, Ranges] = Message;
    (*this)(Text, File, Offset, Fix, Ranges);
  }

  /// The other premises are settled within the unit, so they are not stored.
  void transfer(checks::FixPremises &Premises) {
    (*this)(Premises.NamesElsewhere, Premises.SharedBy,
            Premises.ChangesMessages);
  }

  /// A position means nothing outside its unit, so it is not stored.
  void transfer(checks::Timeline::Step &Step) {
    (*this)(Step.Lane, Step.Text, Step.Is, Step.Place);
  }
  void transfer(checks::Timeline::Link &Link) {
    (*this)(Link.Is, Link.From, Link.To);
  }
  void transfer(checks::BufferMap::Block &Block) {
    (*this)(Block.Begin, Block.End, Block.Name, Block.Symbol, Block.IsAtFault);
  }
  void transfer(checks::BufferMap::Row &Row) { (*this)(Row.Label, Row.Blocks); }

  void transfer(checks::Drawing &Picture) {
    bool IsTimeline = std::holds_alternative<checks::Timeline>(Picture);
    bool IsMap = std::holds_alternative<checks::BufferMap>(Picture);
    (*this)(IsTimeline, IsMap);
    if (!Out && IsTimeline)
      Picture = checks::Timeline();
    if (!Out && IsMap)
      Picture = checks::BufferMap();
    if (auto *Lanes = std::get_if<checks::Timeline>(&Picture))
      (*this)(Lanes->Steps, Lanes->Links);
    if (auto *Map = std::get_if<checks::BufferMap>(&Picture))
      (*this)(Map->Unit, Map->Size, Map->Rows);
  }

  void transfer(CallPlace &At) {
    (*this)(At.File, At.Offset, At.Procedure, At.Repeat);
  }
  void transfer(checks::CallSite::Fact &Fact) {
    (*this)(Fact.About, Fact.Argument, Fact.Gap);
  }
  void transfer(checks::CallSite &Site) {
    (*this)(Site.IsOwn, Site.IsReached, Site.Facts);
  }
  void transfer(Silence &At) { (*this)(At.Check, At.File, At.Offset); }

  void transfer(Diagnostic &Found) {
    (*this)(Found.DiagnosticName, Found.Message, Found.Notes, Found.DiagLevel,
            Found.BuildDirectory, Found.IsWarningAsError, Found.CallerNotes,
            Found.Picture, Found.IsAdvice, Found.Advice, Found.Trust,
            Found.Premises, Found.InBrokenUnit, Found.SourcesInView);
  }

  /// Names every member, so that a new one cannot be forgotten here.
  void transfer(LintResult &Result) {
    auto &[Diagnostics, Failures, Remarks, Omissions, Calls, Silenced,
           FileHashes, Read, LinkedWith, Listing, IsPreprocessed, LacksFiles,
           Analysed, WithMpi, FromCache, Suppressed, Stats, Parsing, Lowering,
           Checking] = Result;
    (*this)(Diagnostics, Failures, Remarks, Omissions, Calls, Silenced,
            FileHashes, Read, LinkedWith, Listing, IsPreprocessed, LacksFiles,
            Analysed, WithMpi, FromCache, Suppressed, Stats, Parsing, Lowering,
            Checking);
  }

  void transfer(link::Dependency &Question) {
    auto &[Is, Subject, Unit, Detail, Collective, Answer] = Question;
    (*this)(Is, Subject, Unit, Detail, Collective.Procedure, Collective.Op,
            Collective.Datatype, Answer);
  }

  /// It begins with the members of a `StoredIndex`.
  void transfer(CacheEntry &Entry) {
    auto &[Linted, Parses, Key, Summary, Module, IsBroken, WasScreened,
           Inclusions, Asked, Answerer, Implicated] = Entry.Result;
    (*this)(Entry.Inputs, Entry.InputState, Summary, Module, IsBroken);
    (*this)(Linted, Parses, Key, WasScreened, Inclusions, Asked, Answerer,
            Implicated);
  }

  void transfer(Omission &Left) {
    auto &[Why, Cause, Path, Offset] = Left;
    (*this)(Why, Cause, Path, Offset);
  }

  void transfer(Input &Seen) { (*this)(Seen.Path, Seen.WasRead); }
};

} // namespace

std::string encode(const CacheEntry &Entry) {
  return ir::toBytes<EntryArchive>(Entry);
}

std::optional<CacheEntry> decodeEntry(StringRef Bytes) {
  return ir::fromBytes<EntryArchive, CacheEntry>(Bytes);
}

} // namespace mpitidy::tool
