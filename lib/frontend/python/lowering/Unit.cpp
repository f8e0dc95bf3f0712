#include "lib/frontend/python/lowering/Unit.h"

#include "lib/frontend/python/lowering/Lowering.h"

#include "llvm/Support/Path.h"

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

/// The name under which a file's neighbours import it.
static StringRef moduleNameOf(StringRef Path) {
  namespace path = llvm::sys::path;
  StringRef Folder = path::filename(path::parent_path(Path));
  return path::stem(Path) == "__init__" && !Folder.empty() ? Folder
                                                           : path::stem(Path);
}

Unit::Unit(const Tree &Root, ir::Module &Into, Spelling &Spelled,
           StringRef Path)
    : Into(Into), Spelled(Spelled), ModuleName(moduleNameOf(Path)), Text(Root),
      Started(findStartup(Text)), Types(Into),
      Pointer(Types.pointerTo(Types.Nothing)),
      Handle(&Types.create(TypeKind::Handle, "handle", Types.Index->Size)),
      Status(makeStatus(Types)), Library(Into.Functions.emplace_back()) {
  Library.Name = "<library>";
  Library.IsInert = true;
}

const ir::Type *Unit::typeOf(const Dtype *Elements) {
  if (!Elements)
    return Types.Nothing;
  if (Elements->Record)
    return Elements->Record;
  if (const ir::Type *Known = ElementTypes.lookup(Elements))
    return Known;
  ir::Type &Made =
      Types.create(Elements->Kind, Elements->Name.str(), Elements->Size);
  Made.CanonicalName = Elements->CType;
  Made.Signed = !Elements->Name.starts_with("u") && !Made.is(TypeKind::Bool);
  Made.HasFixedPrecision = true;
  if (Made.is(TypeKind::Complex))
    Made.Element = typeOf(findDtype(Made.Size == 8 ? "float32" : "float64"));
  return ElementTypes[Elements] = &Made;
}

const ir::Type &Unit::builtinClass(StringRef Name) {
  const ir::Type *&Known = Classes[Name];
  if (!Known)
    Known = &Types.create(TypeKind::Owner, Name.str(), Pointer->Size);
  return *Known;
}

ir::Symbol Unit::symbolOf(const Tree &Function) const {
  return {ModuleName + "." + Text.qualifiedName(Function).str(),
          Text.isImportable(Function) ? ir::Linkage::External
                                      : ir::Linkage::Internal};
}

void Unit::addFunctionObject(const ir::Function &Defined) {
  ir::Variable &Object = Into.Variables.emplace_back();
  Object.Name = Defined.Name + ".__code__";
  Object.Linked = {Defined.Linked.Name + ".__code__", Defined.Linked.Links};
  Object.Ty = Pointer;
  Object.IsGlobal = true;
  ir::Builder Make(Into, Types, nullptr);
  ir::Node *Address = Make.make(NodeKind::FunctionAddress, Pointer);
  Address->Callee = &Defined;
  Object.Initializer = Make.store(Make.address(&Object), Address, Pointer);
}

std::unique_ptr<ir::Module> lowerUnit(const Tree &Root, SourceText &Source) {
  auto Module = std::make_unique<ir::Module>();
  auto Spelled = std::make_unique<Spelling>(Source);
  Module->WrittenIn = ir::SourceLanguage::Python;
  Unit File(Root, *Module, *Spelled, Source.file().Path);
  Module->Language = std::move(Spelled);
  Source.MpiName = File.Text.MpiName;
  // mpi4py asks for MPI_THREAD_MULTIPLE, so any thread may communicate.
  Module->HasTasks =
      File.Text.mentions("Thread") || File.Text.mentions("ThreadPoolExecutor");
  Lowering(File).lowerScript();
  if (File.Text.hasCodeForImport())
    Lowering(File).lowerImport();
  for (const Outline::Definition &Each : File.Text.definitionsWithMpi())
    Lowering(File).lowerAlone(Each);
  return Module;
}

} // namespace mpitidy::frontend::python
