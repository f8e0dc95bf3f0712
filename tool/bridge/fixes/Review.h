// Checks one finding's fix against the tokens of its unit.

#ifndef MPITIDY_TOOL_BRIDGE_FIXES_REVIEW_H
#define MPITIDY_TOOL_BRIDGE_FIXES_REVIEW_H

#include "tool/bridge/fixes/UnitOutline.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringSet.h"

#include <algorithm>

namespace mpitidy::tool {

class Review {
public:
  Review(const UnitText &Unit, const UnitOutline &Text, checks::Finding &Found)
      : Unit(Unit), Text(Text), Found(Found) {}

  void run();

private:
  [[nodiscard]] bool isFortran() const {
    return Unit.Language == ir::SourceLanguage::Fortran;
  }
  [[nodiscard]] std::string normal(llvm::StringRef Word) const {
    return isFortran() ? Word.lower() : Word.str();
  }
  /// Whether some builds that compile the edits leave the statement out.
  [[nodiscard]] bool isOptional(const Statement &Each) const {
    return Each.IsSplit || !std::ranges::includes(Base, Each.Under);
  }
  /// Whether the statement is in a function that has an `Involved` statement.
  [[nodiscard]] bool isInvolved(Located At) const {
    return Functions.contains({At.first, At.second->Function});
  }
  void object(checks::Applicability Left, Located At, llvm::StringRef Why);

  [[nodiscard]] bool deletesComment(const ir::Edit &Change) const;
  void locate();
  void respell(ir::Edit &Change) const;
  [[nodiscard]] bool isSetByFlag(llvm::StringRef Word) const;
  void reviewDefinitions();
  [[nodiscard]] bool addExpansions(llvm::StringRef Word,
                                   llvm::StringSet<> &Words) const;
  void reviewMentions(Located At);
  void reviewHelper(Located Head);
  void reviewNewNames();

  // These are defined in UnloweredUses.cpp.
  void reviewUnloweredUses();
  void reviewSizes(Located At);
  void reviewRepeats(const ir::Edit &Change);
  void reviewWords(const Outline &File);

  const UnitText &Unit;
  const UnitOutline &Text;
  checks::Finding &Found;
  /// The statements of the warning, of its notes and of its edits.
  llvm::SetVector<Located> Involved;
  std::set<std::pair<const Outline *, unsigned>> Functions;
  /// The conditions that all the edited statements are under.
  Conditions Base;
};

} // namespace mpitidy::tool

#endif
