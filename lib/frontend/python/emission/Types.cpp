#include "lib/frontend/python/emission/Types.h"

namespace mpitidy::frontend::python {

using ir::TypeKind;

static const ir::Type *makeStatus(ir::TypeTable &Types) {
  ir::Type &Made = Types.create(TypeKind::Record, "MPI.Status", 0);
  for (const char *Name : {"MPI_SOURCE", "MPI_TAG", "length"}) {
    Made.Fields.push_back({Name, Types.Index, Made.Size});
    Made.Size += Types.Index->Size;
  }
  return &Made;
}

PythonTypes::PythonTypes(ir::Module &Into)
    : TypeTable(Into), Pointer(pointerTo(Nothing)),
      Handle(&create(TypeKind::Handle, "handle", Index->Size)),
      Status(makeStatus(*this)) {}

const ir::Type *PythonTypes::of(const Dtype *Elements) {
  if (!Elements)
    return Nothing;
  if (Elements->Record)
    return Elements->Record;
  if (const ir::Type *Known = ElementTypes.lookup(Elements))
    return Known;
  ir::Type &Made = create(Elements->Kind, Elements->Name.str(), Elements->Size);
  Made.CanonicalName = Elements->CType;
  Made.Signed = !Elements->Name.starts_with("u") && !Made.is(TypeKind::Bool);
  Made.HasFixedPrecision = true;
  if (Made.is(TypeKind::Complex))
    Made.Element = of(findDtype(Made.Size == 8 ? "float32" : "float64"));
  return ElementTypes[Elements] = &Made;
}

const ir::Type &PythonTypes::builtinClass(llvm::StringRef Name) {
  const ir::Type *&Known = Classes[Name];
  if (!Known)
    Known = &create(TypeKind::Owner, Name.str(), Pointer->Size);
  return *Known;
}

const Dtype &PythonTypes::record(llvm::StringRef Name, std::int64_t Size,
                                 std::vector<ir::Field> Fields) {
  auto [Known, IsNew] = Records.try_emplace(Name);
  if (IsNew) {
    ir::Type &Made = create(TypeKind::Record, Name.str(), Size);
    Made.Fields = std::move(Fields);
    Known->second = {.Name = Known->first(),
                     .Kind = Made.Kind,
                     .Size = Size,
                     .Record = &Made};
  }
  return Known->second;
}

} // namespace mpitidy::frontend::python
