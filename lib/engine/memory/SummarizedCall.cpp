#include "lib/engine/memory/SummarizedCall.h"

#include "lib/engine/Limits.h"
#include "lib/engine/memory/Layout.h"

#include "llvm/ADT/BitVector.h"

namespace mpitidy::engine {

using ir::TypeKind;
using link::Use;

namespace {

class SummarizedCall {
public:
  SummarizedCall(Memory &Heap, const link::Effects &Callee,
                 analysis::FieldRanges &Fields)
      : Heap(Heap), Callee(Callee), Fields(Fields),
        Pointed(Heap.objects().size()) {}

  void pass(const PassedValue &Given, Use Does);
  void forgetWhatLibrariesKeep();
  void forgetReachable(llvm::ArrayRef<PassedValue> Arguments,
                       bool KeepsPointers);

private:
  /// Calls `Visit` once for each object that those in `Work` lead to.
  void spread(llvm::SmallVector<Object *> Work, llvm::BitVector &Seen,
              bool ExposesHandles, llvm::function_ref<void(Object &)> Visit);
  [[nodiscard]] bool mayChange(const Object &Each) const {
    return !Each.IsConstant && (Each.IsShared || Heap.peek(Each));
  }
  void forgetFields(Object &Record);
  void forgetWritten(Object &Each);

