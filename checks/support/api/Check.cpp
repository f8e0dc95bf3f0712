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
    Repair.Effect = Has;
    Repair.Changes = Changes;
  }
  return *this;
}

Fault &Fault::suggest(std::string Does, ir::Edits Edits) {
  if (!Edits.empty())
    Notes.push_back({Edits.front().Where, std::move(Does), std::move(Edits)});
  return *this;
}

Fault &Fault::blameCaller(const engine::Place &Calls) {
  if (Calls.empty() || Where != Calls.front()->Where)
    return *this;
  const auto Blamed = llvm::find_if(Calls, [](const ir::Node *Each) {
    return !Each->Owner || !Each->Owner->IsWrapper;
  });
  if (Blamed == Calls.begin() || Blamed == Calls.end() || !(*Blamed)->Where)
    return *this;
  // The wrapper's text serves its other callers too, so it is left alone.
  Fix.clear();
  llvm::erase_if(Notes, [&](const Note &Each) {
    return !Each.Fix.empty() ||
           std::any_of(
               Calls.begin() + 1, Blamed + 1, [&](const ir::Node *Call) {
                 return Call->Where == Each.Where &&
                        llvm::StringRef(Each.Message).ends_with("from here");
               });
  });
  Notes.insert(Notes.begin(),
               {std::exchange(Where, (*Blamed)->Where),
                "'" + (*std::prev(Blamed))->Owner->Name + "' does that here"});
  return *this;
}

Fault &Fault::figures(const engine::Integer &Needed,
                      const engine::Integer &Present) {
  Excess = (Needed - Present).constant();
  return computedFromSize(Needed.has(engine::FromSize) &&
                          Present.has(engine::FromSize));
}

Fault &Fault::computedFromSize(bool Holds) {
  if (Holds)
    Size = SizeRelation::ComputedFromSize;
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
  Made.BlamedArgument = Blamed.Index;
  return Made;
}

Fault &Reporter::warn(const engine::MpiCall &Reached,
                      const engine::Argument &Blamed, std::string Message,
                      const engine::Status &Cause, std::string Note) {
  Fault &Made = warn(Reached, Blamed, std::move(Message));
  if (Reached.followsFrom(Cause))
    Made.RestsOn = Basis::EarlierCall;
  return Cause.By ? Made.note(Cause.By->Where, std::move(Note)) : Made;
}

std::vector<const ir::Function *> functionsAsWritten(const ir::Module &Unit) {
  if (Unit.HasErrors || !traitsOf(Unit).KeepsVariables)
    return {};
  std::vector<const ir::Function *> Readable;
  for (const ir::Function &Each : Unit.Functions)
    if (Each.Body && Each.ReachesMpi && !Each.HasGaps && !Each.IsImported)
      Readable.push_back(&Each);
  return Readable;
}

} // namespace mpitidy::checks
