// What code that is not followed may do.

#include "lib/frontend/python/lowering/Lowering.h"

namespace mpitidy::frontend::python {

/// From here on, code out of view may reach it.
void Lowering::escape(const Value &Lost) {
  auto Release = [&](Code Held) {
    if (!Held->is(NodeKind::MpiConstant))
      emit(Make->unknown(File.Pointer, Held));
  };
  switch (Lost.Is) {
  case Kind::Array:
    if (Lost.Elements->mayHoldIntegers()) {
      IntegersHaveEscaped = true;
      Release(Lost.Elements->Data);
    }
    break;
  case Kind::Run:
    // The engine follows what has escaped only when unknown code runs.
    emit(Make->builtin(Builtin::ListForget, Types.Nothing, Lost.Number,
                       Types.Index));
    break;
  case Kind::Handle:
  case Kind::Status:
    Release(Lost.Number);
    break;
  case Kind::List:
  case Kind::Dictionary:
    if (Value Held = contentsOf(Lost); !Held.is(Kind::Unknown)) {
      bool IsPlain = llvm::all_of(Held.Items, std::mem_fn(&Value::isData));
      set({Lost.Object, Contents}, {.IsPlain = IsPlain});
      escape(Held);
    }
    break;
  case Kind::Instance:
    if (Escaping.insert({nullptr, Lost.Object}).second) {
      Objects[Lost.Object].IsOpen = true;
      escape(*Objects[Lost.Object].Class);
      for (auto Each = Now.Slots.lower_bound({Lost.Object, ""});
           Each != Now.Slots.end() && Each->first.first == Lost.Object; ++Each)
        escape(*Each->second);
      Escaping.erase({nullptr, Lost.Object});
    }
    break;
  case Kind::Function:
  case Kind::Class:
    if (llvm::none_of(EscapedCode, [&](const Value &Each) {
          return Each.Definition == Lost.Definition &&
                 Each.Object == Lost.Object;
        }))
      EscapedCode.push_back(Lost);
    // The variables around it may be gone before code out of view next runs.
    if (Lost.Object != ModuleScope &&
        Escaping.insert({Lost.Definition, Lost.Object}).second) {
      escapeNames(*Lost.Definition, Lost.Object);
      Escaping.erase({Lost.Definition, Lost.Object});
    }
    [[fallthrough]];
  case Kind::Tuple:
    for (const Value &Each : Lost.Items)
      escape(Each);
    break;
  default:
    break;
  }
}

void Lowering::escapeNames(const Tree &Part, unsigned From) {
  const Names &Own = File.Text.namesOf(Part);
  for (StringRef Name : llvm::make_first_range(Own.Read))
    if (!Part.opensScope() || !Own.owns(Name))
      if (const Value *Found = find({scopeOf(Name, From), Name}))
        escape(*Found);
}

/// It may run now, and use and change the variables around it.
void Lowering::escapeCode(const Value &Defined) {
  escapeNames(*Defined.Definition, Defined.Object);
  auto Forget = [&](const Tree &Function) {
    const Names &Own = File.Text.namesOf(Function);
    for (const auto *Shared : {&Own.Globals, &Own.Nonlocals}) {
      for (StringRef Name : *Shared) {
        Slot Changed{Shared == &Own.Globals ? ModuleScope
                                            : scopeOf(Name, Defined.Object),
                     Name};
        if (const Value *Old = find(Changed); Old && Own.Bound.contains(Name)) {
          escape(*Old);
          set(Changed, {});
        }
      }
    }
  };
  for (const Tree *Each : File.Text.functionsThatRebind(*Defined.Definition))
    Forget(*Each);
}

void Lowering::forgetShared() {
  // More may escape meanwhile.
  for (std::size_t Next = 0; Next < EscapedCode.size();)
    escapeCode(Value(EscapedCode[Next++]));
  for (auto [Where, Held] : Now.Slots) {
    const Object &Owner = Objects[Where.first];
    bool StaysAsMade = Owner.Class &&
                       File.Text.AttributeStores.lookup(Where.second) <= 1 &&
                       (Held->is(Kind::Handle) || Held->is(Kind::Array) ||
                        Held->is(Kind::Integer));
    bool IsForgotten = Held->is(Kind::Unknown) && !Held->Number;
    if (Owner.IsOpen && !Owner.Scope && !StaysAsMade && !IsForgotten)
      set(Where, {});
  }
}

/// Code out of view may bind its variables or attributes anew. Those that hold
/// handles or code are taken to stay.
void Lowering::forgetData(unsigned Owner) {
  for (auto Each = Now.Slots.lower_bound({Owner, ""});
       Each != Now.Slots.end() && Each->first.first == Owner; ++Each) {
    if (Each->second->isData() && !Each->second->is(Kind::Library)) {
      escape(*Each->second);
      set(Each->first, {});
    }
  }
}

/// A call that may do anything with its arguments, and may communicate.
Value Lowering::callUnseen(ArrayRef<Value> Given) {
  for (const Value &Each : Given) {
    // Unlike NumPy's arrays, the others are made to grow.
    if (Each.Elements && !Each.Elements->IsNumPy)
      forgetArray(Each);
    else
      escape(Each);
  }
  forgetShared();
  ++Communications;
  ++UnseenCalls;
  emit(Make->action(NodeKind::Call));
  return {};
}

/// A call of a library that knows nothing of MPI, but may call back.
Value Lowering::callHarmless(ArrayRef<Value> Given, bool OnlyReads) {
  bool CallsBack = llvm::any_of(Given, [&](const Value &Each) {
    return Each.is(Kind::Function) || (Each.is(Kind::Instance) && !OnlyReads);
  });
  if (CallsBack)
    return callUnseen(Given);
  bool Writes = false;
  bool IsPlain = true;
  for (const Value &Each : Given) {
    Value Held = contentsOf(Each);
    bool HoldsScalars = llvm::all_of(Held.Items, [](const Value &Item) {
      return Item.isData() && !Item.Elements && !Item.Object &&
             Item.Items.empty();
    });
    IsPlain &=
        Held.isData() && llvm::all_of(Held.Items, std::mem_fn(&Value::isData));
    if (Each.is(Kind::Array) && OnlyReads)
      readArray(*Each.Elements);
    // What only reads a container may still hand out its items.
    else if (!OnlyReads || !HoldsScalars || Each.is(Kind::Instance))
      escape(Each);
    Writes |= !OnlyReads && (Each.Elements || !HoldsScalars ||
                             Each.is(Kind::Unknown) || Each.is(Kind::Status));
  }
  if (Writes)
    clobber();
  return {.IsPlain = IsPlain};
}

/// Something is written through a view that is not known.
void Lowering::clobber() {
  if (!IntegersHaveEscaped)
    return;
  ir::Node *Call = Make->action(NodeKind::Call);
  Call->Callee = &File.Library;
  emit(Call);
}

/// Steps over code as if it were a call out of view.
Value Lowering::skip(const Tree &Part) {
  escapeNames(Part, Scope);
  callUnseen({});
  for (StringRef Name : llvm::make_first_range(File.Text.namesOf(Part).Bound)) {
    if (const Value *Old = find({scopeOf(Name, Scope), Name}))
      escape(*Old);
    bind(Name, {});
  }
  return {};
}

} // namespace mpitidy::frontend::python
