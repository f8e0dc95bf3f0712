#include "lib/ir/Printer.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace mpitidy::ir {

#define MPITIDY_NAME(Name)                                                     \
  case Name:                                                                   \
    return #Name

static llvm::StringRef nameOf(NodeKind Kind) {
  using enum NodeKind;
  switch (Kind) {
    MPITIDY_NAME(Integer);
    MPITIDY_NAME(SizeOf);
    MPITIDY_NAME(MpiConstant);
    MPITIDY_NAME(String);
    MPITIDY_NAME(Unknown);
    MPITIDY_NAME(Address);
    MPITIDY_NAME(FunctionAddress);
    MPITIDY_NAME(Member);
    MPITIDY_NAME(Index);
    MPITIDY_NAME(Load);
    MPITIDY_NAME(Store);
    MPITIDY_NAME(Update);
    MPITIDY_NAME(Binary);
    MPITIDY_NAME(Convert);
    MPITIDY_NAME(And);
    MPITIDY_NAME(Or);
    MPITIDY_NAME(Not);
    MPITIDY_NAME(If);
    MPITIDY_NAME(Block);
    MPITIDY_NAME(Declare);
    MPITIDY_NAME(EndOfLife);
    MPITIDY_NAME(Loop);
    MPITIDY_NAME(Try);
    MPITIDY_NAME(Label);
    MPITIDY_NAME(Goto);
    MPITIDY_NAME(Return);
    MPITIDY_NAME(Call);
    MPITIDY_NAME(IndirectCall);
    MPITIDY_NAME(MpiCall);
    MPITIDY_NAME(Builtin);
  }
  return "?";
}

static llvm::StringRef nameOf(Operator Op) {
  using enum Operator;
  switch (Op) {
    MPITIDY_NAME(Add);
    MPITIDY_NAME(Subtract);
    MPITIDY_NAME(Multiply);
    MPITIDY_NAME(Divide);
    MPITIDY_NAME(Remainder);
    MPITIDY_NAME(ShiftLeft);
    MPITIDY_NAME(ShiftRight);
    MPITIDY_NAME(BitAnd);
    MPITIDY_NAME(BitOr);
    MPITIDY_NAME(BitXor);
    MPITIDY_NAME(Minimum);
    MPITIDY_NAME(Maximum);
    MPITIDY_NAME(Equal);
    MPITIDY_NAME(NotEqual);
    MPITIDY_NAME(Less);
    MPITIDY_NAME(LessEqual);
    MPITIDY_NAME(Greater);
    MPITIDY_NAME(GreaterEqual);
  }
  return "?";
}

static llvm::StringRef nameOf(Builtin Does) {
  using enum Builtin;
  switch (Does) {
    MPITIDY_NAME(Allocate);
    MPITIDY_NAME(AllocateZeroed);
    MPITIDY_NAME(Reallocate);
    MPITIDY_NAME(Free);
    MPITIDY_NAME(Copy);
    MPITIDY_NAME(SetBytes);
    MPITIDY_NAME(Fill);
    MPITIDY_NAME(Iota);
    MPITIDY_NAME(Sum);
    MPITIDY_NAME(InclusiveScan);
    MPITIDY_NAME(ExclusiveScan);
    MPITIDY_NAME(Overwrite);
    MPITIDY_NAME(ReadInput);
    MPITIDY_NAME(Pure);
    MPITIDY_NAME(ParseInput);
    MPITIDY_NAME(StringLength);
    MPITIDY_NAME(Abort);
    MPITIDY_NAME(Exit);
    MPITIDY_NAME(Read);
    MPITIDY_NAME(Forget);
    MPITIDY_NAME(Pack);
    MPITIDY_NAME(Thread);
    MPITIDY_NAME(Device);
    MPITIDY_NAME(ListCreate);
    MPITIDY_NAME(ListData);
    MPITIDY_NAME(ListSize);
    MPITIDY_NAME(ListResize);
    MPITIDY_NAME(ListReserve);
    MPITIDY_NAME(ListAppend);
    MPITIDY_NAME(ListAssign);
    MPITIDY_NAME(ListSwap);
    MPITIDY_NAME(ListForget);
  }
  return "?";
}

#undef MPITIDY_NAME

static std::string nameOf(const Variable &Var) {
  return Var.Name.empty() ? "%" + std::to_string(Var.Slot) : Var.Name;
}

namespace {

class Printer {
public:
  explicit Printer(llvm::raw_ostream &Out) : Out(Out) {}

  void global(const Variable &Var) {
    linkage(Var.Linked);
    Out << "global " << nameOf(Var) << ": " << Var.Ty->Name;
    if (Var.NeverChanges)
      Out << " constant";
    symbol(Var.Linked, Var.Name);
    if (Var.Initializer) {
      Out << " = ";
      node(*Var.Initializer);
    }
    Out << '\n';
  }

