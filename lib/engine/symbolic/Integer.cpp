#include "lib/engine/symbolic/Integer.h"

#include "lib/engine/Limits.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"

#include <algorithm>

namespace mpitidy::engine {

static bool comesFirst(const Symbol *A, const Symbol *B) {
  return A->Id < B->Id;
}

llvm::ArrayRef<const Symbol *> Term::factors() const {
  return llvm::ArrayRef(Factors).take_while(
      [](const Symbol *Factor) { return Factor != nullptr; });
}

/// Sorts the terms and adds up those that are alike.
static Integer collect(std::int64_t Constant,
                       llvm::SmallVectorImpl<Term> &Terms) {
  llvm::sort(Terms, [](const Term &A, const Term &B) {
    return std::ranges::lexicographical_compare(A.factors(), B.factors(),
                                                comesFirst);
  });
  llvm::SmallVector<Term, 8> Sums;
  for (const Term &Next : Terms) {
    if (Sums.empty() || Sums.back().Factors != Next.Factors)
      Sums.push_back(Next);
    else if (llvm::AddOverflow(Sums.back().Coefficient, Next.Coefficient,
                               Sums.back().Coefficient))
      return {};
  }
  llvm::erase_if(Sums, [](const Term &Sum) { return Sum.Coefficient == 0; });
  bool TooLarge = llvm::any_of(Sums, [](const Term &Sum) {
    return Sum.Coefficient < -Interval::Infinity;
  });
  if (TooLarge || Sums.size() > limits::Terms)
    return {};
  return {Constant, Sums};
}

/// The terms, with the constant as one that has no factors.
static llvm::SmallVector<Term, 4> allTerms(const Integer &Value) {
  llvm::SmallVector<Term, 4> All(Value.terms());
  if (Value.constantPart() != 0)
    All.push_back({Value.constantPart(), {}});
  return All;
}

Integer::Integer(const Symbol &Variable) {
  if (Variable.Itself.isLost())
    Variable.Itself = Integer(0, Term{1, {&Variable}});
  *this = Variable.Itself;
}

Integer::Integer(std::int64_t Constant, llvm::ArrayRef<Term> SortedTerms)
    : Offset(Constant), Lost(false) {
  if (SortedTerms.empty())
    return;
  auto List = llvm::makeIntrusiveRefCnt<TermList>();
  List->Items.assign(SortedTerms);
  Terms = std::move(List);
}

const Symbol *Integer::symbol() const {
  if (Offset != 0 || terms().size() != 1)
    return nullptr;
  const Term &Only = terms().front();
  return Only.Coefficient == 1 && !Only.Factors[1] ? Only.Factors[0] : nullptr;
}

const Symbol *Integer::anchor() const {
  const Symbol *Address = (*this - Offset).symbol();
  return Address && Address->AddressOf ? Address : nullptr;
}

bool Integer::hasAddress() const {
  return llvm::any_of(terms(), [](const Term &Each) {
    return Each.Factors[0]->AddressOf.has_value();
  });
}

bool Integer::isInput() const {
  return !Lost && llvm::all_of(terms(), [](const Term &Each) {
    return llvm::all_of(Each.factors(),
                        [](const Symbol *Factor) { return Factor->IsInput; });
  });
}

Integer Integer::with(unsigned Added) const {
  Integer Result = *this;
  Result.Traits |= Added;
  return Result;
}

Integer Integer::without(unsigned Removed) const {
  Integer Result = *this;
  Result.Traits &= ~Removed;
  return Result;
}

Integer operator+(const Integer &A, const Integer &B) {
  Integer Sum;
  std::int64_t Constant = 0;
  if (!A.Lost && !B.Lost && !llvm::AddOverflow(A.Offset, B.Offset, Constant)) {
    if (A.Terms && B.Terms) {
      llvm::SmallVector<Term, 8> Terms(A.terms());
      llvm::append_range(Terms, B.terms());
      Sum = collect(Constant, Terms);
    } else {
      Sum = Constant;
      Sum.Terms = A.Terms ? A.Terms : B.Terms;
    }
  }
  Sum.Traits = A.Traits | B.Traits;
  return Sum;
}

static Integer multiply(const Integer &A, const Integer &B) {
  std::int64_t Constant = 0;
  if (A.isLost() || B.isLost() ||
      llvm::MulOverflow(A.constantPart(), B.constantPart(), Constant))
    return {};
  if (A.terms().empty() && B.terms().empty())
    return Constant;
  if (A == 1 || B == 1)
    return A == 1 ? B : A;
  if (A.terms().empty())
    return multiply(B, A);
  if (B == 0)
    return 0;
  llvm::SmallVector<Term, 8> Products;
  // A constant factor leaves the terms in order.
  if (B.terms().empty()) {
    Products.assign(A.terms());
    for (Term &Each : Products)
      if (llvm::MulOverflow(Each.Coefficient, B.constantPart(),
                            Each.Coefficient) ||
          Each.Coefficient < -Interval::Infinity)
        return {};
    return {Constant, Products};
  }
  for (const Term &Left : allTerms(A)) {
    for (const Term &Right : allTerms(B)) {
      Term Product;
      size_t Degree = Left.factors().size() + Right.factors().size();
      if (Degree > Product.Factors.size() ||
          llvm::MulOverflow(Left.Coefficient, Right.Coefficient,
                            Product.Coefficient))
        return {};
      std::ranges::merge(Left.factors(), Right.factors(),
                         Product.Factors.begin(), comesFirst);
      if (Degree > 0)
        Products.push_back(Product);
    }
  }
  return collect(Constant, Products);
}

Integer operator*(const Integer &A, const Integer &B) {
  Integer Product = multiply(A, B);
  Product.Traits = A.Traits | B.Traits;
  return Product;
}

Integer Integer::exactlyDividedBy(const Integer &Divisor) const {
  llvm::SmallVector<Term, 4> Below = allTerms(Divisor);
  if (Lost || Divisor.Lost || Below.size() != 1 || Offset < -Interval::Infinity)
    return {};
  const Term &By = Below.front();
  std::int64_t Constant = 0;
  llvm::SmallVector<Term, 8> Quotients;
  for (const Term &Above : allTerms(*this)) {
    if (Above.Coefficient % By.Coefficient != 0 ||
        !std::ranges::includes(Above.factors(), By.factors(), comesFirst))
      return {};
    Term Quotient{Above.Coefficient / By.Coefficient, {}};
    std::ranges::set_difference(Above.factors(), By.factors(),
                                Quotient.Factors.begin(), comesFirst);
    if (Quotient.factors().empty())
      Constant = Quotient.Coefficient;
    else
      Quotients.push_back(Quotient);
  }
  return collect(Constant, Quotients).with(Traits | Divisor.Traits);
}

static std::string nameOf(const Symbol &Factor) {
  if (!Factor.Name.empty() || Factor.By != Symbol::Rule::Quotient)
    return Factor.Name;
  std::string Above = Factor.Left.symbol() ? Factor.Left.str() : "";
  std::optional<std::int64_t> Below = Factor.Right.constant();
  return Above.empty() || !Below
             ? ""
             : "(" + Above + " / " + std::to_string(*Below) + ")";
}

std::string Integer::str() const {
  if (Lost)
    return "";
  if (!Terms)
    return std::to_string(Offset);
  std::string Text;
  for (const Term &Each : allTerms(*this)) {
    bool Negative = Each.Coefficient < 0;
    if (!Text.empty())
      Text += Negative ? " - " : " + ";
    else if (Negative)
      Text += "-";
    std::uint64_t Magnitude = llvm::AbsoluteValue(Each.Coefficient);
    bool Started = Magnitude != 1 || Each.factors().empty();
    if (Started)
      Text += std::to_string(Magnitude);
    for (const Symbol *Factor : Each.factors()) {
      std::string Name = nameOf(*Factor);
      if (Name.empty())
        return "";
      Text += Started ? " * " + Name : Name;
      Started = true;
    }
  }
  return Text;
}

llvm::hash_code Integer::hash() const {
  constexpr std::size_t Spread = 1000003;
  std::size_t Code = Offset;
  for (const Term &Each : terms()) {
    Code = Code * Spread + Each.Coefficient;
    for (const Symbol *Factor : Each.factors())
      Code = Code * Spread + Factor->Id;
  }
  return Code;
}

} // namespace mpitidy::engine
