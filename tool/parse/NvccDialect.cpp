#include "tool/parse/NvccDialect.h"

#include "clang/Lex/Preprocessor.h"

using namespace clang;

namespace mpitidy::tool {

/// Any other function of these names is a better match than such a template.
static constexpr char Extrema[] = R"(
template <class A, class B, class R = decltype(A() * B())>
R min(A __a, B __b) { return __b < __a ? __b : __a; }
template <class A, class B, class R = decltype(A() * B())>
R max(A __a, B __b) { return __a < __b ? __b : __a; }
)";

namespace {

/// Reads `<<<{x, y}, {8, 8}>>>` as `<<<dim3{x, y}, dim3{8, 8}>>>`.
class BracedSizes {
public:
  explicit BracedSizes(Preprocessor &Macros) : Macros(Macros) {}

  void operator()(const Token &Next) {
    const bool BeginsSize = std::exchange(AwaitsSize, false);
    if (Next.is(tok::lesslessless)) {
      AwaitsSize = AwaitsBlock = true;
      Depth = 0;
    } else if (Next.isOneOf(tok::l_paren, tok::l_brace, tok::l_square)) {
      ++Depth;
    } else if (Next.isOneOf(tok::r_paren, tok::r_brace, tok::r_square)) {
      --Depth;
    } else if (Next.isOneOf(tok::greatergreatergreater, tok::semi)) {
      AwaitsBlock = false;
    } else if (Next.is(tok::comma) && Depth == 0) {
      AwaitsSize = std::exchange(AwaitsBlock, false);
    }
    // A watcher is shown the very token that the parser then gets.
    if (BeginsSize && Next.is(tok::l_brace))
      putNameBefore(const_cast<Token &>(Next));
  }

private:
  void putNameBefore(Token &Brace) {
    auto *Later = new (Macros.getPreprocessorAllocator()) Token(Brace);
    Later->setFlag(Token::IsReinjected);
    Macros.EnterTokenStream(*Later, /*DisableMacroExpansion=*/true,
                            /*IsReinject=*/true);
    Brace.setKind(tok::identifier);
    Brace.setIdentifierInfo(Macros.getIdentifierInfo("dim3"));
  }

  Preprocessor &Macros;
  bool AwaitsSize = false;
  bool AwaitsBlock = false;
  int Depth = 0;
};

} // namespace

bool isCuda(const LangOptions &Language) {
  return Language.CUDA && !Language.HIP;
}

void acceptNvccDialect(Preprocessor &Macros) {
  if (!isCuda(Macros.getLangOpts()) || !Macros.getLangOpts().CPlusPlus11)
    return;
  // These come before the user's macros, which could change their meaning.
  Macros.setPredefines(Extrema + Macros.getPredefines());
  Macros.setTokenWatcher(BracedSizes(Macros));
}

} // namespace mpitidy::tool
