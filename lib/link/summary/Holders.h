// Names the places that keep a value from one function to the next.

#ifndef MPITIDY_LIB_LINK_SUMMARY_HOLDERS_H
#define MPITIDY_LIB_LINK_SUMMARY_HOLDERS_H

#include "lib/ir/Module.h"

#include <array>

namespace mpitidy::link {

/// A global, or one field in all the objects of a record type. A record's own
/// id stands for all its fields at once.
using HolderId = std::uint64_t;

/// These stand for the scalars that are reached through a pointer to them.
constexpr HolderId AnyInteger = 1;
constexpr HolderId AnyPointer = 2;
constexpr HolderId AnyHandle = 3;

/// A holder, and a place within it.
struct Slot {
  static constexpr std::int32_t Anywhere = -1;

  /// 0 if the place is in no holder.
  HolderId Holder = 0;
  /// In bytes from the holder's start, or `Anywhere`.
  std::int32_t Part = 0;

  explicit operator bool() const { return Holder != 0; }
  [[nodiscard]] bool isExact() const { return Holder && Part != Anywhere; }
  /// The place that many bytes on; anywhere in the holder if that is not known.
  [[nodiscard]] Slot movedBy(std::optional<std::int64_t> Bytes) const;
  auto operator<=>(const Slot &) const = default;
};

/// Sets `LinkName::Id` of the module's functions and globals.
void assignIds(ir::Module &Unit, llvm::StringRef UnitName);
ir::SymbolId idOf(llvm::StringRef ExternalName);

HolderId holderOf(ir::SymbolId Global);
inline HolderId holderOf(const ir::Variable &Global) {
  return holderOf(Global.Linked.Id);
}
HolderId holderOf(const ir::Type &Record);
HolderId holderOf(const ir::Type &Record, std::int64_t FieldOffset);
/// The id of the record that has the field.
HolderId recordOf(HolderId Field);
/// The field that a `Member` selects; 0 for a base class or a descriptor's
/// part.
HolderId fieldSelectedBy(const ir::Node &Member);
/// The slot that the text of an address names.
Slot slotAt(const ir::Node &Address);
/// The bytes by which an `Index` moves its pointer, if that is a constant.
std::optional<std::int64_t> constantStep(const ir::Node &Index);

/// `AnyInteger` or its like; 0 for a real, whose value nothing follows.
HolderId holderOfAny(const ir::Type &Scalar);
bool holdsHandle(const ir::Type &Ty);
/// All that changes when objects of the type are overwritten.
std::vector<HolderId> holdersIn(const ir::Type &Ty);

/// The records in what the pointer points to, the outermost first.
std::vector<HolderId> recordsAt(const ir::Node &Pointer);
/// For a cast to a pointer to a record: the records before and after it, unless
/// one holds the other and so both name each field alike.
std::pair<std::vector<HolderId>, std::vector<HolderId>>
recordsConfusedBy(const ir::Node &Cast);

/// A set of holders that may claim to contain more than was added to it. Its
/// size is fixed, so that merging the sets of a call graph stays linear.
class HolderSet {
public:
  void insert(HolderId Added) {
    Words[bitOf(Added) / 64] |= std::uint64_t{1} << (bitOf(Added) % 64);
  }
  [[nodiscard]] bool mayContain(HolderId Wanted) const {
    return (Words[bitOf(Wanted) / 64] >> (bitOf(Wanted) % 64)) & 1;
  }
  /// Returns whether the set has grown.
  bool merge(const HolderSet &Other);
  [[nodiscard]] bool empty() const { return Words == decltype(Words){}; }
  [[nodiscard]] std::uint64_t digest() const;

private:
  static constexpr unsigned LogOfBits = 12;
  static unsigned bitOf(HolderId Of) {
    return (Of * 0x9E3779B97F4A7C15U) >> (64 - LogOfBits);
  }

  std::array<std::uint64_t, (1U << LogOfBits) / 64> Words{};
};

} // namespace mpitidy::link

#endif
