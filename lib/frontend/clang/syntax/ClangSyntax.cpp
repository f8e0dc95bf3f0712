#include "lib/frontend/clang/syntax/ClangSyntax.h"

#include "lib/frontend/clang/ast/Locations.h"
#include "lib/frontend/clang/ast/Standard.h"
#include "lib/frontend/clang/syntax/SourceText.h"

using namespace clang;

namespace mpitidy::frontend {

using ir::Edit;
using ir::Edits;

/// Whether a macro that expands to `Value` needs parentheses around it.
static bool isLoose(const ir::Node &Value) {
  using ir::NodeKind;
  const ir::Node *Top = &Value;
  while (Top->is(NodeKind::Convert) && Top->Implicit)
    Top = &Top->operand(0);
  return llvm::is_contained({NodeKind::Binary, NodeKind::And, NodeKind::Or,
                             NodeKind::If, NodeKind::Index},
                            Top->Kind);
}

/// Whether the tokens have an operator outside all brackets.
static bool hasOpenOperator(ArrayRef<Token> Tokens) {
  int Depth = 0;
  for (const Token &Next : Tokens) {
    if (Next.isOneOf(tok::l_paren, tok::l_square, tok::l_brace))
      ++Depth;
    else if (Next.isOneOf(tok::r_paren, tok::r_square, tok::r_brace))
      --Depth;
    else if (Depth == 0 && !Next.isLiteral() &&
             !Next.isOneOf(tok::raw_identifier, tok::period, tok::arrow,
                           tok::coloncolon))
      return true;
  }
  return false;
}

namespace {

class ClangSyntax : public ir::Syntax {
public:
  ClangSyntax(ASTContext &Context, Preprocessor &Macros, TypeOrigins Origins)
      : Context(Context), Sources(Context.getSourceManager()), Macros(Macros),
        Text(Macros), Origins(std::move(Origins)) {}

  [[nodiscard]] std::string text(ir::Range Where) const override {
    return Text.text(Where).str();
  }

  [[nodiscard]] bool canEdit(ir::Range Where) const override {
    return Text.canEdit(Where);
  }

  [[nodiscard]] ir::Position shownAt(ir::Position At) const override {
    return Sources.getFileLoc(locationOf(At)).getRawEncoding();
  }

  [[nodiscard]] std::optional<ir::Location>
  locate(ir::Position At) const override {
    const SourceLocation Shown = Sources.getFileLoc(locationOf(At));
    if (Shown.isInvalid())
      return std::nullopt;
    return ir::Location{Sources.getFilename(Shown),
                        Sources.getFileOffset(Shown),
                        Sources.getSpellingLineNumber(Shown)};
  }

  [[nodiscard]] std::string operand(const ir::Node &Value) const override {
    const auto Tokens = Text.tokens(Value.Where);
    const std::string Written = text(Value.Where);
    if (Tokens.empty())
      return "";
    const bool IsBareMacro =
        locationOf(Value.Where.Begin).isMacroID() && isLoose(Value) &&
        Tokens.front().is(tok::raw_identifier) &&
        Macros.getIdentifierInfo(Tokens.front().getRawIdentifier())
            ->hadMacroDefinition();
    return hasOpenOperator(Tokens) || IsBareMacro ? "(" + Written + ")"
                                                  : Written;
  }

  // `void *` and any object pointer have a common type, in C and C++ alike.
  [[nodiscard]] std::string chooseBuffer(StringRef Left, StringRef Right,
                                         StringRef Then, StringRef Else,
                                         ir::Position /*At*/) const override {
    return (Left + " == " + Right + " ? " + Then + " : " + Else).str();
  }

  [[nodiscard]] std::string withIndex(const ir::Node &Element,
                                      StringRef Index) const override {
    const std::string Whole = text(Element.Where);
    const std::string Old = "[" + text(Element.operand(1).Where) + "]";
    StringRef Array = Whole;
    return Index.empty() || !Array.consume_back(Old)
               ? ""
               : (Array + "[" + Index + "]").str();
  }

  [[nodiscard]] std::string sizeOf(StringRef Name,
                                   ir::Position /*At*/) const override {
    return ("sizeof(" + Name + ")").str();
  }

  [[nodiscard]] std::string typeName(const ir::Type &Ty,
                                     ir::Position At) const override {
    const QualType T = Origins.lookup(&Ty);
    const SourceLocation Where = Sources.getExpansionLoc(locationOf(At));
    return T.isNull() || Where.isInvalid() ? "" : nameAt(T, Where);
  }

