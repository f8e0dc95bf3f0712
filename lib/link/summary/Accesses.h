// Records what one function writes, and which addresses it keeps.

#ifndef MPITIDY_LIB_LINK_SUMMARY_ACCESSES_H
#define MPITIDY_LIB_LINK_SUMMARY_ACCESSES_H

#include "lib/link/summary/Summary.h"

namespace mpitidy::link {

class Accesses {
public:
  Accesses(FunctionSummary &Into, UnitSummary &Unit)
      : Into(Into), Unit(Unit), Table(Unit.Table) {}

  /// A scalar of the type is stored at the address.
  void store(TermId Address, const ir::Type &Ty, TermId Value);
  enum class Contents : std::uint8_t {
    Unknown,
    /// Zeros, or a copy of another object of the same type.
    Harmless,
  };
  /// Objects of the type are overwritten from the address on. With `MayOverrun`
  /// that may go past the member that the address points to.
  void overwrite(TermId Address, const ir::Type &Ty, Contents With,
                 bool MayOverrun = false);
  /// The function keeps the pointer or the handle, which has that type.
  void capture(TermId Value, const ir::Type &Ty);
  void free(TermId Pointer);

  /// What is recorded next happens on only some paths.
  bool IsConditional = false;

private:
  /// Returns whether a caller can see the write.
  bool write(TermId Address, llvm::ArrayRef<HolderId> Targets);

  FunctionSummary &Into;
  UnitSummary &Unit;
  Terms &Table;
};

/// The type of what the pointer pointed to before any casts.
const ir::Type &targetOf(const ir::Node &Pointer);

} // namespace mpitidy::link

#endif
