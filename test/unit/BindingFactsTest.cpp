// What the MPI model tells the front ends and the engine about handles,
// Fortran's integers and the values of constants.

#include "lib/mpi/ConstantValues.h"
#include "lib/mpi/Procedure.h"

#include "llvm/ADT/STLExtras.h"

#include <gtest/gtest.h>

namespace mpitidy::mpi {

static Parameter formal(llvm::StringRef Procedure, llvm::StringRef Name) {
  for (const Parameter &Each : findProcedure(Procedure)->Parameters)
    if (Each.Name == Name)
      return Each;
  ADD_FAILURE() << Procedure.str() << " has no " << Name.str();
  return {};
}

namespace {

TEST(BindingFacts, FortranKinds) {
  using enum IntegerKind;
  EXPECT_EQ(formal("MPI_Send", "buf").FortranKind, None);
  EXPECT_EQ(formal("MPI_Send", "count").FortranKind, Default);
  EXPECT_EQ(formal("MPI_Send_c", "count").FortranKind, Count);
  EXPECT_EQ(formal("MPI_Type_size_x", "size").FortranKind, Count);
  EXPECT_EQ(formal("MPI_File_set_size", "size").FortranKind, Offset);
  EXPECT_EQ(formal("MPI_File_get_type_extent", "extent").FortranKind, Address);
  EXPECT_EQ(formal("MPI_Alloc_mem", "baseptr").FortranKind, Address);
  EXPECT_EQ(formal("MPI_Comm_set_attr", "attribute_val").FortranKind, Address);
  EXPECT_TRUE(findProcedure("MPI_Attr_put")->HasOnlyDefaultIntegers);
  EXPECT_TRUE(formal("MPI_Cart_create", "periods").IsLogical);
  EXPECT_TRUE(formal("MPI_Init_thread", "argv").IsOnlyInC);
  EXPECT_FALSE(formal("MPI_Init_thread", "required").IsOnlyInC);
}

TEST(BindingFacts, FortranKindsOfLargeCountForms) {
  using enum IntegerKind;
  EXPECT_EQ(formal("MPI_File_read_at_c", "offset").FortranKind, Offset);
  EXPECT_EQ(formal("MPI_Win_create_c", "size").FortranKind, Address);
  EXPECT_EQ(formal("MPI_Win_create_c", "disp_unit").FortranKind, Address);
  EXPECT_EQ(formal("MPI_Win_create", "disp_unit").FortranKind, Default);
  EXPECT_EQ(formal("MPI_Put_c", "target_disp").FortranKind, Address);
  EXPECT_EQ(formal("MPI_Gatherv_c", "displs").FortranKind, Address);
  EXPECT_EQ(formal("MPI_Gatherv_c", "recvcounts").FortranKind, Count);
  EXPECT_EQ(formal("MPI_Type_get_extent_c", "extent").FortranKind, Count);
  EXPECT_EQ(formal("MPI_Type_get_extent", "extent").FortranKind, Address);
  EXPECT_EQ(formal("MPI_Pack_external_c", "outsize").FortranKind, Count);
}

TEST(BindingFacts, OwnedHandles) {
  EXPECT_TRUE(formal("MPI_Isend", "request").IsOwned);
  EXPECT_TRUE(formal("MPI_Comm_dup", "newcomm").IsOwned);
  EXPECT_FALSE(formal("MPI_Comm_dup", "comm").IsOwned);
  EXPECT_FALSE(formal("MPI_Wait", "request").IsOwned);
  EXPECT_FALSE(formal("MPI_Grequest_start", "request").IsOwned);
  EXPECT_FALSE(formal("MPI_Comm_get_errhandler", "errhandler").IsOwned);
}

TEST(BindingFacts, EveryHandleHasItsType) {
  for (const Constant &Each : constants())
    if (Each.Handle != HandleKind::None)
      EXPECT_EQ(handleType(Each.Handle).Kind, Each.Handle) << Each.Name.str();
  EXPECT_EQ(handleType(HandleKind::Window).Name, "MPI_Win");
}

TEST(BindingFacts, EachConstantHasOneValue) {
  for (const ConstantValue &Each : constantValues())
    EXPECT_EQ(llvm::count_if(constantValues(),
                             [&](const ConstantValue &Other) {
                               return Other.Name == Each.Name;
                             }),
              1)
        << Each.Name.str();
  EXPECT_EQ(findConstantValue("MPI_ANY_SOURCE"), -2);
  EXPECT_EQ(findConstantValue("MPI_COMM_WORLD"), std::nullopt);
}

} // namespace
} // namespace mpitidy::mpi
