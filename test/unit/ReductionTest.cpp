#include "lib/mpi/Reduction.h"

#include "lib/mpi/Constant.h"

#include <gtest/gtest.h>

#include <string>

namespace mpitidy::mpi {

/// One operation of each class that passes `Test` on `Datatype`.
static std::string operations(llvm::StringRef Datatype,
                              bool (*Test)(const Constant &,
                                           const Constant &)) {
  std::string Passed;
  for (const std::string Op : {"MAX", "SUM", "LOR", "BOR", "MINLOC"})
    if (Test(*findConstant("MPI_" + Op), *findConstant(Datatype)))
      Passed += (Passed.empty() ? "" : " ") + Op;
  return Passed;
}

namespace {

TEST(Reduction, FollowsTheStandardsTable) {
  EXPECT_EQ(operations("MPI_INT", isReductionDefined), "MAX SUM LOR BOR");
  EXPECT_EQ(operations("MPI_UINT8_T", isReductionDefined), "MAX SUM LOR BOR");
  EXPECT_EQ(operations("MPI_INTEGER", isReductionDefined), "MAX SUM BOR");
  EXPECT_EQ(operations("MPI_AINT", isReductionDefined), "MAX SUM BOR");
  EXPECT_EQ(operations("MPI_DOUBLE", isReductionDefined), "MAX SUM");
  EXPECT_EQ(operations("MPI_C_COMPLEX", isReductionDefined), "SUM");
  EXPECT_EQ(operations("MPI_C_BOOL", isReductionDefined), "LOR");
  EXPECT_EQ(operations("MPI_BYTE", isReductionDefined), "BOR");
  EXPECT_EQ(operations("MPI_2INT", isReductionDefined), "MINLOC");
  EXPECT_EQ(operations("MPI_CHAR", isReductionDefined), "");
  EXPECT_EQ(operations("MPI_PACKED", isReductionDefined), "");
}

TEST(Reduction, ToleratesWhatBothLibrariesAccept) {
  EXPECT_EQ(operations("MPI_CHAR", isReductionTolerated), "MAX SUM LOR BOR");
  EXPECT_EQ(operations("MPI_AINT", isReductionTolerated), "LOR");
  for (const char *Datatype : {"MPI_INT", "MPI_INTEGER", "MPI_WCHAR",
                               "MPI_BYTE", "MPI_DOUBLE", "MPI_C_BOOL"})
    EXPECT_EQ(operations(Datatype, isReductionTolerated), "") << Datatype;
}

TEST(Reduction, OneSidedOperationsTakeAnyDatatype) {
  for (const char *Name : {"MPI_REPLACE", "MPI_NO_OP"}) {
    const Constant &Op = *findConstant(Name);
    EXPECT_TRUE(isOneSidedOnly(Op));
    EXPECT_TRUE(isReductionDefined(Op, *findConstant("MPI_CHAR")));
  }
  EXPECT_FALSE(isOneSidedOnly(*findConstant("MPI_SUM")));
}

} // namespace
} // namespace mpitidy::mpi
