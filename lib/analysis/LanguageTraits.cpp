#include "lib/analysis/LanguageTraits.h"

#include "llvm/Support/ErrorHandling.h"

namespace mpitidy::analysis {

constexpr LanguageTraits C{.Datatypes = mpi::Language::C,
                           .FortranInteger = "MPI_Fint",
                           .TerminatesStrings = true,
                           .SpellsExitStatus = true};

constexpr LanguageTraits Fortran{.Datatypes = mpi::Language::Fortran,
                                 .StridedSupportFlag =
                                     "MPI_SUBARRAYS_SUPPORTED",
                                 .BottomSync = "MPI_F_sync_reg",
                                 .SubscriptEnd = ")",
                                 .HasErrorArgument = true,
                                 .RedeclaresToRetype = true,
                                 .IgnoresCase = true,
                                 .DeclarationsDefine = true,
                                 .HasArrayOperations = true,
                                 .HasCasts = false};

constexpr LanguageTraits Python{.RefusesStridedBuffers = true,
                                .CopiesShareHandle = true,
                                .KeepsVariables = false,
                                .MainMayBeImported = true,
                                .CopiesArgumentArrays = true,
                                .FinalizesAtExit = true,
                                .HasArrayOperations = true,
                                .ShowsFills = false};

const LanguageTraits &traitsOf(ir::SourceLanguage Language) {
  switch (Language) {
  case ir::SourceLanguage::C:
    return C;
  case ir::SourceLanguage::Fortran:
    return Fortran;
  case ir::SourceLanguage::Python:
    return Python;
  }
  llvm_unreachable("every language has traits");
}

} // namespace mpitidy::analysis
