#include "checks/support/api/CallSite.h"

#include "llvm/ADT/STLExtras.h"

namespace mpitidy::checks {

CallSite::Fact *CallSite::find(Fact::Kind About, llvm::StringRef Argument) {
  const auto Found = llvm::find_if(Facts, [&](const Fact &Each) {
    return Each.About == About && Each.Argument == Argument;
  });
  return Found == Facts.end() ? nullptr : &*Found;
}

void CallSite::add(const CallSite &Other) {
  // The call's own unit gives the reasons, in whatever order units come.
  const bool TakesReasons = Other.IsOwn && !IsOwn;
  IsOwn |= Other.IsOwn;
  IsReached |= Other.IsReached;
  for (const Fact &Each : Other.Facts) {
    Fact *Same = find(Each.About, Each.Argument);
    if (!Same)
      Facts.push_back(Each);
    else if (Each.Gap.empty() || (TakesReasons && !Same->Gap.empty()))
      Same->Gap = Each.Gap;
  }
}

CallSite::Checked CallSite::checked() const {
  if (!IsReached)
    return Checked::NotAtAll;
  return llvm::all_of(Facts, [](const Fact &Each) { return Each.Gap.empty(); })
             ? Checked::InFull
             : Checked::InPart;
}

} // namespace mpitidy::checks