  [[nodiscard]] Edits useOffsetOf(const ir::Node &Value, const ir::Type &Record,
                                  const ir::Field &Member) const override {
    const std::string Name = typeName(Record, Value.Where.Begin);
    // A comma would split the macro's argument.
    if (Name.empty() || StringRef(Name).contains(',') || Member.Name.empty() ||
        !canEdit(Value.Where) || !isPublic(Record, Member))
      return {};
    Edits Result{{Value.Where, "offsetof(" + Name + ", " + Member.Name + ")"}};
    const SourceLocation At = Sources.getFileLoc(locationOf(Value.Where.Begin));
    if (!Macros.getMacroDefinitionAtLoc(Macros.getIdentifierInfo("offsetof"),
                                        At))
      Result.push_back(Text.include(
          Context.getLangOpts().CPlusPlus ? "cstddef" : "stddef.h", At));
    return Result;
  }

  [[nodiscard]] Edits useElements(const ir::Node &Address,
                                  const ir::Type &Holder) const override {
    const ir::Range Where = Address.unconverted().Where;
    StringRef Written = Text.text(Where);
    while (Written.starts_with("(") && !hasOpenOperator(Text.tokens(Where)) &&
           Written.ends_with(")"))
      Written = Written.drop_front().drop_back().trim();
    const QualType T = Origins.lookup(&Holder);
    if (!canEdit(Where) || T.isNull() || !Written.consume_front("&"))
      return {};
    const std::string Object = Written.ltrim().str();
    if (Holder.is(ir::TypeKind::Pointer))
      return {{Where, isPointerLike(T) && !T->isPointerType() ? "&*" + Object
                                                              : Object}};
    const std::string Callee =
        Object.starts_with('*') ? "(" + Object + ")" : Object;
    if (isSmartPointer(T))
      return {{Where, Callee + ".get()"}};
    // Before C++17 a string's `data()` is constant.
    if (classify(T) == StdClass::String && !Context.getLangOpts().CPlusPlus17)
      return {{Where, "&" + Callee + "[0]"}};
    // Thrust's `data()` may give no plain pointer.
    if ((isList(T) && isInStd(T->getAsCXXRecordDecl())) ||
        classify(T) == StdClass::View)
      return {{Where, Callee + ".data()"}};
    return {};
  }

  [[nodiscard]] Edits useResize(const ir::Node &Reserve) const override {
    if (!canEdit(Reserve.NameWhere) ||
        Text.text(Reserve.NameWhere) != "reserve")
      return {};
    return {{Reserve.NameWhere, "resize"}};
  }

  [[nodiscard]] Edits useExclusiveScan(const ir::Node &Scan) const override {
    const ir::Range Output = Scan.operand(2).Where;
    if (!Context.getLangOpts().CPlusPlus17 || !Scan.Element ||
        !canEdit(Scan.NameWhere) || !canEdit(Output))
      return {};
    // The first value sets the type of the sum.
    const std::string Zero =
        llvm::StringSwitch<std::string>(Scan.Element->CanonicalName)
            .Case("unsigned int", "0U")
            .Case("long", "0L")
            .Case("unsigned long", "0UL")
            .Case("long long", "0LL")
            .Case("unsigned long long", "0ULL")
            .Default("0");
    const bool IsQualified = Scan.Where.Begin != Scan.NameWhere.Begin;
    return {{Scan.NameWhere,
             IsQualified ? "exclusive_scan" : "std::exclusive_scan"},
            {Output, ", " + Zero, Edit::Place::After}};
  }

  [[nodiscard]] Edits resizeAfter(const ir::Node &Constructor,
                                  const ir::Type &Record) const override {
    const std::string Name = typeName(Record, Constructor.Where.Begin);
    const ir::Node &Last = *Constructor.Operands.back();
    const std::string Address = repeatable(Last);
    if (Name.empty() || Address.empty())
      return {};
    const std::string Handle =
        Address.starts_with('&') ? Address.substr(1) : "*" + operand(Last);
    std::string Old = "unresized";
    while (StringRef(Address).contains(Old))
      Old += '_';
    return Text.addBlockAfter(Constructor.Where,
                              {"MPI_Datatype " + Old + " = " + Handle + ";",
                               "MPI_Type_create_resized(" + Old + ", 0, " +
                                   sizeOf(Name, Constructor.Where.Begin) +
                                   ", " + Address + ");",
                               "MPI_Type_free(&" + Old + ");"});
  }

