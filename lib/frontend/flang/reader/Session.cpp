#include "lib/frontend/flang/reader/Session.h"

#include "lib/frontend/flang/reader/Reader.h"
#include "lib/frontend/flang/source/ProgramUnits.h"

// Flang exports these passes but ships no header for them. Its `Semantics`
// class would also write module files, and stop at faults that gfortran allows.
// NOLINTBEGIN(readability-identifier-naming,misc-use-internal-linkage)
namespace Fortran::parser {
bool CanonicalizeDo(Program &);
} // namespace Fortran::parser
namespace Fortran::semantics {
bool ResolveNames(SemanticsContext &, const parser::Program &, Scope &);
bool RewriteParseTree(SemanticsContext &, parser::Program &);
} // namespace Fortran::semantics
// NOLINTEND(readability-identifier-naming,misc-use-internal-linkage)

#include "llvm/Support/Path.h"

namespace mpitidy::fortran {

static common::IntrinsicTypeDefaultKinds kindsOf(const DefaultKinds &Kinds) {
  common::IntrinsicTypeDefaultKinds Made;
  Made.set_defaultIntegerKind(Kinds.Integer)
      .set_sizeIntegerKind(Kinds.Integer)
      .set_defaultLogicalKind(Kinds.Integer)
      .set_defaultRealKind(Kinds.Real)
      .set_doublePrecisionKind(Kinds.Double);
  return Made;
}

struct Session::State {
  struct Progress {
    std::unique_ptr<parser::Parsing> Parser;
    std::vector<semantics::Symbol *> Modules;
  };

  State(const DefaultKinds &Wanted, Sources &Texts, Tree &Into)
      : Texts(Texts), Kinds(kindsOf(Wanted)), Cooked(All),
        Context(Kinds, Features, Language, Cooked), Locate(Cooked, Texts),
        Read(Context, Locate, Into) {}

  void findTexts(ParsedFile &File, std::size_t From);
  void takeErrors(ParsedFile &File);
  const char *firstError(parser::Parsing &Parser) const;
  bool parse(ParsedFile &File);
  void showOnly(llvm::ArrayRef<const ParsedFile *> Used);

