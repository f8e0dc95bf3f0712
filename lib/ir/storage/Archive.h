// Turns values into bytes and back.

#ifndef MPITIDY_LIB_IR_STORAGE_ARCHIVE_H
#define MPITIDY_LIB_IR_STORAGE_ARCHIVE_H

#include "llvm/Support/DataExtractor.h"
#include "llvm/Support/LEB128.h"

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace mpitidy::ir {

/// Writes values, or reads them, so that one list of fields serves both ways.
/// `Derived` adds a `transfer` for each of its own types. JSON would not do:
/// paths and source text need not be UTF-8.
template <typename Derived> class Archive {
public:
  template <typename... Ts> void operator()(Ts &...Values) {
    (static_cast<Derived &>(*this).transfer(Values), ...);
  }

  /// Whether all the bytes were read, and no more were wanted.
  bool finish() { return !llvm::errorToBool(At.takeError()) && In.eof(At); }

  template <typename T>
    requires std::is_integral_v<T> || std::is_enum_v<T>
  void transfer(T &Number) {
    if (Out)
      llvm::encodeSLEB128(static_cast<std::int64_t>(Number), *Out);
    else
      Number = static_cast<T>(In.getSLEB128(At));
  }

  /// What is read refers to the bytes that the archive was given.
  void transfer(llvm::StringRef &Bytes) {
    std::size_t Size = Bytes.size();
    transfer(Size);
    if (Out)
      *Out << Bytes;
    else
      Bytes = In.getBytes(At, Size);
  }

  void transfer(std::string &Text) {
    llvm::StringRef Bytes = Text;
    transfer(Bytes);
    if (!Out)
      Text = Bytes;
  }

  template <typename List>
    requires requires(List Items) { Items.emplace_back(Items.front()); }
  void transfer(List &Items) {
    std::size_t Size = Items.size();
    transfer(Size);
    for (std::size_t Index = 0; Index < Size && At; ++Index)
      (*this)(Out ? Items[Index]
                  : Items.emplace_back(
                        Derived::template blank<typename List::value_type>()));
  }

  template <typename Key, typename Value, typename Order>
  void transfer(std::map<Key, Value, Order> &Map) {
    std::vector<std::pair<Key, Value>> Pairs(Map.begin(), Map.end());
    transfer(Pairs);
    if (!Out)
      Map.insert(std::move_iterator(Pairs.begin()),
                 std::move_iterator(Pairs.end()));
  }

  template <typename A, typename B> void transfer(std::pair<A, B> &Pair) {
    (*this)(Pair.first, Pair.second);
  }

  template <typename T> void transfer(std::optional<T> &Maybe) {
    bool Has = Maybe.has_value();
    transfer(Has);
    if (Has)
      (*this)(Out ? *Maybe : Maybe.emplace());
  }

  /// The value that an item of a list is read into.
  template <typename T> static T blank() { return T(); }

private:
  friend Derived;

  explicit Archive(llvm::raw_ostream &Out) : Out(&Out) {}
  explicit Archive(llvm::StringRef Bytes)
      : In(Bytes, /*IsLittleEndian=*/true, 0) {}

  /// Null while reading.
  llvm::raw_ostream *Out = nullptr;
  llvm::DataExtractor In{llvm::StringRef(), /*IsLittleEndian=*/true, 0};
  llvm::DataExtractor::Cursor At{0};
};

/// For values that are made of numbers, strings and containers alone.
struct PlainArchive : Archive<PlainArchive> {
  explicit PlainArchive(llvm::raw_ostream &Out) : Archive(Out) {}
  explicit PlainArchive(llvm::StringRef Bytes) : Archive(Bytes) {}
};

template <typename Format, typename T> std::string toBytes(const T &Value) {
  std::string Bytes;
  llvm::raw_string_ostream Out(Bytes);
  Format Writer(Out);
  // One list of fields serves for reading too, but writing changes none.
  Writer(const_cast<T &>(Value));
  Writer.finish();
  return Bytes;
}

/// Returns nothing if the bytes end early or late.
template <typename Format, typename T>
std::optional<T> fromBytes(llvm::StringRef Bytes) {
  T Value;
  Format Reader(Bytes);
  Reader(Value);
  return Reader.finish() ? std::optional(std::move(Value)) : std::nullopt;
}

} // namespace mpitidy::ir

#endif
