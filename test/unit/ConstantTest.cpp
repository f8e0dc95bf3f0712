#include "lib/mpi/Constant.h"

#include <gtest/gtest.h>

#include <utility>

namespace mpitidy::mpi {
namespace {

TEST(Constant, EachIsFoundByItsName) {
  for (const Constant &Each : constants()) {
    EXPECT_EQ(findConstant(Each.Name), &Each) << Each.Name.str();
    EXPECT_EQ(constants()[Each.Identity].Identity, Each.Identity);
  }
  EXPECT_EQ(findConstant("MPI_Send"), nullptr);
}

TEST(Constant, OnlySynonymsShareAnIdentity) {
  const unsigned LongLong = findConstant("MPI_LONG_LONG")->Identity;
  EXPECT_EQ(findConstant("MPI_LONG_LONG_INT")->Identity, LongLong);
  EXPECT_NE(findConstant("MPI_INT64_T")->Identity, LongLong);
}

TEST(Constant, PairsPointToTheirParts) {
  const Constant &Pair = *findConstant("MPI_DOUBLE_INT");
  EXPECT_EQ(Pair.First, findConstant("MPI_DOUBLE"));
  EXPECT_EQ(Pair.Second, findConstant("MPI_INT"));
  EXPECT_EQ(Pair.Size, 12);
}

TEST(Constant, TypesHaveTheirDatatypes) {
  for (const auto &[Type, Datatype] :
       {std::pair{"unsigned int", "MPI_UNSIGNED"},
        {"long long", "MPI_LONG_LONG"},
        {"int64_t", "MPI_INT64_T"},
        {"std::uint8_t", "MPI_UINT8_T"},
        {"MPI_Aint", "MPI_AINT"},
        {"_Bool", "MPI_C_BOOL"},
        {"bool", "MPI_CXX_BOOL"},
        {"_Complex double", "MPI_C_DOUBLE_COMPLEX"},
        {"std::complex<double>", "MPI_CXX_DOUBLE_COMPLEX"}})
    EXPECT_EQ(datatypeFor(Type), findConstant(Datatype)) << Type;
  EXPECT_EQ(datatypeFor("size_t"), nullptr);
  EXPECT_EQ(datatypeFor(""), nullptr);
}

} // namespace
} // namespace mpitidy::mpi
