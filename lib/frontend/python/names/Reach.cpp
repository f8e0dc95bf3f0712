#include "lib/frontend/python/names/Reach.h"

#include "llvm/ADT/STLExtras.h"

namespace mpitidy::frontend::python {

using llvm::StringRef;

void Reach::addCode(unsigned Module, const Tree &Code) {
  PendingCode.emplace_back(Module, &Code);
  finish();
}

void Reach::addGlobal(Program::Global Member) {
  PendingUses.emplace_back(Member, nullptr);
  finish();
}

void Reach::addModule(unsigned Module) { addGlobal({Module, ""}); }

bool Reach::mayRead(Program::Global Member) const {
  return Whole.HasGaps || Read.contains({Member.Module, Member.Name});
}

bool Reach::mayRebind(Program::Global Member) const {
  return Rebound.contains({Member.Module, Member.Name}) ||
         (Whole.HasGaps && !Whole.isConstant(Member));
}

void Reach::finish() {
  while (Whole.hasImports() && !(PendingCode.empty() && PendingUses.empty())) {
    for (auto [Module, Code] : std::exchange(PendingCode, {}))
      if (SeenCode.insert(Code).second)
        visitCode(Module, *Code);
    for (auto [Member, User] : std::exchange(PendingUses, {}))
      if (Member.Module &&
          SeenUses.insert({{Member.Module, Member.Name}, User}).second)
        visitGlobal(Member, User);
  }
  PendingCode.clear();
  PendingUses.clear();
}

void Reach::visitCode(unsigned Module, const Tree &Code) {
  NameTable &Text = Whole.text(Module);
  const Names &Own = Text.namesOf(Code);
  for (const StringRef Name : llvm::make_first_range(Own.Read))
    if (!Code.is(Form::Function) || !Own.owns(Name))
      PendingUses.push_back({{Module, Name}, &Code});
  if (Own.reads("globals"))
    visitMembers(Module, nullptr);
  for (const Tree *Each : Own.Imports)
    PendingUses.emplace_back(Whole.target(Module, Each->Text), &Code);
  for (const Tree *Each : Text.functionsThatRebind(Code))
    for (const StringRef Name : Text.namesOf(*Each).Globals)
      if (Text.namesOf(*Each).Bound.contains(Name))
        Rebound.insert({Module, Name});
}

/// With no user, the module itself has been handed on.
void Reach::visitMembers(unsigned Module, const Tree *User) {
  NameTable &Text = Whole.text(Module);
  if (User) {
    for (const StringRef Name : Text.namesOf(*User).Attributes)
      PendingUses.push_back({{Module, Name}, User});
    return;
  }
  for (const auto &[Name, Bindings] : Text.namesOf(Text.Module).Bound) {
    PendingUses.push_back({{Module, Name}, nullptr});
    if (Bindings.front()->is(Form::Assign))
      Rebound.insert({Module, Name});
  }
}

void Reach::visitGlobal(Program::Global Member, const Tree *User) {
  if (Member.Name.empty()) {
    visitMembers(Member.Module, User);
    return;
  }
  if (const unsigned Below = Whole.submodule(Member)) {
    PendingUses.push_back({{Below, ""}, User});
    return;
  }
  const auto Bindings = Whole.text(Member.Module).bindingsOf(Member.Name);
  const Key Own{Member.Module, Member.Name};
  if (Whole.foreignStores(Member.Name) > 0)
    Rebound.insert(Own);
  Read.insert(Own);
  for (const Tree *Each : Bindings) {
    if (Each->is(Form::Import))
      PendingUses.emplace_back(Whole.target(Member.Module, Each->Text), User);
    else if (Each->opensScope() || Each->is(Form::Assign))
      PendingCode.emplace_back(Member.Module, Each);
  }
  if (const StringRef Path = Whole.exporterOf(Member); !Path.empty())
    PendingUses.push_back(
        {{Whole.wildcard(Member.Module, Path), Member.Name}, User});
}

} // namespace mpitidy::frontend::python
