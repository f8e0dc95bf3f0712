#include "tool/cache/Entry.h"

#include "tool/support/Digest.h"

#include "llvm/Support/DataExtractor.h"
#include "llvm/Support/LEB128.h"

using namespace llvm;

namespace mpitidy::tool {

using clang::tooling::Replacement;
using clang::tooling::Replacements;

namespace {

/// Writes values, or reads them, so that one list of fields serves both ways.
/// JSON would not do: paths and source text need not be UTF-8.
class Archive {
public:
  explicit Archive(raw_ostream &Out) : Out(&Out) {}
  explicit Archive(StringRef Bytes) : In(Bytes, /*IsLittleEndian=*/true, 0) {}

  template <typename... Ts> void operator()(Ts &...Values) {
    (transfer(Values), ...);
  }

  /// Whether all the bytes were read, and no more were wanted.
  bool finish() { return !errorToBool(At.takeError()) && In.eof(At); }

private:
  template <typename T>
    requires std::is_integral_v<T> || std::is_enum_v<T>
  void transfer(T &Number) {
    if (Out)
      encodeULEB128(static_cast<std::uint64_t>(Number), *Out);
    else
      Number = static_cast<T>(In.getULEB128(At));
  }

  void transfer(Seconds &Time) {
    auto Bits = std::bit_cast<std::uint64_t>(Time.count());
    transfer(Bits);
    Time = Seconds(std::bit_cast<double>(Bits));
  }

  void transfer(std::string &Text) {
    size_t Size = Text.size();
    transfer(Size);
    if (Out)
      *Out << Text;
    else
      Text = In.getBytes(At, Size);
  }

  template <typename T> static T blank() {
    if constexpr (std::is_same_v<T, Diagnostic>)
      return Diagnostic({"", Diagnostic::Warning, "", false});
    else
      return T();
  }

  template <typename List>
    requires requires(List Items) { Items.emplace_back(Items.front()); }
  void transfer(List &Items) {
    size_t Size = Items.size();
    transfer(Size);
    for (size_t Index = 0; Index < Size && At; ++Index)
      transfer(Out ? Items[Index]
                   : Items.emplace_back(blank<typename List::value_type>()));
  }

  void transfer(std::map<std::string, std::uint64_t> &Numbers) {
    std::vector<std::pair<std::string, std::uint64_t>> Pairs(Numbers.begin(),
                                                             Numbers.end());
    transfer(Pairs);
    Numbers.insert(Pairs.begin(), Pairs.end());
  }

  void transfer(std::pair<std::string, std::uint64_t> &Pair) {
    (*this)(Pair.first, Pair.second);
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

  /// The others are settled within the unit.
  void transfer(checks::FixPremises &Premises) {
    (*this)(Premises.NamesElsewhere, Premises.SharedBy,
            Premises.ChangesMessages);
  }

  void transfer(Diagnostic &Found) {
    (*this)(Found.DiagnosticName, Found.Message, Found.Notes, Found.DiagLevel,
            Found.BuildDirectory, Found.IsWarningAsError, Found.CallerNotes,
            Found.Picture, Found.Advice, Found.Trust, Found.Premises,
            Found.InBrokenUnit);
  }

  /// Names every member, so that a new one cannot be forgotten here.
  void transfer(LintResult &Result) {
    auto &[Diagnostics, Failures, Remarks, LeftOut, FileHashes, Read, Listing,
           IsOfCopy, Analysed, WithMpi, FromCache, Suppressed, Stats, Parsing,
           Lowering, Checking] = Result;
    (*this)(Diagnostics, Failures, Remarks, LeftOut, FileHashes, Read, Listing,
            IsOfCopy, Analysed, WithMpi, FromCache, Suppressed, Stats, Parsing,
            Lowering, Checking);
  }

  void transfer(Omission &Left) {
    auto &[Why, Cause, Path, Offset] = Left;
    (*this)(Why, Cause, Path, Offset);
  }

  void transfer(Input &Seen) { (*this)(Seen.Path, Seen.WasRead); }

  raw_ostream *Out = nullptr;
  DataExtractor In{StringRef(), /*IsLittleEndian=*/true, 0};
  DataExtractor::Cursor At{0};
};

} // namespace

std::string encode(CacheEntry Entry, StringRef Key) {
  std::string Body;
  raw_string_ostream Out(Body);
  Archive Writer(Out);
  Writer(Entry.Inputs, Entry.InputState, Entry.Result);
  Writer.finish();
  return digest({Key, Body}) + "\n" + Body;
}

std::optional<CacheEntry> decode(StringRef Bytes, StringRef Key) {
  auto [Checksum, Body] = Bytes.split('\n');
  if (Checksum != digest({Key, Body}))
    return std::nullopt;
  CacheEntry Entry;
  Archive Reader(Body);
  Reader(Entry.Inputs, Entry.InputState, Entry.Result);
  if (!Reader.finish())
    return std::nullopt;
  return Entry;
}

} // namespace mpitidy::tool
