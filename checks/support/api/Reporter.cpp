#include "checks/support/api/Check.h"

namespace mpitidy::checks {

Fault &Fault::note(ir::Range At, std::string Text) {
  if (At)
    Notes.push_back({At, std::move(Text), {}});
  return *this;
}

Fault &Fault::fix(std::string Does, ir::Edits Edits, FixEffect Has,
                  const ir::Node *Changes) {
  if (!Edits.empty()) {
    Advice = std::move(Does);
    Fix = std::move(Edits);
    Effect = Has;
    FixChanges = Changes;
  }
  return *this;
}

Fault &Fault::suggest(std::string Does, ir::Edits Edits) {
  if (!Edits.empty())
    Notes.push_back({Edits.front().Where, std::move(Does), std::move(Edits)});
  return *this;
}

Fault &Fault::figures(const engine::Integer &Needed,
                      const engine::Integer &Present) {
  ClaimsAnyCount =
      Needed.has(engine::FromSize) && Present.has(engine::FromSize);
  Excess = (Needed - Present).constant();
  return *this;
}

Fault &Reporter::warn(ir::Range Where, std::string Message) {
  Fault &Made = Faults.emplace_back();
  Made.Check = Check;
  Made.Where = Where;
  Made.Message = std::move(Message);
  return Made;
}

Fault &Reporter::warn(const engine::MpiCall &Reached,
                      const engine::Argument &Blamed, std::string Message) {
  Fault &Made = warn(Reached.Site.Where, std::move(Message));
  Made.Blamed = Blamed.Index;
  return Made;
}

Fault &Reporter::warn(const engine::MpiCall &Reached,
                      const engine::Argument &Blamed, std::string Message,
                      const engine::Status &Cause, std::string Note) {
  Fault &Made = warn(Reached, Blamed, std::move(Message));
  Made.IsFirm = Reached.followsFrom(Cause);
  return Cause.By ? Made.note(Cause.By->Where, std::move(Note)) : Made;
}

} // namespace mpitidy::checks
