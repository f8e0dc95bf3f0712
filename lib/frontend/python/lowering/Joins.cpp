// Where paths meet. A mould is a value that can stand for that of each path,
// once that has been poured into its temporaries.

#include "lib/frontend/python/lowering/Lowering.h"

namespace mpitidy::frontend::python {

static bool isSame(Code A, Code B) {
  if (A == B || !A || !B)
    return A == B;
  // Each of two equal constants in the source may have to be repaired.
  bool IsConstant = A->is(NodeKind::Integer) || (A->is(NodeKind::MpiConstant) &&
                                                 A->Implicit && B->Implicit);
  return IsConstant && A->Kind == B->Kind && A->number() == B->number();
}

static bool haveSameAxes(const View &A, const View &B) {
  return A.HasShape && B.HasShape && A.IsStrided == B.IsStrided &&
         llvm::equal(A.Axes, B.Axes, [](const auto &One, const auto &Other) {
           return One.IsDropped == Other.IsDropped;
         });
}

static bool isSameObject(const Value &A, const Value &B) {
  return A.Object == B.Object && A.Definition == B.Definition &&
         A.Name == B.Name && A.Handle == B.Handle &&
         A.Items.size() == B.Items.size();
}

/// For a run, it is a sample of them.
static std::vector<Value> itemsOf(const Value &Held) {
  return Held.IsVacant ? std::vector{Value::of(Kind::None)} : Held.Items;
}

Code Lowering::merge(Code A, Code B, Junction &At) {
  if (isSame(A, B) || (At.IsLoop && At.Merged.contains(A)))
    return A;
  // Two names of one handle stay that.
  if (auto Known = At.ByPair.find({A, B}); Known != At.ByPair.end())
    return Known->second;
  const ir::Type *Ty = A->Ty == File.Handle ? File.Handle : Types.Index;
  Code Made =
      read(temporary(A->Ty->is(ir::TypeKind::Pointer) ? File.Pointer : Ty));
  At.Merged.insert(Made);
  if (!At.IsLoop && B)
    At.ByPair[{A, B}] = Made;
  return Made;
}

Value Lowering::widenArrays(const View &A, const View &B, Junction &At) {
  bool AreAlike = haveSameAxes(A, B);
  if (A.IsNumPy != B.IsNumPy ||
      ((A.IsStrided || B.IsStrided) && (!AreAlike || A.Laid != B.Laid)))
    return Value::plain(merge(unknown(), nullptr, At));
  View Both = A;
  for (auto Part : {&View::Data, &View::Size, &View::ItemSize, &View::Datatype})
    Both.*Part = merge(A.*Part, B.*Part, At);
  if (A.Type != B.Type)
    Both.Type = nullptr;
  if (A.Laid != B.Laid)
    Both.Laid = View::Order::Unknown;
  Both.IsGuessed |= B.IsGuessed;
  Both.HasShape = AreAlike;
  if (!AreAlike)
    Both.Axes.clear();
  for (auto [Mine, Theirs] : llvm::zip(Both.Axes, B.Axes))
    for (auto Part :
         {&View::Axis::Count, &View::Axis::Extent, &View::Axis::Stride})
      Mine.*Part = merge(Mine.*Part, Theirs.*Part, At);
  return Value::array(std::move(Both));
}

/// A mould of the same kind, with a temporary for each part that may change.
Value Lowering::loosen(const Value &Old, Junction &At) {
  Value New = Old;
  auto Loosen = [&](Code &Part) {
    if (Part && !(Part->Implicit && (Part->is(NodeKind::Integer) ||
                                     Part->is(NodeKind::MpiConstant))))
      Part = merge(Part, nullptr, At);
  };
  if (Old.is(Kind::Unknown)) {
    New.Object = 0;
    New.Number = merge(unknown(), nullptr, At);
  } else if (Old.is(Kind::Integer)) {
    New.Number = merge(Old.Number, nullptr, At);
    New.IsNatural = false;
  } else {
    Loosen(New.Number);
  }
  Loosen(New.Presence);
  if (!Old.is(Kind::Run) && !Old.is(Kind::Class))
    for (Value &Each : New.Items)
      Each = loosen(Each, At);
  if (Old.Elements) {
    View Loose = *Old.Elements;
    for (Code *Part :
         {&Loose.Data, &Loose.Size, &Loose.ItemSize, &Loose.Datatype})
      Loosen(*Part);
    for (View::Axis &Each : Loose.Axes)
      for (Code *Part : {&Each.Count, &Each.Extent, &Each.Stride})
        Loosen(*Part);
    New.Elements = std::make_shared<View>(std::move(Loose));
  }
  return New;
}

Value Lowering::widen(const Value &A, const Value &B, Junction &At) {
  auto Unknown = [&] {
    bool AreNumbered = A.mayBeInteger() && B.mayBeInteger() && A.Number;
    bool AreSame = A.is(Kind::Unknown) && B.is(Kind::Unknown);
    auto IsPlain = [](const Value &Each) {
      return Each.isData() && (!Each.Object || Each.is(Kind::List));
    };
    Value Made{.IsPlain = IsPlain(A) && IsPlain(B),
               .IsOptions = A.IsOptions && B.IsOptions,
               .Object = AreSame && A.Object == B.Object ? A.Object : 0};
    if (A.is(Kind::Unknown) && At.IsLoop && At.Merged.contains(A.Number))
      Made.Number = A.Number;
    else if (!AreSame || A.Number || B.Number)
      Made.Number = AreNumbered ? merge(A.Number, B.Number, At)
                                : merge(unknown(), nullptr, At);
    return Made;
  };
  if (A.is(Kind::None) != B.is(Kind::None)) {
    Value Some = A.is(Kind::None) ? B : A;
    // An object that a loop has made is another one in each iteration.
    bool IsNew = At.IsLoop && A.is(Kind::None);
    if (Some.mayBeInteger() || (IsNew && (Some.Object || Some.is(Kind::Tuple))))
      return Unknown();
    if (IsNew)
      Some = loosen(Some, At);
    Some.Presence =
        merge(Some.Presence ? Some.Presence : unknown(), nullptr, At);
    return Some;
  }
  // One of them is likely a default for the other.
  if (A.is(Kind::Handle) != B.is(Kind::Handle) &&
      (A.is(Kind::Unknown) || B.is(Kind::Unknown)) && !At.IsLoop) {
    const Value &Known = A.is(Kind::Handle) ? A : B;
    if (Known.Handle == HandleKind::Comm && !Known.Presence)
      return Value::handle(Known.Handle, merge(Known.Number, nullptr, At));
  }
  if (A.Is != B.Is || A.is(Kind::Unknown) ||
      ((A.isComplex() || B.isComplex()) && A.Type != B.Type) ||
      (!A.is(Kind::Text) && !A.is(Kind::Real) && !isSameObject(A, B)))
    return Unknown();

  Value Both = A;
  if (A.is(Kind::Array))
    Both = widenArrays(*A.Elements, *B.Elements, At);
  if (Both.is(Kind::Unknown))
    return Both;
  if (A.Type != B.Type)
    Both.Type = A.dtype() == B.dtype() ? A.dtype() : nullptr;
  Both.IsWeak &= B.IsWeak;
  Both.IsTruth &= B.IsTruth;
  Both.IsNatural &= B.IsNatural;
  if (A.is(Kind::Real))
    Both.Items.clear();
  Both.Spelled = A.Spelled == B.Spelled ? A.Spelled : nullptr;
  if (A.Name != B.Name)
    Both.Name.reset();
  Both.Number = A.Number && B.Number ? merge(A.Number, B.Number, At) : nullptr;
  if (A.Presence || B.Presence)
    Both.Presence = merge(A.Presence ? A.Presence : literal(1),
                          B.Presence ? B.Presence : literal(1), At);
  for (auto [Mine, Theirs] : llvm::zip(Both.Items, B.Items))
    Mine = widen(Mine, Theirs, At);
  return Both;
}

Value Lowering::widenSlot(Slot Changed, const Value &A, const Value &B,
                          Junction &At) {
  if (Changed.second != Contents)
    return widen(A, B, At);
  bool HaveSameLength = A.is(Kind::Tuple) && B.is(Kind::Tuple) &&
                        A.Items.size() == B.Items.size();
  bool IsList = Objects[Changed.first].IsList;
  auto HaveSameKeys = [&] {
    for (std::size_t Key = 0; Key < A.Items.size(); Key += 2)
      if (ir::literalValue(equal(A.Items[Key], B.Items[Key])) != 1)
        return false;
    return true;
  };
  if (HaveSameLength && (IsList || HaveSameKeys()))
    return widen(A, B, At);
  std::vector<Value> All = itemsOf(A);
  llvm::append_range(All, itemsOf(B));
  if (!IsList || A.is(Kind::Unknown) || B.is(Kind::Unknown))
    return {.IsPlain = A.isData() && B.isData() &&
                       llvm::all_of(All, std::mem_fn(&Value::isData))};
  Code Mine = A.is(Kind::Run) ? A.Number : unknown(File.Pointer);
  return {.Is = Kind::Run,
          .IsVacant =
              llvm::all_of(
                  All, [](const Value &Each) { return Each.is(Kind::None); }) &&
              !All.empty(),
          .Number = merge(Mine, B.is(Kind::Run) ? B.Number : nullptr, At),
          .Items = sampleOf(All)};
}

/// Returns whether it fits. Without `Into`, it only lets escape what the mould
/// cannot keep track of, which must come first.
bool Lowering::assignPhi(const Value &Phi, const Value &Source,
                         const Junction &At, Copies *Into) {
  auto Put = [&](Code Cast, function_ref<Code()> From) {
    if (!Cast || !At.Merged.contains(Cast))
      return !Cast || isSame(Cast, From());
    if (Into)
      Into->emplace_back(Cast, From());
    return true;
  };
  auto Copy = [&](Code Cast, Code From) {
    return (!Cast || From) && Put(Cast, [&] { return From; });
  };
  if (Phi.is(Kind::Unknown)) {
    if (!Into)
      escape(Source);
    return (!Phi.Object || Phi.Object == Source.Object) &&
           (!Phi.IsPlain || Source.isData()) &&
           Put(Phi.Number, [&] { return token(Source); });
  }
  if (Phi.is(Kind::Run)) {
    if (!Source.is(Kind::Run) && !Source.is(Kind::Tuple))
      return false;
    std::vector<Value> All = itemsOf(Phi);
    llvm::append_range(All, itemsOf(Source));
    if (Phi.IsVacant && llvm::any_of(All, [](const Value &Each) {
          return !Each.is(Kind::None);
        }))
      return false;
    All = sampleOf(All);
    if (!All.empty() && (Phi.Items.empty() || All[0].Is != Phi.Items[0].Is ||
                         All[0].IsPlain != Phi.Items[0].IsPlain ||
                         All[0].IsGathered != Phi.Items[0].IsGathered ||
                         All[0].IsWeak != Phi.Items[0].IsWeak))
      return false;
    if (Source.is(Kind::Run)) {
      if (!Into && !Source.Items.empty() && Source.Items[0].is(Kind::Handle) &&
          !All[0].is(Kind::Handle))
        escape(Source);
      return Copy(Phi.Number, Source.Number);
    }
    if (Into)
      return Copy(Phi.Number, toRun(Source, Phi.Items).Number);
    for (const Value &Each : Source.Items)
      store(Each, Phi.Items[0]);
    return At.Merged.contains(Phi.Number);
  }
  if (Source.is(Kind::None))
    return Phi.is(Kind::None) ||
           (Phi.Presence && Copy(Phi.Presence, literal(0)));
  if (Phi.is(Kind::Handle) && Source.is(Kind::Unknown) && !At.IsLoop)
    return Put(Phi.Number, [&] { return token(Source); }) &&
           Copy(Phi.Presence, literal(1));
  bool TakesAny = (Phi.is(Kind::Text) && !Phi.Name) ||
                  (Phi.is(Kind::Real) && Phi.Items.empty());
  if (Phi.Is != Source.Is || (!TakesAny && !isSameObject(Phi, Source)) ||
      (Source.Presence && !Phi.Presence) ||
      Phi.isComplex() != Source.isComplex() ||
      (Phi.Type && !Phi.is(Kind::Library) && Phi.Type != Source.dtype()) ||
      (Phi.IsWeak && !Source.IsWeak) || (Phi.IsTruth && !Source.IsTruth) ||
      (Phi.IsNatural && !Source.IsNatural))
    return false;
  bool Fits =
      Copy(Phi.Number, Source.Number) &&
      Copy(Phi.Presence, Source.Presence ? Source.Presence : literal(1));
  for (auto [Cast, Item] : llvm::zip(Phi.Items, Source.Items))
    Fits &= assignPhi(Cast, Item, At, Into);
  if (!Phi.Elements)
    return Fits;

  const View &Cast = *Phi.Elements;
  const View &From = *Source.Elements;
  if ((Cast.Type && Cast.Type != From.Type) || Cast.IsNumPy != From.IsNumPy ||
      (From.IsGuessed && !Cast.IsGuessed) ||
      (Cast.Laid != From.Laid && Cast.Laid != View::Order::Unknown) ||
      (Cast.HasShape ? !haveSameAxes(Cast, From) : From.IsStrided))
    return false;
  for (auto Part : {&View::Data, &View::Size, &View::ItemSize, &View::Datatype})
    Fits &= Copy(Cast.*Part, From.*Part);
  for (auto [Mine, Theirs] : llvm::zip(Cast.Axes, From.Axes))
    for (auto Part :
         {&View::Axis::Count, &View::Axis::Extent, &View::Axis::Stride})
      Fits &= Copy(Mine.*Part, Theirs.*Part);
  return Fits;
}

/// With `MayOverlap`, one copy may read what another writes.
void Lowering::perform(const Copies &All, bool MayOverlap) {
  Copies Ready;
  for (auto [Cast, From] : All) {
    if (Cast == From)
      continue;
    bool IsRead = MayOverlap && All.size() > 1 && From->is(NodeKind::Load) &&
                  llvm::is_contained(llvm::make_first_range(All), From);
    Code Held = MayOverlap ? hold(From) : From;
    Ready.emplace_back(Cast, IsRead ? copy(From, Cast->Ty) : Held);
  }
  for (auto [Cast, From] : Ready)
    write(Cast->operand(0).Var, From);
}

void Lowering::within(Arrival &Path, function_ref<void()> Work) {
  llvm::SaveAndRestore There(Out, Path.Tail);
  std::swap(Now, Path.Was);
  Work();
  std::swap(Now, Path.Was);
}

static unsigned references(const Value &Holder, unsigned Object) {
  unsigned Count = Holder.Object == Object;
  for (const Value &Each : Holder.Items)
    Count += references(Each, Object);
  return Count;
}

/// Where each path has a list of its own in one slot, and in no other, they can
/// all be taken for the same list.
void Lowering::unifyLists(std::vector<Arrival> &Paths) {
  std::map<Slot, std::set<unsigned>> Lists;
  for (const Arrival &Path : Paths)
    for (auto [Where, Held] : Path.Was.Slots)
      if (Held->is(Kind::List))
        Lists[Where].insert(Held->Object);
  for (const auto &[Where, All] : Lists) {
    auto IsShared = [&](const Arrival &Path) {
      auto Own = Path.Was.Slots.find(Where);
      if (Own == Path.Was.Slots.end() || !Own->second->is(Kind::List))
        return false;
      return llvm::any_of(Path.Was.Slots, [&](const auto &Other) {
        return Other.first != Where &&
               references(*Other.second, Own->second->Object) > 0;
      });
    };
    if (All.size() == 1 || llvm::any_of(Paths, IsShared))
      continue;
    unsigned Common = create({.IsList = true});
    for (Arrival &Path : Paths) {
      within(Path, [&] {
        const Value *Own = find(Where);
        if (!Own || !Own->is(Kind::List))
          return;
        Value Moved = *Own;
        set({Common, Contents}, contentsOf(Moved));
        Now.Slots.erase({std::exchange(Moved.Object, Common), Contents});
        set(Where, Moved);
      });
    }
  }
}

/// Makes `Now` stand for all of the paths.
void Lowering::join(std::vector<Arrival> Paths) {
  std::erase_if(Paths, [](const Arrival &Each) { return !Each.Was.Live; });
  if (Paths.size() <= 1) {
    Now = Paths.empty() ? State{.Live = false} : std::move(Paths[0].Was);
    return;
  }
  unifyLists(Paths);
  Junction At;
  State Joined;
  std::map<Slot, Value> Phis;
  auto PourAll = [&](Arrival &Path, Copies *Into) {
    within(Path, [&] {
      for (const auto &[Where, Phi] : Phis)
        if (const Value *Own = find(Where))
          assignPhi(Phi, *Own, At, Into);
    });
  };
  // What escapes from one slot may change another.
  for (unsigned Before = Changes - 1; Before != Changes;) {
    Before = Changes;
    Joined = Paths[0].Was;
    Phis.clear();
    for (const Arrival &Path : llvm::drop_begin(Paths))
      Joined.Slots.insert(Path.Was.Slots.begin(), Path.Was.Slots.end());
    for (auto [Where, First] : Joined.Slots) {
      Maybe Phi;
      bool IsPartial = false;
      for (const Arrival &Path : Paths) {
        auto Own = Path.Was.Slots.find(Where);
        if (Own == Path.Was.Slots.end())
          IsPartial = true;
        else if (Own->second != First)
          Phi = widenSlot(Where, Phi ? *Phi : *First, *Own->second, At);
      }
      const Object &Owner = Objects[Where.first];
      // Without the slot, it has what it had before it came into view.
      if (IsPartial && Owner.IsOpen)
        Phi = Value();
      // Or what an earlier iteration left, whose temporaries are reused.
      else if (IsPartial && LoopDepth > 0 && !Phi && Owner.Scope)
        Phi = loosen(*First, At);
      if (Phi)
        Phis.emplace(Where, std::move(*Phi));
    }
    for (Arrival &Path : Paths)
      PourAll(Path, nullptr);
  }
  for (Arrival &Path : Paths) {
    Copies All;
    PourAll(Path, &All);
    within(Path, [&] { perform(All, /*MayOverlap=*/false); });
  }
  Now = std::move(Joined);
  for (auto &[Where, Phi] : Phis)
    set(Where, std::move(Phi));
}

Value Lowering::takeYielded() {
  const Value *Found = find(Yielded);
  Now.Slots.erase(Yielded);
  return Found ? *Found : Value::of(Kind::None);
}

Value Lowering::choose(Code Test, function_ref<Value()> Then,
                       function_ref<Value()> Else) {
  if (std::optional<std::int64_t> Known = ir::literalValue(Test))
    return *Known ? Then() : Else();
  std::vector<Arrival> Paths;
  State Before = Now;
  for (function_ref<Value()> Arm : {Then, Else}) {
    ir::Node *Body = blockOf([&] { set(Yielded, Arm()); });
    Paths.push_back({std::exchange(Now, Before), Body});
  }
  emit(Make->action(NodeKind::If, {Test, Paths[0].Tail, Paths[1].Tail}));
  join(std::move(Paths));
  return takeYielded();
}

} // namespace mpitidy::frontend::python
