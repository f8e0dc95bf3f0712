#include "lib/frontend/python/emission/Unit.h"

#include "lib/frontend/python/emission/Pruning.h"

#include "llvm/Support/Path.h"

namespace mpitidy::frontend::python {

/// The name under which the files beside it import a file.
static llvm::StringRef moduleNameOf(llvm::StringRef Path) {
  namespace path = llvm::sys::path;
  llvm::StringRef Folder = path::filename(path::parent_path(Path));
  return path::stem(Path) == "__init__" && !Folder.empty() ? Folder
                                                           : path::stem(Path);
}

Unit::Unit(Program &Whole, ir::Module &Into, SourceText &Source,
           Spelling &Spelled)
    : Spelled(Spelled), Whole(Whole),
      ModuleName(moduleNameOf(Source.file().Path)),
      Text(Whole.text(HomeModule)), Started(findStartup(Text)), Types(Into),
      Library(Into.Functions.emplace_back()), Into(Into), Source(Source),
      Entered{{HomeModule, ModuleName}} {
  Whole.module(HomeModule).moveTo(0);
  Library.Name = "<library>";
  Library.IsInert = true;
}

void Unit::enter(unsigned Module) {
  ParsedModule &Parsed = Whole.module(Module);
  if (!Parsed.File.Bytes || Entered.contains(Module))
    return;
  std::string Name = moduleNameOf(Parsed.File.Path).str();
  if (llvm::is_contained(llvm::make_second_range(Entered), Name))
    Name += "@" + std::to_string(Module);
  Entered[Module] = Name;
  Parsed.moveTo(Source.add(Parsed.File.Path, Parsed.File.Bytes));
}

bool Unit::mentions(llvm::StringRef Name) const {
  return llvm::any_of(llvm::make_first_range(Entered), [&](unsigned Each) {
    return Whole.text(Each).mentions(Name);
  });
}

void Unit::describe(unsigned Module, const Tree &Definition,
                    ir::Function &Drafted) const {
  const NameTable &Own = Whole.text(Module);
  Drafted.Name = Definition.is(Form::Lambda) ? "<lambda>" : Definition.Text;
  Drafted.Where = Definition.Where;
  Drafted.IsImported = Module != HomeModule;
  Drafted.Linked = {Entered.at(Module) + "." +
                        Own.qualifiedName(Definition).str(),
                    Own.isImportable(Definition) ? ir::Linkage::External
                                                 : ir::Linkage::Internal};
}

const ir::Function &Unit::add(const Draft &Finished) {
  prune(Finished.Root);
  return Lifted.add(Finished);
}

void Unit::addFunctionObject(const ir::Function &Defined) {
  ir::Variable &Object = Into.Variables.emplace_back();
  Object.Name = Defined.Name + ".__code__";
  Object.Linked = {Defined.Linked.Name + ".__code__", Defined.Linked.Links};
  Object.Ty = Types.Pointer;
  Object.IsGlobal = true;
  ir::Builder Make(Into, Types, nullptr);
  ir::Node *Address = Make.make(ir::NodeKind::FunctionAddress, Object.Ty);
  Address->Callee = &Defined;
  Object.Initializer = Make.store(Make.address(&Object), Address, Object.Ty);
}

void Unit::noteConstant(const ir::Node &Use) {
  ir::Builder Make(Into, Types, nullptr);
  if (!Constants) {
    ir::Variable &Module = Into.Variables.emplace_back();
    Module.Name = "mpi4py.MPI";
    Module.Ty = Types.Pointer;
    Module.IsGlobal = true;
    Module.Initializer = Constants = Make.action(ir::NodeKind::Block);
  }
  if (llvm::any_of(Constants->Operands, [&](const ir::Node *Each) {
        return Each->Name == Use.Name;
      }))
    return;
  ir::Node *Copy = Make.make(ir::NodeKind::MpiConstant, Use.Ty);
  Copy->Name = Use.Name;
  Copy->setNumber(Use.number());
  Constants->Operands.push_back(Copy);
}

} // namespace mpitidy::frontend::python