  Sources &Texts;
  common::IntrinsicTypeDefaultKinds Kinds;
  common::LanguageFeatureControl Features;
  common::LangOptions Language;
  parser::AllSources All;
  parser::AllCookedSources Cooked;
  semantics::SemanticsContext Context;
  Locator Locate;
  Reader Read;
  std::map<const ParsedFile *, Progress> Files;
};

/// The folder of Flang's intrinsic modules.
static std::string modulesFolder(const Sources &Texts) {
  llvm::SmallString<256> Folder(MPITIDY_FLANG_MODULES);
  llvm::sys::path::make_absolute(
      llvm::sys::path::parent_path(Texts.BindingsFolder), Folder);
  return std::string(Folder);
}

Session::Session(const DefaultKinds &Kinds, Sources &Texts, Tree &Into)
    : Own(std::make_unique<State>(Kinds, Texts, Into)) {
  Own->Features.Enable(common::LanguageFeature::XOROperator);
  // Only Flang has reals of two bytes, and would choose them for a small range.
  for (auto Category :
       {common::TypeCategory::Real, common::TypeCategory::Complex})
    for (int Kind : {2, 3})
      Own->Context.targetCharacteristics().DisableType(Category, Kind);
  Own->Context.set_intrinsicModuleDirectories({modulesFolder(Texts)});
}

Session::~Session() = default;

/// Finds the files among all that the prescanner has met since `From`.
void Session::State::findTexts(ParsedFile &File, std::size_t From) {
  for (parser::Provenance At(From + 1); All.IsValid(At);) {
    std::size_t Offset = 0;
    const parser::SourceFile *In = All.GetReplacedProvenance(At) == At
                                       ? All.GetSourceFile(At, &Offset)
                                       : nullptr;
    if (In && !llvm::is_contained(File.Texts, &Locate.textOfFile(*In)))
      File.Texts.push_back(&Locate.textOfFile(*In));
    At = At + (In && Offset < In->bytes() ? In->bytes() - Offset : 1);
  }
}

void Session::State::takeErrors(ParsedFile &File) {
  parser::Messages &Said = Files[&File].Parser->messages();
  for (const parser::Message &Each : Said.messages()) {
    if (!Each.IsFatal())
      continue;
    auto Origin = Each.GetProvenanceRange(Cooked);
    ir::Position At = Origin ? Locate.position(Origin->start()) : 0;
    File.Errors.push_back({{At, At}, Each.ToString()});
  }
  Said.clear();
}

void Session::scan(ParsedFile &File) {
  const Dialect &Rules = File.Rules;
  parser::Options Options;
  Options.features = Own->Features;
  Options.features.Enable(common::LanguageFeature::OpenMP, Rules.HasOpenMp);
  Options.features.Enable(
      common::LanguageFeature::CUDA,
      llvm::is_contained(llvm::make_first_range(Rules.Macros), "_CUDA"));
  Options.isFixedForm = Rules.IsFixedForm;
  if (Rules.IsFixedForm)
    Options.fixedFormColumns = static_cast<int>(Rules.Width);
  // The bundled bindings come first, since a library's own `mpif.h` may not
  // parse.
  Options.searchDirectories = {Own->Texts.BindingsFolder};
  llvm::append_range(Options.searchDirectories, Rules.IncludeFolders);
  Options.searchDirectories.push_back(modulesFolder(Own->Texts));
  // Flang defines `__LINE__` and its like only beside some other macro.
  Options.predefinitions = {{"__mpi_tidy__", "1"}};
  llvm::append_range(Options.predefinitions, Rules.Macros);

  std::size_t Before = Own->All.size();
  auto &Parser = Own->Files[&File].Parser;
  Parser = std::make_unique<parser::Parsing>(Own->Cooked);
  if (Parser->Prescan(File.Path, Options))
    File.Cooked = textOf(Parser->cooked().AsCharBlock());
  // Flang takes `!$` lines for code only if it keeps OpenMP's directives too.
  if (Rules.HasOpenMp)
    File.OpenMp = takeDirectives(File.Cooked);
  Own->findTexts(File, Before);
  Own->takeErrors(File);
}

/// Hides all modules but those of `Used`, so that a file's meaning does not
/// depend on the order in which others were read.
void Session::State::showOnly(llvm::ArrayRef<const ParsedFile *> Used) {
  semantics::Scope &Global = Context.globalScope();
  while (!Global.empty())
    Global.erase(parser::CharBlock(Global.begin()->first));
  for (const ParsedFile *Each : Used)
    for (semantics::Symbol *Module : Files[Each].Modules)
      Global.try_emplace(Module->name()).first->second = *Module;
}

/// Where in the preprocessed text the parse has failed; null if it has not.
const char *Session::State::firstError(parser::Parsing &Parser) const {
  std::set<std::size_t> Origins;
  for (const parser::Message &Each : Parser.messages().messages())
    if (auto Origin = Each.GetProvenanceRange(Cooked); Origin && Each.IsFatal())
      Origins.insert(Origin->start().offset());
  if (!Parser.messages().AnyFatalError() && Parser.parseTree() &&
      Parser.consumedWholeFile())
    return nullptr;
  for (const char &Each : Parser.cooked().AsCharBlock())
    if (auto Origin = Cooked.GetProvenanceRange(parser::CharBlock(&Each, 1));
        Origin && Origins.count(Origin->start().offset()) > 0)
      return &Each;
  return Parser.finalRestingPlace();
}

/// Blanks the program units that have syntax errors, until the rest parses.
bool Session::State::parse(ParsedFile &File) {
  constexpr int MostBlanked = 20;
  parser::Parsing &Parser = *Files[&File].Parser;
  std::size_t ErrorsBefore = File.Errors.size();
  Parser.Parse(llvm::nulls());
  const char *At = firstError(Parser);
  takeErrors(File);
  if (At && File.Errors.size() == ErrorsBefore)
    File.Errors.push_back({Locate.range(parser::CharBlock(At, 1)),
                           "this cannot be parsed as Fortran"});
  for (int Blanked = 0; At && Blanked < MostBlanked; ++Blanked) {
    llvm::StringRef Broken = unitAround(File.Cooked, At);
    if (Broken.trim().empty() || Broken.trim() == File.Cooked.trim())
      return false;
    // Line breaks go too, since Flang rejects blank lines at the end.
    std::fill_n(const_cast<char *>(Broken.begin()), Broken.rtrim().size(), ' ');
    Parser.Parse(llvm::nulls());
    At = firstError(Parser);
    Parser.messages().clear();
  }
  return !At;
}

/// Gives the constants of the intrinsic modules gfortran's values.
static void adoptGfortranConstants(semantics::SemanticsContext &Context,
                                   llvm::StringRef Cooked) {
  struct Constant {
    const char *Module;
    llvm::StringRef Name;
    int Value;
  };
  static constexpr std::array<Constant, 11> Differing{{
      {"iso_c_binding", "c_int_fast16_t", sizeof(std::int_fast16_t)},
      {"iso_c_binding", "c_int_fast32_t", sizeof(std::int_fast32_t)},
      {"iso_fortran_env", "atomic_int_kind", 4},
      {"iso_fortran_env", "atomic_logical_kind", 4},
      {"iso_fortran_env", "real128", 16},
      {"iso_fortran_env", "iostat_inquire_internal_unit", 5018},
      {"iso_fortran_env", "stat_failed_image", 6001},
      {"iso_fortran_env", "stat_locked", 1},
      {"iso_fortran_env", "stat_locked_other_image", 2},
      {"iso_fortran_env", "stat_stopped_image", 6000},
      {"iso_fortran_env", "stat_unlocked", 0},
  }};
  for (const Constant &Each : Differing) {
    semantics::Scope *Module = Cooked.contains(Each.Name)
                                   ? Context.GetBuiltinModule(Each.Module)
                                   : nullptr;
    semantics::Symbol *Named =
        Module ? Module->FindSymbol({Each.Name.data(), Each.Name.size()})
               : nullptr;
    if (!Named)
      continue;
    using Integer = evaluate::Type<common::TypeCategory::Integer, 4>;
    if (auto *Object =
            Named->GetUltimate().detailsIf<semantics::ObjectEntityDetails>())
      Object->set_init(
          evaluate::AsGenericExpr(evaluate::Expr<Integer>(Each.Value)));
  }
}

/// Links the names that a module passes on straight to their declarations.
/// Flang walks such a link for each name at each `use`, module by module.
static void shortenUses(semantics::Scope &Module) {
  for (auto &[Name, Each] : Module)
    if (auto *Use = Each->detailsIf<semantics::UseDetails>())
      if (const auto *Next = Use->symbol().detailsIf<semantics::UseDetails>())
        *Use = {Use->location(), Next->symbol()};
}

void Session::read(ParsedFile &File, llvm::ArrayRef<const ParsedFile *> Used) {
  using namespace parser::literals;
  if (File.Cooked.empty() || !Own->parse(File))
    return;
  State::Progress &Mine = Own->Files[&File];
  parser::Parsing &Parser = *Mine.Parser;
  parser::Program &Program = *Parser.parseTree();
  semantics::SemanticsContext &Context = Own->Context;
  Context.UseFortranBuiltinsModule();
  adoptGfortranConstants(Context, File.Cooked);
  Own->showOnly(Used);
  // Flang aborts if something fails in a program that has drawn no error.
  Context.messages().clear();
  Context.messages().Say(Parser.cooked().AsCharBlock(), "error"_err_en_US);
  parser::CanonicalizeDo(Program);
  semantics::ResolveNames(Context, Program, Context.globalScope());
  semantics::RewriteParseTree(Context, Program);
  Own->Read.read(Program, File);
  File.IsParsed = true;

  // The parse tree is kept only if other files can use what it declares.
  bool IsUsable = false;
  for (const parser::ProgramUnit &Each : Program.v) {
    IsUsable |= getIf<parser::Submodule>(Each) != nullptr;
    if (const auto *Module = getIf<parser::Module>(Each))
      if (auto *Named = unwrap(std::get<0>(Module->t)).v.symbol)
        Mine.Modules.push_back(Named);
  }
  for (semantics::Symbol *Module : Mine.Modules)
    if (semantics::Scope *Declared = Module->scope())
      shortenUses(*Declared);
  if (Mine.Modules.empty() && !IsUsable)
    Mine.Parser.reset();
}

} // namespace mpitidy::fortran
