#include "tool/project/OpenMpGuess.h"

#include "tool/languages/FileKinds.h"

#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Regex.h"

namespace mpitidy::tool {

static bool startsTeam(const Unit *Source) {
  static const llvm::Regex Directive(
      R"(^[[:blank:]]*(#[[:blank:]]*pragma[[:blank:]]+|[!c*]\$)omp[[:blank:]]+parallel)",
      llvm::Regex::IgnoreCase | llvm::Regex::Newline);
  const auto Text = llvm::MemoryBuffer::getFile(Source->File);
  return Text && (*Text)->getBuffer().contains_insensitive("omp ") &&
         Directive.match((*Text)->getBuffer());
}

void guessOpenMp(llvm::ArrayRef<Unit *> Units) {
  if (llvm::none_of(Units, startsTeam))
    return;
  for (Unit *Each : Units)
    Each->Flags.emplace_back(isFortran(Each->File) ? "-fopenmp"
                                                   : "-fopenmp=libomp");
}

} // namespace mpitidy::tool
