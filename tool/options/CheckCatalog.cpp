#include "tool/options/CheckCatalog.h"

#include "checks/support/runner/Analysis.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringMap.h"

using namespace llvm;

namespace mpitidy::tool {

StringRef nearestCheck(StringRef Name) {
  StringRef Best;
  size_t Nearest = Name.size() / 3 + 1;
  for (StringRef Known : checks::checkNames())
    if (size_t Distance = Name.edit_distance(Known); Distance < Nearest) {
      Nearest = Distance;
      Best = Known;
    }
  return Best;
}

Error unknownCheck(StringRef Name, StringRef GivenIn) {
  const StringRef Nearest = nearestCheck(Name);
  const std::string Guess =
      Nearest.empty() ? "" : (" did you mean '" + Nearest + "'?").str();
  return createStringError("unknown check '" + Name + "' in " + GivenIn + ";" +
                           Guess +
                           " --list-checks --checks='*' names them all");
}

Expected<StringRef> checkPage(StringRef Name) {
  static const StringMap<StringRef> Pages = {
#include "tool/CheckPages.inc"
  };
  if (!is_contained(checks::checkNames(), Name))
    return unknownCheck(Name, "--explain");
  if (!Pages.contains(Name))
    return createStringError("this build has no page for '" + Name +
                             "'; add docs/checks/" + Name + ".md");
  return Pages.at(Name);
}

} // namespace mpitidy::tool