  [[nodiscard]] Edits callAfter(const ir::Node &Statement, StringRef Procedure,
                                const ir::Node &Address) const override {
    const std::string Written = repeatable(Address);
    if (Written.empty())
      return {};
    return Text.addBlockAfter(Statement.Where,
                              {Procedure.str() + "(" + Written + ");"});
  }

private:
  /// The text of an argument, if it may be evaluated again; or empty.
  [[nodiscard]] std::string repeatable(const ir::Node &Given) const {
    const std::string Written = text(Given.Where);
    const StringRef Seen = Written;
    const bool MayAct =
        Seen.contains("++") || Seen.contains("--") || Seen.contains('=') ||
        (Seen.contains('(') && !Given.is(ir::NodeKind::Address));
    return MayAct ? "" : Written;
  }

  [[nodiscard]] bool encloses(const Decl *Outer, SourceLocation At) const {
    const CharSourceRange Range =
        Sources.getExpansionRange(Outer->getSourceRange());
    return Range.isValid() &&
           Sources.isPointWithin(At, Range.getBegin(), Range.getEnd());
  }

  [[nodiscard]] bool isPublic(const ir::Type &Record,
                              const ir::Field &Member) const {
    const RecordDecl *Declared = laidOutRecord(Origins.lookup(&Record));
    return Declared &&
           llvm::none_of(Declared->fields(), [&](const FieldDecl *Field) {
             return identifierOf(Field) == Member.Name &&
                    (Field->getAccess() == AS_private ||
                     Field->getAccess() == AS_protected);
           });
  }

  /// How `D` is named at `At`; empty if it is out of sight there.
  [[nodiscard]] std::string nameAt(const NamedDecl *D,
                                   SourceLocation At) const {
    const SourceLocation Declared = Sources.getExpansionLoc(D->getLocation());
    if (!D->getIdentifier() ||
        (Declared.isValid() && Sources.isBeforeInTranslationUnit(At, Declared)))
      return "";
    std::string Name;
    llvm::raw_string_ostream Out(Name);
    D->getNameForDiagnostic(Out, Context.getPrintingPolicy(),
                            /*Qualified=*/false);
    for (const DeclContext *In = D->getDeclContext(); !In->isTranslationUnit();
         In = In->getParent()) {
      const auto *Outer = dyn_cast<NamedDecl>(In);
      if (!Outer || In->isInlineNamespace())
        continue;
      if (encloses(Outer, At))
        break;
      if (In->isFunctionOrMethod() || D->getAccess() == AS_private ||
          D->getAccess() == AS_protected)
        return "";
      if (In->isNamespace() && !Outer->getIdentifier())
        continue;
      const std::string Qualifier = nameAt(Outer, At);
      return Qualifier.empty() ? "" : (Twine(Qualifier) + "::" + Name).str();
    }
    return Name;
  }

  [[nodiscard]] std::string nameAt(QualType T, SourceLocation At) const {
    if (const auto *Alias = T->getAs<TypedefType>()) {
      const std::string Name = nameAt(Alias->getDecl(), At);
      return Name.empty() ? nameAt(Alias->desugar(), At) : Name;
    }
    const TagDecl *Tag = T->getAsTagDecl();
    if (!Tag)
      return T->isBuiltinType() || T->isAnyComplexType()
                 ? T.getCanonicalType().getUnqualifiedType().getAsString(
                       Context.getPrintingPolicy())
                 : "";
    if (const TypedefNameDecl *Alias = Tag->getTypedefNameForAnonDecl())
      return nameAt(Alias, At);
    const std::string Name = nameAt(Tag, At);
    return Name.empty() || Context.getLangOpts().CPlusPlus
               ? Name
               : Tag->getKindName().str() + " " + Name;
  }

  ASTContext &Context;
  const SourceManager &Sources;
  Preprocessor &Macros;
  SourceText Text;
  TypeOrigins Origins;
};

} // namespace

std::unique_ptr<ir::Syntax>
makeSyntax(ASTContext &Context, Preprocessor &Macros, TypeOrigins Origins) {
  return std::make_unique<ClangSyntax>(Context, Macros, std::move(Origins));
}

} // namespace mpitidy::frontend
