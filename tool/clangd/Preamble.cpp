// Prepares the parse of clangd's preamble, in which no clang-tidy check takes
// part.

#include "tool/bridge/RemovedMpi.h"

#include "clang/AST/ASTConsumer.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendPluginRegistry.h"

using namespace clang;

namespace mpitidy::tool {
namespace {

class PreparePreamble : public PluginASTAction {
public:
  ActionType getActionType() override { return AddBeforeMainAction; }

  /// Returns false, so that clangd's own consumer stays the only one.
  bool ParseArgs(const CompilerInstance &Compiler,
                 const std::vector<std::string> &) override {
    declareRemovedMpi(Compiler.getPreprocessor());
    return false;
  }

  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &,
                                                 StringRef) override {
    return nullptr;
  }
};

} // namespace

static FrontendPluginRegistry::Add<PreparePreamble>
    Registered("mpi-tidy", "Declares what MPI 3 removed");

} // namespace mpitidy::tool
