// How a finding gives up its fix.

#include "checks/support/api/Finding.h"

#include "llvm/ADT/STLExtras.h"

namespace mpitidy::checks {

std::string Objection::note(const std::string &Advice) const {
  constexpr llvm::StringLiteral Joint = "; first check ";
  if (Check.empty())
    return Advice;
  return Advice +
         (llvm::StringRef(Advice).contains(Joint) ? ", and " : Joint.str()) +
         Check;
}

void FixPremises::add(const FixPremises &Other) {
  llvm::append_range(Locals, Other.Locals);
  llvm::append_range(Names, Other.Names);
  llvm::append_range(NamesElsewhere, Other.NamesElsewhere);
  llvm::append_range(Resized, Other.Resized);
  SharedBy += Other.SharedBy;
  ChangesMessages |= Other.ChangesMessages;
  AssumesDefaultKinds |= Other.AssumesDefaultKinds;
}

/// The only note that has a repair, or the end of the notes.
static auto onlyOffer(auto &Notes) {
  auto Offers = [](const Note &Each) { return !Each.Fix.empty(); };
  return llvm::count_if(Notes, Offers) == 1 ? llvm::find_if(Notes, Offers)
                                            : Notes.end();
}

const ir::Edits &Finding::onlyRepair() const {
  auto Offer = onlyOffer(Notes);
  return Fix.empty() && Offer != Notes.end() ? Offer->Fix : Fix;
}

ir::Edits &Finding::onlyRepair() {
  auto Offer = onlyOffer(Notes);
  return Fix.empty() && Offer != Notes.end() ? Offer->Fix : Fix;
}

void Finding::withhold(const Objection &Against) {
  if (Against.Left <= Trust || onlyRepair().empty())
    return;
  Trust = Against.Left;
  if (!Fix.empty()) {
    ir::Edits Moved = std::exchange(Fix, {});
    if (Trust != Applicability::None)
      Notes.push_back({Moved.front().Where, Against.note(Advice), Moved});
  } else if (auto Offer = onlyOffer(Notes); Trust == Applicability::None) {
    Notes.erase(Offer);
  } else {
    Offer->Message = Against.note(Offer->Message);
  }
}

} // namespace mpitidy::checks
