// test/model compares the table with real headers. These tests cover what a
// header cannot say.

#include "lib/mpi/Procedure.h"

#include "lib/mpi/Constant.h"

#include "llvm/ADT/STLExtras.h"

#include <gtest/gtest.h>

#include <iterator>
#include <optional>
#include <string>

namespace mpitidy::mpi {

static const Parameter &parameter(llvm::StringRef Name, Role Wanted) {
  const Procedure &Callee = *findProcedure(Name);
  return Callee.Parameters[Callee.find(Wanted).value()];
}

static void expectSoundTransfer(const Procedure &Callee, const Transfer &Data) {
  const Parameter &Buffer = Callee.Parameters[Data.Buffer];
  EXPECT_EQ(Buffer.Is, Role::Buffer);
  EXPECT_EQ(Buffer.Use == Access::In, Data.Moves == Transfer::Flow::Send);
  EXPECT_EQ(Data.Peers == Length::Rule::Unknown,
            Data.Form == Transfer::Shape::Single ||
                Data.Form == Transfer::Shape::Partitioned);
  EXPECT_EQ(Data.Displacements.has_value(),
            Data.Form == Transfer::Shape::Varying ||
                Data.Form == Transfer::Shape::VaryingTypes);
  EXPECT_TRUE(Data.MayBeInPlace != Transfer::InPlace::AtRoot ||
              Callee.find(Role::Root));
}

static std::string keptBy(llvm::StringRef Name) {
  std::string Kept;
  for (const Parameter &Each : findProcedure(Name)->Parameters)
    if (Each.IsKept)
      Kept += Each.Name.str() + " ";
  return Kept;
}

namespace {

TEST(Procedure, EveryRowIsConsistent) {
  for (const llvm::StringRef Name : procedureNames()) {
    SCOPED_TRACE(Name.str());
    const Procedure &Callee = *findProcedure(Name);
    EXPECT_EQ(Callee.Name, Name);
    EXPECT_EQ(findProcedure("P" + Callee.Name), &Callee);
    EXPECT_NE(findProcedure(Callee.BaseName), nullptr);
    EXPECT_EQ(Callee.HasLargeCountForm,
              Callee.IsLargeCount || findProcedure(Callee.Name + "_c"));
    EXPECT_TRUE(!Callee.Retired || findProcedure(Callee.Retired.Replacement));

    EXPECT_EQ(llvm::count_if(Callee.Parameters,
                             [](const Parameter &Each) {
                               return Each.Is == Role::Buffer;
                             }),
              std::ssize(Callee.Transfers));
    for (const Transfer &Data : Callee.Transfers)
      expectSoundTransfer(Callee, Data);
    for (const Parameter &Each : Callee.Parameters) {
      EXPECT_TRUE(!Each.RootOnly || Callee.find(Role::Root));
      EXPECT_TRUE(Each.Needs.By != Length::Rule::Argument ||
                  Callee.Parameters[Each.Needs.Index].Is == Role::Length);
    }
  }
}

TEST(Procedure, RenamingKeepsTheParameters) {
  for (const llvm::StringRef Name : procedureNames()) {
    const Procedure &Old = *findProcedure(Name);
    if (!Old.Retired.RenameSuffices)
      continue;
    EXPECT_TRUE(llvm::equal(Old.Parameters,
                            findProcedure(Old.Retired.Replacement)->Parameters,
                            [](const Parameter &Left, const Parameter &Right) {
                              return Left.Is == Right.Is &&
                                     Left.Passed == Right.Passed &&
                                     Left.IsWide == Right.IsWide;
                            }))
        << Old.Name;
  }
}

TEST(Procedure, OtherNamesAreUnknown) {
  for (const char *Name : {"", "P", "Send", "MPI_", "MPI_Barrier_c", "MPI_Iput",
                           "MPI_Sendrecv_init", "PPMPI_Send", "MPI_INT"})
    EXPECT_EQ(findProcedure(Name), nullptr) << Name;
}

TEST(Procedure, FormsDeriveFromTheBase) {
  const Procedure &Ireduce = *findProcedure("MPI_Ireduce_c");
  EXPECT_EQ(Ireduce.BaseName, "MPI_Reduce");
  EXPECT_EQ(Ireduce.Runs, Mode::Nonblocking);
  EXPECT_TRUE(Ireduce.IsLargeCount);
  EXPECT_EQ(Ireduce.find(Role::Request), 7U);

  EXPECT_EQ(findProcedure("MPI_Irecv")->find(Role::Status), std::nullopt);
  EXPECT_EQ(findProcedure("MPI_Recv_init")->Runs, Mode::Persistent);
  EXPECT_EQ(findProcedure("MPIX_Bcast_init")->BaseName, "MPI_Bcast");
  EXPECT_EQ(findProcedure("MPI_File_iread_at")->BaseName, "MPI_File_read_at");
  EXPECT_EQ(findProcedure("MPI_Rput")->Runs, Mode::Nonblocking);
  EXPECT_EQ(findProcedure("MPI_Comm_idup")->Does, Effect::CommDup);
}

TEST(Procedure, GathervReceivesAtTheRootAlone) {
  const Procedure &Gatherv = *findProcedure("MPI_Gatherv");
  ASSERT_EQ(Gatherv.Transfers.size(), 2U);
  EXPECT_EQ(Gatherv.Transfers[0].MayBeInPlace, Transfer::InPlace::AtRoot);
  const Transfer &Received = Gatherv.Transfers[1];
  EXPECT_EQ(Received.Form, Transfer::Shape::Varying);
  EXPECT_EQ(Received.Peers, Length::Rule::Processes);
  EXPECT_EQ(Received.Buffer, 3U);
  EXPECT_EQ(Received.Count, 4U);
  EXPECT_EQ(Received.Displacements, 5U);
  EXPECT_EQ(Received.Datatype, 6U);
  for (const auto &[Place, Each] : llvm::enumerate(Gatherv.Parameters))
    EXPECT_EQ(Each.RootOnly, Place >= 3 && Place <= 6) << Place;
}

TEST(Procedure, ReduceScatterCountsTheLocalGroup) {
  const auto &Data = findProcedure("MPI_Reduce_scatter")->Transfers;
  EXPECT_EQ(Data[0].Form, Transfer::Shape::SumOfCounts);
  EXPECT_EQ(Data[1].Form, Transfer::Shape::OwnCount);
  EXPECT_EQ(Data[0].Peers, Length::Rule::LocalProcesses);
}

TEST(Procedure, SendrecvHasTwoPartners) {
  const auto &Data = findProcedure("MPI_Sendrecv")->Transfers;
  EXPECT_EQ(Data[0].Partner, 3U);
  EXPECT_EQ(Data[1].Partner, 8U);
  EXPECT_EQ(Data[1].Tag, 9U);
  EXPECT_FALSE(Data[0].IsCapacity);
  EXPECT_TRUE(Data[1].IsCapacity);
}

TEST(Procedure, ArraysAndStringsSayWhatTheyNeed) {
  const Length Coordinates =
      parameter("MPI_Cart_coords", Role::Coordinates).Needs;
  EXPECT_EQ(Coordinates.Index, 2U);
  EXPECT_TRUE(Coordinates.IsCapacity);
  EXPECT_EQ(findProcedure("MPI_Group_range_incl")->Parameters[2].Needs.Factor,
            3U);
  EXPECT_EQ(findProcedure("MPI_Error_string")->Parameters[1].Needs.Limit,
            findConstant("MPI_MAX_ERROR_STRING"));
}

TEST(Procedure, OperationsKeepWhatTheyNeed) {
  EXPECT_EQ(keptBy("MPI_Gatherv"), "");
  EXPECT_EQ(keptBy("MPI_Igatherv"), "sendbuf recvbuf recvcounts displs ");
  EXPECT_EQ(keptBy("MPI_Reduce_scatter_init_c"), "sendbuf recvbuf recvcounts ");
  EXPECT_EQ(keptBy("MPI_File_read_all_begin"), "buf ");
  EXPECT_EQ(keptBy("MPI_Comm_idup"), "newcomm ");
  EXPECT_EQ(keptBy("MPI_Session_attach_buffer"), "buffer ");
  EXPECT_EQ(keptBy("MPI_Win_create"), "base ");
  EXPECT_EQ(keptBy("MPI_Pack"), "");
}

TEST(Procedure, CollectivesOfOtherFamiliesAreMarked) {
  for (const llvm::StringRef Name : procedureNames())
    if (Name.starts_with("MPI_File_") &&
        (Name.contains("_all") || Name.contains("_ordered")))
      EXPECT_TRUE(findProcedure(Name)->IsCollective) << Name.str();
  for (const char *Name :
       {"MPI_Comm_spawn", "MPI_Comm_spawn_multiple", "MPI_Comm_accept",
        "MPI_Comm_connect", "MPI_Comm_disconnect", "MPI_Intercomm_merge",
        "MPI_Win_set_info"})
    EXPECT_TRUE(findProcedure(Name)->IsCollective) << Name;
}

TEST(Procedure, NullHandlesAreLegalOnlyWhereMarked) {
  EXPECT_TRUE(parameter("MPI_Waitall", Role::Requests).MayBeNull);
  EXPECT_FALSE(parameter("MPI_Startall", Role::Requests).MayBeNull);
  EXPECT_TRUE(parameter("MPI_File_set_errhandler", Role::File).MayBeNull);
  EXPECT_FALSE(parameter("MPI_Comm_rank", Role::Comm).MayBeNull);
}

} // namespace
} // namespace mpitidy::mpi
