#include "checks/support/edits/Editing.h"

#include "llvm/ADT/STLExtras.h"

namespace mpitidy::checks {

using ir::NodeKind;

ir::Edits replace(const engine::Operand &Old, std::string Text) {
  if (!Old.spelling() || Text.empty())
    return {};
  return {{Old.spelling()->Where, std::move(Text)}};
}

ir::Edits swap(const ir::Syntax &Syntax, const engine::Argument &A,
               const engine::Argument &B) {
  ir::Edits Edits;
  if (append(Edits, replace(A, Syntax.text(B.Source->Where))) &&
      append(Edits, replace(B, Syntax.text(A.Source->Where))))
    return Edits;
  return {};
}

/// Whether `Value` is all that a statement of `Tree` returns or stores.
static bool standsAlone(const ir::Node &Tree, const ir::Node &Value) {
  if (Tree.is(NodeKind::Return) || Tree.is(NodeKind::Store))
    return !Tree.Operands.empty() &&
           &Tree.Operands.back()->unconverted() == &Value;
  return Tree.is(NodeKind::Block) &&
         llvm::any_of(Tree.Operands, [&](const ir::Node *Statement) {
           return standsAlone(*Statement, Value);
         });
}

ir::Edits replaceConstant(const engine::Operand &Old,
                          const mpi::Constant &New) {
  // A constant that is one of several choices is right for some other case.
  const ir::Node *Origin = Old.Holds.Origin;
  if (Origin && Origin->is(NodeKind::MpiConstant) && Origin->Owner &&
      !Origin->Owner->IsInstantiation &&
      standsAlone(*Origin->Owner->Body, *Origin))
    return {{Origin->Where, New.Name.str()}};
  return replace(Old, New.Name.str());
}

bool isConstant(const ir::Node &Tree) {
  if (Tree.is(NodeKind::Load))
    return Tree.operand(0).is(NodeKind::Address) &&
           Tree.operand(0).Var->NeverChanges;
  bool Folds = Tree.is(NodeKind::Integer) || Tree.is(NodeKind::SizeOf) ||
               Tree.is(NodeKind::Binary) || Tree.is(NodeKind::Convert);
  return Folds && llvm::all_of(Tree.Operands, [](const ir::Node *Operand) {
           return isConstant(*Operand);
         });
}

static bool isPure(const ir::Node &Tree) {
  bool Acts = Tree.is(NodeKind::Store) || Tree.is(NodeKind::Update) ||
              Tree.is(NodeKind::Unknown) || Tree.Kind >= NodeKind::Call;
  bool Reads = Tree.is(ir::Builtin::ListData) || Tree.is(ir::Builtin::ListSize);
  return (!Acts || Reads) &&
         llvm::all_of(Tree.Operands,
                      [](const ir::Node *Operand) { return isPure(*Operand); });
}

std::string repeatableText(const ir::Syntax &Syntax,
                           const engine::Argument &Given) {
  return isPure(*Given.Source) ? Syntax.text(Given.Source->Where) : "";
}

const ir::Node *factorBesideSizeOf(const ir::Node &Product,
                                   std::int64_t Bytes) {
  if (!Product.is(NodeKind::Binary) || Product.Op != ir::Operator::Multiply)
    return nullptr;
  for (unsigned Side : {1, 0}) {
    const ir::Node &Factor = Product.operand(Side).unconverted();
    if (Factor.is(NodeKind::SizeOf) && Factor.size() == Bytes)
      return Product.Operands[1 - Side];
  }
  return nullptr;
}

bool append(ir::Edits &Edits, const ir::Edits &More) {
  for (const ir::Edit &Each : More)
    if (!llvm::is_contained(Edits, Each))
      Edits.push_back(Each);
  return !More.empty();
}

} // namespace mpitidy::checks