  void function(const Function &Fn) {
    linkage(Fn.Linked);
    Out << (Fn.Body ? "function " : "external ") << Fn.Name << '(';
    llvm::ListSeparator Comma;
    for (unsigned I = 0; I < Fn.ParameterCount; ++I)
      Out << Comma << nameOf(*Fn.Locals[I]) << ": " << Fn.Locals[I]->Ty->Name;
    Out << ')' << (Fn.IsEntry ? " entry" : "") << (Fn.ReachesMpi ? " mpi" : "")
        << (Fn.IsInstantiation ? " instantiation" : "");
    Out << (Fn.IsStartup ? " startup" : "") << (Fn.IsVirtual ? " virtual" : "");
    symbol(Fn.Linked, Fn.Name);
    for (const std::string &Virtual : Fn.Implements)
      Out << " implements " << Virtual;
    model(Fn.Models);
    if (Fn.Body) {
      Out << ' ';
      node(*Fn.Body);
    }
    Out << '\n';
  }

private:
  void model(const Model &Of) {
    if (!Of)
      return;
    Out << (Of.IsGuessed ? " guessed " : " declared ");
    if (Of.is(Model::Kind::Wrapper))
      Out << Of.Procedure;
    else
      Out << (Of.is(Model::Kind::Allocator) ? "Allocate" : "Free");
    Out << '(';
    llvm::interleaveComma(Of.Arguments, Out);
    Out << ')';
  }

  /// External linkage is the default, and is not shown.
  void linkage(const LinkName &Linked) {
    if (!Linked.Name.empty() && Linked.Links != Linkage::External)
      Out << (Linked.Links == Linkage::Internal ? "internal " : "mergeable ");
  }

  void symbol(const LinkName &Linked, llvm::StringRef Name) {
    if (!Linked.Name.empty() && Linked.Name != Name)
      Out << " symbol " << Linked.Name;
  }

  void node(const Node &N) {
    if (N.is(NodeKind::Block)) {
      block(N);
      return;
    }
    head(N);
    if (N.Operands.empty())
      return;
    Out << '(';
    llvm::interleaveComma(N.Operands, Out,
                          [&](const Node *Operand) { node(*Operand); });
    Out << ')';
  }

  void block(const Node &N) {
    if (N.Operands.empty()) {
      Out << "{}";
      return;
    }
    Out << "{\n";
    Depth += 2;
    for (const Node *Step : N.Operands) {
      Out.indent(Depth);
      node(*Step);
      Out << '\n';
    }
    Depth -= 2;
    Out.indent(Depth) << '}';
  }

  void head(const Node &N) {
    switch (N.Kind) {
    case NodeKind::Integer:
      Out << N.number();
      return;
    case NodeKind::MpiConstant:
    case NodeKind::MpiCall:
      Out << N.Name;
      return;
    case NodeKind::String:
      Out << '"';
      Out.write_escaped(N.Name) << '"';
      return;
    case NodeKind::Address:
      Out << '&' << nameOf(*N.Var);
      return;
    case NodeKind::FunctionAddress:
      Out << '&' << N.Callee->Name;
      return;
    case NodeKind::Binary:
      Out << nameOf(N.Op);
      return;
    default:
      break;
    }
    Out << (N.is(NodeKind::Builtin) ? nameOf(N.Does) : nameOf(N.Kind));
    if (const std::string Detail = detail(N); !Detail.empty())
      Out << '<' << Detail << '>';
  }

  static std::string detail(const Node &N) {
    switch (N.Kind) {
    case NodeKind::SizeOf:
      return std::to_string(N.size());
    case NodeKind::Label:
    case NodeKind::Goto:
      return std::to_string(N.label()) + (N.JumpedBackTo ? " back" : "");
    case NodeKind::Index:
      return N.Operands.size() == 2 ? std::to_string(N.stride()) : "";
    case NodeKind::Member:
      return N.Name + "+" + std::to_string(N.offset());
    case NodeKind::Update:
      return nameOf(N.Op).str() + (N.YieldsOld ? " old" : "");
    case NodeKind::Convert:
      return N.Ty->Name;
    case NodeKind::Declare:
      return nameOf(*N.Var) + ": " + N.Var->Ty->Name;
    case NodeKind::EndOfLife:
      return nameOf(*N.Var);
    case NodeKind::Loop:
      return N.TestsLast ? "last" : "";
    case NodeKind::Call:
      return N.Callee ? N.Callee->Name : "?";
    case NodeKind::Builtin:
      return N.Element ? N.Element->Name : N.Name;
    default:
      return "";
    }
  }

  llvm::raw_ostream &Out;
  unsigned Depth = 0;
};

} // namespace

void print(const Module &Unit, llvm::raw_ostream &Out) {
  Printer Print(Out);
  for (const Variable &Var : Unit.Variables)
    if (Var.IsGlobal)
      Print.global(Var);
  for (const Function &Fn : Unit.Functions)
    Print.function(Fn);
}

} // namespace mpitidy::ir
