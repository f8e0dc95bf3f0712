// mpi-call-signature: arguments that do not fit the procedure, in a binding
// whose compiler need not notice.

#include "checks/support/api/Check.h"

namespace mpitidy::checks {

using ir::BindingError;
using llvm::formatv;

static std::string explain(const BindingError &Found) {
  switch (Found.Is) {
  case BindingError::Kind::MissingArgument:
    return formatv("{0} is called without '{1}', and writes its error code "
                   "through whatever lies in its place",
                   Found.Procedure, Found.Parameter);
  case BindingError::Kind::ArgumentCount:
    return formatv("{0} takes {1} arguments ({2}) but is given {3}",
                   Found.Procedure, Found.Needs, Found.Parameter, Found.Has);
  case BindingError::Kind::ArgumentType:
    return formatv("'{0}' of {1} must be {2}, but {3} is {4}", Found.Parameter,
                   Found.Procedure, Found.Needs,
                   Found.Argument.empty() ? "the argument"
                                          : "'" + Found.Argument + "'",
                   Found.Has);
  case BindingError::Kind::UndeclaredConstant:
    return formatv("{0} is not declared here, so it is an implicitly typed "
                   "variable with no value",
                   Found.Argument);
  }
  llvm_unreachable("every kind of binding error is handled");
}

void checkCallSignature(const ir::Module &Unit, Reporter &Report) {
  for (const BindingError &Each : Unit.BindingErrors) {
    Fault &Found = Report.warn(Each.Where, explain(Each));
    Found.note(Each.DeclaredAt, "it is declared here");
    if (Each.IsEvident)
      Found.fix(Each.Advice, Each.Repair);
    else
      Found.suggest(Each.Advice, Each.Repair);
  }
}

} // namespace mpitidy::checks
