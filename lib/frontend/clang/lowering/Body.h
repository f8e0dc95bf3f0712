// Lowers the code of one function, or the initialiser of one global.

#ifndef MPITIDY_LIB_FRONTEND_CLANG_LOWERING_BODY_H
#define MPITIDY_LIB_FRONTEND_CLANG_LOWERING_BODY_H

#include "lib/frontend/clang/ast/Locations.h"
#include "lib/frontend/clang/ast/Standard.h"
#include "lib/frontend/clang/lowering/Builder.h"
#include "lib/frontend/clang/lowering/Unit.h"

namespace mpitidy::frontend {

using Arguments = llvm::ArrayRef<const clang::Expr *>;

/// A call of a known function, operator or constructor.
struct Invocation {
  const clang::Expr *Site = nullptr;
  const clang::FunctionDecl *Callee = nullptr;
  /// The object of a method, or a pointer to it.
  const clang::Expr *Object = nullptr;
  Arguments Given;
  /// Where an aggregate result, or a constructor's object, is to be made.
  Saved Result;

  [[nodiscard]] llvm::StringRef name() const { return identifierOf(Callee); }
  [[nodiscard]] clang::OverloadedOperatorKind op() const {
    return Callee->getOverloadedOperator();
  }
  /// Null if there is no object.
  [[nodiscard]] clang::QualType objectType() const;
  /// The object, then the arguments that are not left to their defaults.
  [[nodiscard]] llvm::SmallVector<const clang::Expr *> written() const;
};

/// Each expression must be lowered once at most. The methods are grouped by
/// the file that defines them.
class Body {
public:
  Body(Unit &Whole, ir::Function *Target)
      : Whole(Whole), Context(Whole.Context), TypeOf(Whole.TypeOf),
        Make(Whole.Module, Whole.TypeOf, Target), Target(Target) {}

  Unit &Whole;
  clang::ASTContext &Context;
  Types &TypeOf;
  Builder Make;

  // Functions.cpp
  ir::Node *function(const clang::FunctionDecl *Definition);
  ir::Node *initializer(const clang::VarDecl *Global);
  /// The same as the body of a function.
  ir::Node *startup(const clang::VarDecl *Global);
  /// From the value that the compiler computes; null if it cannot.
  ir::Node *foldedInitializer(const clang::VarDecl *Global);

  // Values.cpp
  /// Makes the nodes that follow stand at `S`, until the result goes away.
  [[nodiscard]] llvm::SaveAndRestore<ir::Range> at(const clang::Stmt *S);
  /// The scalar that `E` is, or that it names.
  ir::Node *value(const clang::Expr *E);
  /// Runs `E` and ignores its result.
  ir::Node *effect(const clang::Expr *E);
  /// What is passed for `E`: a scalar, or else an address.
  ir::Node *argument(const clang::Expr *E);
  /// What a node for `E` yields: an address if `E` names an object, a scalar,
  /// or nothing.
  const ir::Type *resultType(const clang::Expr *E);
  /// Evaluates `E` in `Before`; lowering it later only recalls the result.
  void pin(const clang::Expr *E, Steps &Before);
  /// The same for the scalar that `E` names, which `value` then recalls.
  void pinValue(const clang::Expr *E, Steps &Before);

  // Operators.cpp
  /// Moves the pointer or iterator at `Place` by `Count` elements.
  ir::Node *movePointer(ir::Node *Place, ir::Operator Op, ir::Node *Count,
                        clang::QualType T);

  // Places.cpp
  /// The address of what `E` names, or of a temporary that holds it.
  ir::Node *address(const clang::Expr *E);
  ir::Node *field(ir::Node *Record, const clang::FieldDecl *Field);
  ir::Node *sizeOf(clang::QualType T);
  /// The address `Index` elements after `Pointer`.
  ir::Node *advance(ir::Node *Pointer, ir::Node *Index,
                    clang::QualType Element);
  ir::Node *retreat(ir::Node *Pointer, ir::Node *Index,
                    clang::QualType Element);
  /// The number of elements from `First` to `Last`.
  ir::Node *distance(ir::Node *First, ir::Node *Last, clang::QualType Element);

