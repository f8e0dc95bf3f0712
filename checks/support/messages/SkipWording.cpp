#include "checks/support/messages/SkipWording.h"

#include "checks/support/messages/Wording.h"

namespace mpitidy::checks {

using llvm::formatv;

void warnOfSkip(const analysis::LostHandle &Lost, llvm::StringRef Ended,
                Reporter &Report) {
  const ir::Node &Source = *Lost.MadeAt.back();
  const auto [Test, Holds] = Lost.Choice;
  const bool Returns = Lost.LostAt && Lost.LostAt->is(ir::NodeKind::Return);
  const std::string Handle =
      describe(engine::Resource{.Kind = Lost.Kind, .Name = Lost.Name.str()});
  Fault &Found = Report.warn(
      Source.Where,
      Returns ? formatv("{0} is not {1} if '{2}' returns early", Handle, Ended,
                        Source.Owner->Name)
                    .str()
              : formatv("{0} is {1} on some paths only", Handle, Ended).str());
  Found.note(Test->Where, formatv("it is lost if this is {0}", Holds));
  if (Lost.LostAt)
    Found.note(Lost.LostAt->Where,
               formatv("it must be {0} before this jump", Ended));
  if (&Source != Lost.MadeAt.front())
    Found.note(Lost.MadeAt.front()->Where, "it is made here");
}

} // namespace mpitidy::checks
