// mpi-buffer-deref: MPI is given a pointer or a container, not the data in it.

#include "checks/support/api/Check.h"
#include "checks/support/messages/Wording.h"
#include "lib/engine/events/TypeFit.h"

namespace mpitidy::checks {

using namespace engine;
using ir::TypeKind;
using llvm::formatv;

static const ir::Type &behindPointers(const ir::Type &Ty) {
  const ir::Type *Inner = &Ty;
  while (Inner->is(TypeKind::Pointer) || Inner->is(TypeKind::Array))
    Inner = Inner->Element;
  return *Inner;
}

/// Whether the buffer is the address of one pointer and the count is neither a
/// constant nor a `sizeof`. Such a count is the length of the pointer's data.
static bool isLengthOfData(const Footprint &Touched) {
  const ir::Node &Address = withoutPointerCasts(*Touched.Buffer->Source);
  const Region &In = Touched.Memory;
  // The first member may stand for its record, and an entry for its table.
  bool IsOnePointer =
      Address.is(ir::NodeKind::Address)
          ? In.Enclosing == In.Element
          : Address.is(ir::NodeKind::Member) && Address.offset() > 0;
  if (!IsOnePointer || !Address.Ty->Element->is(TypeKind::Pointer) ||
      !Touched.Count)
    return false;
  const Integer &Count = Touched.Count->Holds.Number;
  return !Touched.isPlaced() && !Count.has(FromSizeOf) &&
         !Touched.Count->Holds.constant();
}

/// A program may send an address as a number or as bytes, so that its owner can
/// use it later.
static bool sendsTheAddress(const Footprint &Touched,
                            const mpi::Constant &Basic,
                            const ir::Type &Pointer) {
  if (Basic.Size == 1) {
    const Region &In = Touched.Memory;
    bool IsLoneVariable =
        In.Available == Pointer.Size && In.Element == In.Enclosing;
    if (Touched.Blocks.size() != 1)
      return !IsLoneVariable;
    Integer Bytes = Touched.Blocks[0].bytes();
    if (isLengthOfData(Touched))
      return false;
    return IsLoneVariable
               ? Bytes == Pointer.Size
               : Basic.Holds == mpi::Content::Bytes || Bytes.has(FromSizeOf) ||
                     !isLaidOutAs(Basic, behindPointers(Pointer));
  }
  bool IsInteger = Basic.Holds == mpi::Content::Signed ||
                   Basic.Holds == mpi::Content::Unsigned;
  return IsInteger && Basic.Size == Pointer.Size &&
         !isLaidOutAs(Basic, behindPointers(Pointer));
}

static ir::Edits useElements(const MpiCall &Call, const Argument &Buffer,
                             const ir::Type &Holder, const Integer &Bytes,
                             Reporter &Report) {
  const ir::Node &Address = withoutPointerCasts(*Buffer.Source);
  Region Behind = Call.regionBehind(Buffer);
  bool IsNamed =
      Address.is(ir::NodeKind::Address) || Address.is(ir::NodeKind::Member) ||
      (Address.is(ir::NodeKind::Load) && !Holder.is(TypeKind::Pointer));
  if (!IsNamed || !Behind.Target ||
      Call.exceeds(Bytes, Behind.Available, Bytes))
    return {};
  return Report.Syntax.useElements(Address, Holder);
}

static void reportHolder(const MpiCall &Call, const Argument &Buffer,
                         const Region &In, const Integer &Bytes,
                         bool ElementsFit, Reporter &Report) {
  const ir::Type &Holder = *In.Element;
  bool IsOne = In.Available == Holder.Size || In.Enclosing != In.Element ||
               !withoutPointerCasts(*Buffer.Source).is(ir::NodeKind::Load);
  std::string Message;
  if (!Holder.is(TypeKind::Pointer))
    Message = formatv("{0} is given the '{1}' object itself, not its elements",
                      describe(Buffer), Holder.Name);
  else if (IsOne)
    Message = formatv("{0} is given the address of the pointer {1}, not the "
                      "data that it points to",
                      describe(Buffer), In.describe("argument"));
  else
    Message =
        formatv("{0} holds pointers ('{1}'), not the data that they point to",
                In.describe("the buffer"), Holder.Name);
  Fault &Found = Report.warn(Call, Buffer, Message);
  noteSize(Found, In);
  if (ElementsFit)
    Found.fix("pass the elements",
              useElements(Call, Buffer, Holder, Bytes, Report));
  // One integer as wide as a pointer is also how an address is sent.
  if (Holder.is(TypeKind::Pointer) && Holder.Element->is(TypeKind::Integer) &&
      Holder.Element->Size == Holder.Size && Bytes == Holder.Size)
    Found.withhold(
        {Applicability::Suggested, "that the address is not what is meant"});
}

static void checkFootprint(const MpiCall &Call, const Footprint &Touched,
                           Reporter &Report) {
  const Region &In = Touched.Memory;
  if (Touched.Matters == Significance::None || !In.Element)
    return;
  std::optional<TypeConflict> Found = findTypeConflict(Call, Touched);
  const mpi::Constant *Basic = Touched.Type ? Touched.Type->Basic : nullptr;
  Integer Bytes =
      Touched.Blocks.size() == 1 ? Touched.Blocks[0].end() : Integer();
  const ir::Type &Element = *In.Element;
  bool IsOwner = Element.is(TypeKind::List) || Element.is(TypeKind::Owner);
  if (IsOwner ||
      (Element.is(TypeKind::Pointer) &&
       (Basic ? !sendsTheAddress(Touched, *Basic, Element)
              : !Touched.Type && Element.Element->is(TypeKind::Opaque) &&
                    isLengthOfData(Touched)))) {
    const ir::Type *Inner = Element.Element;
    bool Fits = Inner && Basic &&
                (isLaidOutAs(*Basic, withoutArrays(*Inner)) ||
                 (Basic->Holds == mpi::Content::Bytes && !Inner->Element));
    reportHolder(Call, *Touched.Buffer, In, Bytes, Fits, Report);
    return;
  }
  // An overrun from a scalar member into a pointer is left to mpi-buffer-size.
  if (!Found || Found->Is != TypeConflict::Kind::Indirect ||
      !Element.is(TypeKind::Record))
    return;
  const ir::Type &Member = *Found->Found.Ty;
  if (Member.is(TypeKind::Pointer) &&
      sendsTheAddress(Touched, *Found->Expected, Member))
    return;
  noteSize(Report.warn(
               Call, *Touched.Buffer,
               formatv("'{0}' is transferred as data, but its member "
                       "'{1}' ('{2}') holds only the address of its contents",
                       In.Enclosing->Name, Found->Found.Path, Member.Name)),
           In);
}

void checkBufferDeref(const MpiCall &Call, Reporter &Report) {
  for (const Footprint &Each : Call.footprints())
    checkFootprint(Call, Each, Report);
  for (const Argument &Each : Call.arguments()) {
    const mpi::Parameter &Formal = *Each.Formal;
    if (Formal.Passed != mpi::Passing::Array ||
        Each.Matters == Significance::None ||
        Formal.Entries == mpi::Entry::Other || !Each.entryType())
      continue;
    Region In = Call.region(Each);
    if (In.Element &&
        (In.Element->is(TypeKind::Pointer) || In.Element->is(TypeKind::List)))
      reportHolder(Call, Each, In, {},
                   In.Element->Element->Size == Each.entryType()->Size, Report);
  }
}

/// Programs do send a struct's bytes and then set its pointers anew, so a plain
/// pointer among them is a fault only once it is followed.
void checkRemotePointerUse(const RemotePointerUse &Access, Reporter &Report) {
  Report
      .warn(Access.Receive.Where, "the bytes received hold a pointer into the "
                                  "sender's memory, not the data behind it")
      .note(Access.Use.Where, "the pointer is followed here");
}

} // namespace mpitidy::checks