  // Initializers.cpp
  /// Makes a `T` at `Place` from `Init`.
  ir::Node *initialize(Saved Place, clang::QualType T, const clang::Expr *Init);
  /// Makes `Count` elements from `First` on, those beyond `List` by its filler.
  ir::Node *initializeElements(Saved First, clang::QualType Element,
                               const clang::InitListExpr *List, Saved Count);
  ir::Node *clear(ir::Node *Place, ir::Node *Bytes);
  ir::Node *copyBytes(ir::Node *To, ir::Node *From, clang::QualType T);
  /// Makes the `T` at `Place` unknown.
  ir::Node *forget(ir::Node *Place, clang::QualType T);
  /// Makes a new `T` at `Place`, of which nothing is known.
  ir::Node *makeUnknown(Saved Place, clang::QualType T);

  // Virtual.cpp
  /// Makes the object of a constructor or a destructor one of `Class`.
  void setVirtualTable(const clang::CXXRecordDecl *Class, Steps &Out);
  /// The address of the function that a virtual call runs; null if such calls
  /// are not followed.
  ir::Node *overrider(const clang::CXXMethodDecl *Method, Saved Object);

  // Objects.cpp
  /// Makes a `T` as `emplace` would, choosing the constructor by `From`.
  ir::Node *emplace(Saved Place, clang::QualType T, Arguments From);
  /// Null if destroying a `T` does nothing that matters.
  ir::Node *destroy(Saved Place, clang::QualType T);
  /// The same for `Count` elements, if they have a destructor of the user's.
  ir::Node *destroyElements(Saved First, Saved Count, clang::QualType Element);
  /// What `delete` does.
  ir::Node *release(ir::Node *Pointer, clang::QualType T, bool IsArray);

  // Scopes.cpp
  /// Declares a `T` that is never destroyed.
  Saved temporary(clang::QualType T, Steps &Before);

  // Calls.cpp
  /// The address of the object of a method.
  ir::Node *object(const Invocation &Call);
  /// Runs `Before`, and gives `Call` an unknown result.
  ir::Node *unknownResult(const Invocation &Call, Steps &Before,
                          Operands Run = {});

  // Gaps.cpp
  /// Whether the source gives `Var` an initialiser that did not compile.
  [[nodiscard]] bool lostInitializer(const clang::VarDecl *Var) const;

private:
  /// What happens to an object when its scope ends.
  struct Cleanup {
    Saved Place;
    clang::QualType Type;
    /// The variable whose life ends, if that is worth saying.
    const ir::Variable *Ends = nullptr;
    /// Tells whether the object was made, if it may not have been.
    const ir::Variable *Made = nullptr;
    /// From `__attribute__((cleanup))`.
    const clang::FunctionDecl *Handler = nullptr;
  };
  struct Scope {
    const clang::Stmt *Extent = nullptr;
    llvm::SmallVector<Cleanup, 2> Cleanups;
    llvm::SmallVector<const clang::VarDecl *> Names;
  };
  /// Where `break` or `continue` leads.
  struct Exit {
    std::int64_t Label = 0;
    std::size_t Depth = 0;
    bool IsUsed = false;
  };
  struct FullExpression {
    llvm::SmallVector<Cleanup, 2> Cleanups;
    /// The number of enclosing operands that may be skipped.
    unsigned Conditions = 0;
  };

  // Functions.cpp
  void keepStatics(Steps &Out);
  Saved hiddenParameter(llvm::StringRef Name, clang::QualType T);
  void declareParameters(const clang::FunctionDecl *Definition, Steps &Out);
  void bindCaptures(const clang::CXXRecordDecl *Closure);
  void bindMembers(const clang::FunctionDecl *Definition, Steps &Out);
  void constructParts(const clang::CXXConstructorDecl *Constructor, Steps &Out);
  void destroyPartsOnExit(const clang::CXXRecordDecl *Class);
  ir::Node *forwardToLambda(const clang::CXXMethodDecl *Invoker);

  // Statements.cpp
  void statement(const clang::Stmt *S, Steps &Out);
  void statements(const clang::CompoundStmt *Block, Steps &Out,
                  const clang::Stmt *Except = nullptr);
  /// `S` in a scope of its own.
  ir::Node *scoped(const clang::Stmt *S);
  ir::Node *condition(const clang::Expr *E, const clang::DeclStmt *Variable);
  void branch(const clang::IfStmt *If, Steps &Out);
  void loop(const clang::Stmt *S, Steps &Out);
  void iterateUnknown(const clang::CXXForRangeStmt *Each, Steps &Out);
  void iterate(ir::Node *Condition, const clang::Stmt *Element,
               const clang::Stmt *Repeated, const clang::Expr *Step,
               Steps &Out);
  void select(const clang::SwitchStmt *Switch, Steps &Out);
  void leave(Exit *To, Steps &Out);
  void jump(const clang::LabelDecl *To, Steps &Out);
  ir::Node *labelAddress(const clang::LabelDecl *Label);
  void jumpIndirectly(const clang::IndirectGotoStmt *Goto, Steps &Out);
  /// Leads from the computed jumps to each label whose address is taken.
  void dispatch(const clang::Stmt *Code, Steps &Out);
  void giveBack(const clang::ReturnStmt *Return, Steps &Out);
  ir::Node *label(const clang::Stmt *Marked);
  ir::Node *numbered(ir::NodeKind Kind, std::int64_t Number);
  ir::Node *statementValue(const clang::StmtExpr *E, Saved Place);