  Memory &Heap;
  const link::Effects &Callee;
  analysis::FieldRanges &Fields;
  /// The objects to which the callee can find a pointer in memory.
  llvm::BitVector Pointed;
};

} // namespace

void SummarizedCall::spread(llvm::SmallVector<Object *> Work,
                            llvm::BitVector &Seen, bool ExposesHandles,
                            llvm::function_ref<void(Object &)> Visit) {
  auto Follow = [&](const Cell &Each) {
    Object *Target = Each.Holds.Target;
    if (!Target && ExposesHandles)
      Heap.escape(Each.Holds);
    if (!Target || Seen.test(Target->Id))
      return;
    Seen.set(Target->Id);
    Visit(*Target);
    Work.push_back(Target);
  };
  while (!Work.empty()) {
    if (const Contents *Held = Heap.peek(*Work.pop_back_val())) {
      Follow(Held->Background);
      llvm::for_each(Held->Cells, Follow);
    }
  }
}

void SummarizedCall::pass(const PassedValue &Given, Use Does) {
  const Value &At = Given.Holds;
  if (!At.Target) {
    Heap.escape(At);
    return;
  }
  At.Target->WasRead = true;
  // A pointer to a member that is no array leads to that member alone.
  const ir::Type *Whole = At.Target->Element;
  const std::int64_t Offset = At.Number.constant().value_or(-1);
  const Leaf Member = Whole && Whole->is(TypeKind::Record) && Offset >= 0
                          ? leafAt(*Whole, Offset % Whole->Size)
                          : Leaf();
  const bool IsOneMember = Member.Ty && Member.Ty == At.View &&
                           Member.RunEnd - Member.RunBegin == Member.Ty->Size;
  if (any(Does & Use::Written) && !Given.IsConstant && mayChange(*At.Target))
    Heap.forget(At, IsOneMember ? Member.Ty->Size : Integer());
  // The callee names the fields of the record that it takes the object for.
  if (Whole && At.View && At.View != Whole && At.View->is(TypeKind::Record) &&
      !Given.IsConstant && mayChange(*At.Target) && !Callee.Writes.empty() &&
      !llvm::is_contained(link::holdersIn(*Whole), link::holderOf(*At.View)))
    Heap.forget(At);
  const bool IsContainer = IsOneMember && (Member.Ty->is(TypeKind::Owner) ||
                                           Member.Ty->is(TypeKind::List));
  if (any(Does & Use::Captured) && !IsContainer)
    Heap.escape(At, Given.IsConstant);
}

/// A library may write all that any library has been given, and its own
/// globals.
void SummarizedCall::forgetWhatLibrariesKeep() {
  llvm::SmallVector<Object *> Escaped;
  for (Object &Each : Heap.objects())
    if (Each.Escaped)
      Escaped.push_back(&Each);
  llvm::BitVector Seen(Heap.objects().size());
  spread(std::move(Escaped), Seen, /*ExposesHandles=*/false,
         [](Object &Each) { Each.Escaped = true; });
  for (Object &Each : Heap.objects()) {
    const bool IsTheirs =
        Each.is(Object::Kind::Global) && Each.Var && Each.Var->IsSystem;
    if ((Each.Escaped || IsTheirs) && mayChange(Each))
      Heap.forgetAgain(Each);
  }
}

void SummarizedCall::forgetFields(Object &Record) {
  const std::int64_t Size = Record.Element->Size;
  const auto Written = Fields.writtenIn(*Record.Element, Callee.Writes);
  // The run may yet read the first values of the other elements of an array.
  if (!Written.empty() &&
      (Record.IsUsedBeyondElement || (!Record.is(Object::Kind::Foreign) &&
                                      Heap.contents(Record)->Bytes != Size))) {
    Heap.forgetAgain(Record);
    return;
  }
  for (const auto &[Holder, Begin, End] : Written)
    Heap.write(Record, Heap.unknownCell().over(Begin, End));
  // What lies beyond may be the fields of a class that is derived from it.
  if (Record.IsUsedBeyondElement && Record.is(Object::Kind::Foreign)) {
    Heap.write(Record, Heap.unknownCell().over(-limits::Offset, 0));
    Heap.write(Record, Heap.unknownCell().over(Size, limits::Offset));
  }
}

void SummarizedCall::forgetWritten(Object &Each) {
  const bool IsGlobal = Each.is(Object::Kind::Global);
  const link::HolderId Any =
      Each.Element ? link::holderOfAny(*Each.Element) : 0;
  const bool IsNamed = IsGlobal && Each.Var &&
                       Callee.Writes.mayContain(link::holderOf(*Each.Var));
  // What an unknown pointer points to may be any array of its type.
  const bool IsPointed =
      Pointed.test(Each.Id) || Each.Escaped || (Each.IsShared && !IsGlobal);
  if (!IsNamed && Each.Element && !Fields.of(*Each.Element).empty())
    forgetFields(Each);
  else if (IsNamed || (!Each.Element && !IsGlobal) ||
           (IsPointed && Any && Callee.Writes.mayContain(Any)))
    Heap.forgetAgain(Each);
}

void SummarizedCall::forgetReachable(llvm::ArrayRef<PassedValue> Arguments,
                                     bool KeepsPointers) {
  llvm::SmallVector<Object *> Reached;
  for (Object &Each : Heap.objects())
    if (Each.Escaped || Each.IsShared)
      Reached.push_back(&Each);
  for (const PassedValue &Each : Arguments)
    if (Object *Target = Each.Holds.Target;
        Target && !Target->Escaped && !Target->IsShared)
      Reached.push_back(Target);
  Pointed.resize(Heap.objects().size());
  spread(Reached, Pointed,
         Callee.has(link::Trait::Communicates | link::Trait::CopiesHandles),
         [&](Object &Each) {
           Each.WasRead = true;
           if (!Each.Escaped && !Each.IsShared)
             Reached.push_back(&Each);
           Each.Escaped |= KeepsPointers && !Each.IsShared;
         });
  if (Callee.Writes.empty())
    return;
  for (Object *Each : Reached)
    if (mayChange(*Each))
      forgetWritten(*Each);
}

void forgetChangedBy(Memory &Heap, const link::Effects &Callee,
                     llvm::ArrayRef<PassedValue> Arguments, bool YieldsPointer,
                     analysis::FieldRanges &Fields) {
  if (Callee.has(link::Trait::WritesAnything)) {
    for (const PassedValue &Each : Arguments)
      Heap.escape(Each.Holds, Each.IsConstant);
    Heap.forgetEscaped();
    return;
  }
  SummarizedCall Call(Heap, Callee, Fields);
  for (auto [Index, Each] : llvm::enumerate(Arguments))
    Call.pass(Each, Callee.useOf(Index));
  if (Callee.has(link::Trait::CallsLibrary))
    Call.forgetWhatLibrariesKeep();
  if (Callee.Weight > 0 || !Callee.Writes.empty())
    Call.forgetReachable(
        Arguments, YieldsPointer || Callee.has(link::Trait::CopiesPointers));
}

} // namespace mpitidy::engine
