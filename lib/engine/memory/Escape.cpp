// Which objects code out of view can reach, and what it may do to them.

#include "lib/engine/memory/Memory.h"

#include "llvm/ADT/STLExtras.h"

namespace mpitidy::engine {

static void markHandleEscaped(const Value &Dropped, Provenance *Origins) {
  const Symbol *Whole = Dropped.Number.symbol();
  if (!Whole)
    return;
  Whole->Escaped = true;
  if (Origins)
    Origins->recordEscape(*Whole);
}

/// Visits what the contents point to. The handles among them escape.
template <typename Visitor>
static void expose(const Contents &Held, Provenance *Origins, Visitor Visit) {
  auto Expose = [&](const Cell &Each) {
    if (Each.Holds.Target)
      Visit(*Each.Holds.Target);
    else
      markHandleEscaped(Each.Holds, Origins);
  };
  Expose(Held.Background);
  llvm::for_each(Held.Cells, Expose);
}

void Memory::markEscaped(const Value &Dropped) const {
  if (Dropped.Target)
    Dropped.Target->Escaped = true;
  else
    markHandleEscaped(Dropped, Algebra.Origins);
}

void Memory::markContentsEscaped(const Contents &Dropped) const {
  expose(Dropped, Algebra.Origins,
         [](Object &Pointee) { Pointee.Escaped = true; });
}

void Memory::escape(const Value &Pointer, bool ReadOnly) {
  if (!ReadOnly || !Pointer.Target) {
    markEscaped(Pointer);
    return;
  }
  // A constant list has constant elements, but a constant pointer may point to
  // anything.
  llvm::SmallVector<Object *> Constant{Pointer.Target};
  for (unsigned Next = 0; Next < Constant.size(); ++Next)
    expose(*contents(*Constant[Next]), Algebra.Origins, [&](Object &Pointee) {
      bool Owned = Pointee.is(Object::Kind::Elements) &&
                   Constant[Next]->Element &&
                   Constant[Next]->Element->is(ir::TypeKind::List);
      if (!Owned)
        Pointee.Escaped = true;
      else if (!llvm::is_contained(Constant, &Pointee))
        Constant.push_back(&Pointee);
    });
  for (Object *Each : Constant)
    Each->WasRead = true;
}

/// What an escaped or shared object points to has escaped too.
void Memory::closeEscaped() {
  llvm::SmallVector<unsigned> Work;
  for (auto [Id, Held] : llvm::enumerate(Now.Objects))
    if (Held && (All[Id].Escaped || All[Id].IsShared))
      Work.push_back(Id);
  while (!Work.empty()) {
    unsigned Id = Work.pop_back_val();
    if (Id >= Now.Objects.size() || !Now.Objects[Id])
      continue;
    expose(*Now.Objects[Id], Algebra.Origins, [&](Object &Pointee) {
      if (!std::exchange(Pointee.Escaped, true))
        Work.push_back(Pointee.Id);
    });
  }
}

void Memory::forgetAgain(Object &Whole) {
  const Contents *Held = peek(Whole);
  unsigned Earlier = Held && Held->Cells.empty() ? Held->Background.Version : 0;
  forget(Whole);
  if (Algebra.Origins && Earlier)
    Algebra.Origins->inherit(peek(Whole)->Background.Version, Earlier);
}

void Memory::forgetEscaped() {
  closeEscaped();
  Now.Epoch = Algebra.newVersion();
  for (auto [Id, Held] : llvm::enumerate(Now.Objects)) {
    Object &Each = All[Id];
    if (!Held || Each.IsConstant)
      continue;
    // A list's elements keep their size, which pointers to them still rely on.
    if (Each.IsShared && !Each.is(Object::Kind::Elements)) {
      Held = nullptr;
      Each.DroppedAt = Now.Epoch;
    } else if (Each.Escaped || Each.IsShared) {
      forgetAgain(Each);
    }
  }
}

bool Memory::holds(const Symbol &Wanted) const {
  auto IsWanted = [&](const Cell &Each) {
    return Each.Holds.Number.symbol() == &Wanted;
  };
  return llvm::any_of(llvm::reverse(Now.Objects), [&](const auto &Held) {
    return Held && !Held->FreedBy &&
           (IsWanted(Held->Background) || llvm::any_of(Held->Cells, IsWanted));
  });
}

void Memory::forgetAliasesOf(const Object &Written) {
  if (!Written.IsShared || Written.is(Object::Kind::Global))
    return;
  CauseScope Why(Algebra.Origins, Cause::Kind::Alias);
  for (auto [Id, Held] : llvm::enumerate(Now.Objects)) {
    Object &Each = All[Id];
    if (Held && Each.Escaped && !Each.IsConstant && &Each != &Written &&
        !Each.is(Object::Kind::Foreign))
      forgetAgain(Each);
  }
}

} // namespace mpitidy::engine
