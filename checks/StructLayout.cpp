// mpi-struct-layout: a struct datatype does not fit the record that it is used
// on.
//
// The warning goes to the constructor, so that one bad datatype draws one
// warning however often it is used.

#include "checks/support/api/Check.h"
#include "checks/support/edits/Editing.h"
#include "checks/support/messages/Wording.h"
#include "lib/engine/events/Overlap.h"
#include "lib/engine/events/TypeFit.h"

#include "llvm/ADT/SmallPtrSet.h"

namespace mpitidy::checks {

using namespace engine;
using ir::TypeKind;
using llvm::formatv;
using Member = Datatype::Member;

static Fault &warnAtConstructor(const MpiCall &Call, const Footprint &Touched,
                                const ir::Node &Constructor,
                                std::string Message, Reporter &Report) {
  Fault &Found = Report.warn(Call, *Touched.Buffer, std::move(Message));
  Found.Where = Constructor.Where;
  return Found.note(Call.Site.Where,
                    formatv("the datatype is used on {0} here",
                            Touched.Memory.describe("that type")));
}

static Block blockOf(const Member &Given) {
  return {Given.Length.Holds.number(), Given.Offset.Holds.number(), Given.Type};
}

/// What is wrong with one block that begins `Offset` bytes into the record.
static std::string faultOf(const Member &Given, const ir::Type &Record,
                           std::int64_t Offset, bool MayRunOn) {
  std::optional<std::int64_t> Length = Given.Length.Holds.constant();
  if (!Given.Type || !Given.Type->Map || Length <= 0 || Offset < 0 ||
      Given.Type->Size == 0)
    return "";
  const mpi::Constant *Basic = Given.Type->Basic;
  if (Basic && Basic->Size == 1 && Given.Length.Holds.Number.has(FromSizeOf))
    return "";
  std::optional<TypeConflict> Found =
      findTypeConflict(*Given.Type->Map, *Length, Record, Offset, Record.Size);
  if (!Found) {
    std::int64_t End =
        (blockOf(Given).end() - Given.Offset.Holds.Number + Offset)
            .constant()
            .value_or(0);
    return End > Record.Size && Offset < Record.Size && !MayRunOn
               ? formatv("ends at byte {0} but '{1}' has {2}", End, Record.Name,
                         Record.Size)
                     .str()
               : "";
  }
  const Leaf &There = Found->Found;
  if (Found->Is == TypeConflict::Kind::Misplaced)
    return formatv("has an {0} at byte {1}, which is {2} of '{3}'",
                   Found->Expected->Name, Found->Offset,
                   There.Ty ? "inside member '" + There.Path + "'" : "padding",
                   Record.Name);
  bool IsAddress = There.Ty->is(TypeKind::Pointer) && Length == 1 &&
                   Found->Expected == mpi::findConstant("MPI_AINT");
  if (IsAddress)
    return "";
  return formatv(
      "has {0} at byte {1}, where '{2}' has member '{3}' of type {4}",
      describe(*Found->Expected), Found->Offset, Record.Name, There.Path,
      describe(*There.Ty));
}

/// Whether the block has the type of the field, and fits it.
static bool describes(const Member &Given, const ir::Field &Field) {
  return Given.Type && Given.Type->Map && !Field.Name.empty() &&
         blockOf(Given).bytes().constant().value_or(Interval::Infinity) <=
             Field.Ty->Size &&
         faultOf(Given, *Field.Ty, 0, false).empty();
}

/// Repairs the offsets, if the blocks describe the fields in order.
static ir::Edits useOffsets(llvm::ArrayRef<Member> Members,
                            const ir::Type &Record, const ir::Syntax &Syntax) {
  ir::Edits Edits;
  if (Members.size() != Record.Fields.size())
    return {};
  for (auto [Given, Field] : llvm::zip(Members, Record.Fields)) {
    if (!describes(Given, Field))
      return {};
    const ir::Node *Spelled = Given.Offset.spelling();
    bool IsShared = llvm::count_if(Members, [&](const Member &Other) {
                      return Other.Offset.Source == Given.Offset.Source;
                    }) > 1;
    if (Given.Offset.Holds.constant() != Field.Offset &&
        (!Spelled || IsShared ||
         !append(Edits, Syntax.useOffsetOf(*Spelled, Record, Field))))
      return {};
  }
  return Edits;
}

/// Repairs lengths and datatypes, if each block begins at a field of its own.
static ir::Edits useFieldTypes(llvm::ArrayRef<Member> Members,
                               const ir::Type &Record) {
  ir::Edits Edits;
  llvm::SmallPtrSet<const void *, 8> Seen;
  for (const Member &Given : Members) {
    auto Field = llvm::find_if(Record.Fields, [&](const ir::Field &Each) {
      return Given.Offset.Holds.constant() == Each.Offset;
    });
    if (Field == Record.Fields.end() || !Seen.insert(&*Field).second)
      return {};
    if (describes(Given, *Field))
      continue;
    const ir::Type &Scalar = withoutArrays(*Field->Ty);
    const mpi::Constant *New = datatypeOf(Scalar);
    if (!New || !Given.Type || !Given.Type->Predefined)
      return {};
    std::int64_t Length = Field->Ty->Size / Scalar.Size;
    bool TypeIsRight = isLaidOutAs(*Given.Type->Predefined, Scalar);
    const Operand &Wrong = TypeIsRight ? Given.Length : Given.Handle;
    bool IsShared = llvm::count_if(Members, [&](const Member &Other) {
                      return Other.Length.Source == Wrong.Source ||
                             Other.Handle.Source == Wrong.Source;
                    }) > 1;
    // A shorter block leaves members out unless each has a block of its own.
    bool KeepsData = TypeIsRight ? Members.size() == Record.Fields.size()
                                 : Given.Length.Holds.constant() == Length;
    if (IsShared || !KeepsData ||
        !append(Edits, replace(Wrong, TypeIsRight ? std::to_string(Length)
                                                  : New->Name.str())))
      return {};
  }
  return Edits;
}

/// Draws the record's bytes above those that the blocks cover.
static BufferMap draw(const MpiCall &Call, llvm::ArrayRef<Member> Members,
                      const Member &Wrong, const ir::Type &Record) {
  BufferMap::Row Fields{"members"};
  for (const ir::Field &Each : Record.Fields)
    Fields.Blocks.push_back({Each.Offset, Each.Offset + Each.Ty->Size,
                             Each.Name.empty() ? "unnamed" : Each.Name,
                             Each.Name.empty() ? '?' : Each.Name.front()});
  BufferMap::Row Blocks{"blocks"};
  std::int64_t Number = firstSubscript(Call);
  for (const Member &Each : Members) {
    const std::optional<std::int64_t> Begin = blockOf(Each).begin().constant();
    const std::optional<std::int64_t> End = blockOf(Each).end().constant();
    if (Begin && End)
      Blocks.Blocks.push_back({*Begin, *End, formatv("block {0}", Number),
                               static_cast<char>('0' + Number % 10),
                               &Each == &Wrong});
    ++Number;
  }
  return {"byte", Record.Size, {Fields, Blocks}};
}

static bool checkMembers(const MpiCall &Call, const Footprint &Touched,
                         Reporter &Report) {
  const Region &In = Touched.Memory;
  const ir::Type &Record = *In.Enclosing;
  const Datatype &Struct = *Touched.Type->Struct;
  // A last member that is an array of one may have more allocated behind it.
  bool MayRunOn =
      Record.Fields.empty() ||
      (!In.variable() && Record.Fields.back().Ty->is(TypeKind::Array) &&
       Record.Fields.back().Ty->Length <= 1) ||
      Struct.Members.size() == 1;
  for (auto [Index, Given] : llvm::enumerate(Struct.Members)) {
    std::optional<std::int64_t> Offset = Given.Offset.Holds.constant();
    std::string Problem =
        Offset ? faultOf(Given, Record, In.Phase + *Offset, MayRunOn) : "";
    for (std::size_t Other = 0;
         Other < Index && Problem.empty() && Touched.Receives; ++Other)
      if (mustOverlap(Call.constraints(), blockOf(Struct.Members[Other]),
                      blockOf(Given)))
        Problem = formatv("overlaps block {0}", Other + firstSubscript(Call));
    if (Problem.empty())
      continue;
    Fault &Found =
        warnAtConstructor(Call, Touched, *Struct.Constructor,
                          formatv("block {0} of the datatype {1}",
                                  Index + firstSubscript(Call), Problem),
                          Report);
    if (llvm::any_of(Record.Fields, [&](const ir::Field &Each) {
          return Offset == Each.Offset - In.Phase;
        }))
      noteOrigin(Found, Given.Handle, "its datatype");
    noteOrigin(Found, Given.Offset, "its displacement");
    if (In.Phase == 0) {
      Found.Picture = draw(Call, Struct.Members, Given, Record);
      Found.Repair.AssumesSizes = true;
      Found.fix("describe the members as they are",
                useFieldTypes(Struct.Members, Record));
      Found.fix("take the offsets from the compiler",
                useOffsets(Struct.Members, Record, Report.Syntax));
    }
    return true;
  }
  return false;
}

/// In an array, each element must begin one record after the last.
static void checkExtent(const MpiCall &Call, const Footprint &Touched,
                        Reporter &Report) {
  const Region &In = Touched.Memory;
  const Datatype &Type = *Touched.Type;
  const ir::Type &Record = *In.Element;
  std::int64_t Extent = Type.Extent.constant().value_or(0);
  bool IsOneRecord =
      Type.Size == Type.Struct->Size &&
      Type.TrueEnd.constant().value_or(Interval::Infinity) <= Record.Size;
  bool IsRepeated = llvm::any_of(Touched.Blocks, [&](const Block &Each) {
    return Call.range(Each.Count).High > 1 || Each.Offset != 0;
  });
  if (!IsOneRecord || !IsRepeated || !Type.Map || Extent <= 0 ||
      !Record.is(TypeKind::Record) || In.Enclosing != In.Element ||
      Extent % Record.Size == 0 ||
      In.Available.constant().value_or(Interval::Infinity) < 2 * Record.Size)
    return;
  // The record may consist of several copies of what the datatype describes.
  if (Record.Size % Extent == 0 && Type.isDense() &&
      !findTypeConflict(*Type.Map, 2, Record, 0))
    return;
  Fault &Found = warnAtConstructor(
      Call, Touched, *Type.Constructor,
      formatv(
          "the datatype's extent is {0} bytes but '{1}' takes {2}, so every "
          "element after the first is misplaced",
          Extent, Record.Name, Record.Size),
      Report);
  std::string Name =
      Report.Syntax.typeName(Record, Type.Constructor->Where.Begin);
  Found.Repair.AssumesSizes = true;
  if (Type.GivenExtent && !Name.empty())
    Found.fix("use the size of the record",
              replace(*Type.GivenExtent,
                      Report.Syntax.sizeOf(Name, Call.Site.Where.Begin)));
  else if (&Type == Type.Struct)
    Found.fix("resize the datatype",
              Report.Syntax.resizeAfter(*Type.Constructor, Record),
              FixEffect::KeepsMessages, Type.Constructor->Operands.back());
}

/// Whether the displacement is an address from which no base was subtracted.
static bool isAbsolute(const Member &Given) {
  return Given.Offset.Holds.Number.anchor() != nullptr;
}

static bool checkAbsolute(const MpiCall &Call, const Footprint &Touched,
                          Reporter &Report) {
  const Datatype &Type = *Touched.Type;
  llvm::ArrayRef<Member> Members;
  if (Type.Struct)
    Members = Type.Struct->Members;
  const Member *Absolute = llvm::find_if(Members, isAbsolute);
  // A pointer that is not known may be MPI_BOTTOM.
  const Object *Target = Touched.Memory.Target;
  if ((!Type.Anchor && Absolute == Members.end()) || !Target ||
      (Target->is(Object::Kind::Foreign) &&
       (!Target->Address || !Target->Address->AddressOf)))
    return false;
  if (!llvm::all_of(Members, isAbsolute)) {
    noteOrigin(warnAtConstructor(
                   Call, Touched, *Type.Struct->Constructor,
                   formatv("the displacement of block {0} is an "
                           "absolute address, but others are relative",
                           Absolute - Members.begin() + firstSubscript(Call)),
                   Report),
               Absolute->Offset, "its displacement");
    return true;
  }
  Fault &Found = Report.warn(
      Call, *Touched.Buffer,
      formatv("the datatype's displacements are absolute addresses, so the "
              "buffer must be MPI_BOTTOM, not {0}",
              Touched.Memory.describe("another address")));
  Found.note(Type.Constructor->Where, "the datatype is built here");
  if (Touched.Memory.Target != Type.Anchor || Touched.Memory.Offset != 0 ||
      Touched.Blocks.size() != 1 || Touched.Blocks[0].Count != 1)
    return true;
  // Some compilers must then be told that the call touches the record.
  ir::Edits Edits = replace(*Touched.Buffer, "MPI_BOTTOM");
  if (llvm::StringRef Sync = traitsOf(Call.Site).BottomSync; !Sync.empty())
    Found.suggest(formatv("use MPI_BOTTOM, with {0} around the call", Sync),
                  Edits);
  else
    Found.fix("use MPI_BOTTOM", Edits);
  return true;
}

static void checkCutAddresses(const MpiCall &Call, Reporter &Report) {
  const Argument *Offsets = Call.argument(mpi::Role::Displacements);
  if (!Offsets || !Call.footprints().empty())
    return;
  for (const Operand &Each : Call.entries(*Offsets)) {
    // The difference of two cut addresses is right again.
    if (!Each.Holds.Number.has(CutAddress) || !Each.Holds.Number.hasAddress())
      continue;
    Fault &Found =
        Report.warn(Call, *Offsets,
                    "a displacement is computed from an address that "
                    "was cut to 32 bits");
    for (const Term &Part : Each.Holds.Number.terms()) {
      const ir::Node *Store = Part.Factors[0]->KeptBy;
      if (!Store)
        continue;
      Found.note(Store->Where, "the address is cut here");
      if (const ir::Variable *Kept = Store->operand(0).Var;
          Kept && Kept->TypeWhere && Store->operand(1).Implicit)
        Found.fix("keep it in an MPI_Aint", {{Kept->TypeWhere, "MPI_Aint"}});
    }
    return;
  }
}

void checkStructLayout(const MpiCall &Call, Reporter &Report) {
  checkCutAddresses(Call, Report);
  for (const Footprint &Each : Call.footprints()) {
    if (Each.Matters == Significance::None || !Each.Type ||
        checkAbsolute(Call, Each, Report))
      continue;
    const Datatype *Struct = Each.Type->Struct;
    const ir::Type *Record = Each.Memory.Enclosing;
    // Otherwise the struct may lie anywhere in a larger record.
    bool StartsAtBuffer = Struct && Each.Type->TrueBegin.constant() ==
                                        Struct->TrueBegin.constant();
    if (StartsAtBuffer && Record && Record->is(TypeKind::Record) &&
        !checkMembers(Call, Each, Report))
      checkExtent(Call, Each, Report);
  }
}

} // namespace mpitidy::checks