  // Regions.cpp
  void attempt(const clang::CXXTryStmt *Try, Steps &Out);
  void parallel(const clang::OMPExecutableDirective *Directive, Steps &Out);
  void assembly(const clang::AsmStmt *Asm, Steps &Out);
  void forgetChanged(const clang::Stmt *S, Steps &Out);
  [[nodiscard]] bool isVisible(const clang::VarDecl *Var) const;

  // Scopes.cpp
  void declare(const clang::Decl *D, Steps &Out);
  void declareLocal(const clang::VarDecl *Var, Steps &Out);
  void declareStatic(const clang::VarDecl *Var, Steps &Out);
  void fixLengths(clang::QualType T, Steps &Out);
  /// Whether `Var` is made in the place of the result, and so is not copied.
  [[nodiscard]] bool livesInResult(const clang::VarDecl *Var) const;
  void openScope(const clang::Stmt *Extent) { Scopes.push_back({Extent}); }
  void closeScope(Steps &Out);
  /// Cleans up the scopes beyond the first `Depth`, which stay open.
  void unwind(std::size_t Depth, Steps &Out);
  void cleanUp(llvm::ArrayRef<Cleanup> Cleanups, Steps &Out);
  /// Runs `Lower`, then ends the temporaries that it made.
  ir::Node *fullExpression(llvm::function_ref<ir::Node *()> Lower,
                           bool KeepValue = false);
  /// Runs `Lower` for an operand that may be skipped.
  ir::Node *conditionally(llvm::function_ref<ir::Node *()> Lower);
  ir::Node *materialize(const clang::Expr *E, bool LastsForScope);
  void endWithExpression(Cleanup Temporary, Steps &Out);

  // Values.cpp
  ir::Node *compute(const clang::Expr *E);
  ir::Node *read(const clang::Expr *E);
  ir::Node *mpiConstant(const clang::Expr *E);
  ir::Node *folded(const clang::Expr *E);
  ir::Node *conversion(const clang::CastExpr *Cast);
  ir::Node *measure(const clang::UnaryExprOrTypeTraitExpr *E);
  ir::Node *choose(const clang::AbstractConditionalOperator *E,
                   const ir::Type *Ty,
                   llvm::function_ref<ir::Node *(const clang::Expr *)> Arm);

  // Operators.cpp
  ir::Node *unary(const clang::UnaryOperator *E);
  ir::Node *binary(const clang::BinaryOperator *E);
  ir::Node *pointerArithmetic(const clang::BinaryOperator *E);
  /// An assignment, increment or decrement of the object at `Place`.
  ir::Node *modify(const clang::Expr *E, ir::Node *Place);
  ir::Node *combine(const clang::CompoundAssignOperator *E, ir::Node *Place);

  // Places.cpp
  ir::Node *locate(const clang::Expr *E);
  ir::Node *named(const clang::ValueDecl *D);
  ir::Node *member(const clang::MemberExpr *E);
  ir::Node *subscript(const clang::ArraySubscriptExpr *E);
  ir::Node *base(ir::Node *Derived, const clang::CastExpr *Cast);
  ir::Node *text(const clang::StringLiteral *Literal);

  // Initializers.cpp
  ir::Node *build(Saved Place, clang::QualType T, const clang::Expr *Init);
  ir::Node *buildFromList(Saved Place, clang::QualType T,
                          const clang::InitListExpr *List);
  ir::Node *buildRecord(Saved Place, clang::QualType T, Arguments Parts,
                        const clang::FieldDecl *Active);
  ir::Node *buildClosure(Saved Place, const clang::LambdaExpr *Lambda);
  ir::Node *buildByLoop(Saved Place, const clang::ArrayInitLoopExpr *Loop);
  ir::Node *initializeField(Saved Record, const clang::FieldDecl *Field,
                            const clang::Expr *Init);
  ir::Node *storeConstant(Saved Place, clang::QualType T,
                          const clang::APValue &Value);

