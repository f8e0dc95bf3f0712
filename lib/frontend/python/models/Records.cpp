// Structured dtypes, and views of one part of each element.

#include "lib/frontend/python/lowering/Lowering.h"

#include "llvm/Support/CheckedArithmetic.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MathExtras.h"

namespace mpitidy::frontend::python {

/// No record that a program sends has a longer array in it.
constexpr std::int64_t LongestField = 1 << 24;

static std::int64_t alignTo(std::int64_t Offset, std::int64_t Alignment) {
  return llvm::divideCeilSigned(Offset, Alignment) * Alignment;
}

/// How many elements the shape of a field gives it.
static std::optional<std::int64_t> countOf(const Value &Shape) {
  std::optional<std::int64_t> Count = 1;
  for (const Value &Each :
       Shape.is(Kind::Tuple) ? ArrayRef(Shape.Items) : ArrayRef(Shape))
    Count = Count ? llvm::checkedMul(*Count, Each.constant().value_or(0))
                  : std::nullopt;
  return Count > 0 && Count <= LongestField ? Count : std::nullopt;
}

/// Null unless it is a list of `(name, dtype)` or `(name, dtype, shape)`.
const Dtype *Lowering::recordOf(const Value &List, bool IsAligned) {
  Value Held = contentsOf(List);
  if (!List.is(Kind::List) || !Held.is(Kind::Tuple) || Held.Items.empty())
    return nullptr;
  std::vector<ir::Field> Fields;
  std::vector<std::string> Words;
  std::int64_t Size = 0;
  std::int64_t Strictest = 1;
  for (const Value &Each : Held.Items) {
    ArrayRef<Value> Parts = Each.Items;
    if (!Each.is(Kind::Tuple) || Parts.size() < 2 || Parts.size() > 3 ||
        !Parts[0].is(Kind::Text) || !Parts[0].Name || Parts[1].is(Kind::List))
      return nullptr;
    const Dtype *Type = dtypeOf(Parts[1]);
    std::optional<std::int64_t> Count =
        Parts.size() == 3 ? countOf(Parts[2]) : 1;
    if (!Type || !Type->isNumeric() || !Count)
      return nullptr;
    const ir::Type *Ty = File.typeOf(Type);
    std::int64_t Alignment = Ty->Element ? Ty->Element->Size : Ty->Size;
    if (IsAligned) {
      Size = alignTo(Size, Alignment);
      Strictest = std::max(Strictest, Alignment);
    }
    if (Parts.size() == 3)
      Ty = Types.arrayOf(Ty, *Count);
    Fields.push_back({Parts[0].Name->str(), Ty, Size, Each.where()});
    Words.push_back(llvm::formatv("{0}: {1}", *Parts[0].Name, Ty->Name));
    Size += Ty->Size;
  }
  StringRef Name = File.Strings.save((IsAligned ? "aligned {" : "{") +
                                     llvm::join(Words, ", ") + "}");
  auto [Known, IsNew] = File.Records.try_emplace(Name);
  if (IsNew) {
    ir::Type &Made = Types.create(ir::TypeKind::Record, Name.str(),
                                  alignTo(Size, Strictest));
    Made.Fields = std::move(Fields);
    Known->second = {
        .Name = Name, .Kind = Made.Kind, .Size = Made.Size, .Record = &Made};
  }
  return &Known->second;
}

/// `dtype.fields` and `dtype.names`.
Maybe Lowering::describeRecord(const ir::Type &Record, StringRef Name) {
  if (Name != "fields" && Name != "names")
    return std::nullopt;
  Value All = Value::tuple({});
  for (const ir::Field &Each : Record.Fields) {
    All.Items.push_back({.Is = Kind::Text, .Name = Each.Name});
    if (Name == "fields")
      All.Items.push_back(Value::tuple(
          {settle(Value::plain()), Value::natural(literal(Each.Offset))}));
  }
  return Name == "fields" ? container(Kind::Dictionary, All) : All;
}

/// A field of each record, or the `real` or the `imag` of each complex number.
Value Lowering::partOfEach(const Value &Array, StringRef Name) {
  const View &Own = *Array.Elements;
  if (!Own.Type || Own.IsStrided || !Own.HasShape ||
      Own.Laid != View::Order::Rows)
    return aliasOf(Array);
  const ir::Type *Whole = File.typeOf(Own.Type);
  ir::Field Part{.Ty = Whole->Element};
  if (Part.Ty && Name == "imag")
    Part.Offset = Part.Ty->Size;
  for (const ir::Field &Each : Whole->Fields)
    if (Each.Name == Name)
      Part = Each;
  const Dtype *Type = Part.Ty ? findDtype(Part.Ty->Name) : nullptr;
  if (!Type || Whole->Size % Type->Size != 0 || Part.Offset % Type->Size != 0)
    return aliasOf(Array);
  // The parts of an element are one more axis.
  std::vector<Code> Shape = Own.shape();
  Shape.push_back(literal(Whole->Size / Type->Size));
  View Split = describe(Type, Shape);
  Split.Data = Own.Data;
  return indexArray(
      Value::array(std::move(Split)),
      Value::tuple({Value::library("builtins.Ellipsis"),
                    Value::natural(literal(Part.Offset / Type->Size))}),
      /*Loads=*/false);
}

} // namespace mpitidy::frontend::python
