#include "checks/support/fixes/ValueFlow.h"

#include "lib/ir/Search.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace mpitidy::checks {

using ir::NodeKind;

bool isUnknownCall(const ir::Node &Each) {
  return Each.is(NodeKind::IndirectCall) ||
         (Each.is(NodeKind::Call) &&
          (!Each.Callee || (!Each.Callee->Body && !Each.Callee->IsInert)));
}

std::string wordFor(const ir::Function &Called) {
  llvm::StringRef Name = llvm::StringRef(Called.Name).split('<').first;
  // A template's arguments may stand before the name of its member.
  if (llvm::StringRef After = llvm::StringRef(Called.Name).rsplit(">::").second;
      !After.empty() && !After.contains('>'))
    Name = After;
  return Name.substr(Name.find_last_of(":.~") + 1)
      .take_while([](char Each) { return llvm::isAlnum(Each) || Each == '_'; })
      .str();
}

bool isBindingError(const ir::Module &Unit, const ir::Node &Each) {
  return Each.is(NodeKind::Call) && Each.Where &&
         llvm::any_of(Unit.BindingErrors, [&](const ir::BindingError &Known) {
           return Known.Where.End == Each.Where.End;
         });
}

static bool isParameter(const ir::Node &Address) {
  return Address.Var && !Address.Var->IsGlobal && Address.Owner &&
         Address.Var->Slot < Address.Owner->ParameterCount;
}

/// A member stands for that member of every object, so that the rest of its
/// record is not taken to change.
void ValueFlow::addPlace(const ir::Node &Address) {
  bool IsIndirect = false;
  const ir::Node *Part = &Address;
  for (; !Part->is(NodeKind::Address) && !Part->Operands.empty();
       Part = Part->is(NodeKind::Block) ? Part->Operands.back()
                                        : Part->Operands.front()) {
    if (Part->is(NodeKind::Member) && !Part->Name.empty()) {
      Members.insert(Part->Name);
      return;
    }
    IsIndirect |= Part->is(NodeKind::Load);
  }
  if (!Part->Var)
    return;
  Variables.insert(Part->Var);
  if (IsIndirect && isParameter(*Part))
    Results.insert(Part->Owner);
}

bool ValueFlow::reaches(const ir::Node &Value) const {
  if (Values.contains(&Value))
    return true;
  switch (Value.Kind) {
  case NodeKind::Address:
    return Variables.contains(Value.Var);
  case NodeKind::Member:
    return Members.contains(Value.Name) || reaches(Value.operand(0));
  case NodeKind::Index:
    return reaches(Value.operand(0));
  case NodeKind::Block:
    return !Value.Operands.empty() && reaches(*Value.Operands.back());
  case NodeKind::MpiCall:
  case NodeKind::Loop:
    return false;
  default:
    if (Value.is(NodeKind::Call) && Value.Callee && Value.Callee->Body)
      return Results.contains(Value.Callee);
    // The contents of new memory do not depend on its size.
    if (Value.is(ir::Builtin::Allocate) ||
        Value.is(ir::Builtin::AllocateZeroed))
      return false;
    return llvm::any_of(Value.Operands,
                        [&](const ir::Node *Each) { return reaches(*Each); });
  }
}

void ValueFlow::stepIntoCall(const ir::Node &Call) {
  const ir::Function &Callee = *Call.Callee;
  for (auto [Given, Parameter] : llvm::zip(
           Call.Operands,
           llvm::ArrayRef(Callee.Locals).take_front(Callee.ParameterCount))) {
    if (reaches(*Given))
      Variables.insert(Parameter);
    else if (Results.contains(&Callee) && Variables.contains(Parameter) &&
             Given->Ty->is(ir::TypeKind::Pointer))
      addPlace(*Given);
  }
}

void ValueFlow::step(const ir::Node &Each) {
  bool Stores = Each.is(NodeKind::Store) || Each.is(NodeKind::Update) ||
                Each.is(ir::Builtin::Copy) || Each.is(ir::Builtin::Fill) ||
                Each.is(ir::Builtin::ListAssign) ||
                Each.is(ir::Builtin::ListResize);
  if (Stores && llvm::any_of(llvm::drop_begin(Each.Operands),
                             [&](const ir::Node *In) { return reaches(*In); }))
    addPlace(Each.operand(0));
  else if (Each.is(NodeKind::Return) && !Each.Operands.empty() &&
           reaches(Each.operand(0)))
    Results.insert(Each.Owner);
  else if (Each.is(NodeKind::Call) && Each.Callee && Each.Callee->Body)
    stepIntoCall(Each);
}

void ValueFlow::spread() {
  for (std::size_t Known = -1; Known != size();) {
    Known = size();
    for (const ir::Node &Each : Unit.nodes())
      step(Each);
  }
}

/// Whether the argument is, or points to, a record with a changed member.
static bool holdsMember(const ir::Type &Ty,
                        const llvm::SetVector<llvm::StringRef> &Members) {
  const ir::Type &Record = Ty.Element ? *Ty.Element : Ty;
  return llvm::any_of(Record.Fields, [&](const ir::Field &Each) {
    return Members.contains(Each.Name);
  });
}

const ir::Node *ValueFlow::findUnknownReader() const {
  for (const ir::Node &Each : Unit.nodes()) {
    if (isUnknownCall(Each) && !isBindingError(Unit, Each) &&
        llvm::any_of(Each.Operands, [&](const ir::Node *Given) {
          return reaches(*Given) ||
                 holdsMember(*Given->unconverted().Ty, Members);
        }))
      return &Each;
  }
  return nullptr;
}

std::vector<std::string> ValueFlow::localNames() const {
  std::vector<std::string> Names;
  for (const ir::Variable *Each : Variables)
    if (!Each->IsGlobal && !Each->Name.empty())
      Names.push_back(Each->Name);
  return Names;
}

std::vector<std::string> ValueFlow::publicNames() const {
  std::vector<std::string> Names(Members.begin(), Members.end());
  for (const ir::Variable *Each : Variables)
    if (Each->IsGlobal && !Each->Name.empty())
      Names.push_back(Each->Name);
  for (const ir::Function *Each : Results)
    if (Each && !Each->IsEntry)
      Names.push_back(wordFor(*Each));
  return Names;
}

} // namespace mpitidy::checks
