#include "lib/frontend/python/names/Program.h"

#include "lib/frontend/python/imports/Scanner.h"
#include "lib/frontend/python/names/Wildcards.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"

namespace mpitidy::frontend::python {

using llvm::StringRef;

ParsedModule::ParsedModule(const ModuleFile &File, Tree Parsed,
                           NameCache &Cache)
    : File(File), Root(std::move(Parsed)),
      Text(Root, File.ReachesMpi4py.value_or(false), Cache) {}

static void shift(Tree &Part, ir::Position From, ir::Position To) {
  if (Part.Where)
    Part.Where = {Part.Where.Begin - From + To, Part.Where.End - From + To};
  for (Tree &Child : Part.Children)
    shift(Child, From, To);
}

void ParsedModule::moveTo(ir::Position NewBase) {
  if (NewBase != Base)
    shift(Root, std::exchange(Base, NewBase), NewBase);
}

bool mayUseMpi(const ModuleFile &File) {
  static constexpr StringRef Signs[] = {"mpi4py",   "MPI",       "Get_rank",
                                        "Get_size", "Allreduce", "Bcast"};
  return File.Bytes && (File.ReachesMpi4py.value_or(false) ||
                        llvm::any_of(Signs, [&](StringRef Each) {
                          return File.Bytes->getBuffer().contains(Each);
                        }));
}

Program::Program(std::vector<ParsedModule *> All, bool HasGaps)
    : HasGaps(HasGaps), Modules(std::move(All)) {
  for (const unsigned Each : numbers()) {
    Numbers[&module(Each).File] = Each;
    ByStem[module(Each).File.Stem] = Each;
  }
}

Program::Global Program::target(unsigned From, StringRef Path) const {
  const auto &Targets = module(From).File.Targets;
  const auto Found = Targets.find(Path);
  if (Found == Targets.end())
    return {};
  return {Numbers.lookup(Found->second.In), Found->second.Name};
}

unsigned Program::wildcard(unsigned From, StringRef Path) const {
  return target(From, memberPath(Path, "*")).Module;
}

unsigned Program::moduleBelow(Global Member) const {
  return ByStem.lookup(
      (module(Member.Module).File.Stem + "/" + Member.Name).str());
}

unsigned Program::submodule(Global Member) const {
  const unsigned Below = moduleBelow(Member);
  if (!Below)
    return 0;
  const bool IsHidden = llvm::any_of(
      text(Member.Module).bindingsOf(Member.Name), [&](const Tree *Each) {
        const Global Meant = Each->is(Form::Import)
                                 ? target(Member.Module, Each->Text)
                                 : Global();
        return Meant.Module != Member.Module || Meant.Name != Member.Name;
      });
  return IsHidden || !exporterOf(Member).empty() ? 0 : Below;
}

bool Program::offers(Global Member, std::set<unsigned> &Seen) const {
  if (!Seen.insert(Member.Module).second)
    return false;
  NameTable &Text = text(Member.Module);
  const Tree *All = Text.onlyBinding("__all__");
  if (All && All->is(Form::Assign) && !Text.mentions("__all__") &&
      ((*All)[1].is(Form::List) || (*All)[1].is(Form::Tuple)))
    return llvm::any_of((*All)[1].Children, [&](const Tree &Each) {
      return Each.is(Form::Text, Member.Name);
    });
  if (Member.Name.starts_with("_"))
    return false;
  return !Text.bindingsOf(Member.Name).empty() ||
         llvm::any_of(Text.Wildcards, [&](StringRef Path) {
           const unsigned Source = wildcard(Member.Module, Path);
           return Source ? offers({Source, Member.Name}, Seen)
                         : exports(Path, Member.Name);
         });
}

bool Program::offers(Global Member) const {
  std::set<unsigned> Seen;
  return offers(Member, Seen);
}

StringRef Program::exporterOf(Global Member) const {
  for (const StringRef Path : llvm::reverse(text(Member.Module).Wildcards)) {
    const unsigned Source = wildcard(Member.Module, Path);
    std::set<unsigned> Seen{Member.Module};
    if (Source ? offers({Source, Member.Name}, Seen)
               : exports(Path, Member.Name))
      return Path;
    if (!Source && mayExport(Path, Member.Name))
      break;
  }
  return "";
}

bool Program::isConstant(Global Member) {
  NameTable &Text = text(Member.Module);
  return foreignStores(Member.Name) == 0 &&
         (Text.bindingsOf(Member.Name).empty() ||
          Text.onlyBinding(Member.Name));
}

unsigned Program::foreignStores(StringRef Attribute) {
  auto [Entry, IsNew] = ForeignStores.try_emplace(Attribute);
  if (IsNew)
    for (const ParsedModule *Each : Modules)
      Entry->second += Each->Text.ForeignStores.lookup(Attribute);
  return Entry->second;
}

bool Program::mentions(StringRef Name) const {
  return llvm::any_of(Modules, [&](const ParsedModule *Each) {
    return Each->Text.mentions(Name);
  });
}

/// Whether the global is code that names an MPI method, or that uses such code
/// of its own module or of a base class. Going further would take in most of a
/// project.
static bool isMpiCode(const Program &Whole, Program::Global First) {
  llvm::SetVector<std::pair<unsigned, StringRef>> All;
  All.insert({First.Module, First.Name});
  for (std::size_t Next = 0; Next < All.size(); ++Next) {
    const auto [Module, Name] = All[Next];
    if (!Module || !mayUseMpi(Whole.module(Module).File))
      continue;
    NameTable &Text = Whole.text(Module);
    if (Name.empty() && Text.namesOf(Text.Module).NamesMpiMethod)
      return true;
    if (const unsigned Below = Whole.submodule({Module, Name}))
      All.insert({Below, ""});
    if (const StringRef Path = Whole.exporterOf({Module, Name}); !Path.empty())
      All.insert({Whole.wildcard(Module, Path), Name});
    for (const Tree *Each : Text.bindingsOf(Name)) {
      if (Each->is(Form::Import)) {
        const Program::Global Meant = Whole.target(Module, Each->Text);
        All.insert({Meant.Module, Meant.Name});
      }
      if (!Each->opensScope())
        continue;
      if (Text.namesOf(*Each).NamesMpiMethod)
        return true;
      for (const StringRef Used :
           llvm::make_first_range(Text.namesOf(*Each).Read))
        if (llvm::any_of(Text.bindingsOf(Used),
                         std::mem_fn(&Tree::opensScope)) ||
            (Each->is(Form::Class) && Text.namesOf((*Each)[0]).reads(Used)))
          All.insert({Module, Used});
    }
  }
  return false;
}

llvm::ArrayRef<NameTable::Definition> Program::rootsOf(unsigned Number) const {
  ParsedModule &Own = module(Number);
  if (Own.Roots)
    return *Own.Roots;
  if (!mayUseMpi(Own.File))
    return Own.Roots.emplace();
  // An installed command starts in `main`, which no script calls.
  const Tree *Main = Own.Text.onlyBinding("main");
  std::set<StringRef> Imported;
  auto Add = [&](StringRef Name, Global Meant) {
    if (Meant.Module && ((Main && Own.Text.namesOf(*Main).reads(Name) &&
                          !Own.Text.mentions("main")) ||
                         isMpiCode(*this, Meant)))
      Imported.insert(Name);
  };
  for (const Tree *Each : Own.Text.Imports) {
    if ((*Each)[0])
      Add((*Each)[0].Text, target(Number, pathOf(*Each)));
    else if (const unsigned Source = wildcard(Number, Each->Text))
      for (const StringRef Name : Own.Text.Mentions.keys())
        if (offers({Source, Name}))
          Add(Name, {Source, Name});
  }
  return Own.Roots.emplace(Own.Text.definitionsWithMpi(std::move(Imported)));
}

} // namespace mpitidy::frontend::python
