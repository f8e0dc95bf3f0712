#include "tool/bridge/RemovedMpi.h"

#include "clang/Lex/PPCallbacks.h"
#include "clang/Lex/Preprocessor.h"

using namespace clang;

namespace mpitidy::tool {
namespace {

/// Redefines `OMPI_ENABLE_MPI1_COMPAT` as 1. The header defines that macro
/// unconditionally, so no `-D` can set it.
class CompatibilitySwitch : public PPCallbacks {
public:
  explicit CompatibilitySwitch(Preprocessor &Macros)
      : Macros(Macros),
        Switch(Macros.getIdentifierInfo("OMPI_ENABLE_MPI1_COMPAT")) {}

  void MacroDefined(const Token &Name, const MacroDirective *) override {
    if (Name.getIdentifierInfo() != Switch)
      return;
    Token One;
    One.startToken();
    One.setKind(tok::numeric_constant);
    Macros.CreateString("1", One);
    MacroInfo *On = Macros.AllocateMacroInfo(Name.getLocation());
    On->setTokens(One, Macros.getPreprocessorAllocator());
    On->setDefinitionEndLoc(Name.getLocation());
    Macros.appendDefMacroDirective(Switch, On);
  }

private:
  Preprocessor &Macros;
  IdentifierInfo *Switch;
};

} // namespace

void declareRemovedMpi(Preprocessor &Macros) {
  Macros.addPPCallbacks(std::make_unique<CompatibilitySwitch>(Macros));
}

} // namespace mpitidy::tool