  // Objects.cpp
  ir::Node *emplaceByConstructor(Saved Place, clang::QualType T,
                                 Arguments From);
  ir::Node *construct(Saved Place, clang::QualType T,
                      const clang::CXXConstructExpr *E);
  ir::Node *constructOne(Saved Place, clang::QualType T,
                         const clang::CXXConstructExpr *E);
  ir::Node *allocate(const clang::CXXNewExpr *E);
  ir::Node *initializeEach(Saved First, ir::Node *Count,
                           clang::QualType Element,
                           const clang::CXXConstructExpr *E);

  // Calls.cpp
  ir::Node *call(const clang::CallExpr *E, Saved Result);
  ir::Node *invoke(const Invocation &Call);
  ir::Node *callMpi(const Invocation &Call);
  ir::Node *callWrapper(const Invocation &Call);
  ir::Node *callPlainly(const Invocation &Call, bool KnowsCallee);
  ir::Node *pass(ir::Node *Value, clang::QualType Parameter);
  ir::Node *callIndirectly(const clang::CallExpr *E, Saved Result);

  // Recovery.cpp
  /// Whether `E` did not compile, rests on what did not, or has a meaning that
  /// depends on a template argument.
  [[nodiscard]] bool isBroken(const clang::Expr *E) const;
  /// For what is not understood: runs its parts, and may change all they reach.
  ir::Node *opaque(const clang::Stmt *S, Saved Result = {});
  /// Gives `E` to code out of view, which may fill in `Place`.
  ir::Node *handOver(const clang::Expr *E, Saved Place = {});
  /// An MPI call that failed to compile only because an argument did; or null.
  ir::Node *salvageMpiCall(const clang::Expr *E);
  void collectReached(const clang::Stmt *S, Steps &Reached);
  void collectOperands(const clang::Expr *E, Steps &Reached);

  // Gaps.cpp
  /// Adds the variables that have one of these names.
  void collectNamed(const Words &Named, Steps &Reached);
  /// Adds those that a misspelled argument of that type may have meant.
  void collectHandles(const ir::Type &Like, Steps &Reached);
  /// Stands in for code whose text is not in view, and may name any variable.
  void coverUnseen(Steps &Out);
  /// Stands in for what the parser may have dropped from a macro's statement.
  void coverMacro(const clang::Stmt *S, Steps &Out);
  /// Stands in for the statements that the parser dropped between two tokens.
  void coverGap(clang::SourceLocation After, clang::SourceLocation Before,
                Steps &Out);

  ir::Function *Target;
  const clang::FunctionDecl *Source = nullptr;
  /// The address of what each local or captured name stands for.
  llvm::DenseMap<const clang::ValueDecl *, Saved> Storage;
  /// The results of pinned expressions and of array lengths.
  llvm::DenseMap<const clang::Expr *, Saved> Pinned;
  llvm::DenseMap<const clang::Expr *, Saved> PinnedValues;
  Saved ResultPlace;
  Saved This;
  Saved LoopIndex;
  llvm::SmallVector<Scope> Scopes;
  FullExpression Temporaries;
  Exit *Break = nullptr;
  Exit *Continue = nullptr;
  llvm::DenseMap<const clang::Stmt *, ir::Node *> Labels;
  llvm::DenseSet<const clang::Stmt *> PlacedLabels;
  std::int64_t LabelCount = 0;
  /// Where computed jumps leave their target, and the label that they go to.
  struct {
    const ir::Variable *Target = nullptr;
    std::int64_t Label = 0;
  } Dispatch;
};

/// The operand that `E` only wraps, or null.
const clang::Expr *unwrapped(const clang::Expr *E);

/// What an assignment, increment or decrement changes; null for anything else.
const clang::Expr *modifiedBy(const clang::Expr *E);

/// The IR's operator for a built-in one, if it has one.
std::optional<ir::Operator> operatorOf(clang::BinaryOperatorKind Kind);

/// The value that `E` puts in a temporary, or null if it makes none.
const clang::Expr *temporaryValue(const clang::Expr *E);

/// The member of `*this` that `S` names, or null.
const clang::FieldDecl *ownFieldIn(const clang::Stmt *S);

} // namespace mpitidy::frontend

#endif
