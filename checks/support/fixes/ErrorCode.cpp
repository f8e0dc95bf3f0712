#include "checks/support/fixes/ErrorCode.h"

#include "checks/support/fixes/ValueFlow.h"
#include "lib/analysis/LanguageTraits.h"

#include "llvm/ADT/STLExtras.h"

#include <map>

namespace mpitidy::checks {

using ir::NodeKind;

namespace {

/// If one place has two uses, the one listed later counts.
enum class Use : std::uint8_t { Read, StoreOfSuccess, OtherStore };

struct Mention {
  const ir::Node *Address = nullptr;
  Use Is = Use::Read;
};

} // namespace

/// The error code is the last argument of the edit's last call.
static llvm::StringRef lastArgument(llvm::StringRef Text) {
  Text = Text.take_front(Text.rfind(')'));
  return Text.substr(Text.find_last_of(" ,=(") + 1);
}

/// The uses of the variables with this name, by their places in the source.
static auto mentionsOf(const ir::Module &Unit, llvm::StringRef Name) {
  std::map<decltype(Unit.Syntax->shownAt({})), Mention> Found;
  for (const ir::Node &Each : Unit.nodes()) {
    if (!Each.Owner)
      continue;
    const ir::Node *Target = &Each;
    Use Is = Use::Read;
    if (Each.is(NodeKind::Store)) {
      const ir::Node &Stored = Each.operand(1);
      Is = Stored.is(NodeKind::Integer) && Stored.number() == 0
               ? Use::StoreOfSuccess
               : Use::OtherStore;
      Target = &Each.operand(0);
    }
    ir::Range Where = Target->Where ? Target->Where : Each.Where;
    // A dummy argument holds an address.
    while (Target->is(NodeKind::Load))
      Target = &Target->operand(0);
    if (!Where || !Target->is(NodeKind::Address) ||
        !Name.equals_insensitive(Target->Var->Name))
      continue;
    Mention &Known = Found[Unit.Syntax->shownAt(Where.Begin)];
    Known = {Target, std::max(Known.Is, Is)};
  }
  return Found;
}

/// The owner of the last node that begins before `At`.
static const ir::Function *functionAt(const ir::Module &Unit, ir::Position At) {
  const ir::Node *Nearest = nullptr;
  for (const ir::Node &Each : Unit.nodes())
    if (Each.Where && Each.Owner && Each.Where.Begin <= At &&
        (!Nearest || Nearest->Where.Begin < Each.Where.Begin))
      Nearest = &Each;
  return Nearest ? Nearest->Owner : nullptr;
}

const ir::Variable *findOverwritten(const ir::Module &Unit,
                                    const ir::Edit &Change) {
  if (!analysis::traitsOf(Unit).HasErrorArgument)
    return nullptr;
  bool AddsCall = Change.How != ir::Edit::Place::Instead &&
                  llvm::StringRef(Change.Text).contains_insensitive("call ");
  if (!AddsCall &&
      llvm::none_of(Unit.BindingErrors, [&](const ir::BindingError &Each) {
        return Each.Is == ir::BindingError::Kind::MissingArgument &&
               llvm::is_contained(Each.Repair, Change);
      }))
    return nullptr;

  auto Mentions = mentionsOf(Unit, lastArgument(Change.Text));
  const ir::Function *Owner = functionAt(Unit, Change.Where.End);
  std::erase_if(Mentions, [&](const auto &Each) {
    return Each.second.Address->Owner != Owner;
  });
  if (Mentions.empty())
    return nullptr;
  const ir::Variable *Var = Mentions.begin()->second.Address->Var;
  auto Next = Mentions.upper_bound(Unit.Syntax->shownAt(Change.Where.End));
  bool IsLive = Next != Mentions.end()
                    ? Next->second.Is == Use::Read
                    : Var->IsGlobal || Var->Slot < Owner->ParameterCount;
  // A test after a call that lacks its error code is meant for that call,
  // unless something other than MPI has left a value.
  auto Last = std::find_if(
      std::reverse_iterator(Next), Mentions.rend(),
      [](const auto &Each) { return Each.second.Is != Use::Read; });
  bool HasOwnValue =
      Last != Mentions.rend() && Last->second.Is == Use::OtherStore;
  return IsLive && (AddsCall || HasOwnValue) ? Var : nullptr;
}

} // namespace mpitidy::checks
