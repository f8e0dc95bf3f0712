#include "tool/SystemBodies.h"

#include "clang/AST/ASTConsumer.h"
#include "clang/AST/DeclBase.h"
#include "clang/Frontend/CompilerInstance.h"

using namespace clang;

namespace mpitidy::tool {

/// The parts of the standard library that call what they are given, or make and
/// destroy one object of the user's.
static bool runsUsersCode(StringRef Path) {
  return llvm::any_of(
      std::array<StringRef, 12>{"algo", "numeric", "predefined_ops", "function",
                                "invoke", "thread", "future", "mutex", "_ptr",
                                "construct", "alloc", "optional"},
      [&](StringRef Part) { return Path.contains(Part); });
}

namespace {

class Skipper : public ASTConsumer {
public:
  explicit Skipper(const SourceManager &Sources) : Sources(Sources) {}

  bool shouldSkipFunctionBody(Decl *Function) override {
    SourceLocation At = Sources.getExpansionLoc(Function->getLocation());
    if (!Sources.isInSystemHeader(At))
      return false;
    // Of another library's templates, any may run the user's.
    StringRef Path = Sources.getFilename(At);
    return !Function->isTemplated() ||
           (Path.contains("/c++/") && !runsUsersCode(Path));
  }

private:
  const SourceManager &Sources;
};

} // namespace

std::unique_ptr<ASTConsumer> skipSystemBodies(CompilerInstance &Compiler) {
  Compiler.getFrontendOpts().SkipFunctionBodies = true;
  return std::make_unique<Skipper>(Compiler.getSourceManager());
}

} // namespace mpitidy::tool
