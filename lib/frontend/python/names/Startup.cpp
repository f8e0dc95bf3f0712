#include "lib/frontend/python/names/Startup.h"

namespace mpitidy::frontend::python {

using llvm::StringRef;

/// `rc.Option = False` or `rc(Option=False)`.
static bool turnsOff(const Tree &Statement, StringRef Option) {
  if (Statement.is(Form::Assign))
    return Statement[0][0].is(Form::Member, Option) &&
           Statement[1].is(Form::Truth, "0");
  return Statement.is(Form::Expression) &&
         contains(Statement, [&](const Tree &Each) {
           return Each.is(Form::Keyword, Option) &&
                  Each[0].is(Form::Truth, "0");
         });
}

static bool importsMpi(const Tree &Part) {
  return Part.is(Form::Import) && Part.Text.starts_with("mpi4py.MPI");
}

Startup findStartup(const NameTable &Text) {
  // Another module, or the environment, may set `mpi4py.rc` or start MPI.
  if (!(Text.mentions("Init") || Text.mentions("Init_thread")) ||
      Text.mentions("Is_initialized") || Text.mentions("environ") ||
      contains(Text.Module, [](const Tree &Each) {
        return Each.is(Form::Import) && !Each.Text.starts_with("mpi4py") &&
               !isHarmlessModule(Each.Text);
      }))
    return {};
  auto Settings = [&](const Tree &Part, StringRef Option) {
    return contains(Part, [&](const Tree &Each) {
      return Each.is(Form::Member, Option) || Each.is(Form::Keyword, Option);
    });
  };
  bool IsLeftToScript = false;
  for (const Tree &Statement : Text.Module.Children) {
    if (Statement.is(Form::Group) && contains(Statement, importsMpi))
      return {IsLeftToScript ? Startup::By::Script : Startup::By::Import,
              &Statement};
    for (StringRef Option : {"initialize", "finalize"})
      if (Settings(Statement, Option) && !turnsOff(Statement, Option))
        return {};
    IsLeftToScript |= turnsOff(Statement, "initialize");
  }
  return {};
}

} // namespace mpitidy::frontend::python
