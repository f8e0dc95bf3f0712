// Which objects code out of view can reach, and what it may do to them.

#include "lib/engine/Memory.h"

#include "llvm/ADT/STLExtras.h"

namespace mpitidy::engine {

template <typename Visitor>
static void forEachPointee(const Contents &Held, Visitor Visit) {
  if (Held.Background.Holds.Target)
    Visit(*Held.Background.Holds.Target);
  for (const Cell &Each : Held.Cells)
    if (Each.Holds.Target)
      Visit(*Each.Holds.Target);
}

void Memory::lose(const Value &Dropped) {
  if (Dropped.Target)
    Dropped.Target->Escaped = true;
}

void Memory::losePointers(const Contents &Dropped) {
  forEachPointee(Dropped, [](Object &Pointee) { Pointee.Escaped = true; });
}

void Memory::escape(const Value &Pointer, bool ReadOnly) {
  if (!ReadOnly || !Pointer.Target) {
    lose(Pointer);
    return;
  }
  // A constant list has constant elements, but a constant pointer may point to
  // anything.
  llvm::SmallVector<const Object *> Constant{Pointer.Target};
  for (unsigned Next = 0; Next < Constant.size(); ++Next)
    forEachPointee(*contents(*Constant[Next]), [&](Object &Pointee) {
      bool Owned = Pointee.is(Object::Kind::Elements) &&
                   Constant[Next]->Element &&
                   Constant[Next]->Element->is(ir::TypeKind::List);
      if (!Owned)
        Pointee.Escaped = true;
      else if (!llvm::is_contained(Constant, &Pointee))
        Constant.push_back(&Pointee);
    });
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
    forEachPointee(*Now.Objects[Id], [&](Object &Pointee) {
      if (!std::exchange(Pointee.Escaped, true))
        Work.push_back(Pointee.Id);
    });
  }
}

void Memory::forgetEscaped() {
  closeEscaped();
  Now.Epoch = ++LastVersion;
  for (auto [Id, Held] : llvm::enumerate(Now.Objects)) {
    Object &Each = All[Id];
    if (!Held || Each.IsConstant)
      continue;
    // A list's elements keep their size, which pointers to them still rely on.
    if (Each.IsShared && !Each.is(Object::Kind::Elements))
      Held = nullptr;
    else if (Each.Escaped || Each.IsShared)
      forget(Each);
  }
}

void Memory::forgetAliasesOf(const Object &Written) {
  if (!Written.IsShared || Written.is(Object::Kind::Global))
    return;
  for (auto [Id, Held] : llvm::enumerate(Now.Objects)) {
    Object &Each = All[Id];
    if (Held && Each.Escaped && !Each.IsConstant && &Each != &Written &&
        !Each.is(Object::Kind::Foreign))
      forget(Each);
  }
}

} // namespace mpitidy::engine
