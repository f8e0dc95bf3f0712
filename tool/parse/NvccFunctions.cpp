#include "tool/parse/NvccFunctions.h"

#include "clang/Lex/Preprocessor.h"

namespace mpitidy::tool {

/// Any other function of these names is a better match than such a template.
static constexpr char Extrema[] = R"(
template <class A, class B, class R = decltype(A() * B())>
R min(A __a, B __b) { return __b < __a ? __b : __a; }
template <class A, class B, class R = decltype(A() * B())>
R max(A __a, B __b) { return __a < __b ? __b : __a; }
)";

void declareNvccFunctions(clang::Preprocessor &Macros) {
  const clang::LangOptions &Language = Macros.getLangOpts();
  // These come before the user's macros, which could change their meaning.
  if (Language.CUDA && !Language.HIP && Language.CPlusPlus11)
    Macros.setPredefines(Extrema + Macros.getPredefines());
}

} // namespace mpitidy::tool
