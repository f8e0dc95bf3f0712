// A set is a number with a bit for each key, beside its size. A key that has no
// bit makes both unknown, as any other change does.

#include "lib/frontend/clang/models/Sets.h"
#include "lib/frontend/clang/lowering/Values.h"

using namespace clang;

namespace mpitidy::frontend::library {

using ir::Node;
using ir::Operator;

/// The offsets of the two numbers. The first word of a class that owns memory
/// stands for a pointer.
constexpr std::int64_t KeysOffset = 8;
constexpr std::int64_t SizeOffset = 16;

static bool isIntegerSet(const Body &Code, QualType T) {
  if (classify(T) == StdClass::None)
    return false;
  const auto *Class =
      dyn_cast<ClassTemplateSpecializationDecl>(T->getAsCXXRecordDecl());
  return Class &&
         (Class->getName() == "set" || Class->getName() == "unordered_set") &&
         Class->getTemplateArgs()[0].getAsType()->isIntegerType() &&
         // The user's comparison may take different keys for equal.
         llvm::all_of(Class->getTemplateArgs().asArray().drop_front(),
                      [](const TemplateArgument &Each) {
                        const StdClass Is = classify(Each.getAsType());
                        return Is != StdClass::None && Is != StdClass::Callable;
                      }) &&
         Code.TypeOf.sizeOf(T) >= SizeOffset + KeysOffset;
}

static Node *wordOf(Body &Code, Saved Set, std::int64_t Offset) {
  return Code.Make.member(Set(), "", Offset, Code.TypeOf.difference());
}

static Node *clear(Body &Code, Saved Set) {
  Builder &Make = Code.Make;
  const ir::Type *Word = Code.TypeOf.difference();
  return Make.block(
      {Make.store(wordOf(Code, Set, KeysOffset), Make.zero(Word), Word),
       Make.store(wordOf(Code, Set, SizeOffset), Make.zero(Word), Word)});
}

Node *constructSet(Body &Code, Saved Place, QualType T, Arguments From) {
  if (!From.empty() || !isIntegerSet(Code, T))
    return nullptr;
  return Code.Make.block({Code.Make.builtin(ir::Builtin::Overwrite, {Place()}),
                          clear(Code, Place)});
}

Node *callSet(Body &Code, const Invocation &Call) {
  if (!Call.Object || !isIntegerSet(Code, Call.objectType()))
    return nullptr;
  const StringRef Name = Call.name();
  const bool TakesKey =
      Call.Given.size() == 1 && Call.Given[0]->getType()->isIntegerType() &&
      llvm::is_contained({"insert", "erase", "count", "contains"}, Name);
  if (!TakesKey && !llvm::is_contained({"size", "empty", "clear"}, Name))
    return nullptr;
  Builder &Make = Code.Make;
  const ir::Type *Word = Code.TypeOf.difference();
  Steps All;
  const Saved Set = Make.save(Code.Calls.object(Call), All);
  auto Load = [&](std::int64_t Offset) {
    return Make.load(wordOf(Code, Set, Offset), Word);
  };
  auto Yield = [&](Node *Value) {
    return Make.then(All, Make.adapt(Value, Code.Values.resultType(Call.Site)));
  };
  if (Name == "clear")
    return Make.then(All, clear(Code, Set));
  if (!TakesKey)
    return Yield(Name == "size" ? Load(SizeOffset)
                                : Make.binary(Operator::Equal, Load(SizeOffset),
                                              Make.zero(Word)));

  const Saved Key =
      Make.save(Make.adapt(Code.Values.value(Call.Given[0]), Word), All);
  const Saved Bit = Make.save(
      Make.binary(Operator::ShiftLeft, Make.integer(1, Word), Key()), All);
  // The engine takes a function of the input to go either way. This term is 0
  // for a key that is a number, and makes the answer opaque for any other.
  Node *Doubt = Make.binary(Operator::Multiply, Make.unknown(Word),
                            Make.binary(Operator::BitXor, Bit(), Bit()));
  Node *Masked = Make.binary(Operator::BitAnd, Load(KeysOffset), Bit());
  const Saved Has = Make.save(
      Make.adapt(Make.binary(Operator::NotEqual, Masked, Doubt), Word), All);
  if (Name == "count" || Name == "contains")
    return Yield(Has());
  const bool Inserts = Name == "insert";
  const Operator Op = Inserts ? Operator::Add : Operator::Subtract;
  const Saved Changed = Make.save(
      Inserts ? Make.binary(Operator::Subtract, Make.integer(1, Word), Has())
              : Has(),
      All);
  All.push_back(Make.update(wordOf(Code, Set, KeysOffset), Op,
                            Make.binary(Operator::Multiply, Changed(), Bit()),
                            Word));
  All.push_back(
      Make.update(wordOf(Code, Set, SizeOffset), Op, Changed(), Word));
  return Inserts ? Code.Calls.unknownResult(Call, All) : Yield(Changed());
}

} // namespace mpitidy::frontend::library
