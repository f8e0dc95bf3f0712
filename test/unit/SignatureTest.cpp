#include "lib/engine/events/Signature.h"

#include <gtest/gtest.h>

namespace mpitidy::engine {
namespace {

using Kind = SignatureMismatch::Kind;
using mpi::TypeMap;

class SignatureTest : public testing::Test {
protected:
  const Datatype *typeOf(TypeMap::Ref Map,
                         const mpi::Constant *Basic = nullptr) {
    Integer Size = Map->size();
    return &Types.emplace_back(
        Datatype{.Basic = Basic, .Map = std::move(Map), .Size = Size});
  }
  const Datatype *named(llvm::StringRef Name) {
    const mpi::Constant *Basic = mpi::findConstant(Name);
    return typeOf(TypeMap::predefined(*Basic), Basic);
  }
  const Datatype *record(llvm::StringRef First, llvm::StringRef Second) {
    return typeOf(TypeMap::structure(
        {{0, 1, named(First)->Map}, {8, 1, named(Second)->Map}}));
  }
  static std::optional<Kind> compare(const Payload &Sent,
                                     const Payload &Expected) {
    std::optional<SignatureMismatch> Found = compareSignatures(Sent, Expected);
    return Found ? std::optional(Found->Is) : std::nullopt;
  }

  std::deque<Datatype> Types;
  Symbols Algebra;
};

TEST_F(SignatureTest, TypesThatReadAlikeMatch) {
  EXPECT_EQ(compare({2, named("MPI_INT64_T")}, {2, named("MPI_LONG_LONG")}),
            std::nullopt);
  EXPECT_EQ(
      compare({1, named("MPI_C_DOUBLE_COMPLEX")}, {2, named("MPI_DOUBLE")}),
      std::nullopt);
  EXPECT_EQ(compare({8, named("MPI_BYTE")}, {2, named("MPI_INT")}),
            std::nullopt);
  EXPECT_EQ(compare({1, named("MPI_2INT")}, {2, named("MPI_INT")}),
            std::nullopt);
  EXPECT_EQ(compare({2, named("MPI_INT")}, {2, named("MPI_UNSIGNED")}),
            Kind::OtherType);
  EXPECT_EQ(compare({2, named("MPI_INT")}, {2, named("MPI_FLOAT")}),
            Kind::OtherType);
}

TEST_F(SignatureTest, RecordsMatchMemberByMember) {
  const Datatype *Mixed = record("MPI_DOUBLE", "MPI_INT");
  EXPECT_EQ(compare({3, Mixed}, {3, named("MPI_DOUBLE_INT")}), std::nullopt);
  EXPECT_EQ(compare({1, named("MPI_DOUBLE")}, {1, Mixed}), Kind::LessSent);
  EXPECT_EQ(compare({2, named("MPI_DOUBLE")}, {2, Mixed}), Kind::OtherType);
  EXPECT_EQ(compare({1, record("MPI_INT", "MPI_DOUBLE")}, {1, Mixed}),
            Kind::OtherType);
}

TEST_F(SignatureTest, AmountsDifferOnlyIfThatIsCertain) {
  const Datatype *Int = named("MPI_INT");
  Integer N = Algebra.fresh();
  EXPECT_EQ(compare({N + 1, Int}, {N, Int}), Kind::MoreSent);
  EXPECT_EQ(compare({N, Int}, {N * 2, Int}), Kind::LessSent);
  EXPECT_EQ(compare({N, Int}, {Algebra.fresh(), Int}), std::nullopt);
  EXPECT_EQ(compare({N, Int}, {0, Int}), std::nullopt);
  EXPECT_EQ(compare({0, Int}, {0, named("MPI_DOUBLE")}), std::nullopt);
}

} // namespace
} // namespace mpitidy::engine
