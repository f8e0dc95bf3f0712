#include "tool/commands/FortranFlags.h"

#include "tool/support/Paths.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace mpitidy::tool {

namespace {

struct Translation {
  /// The pattern matches a whole flag, joined with its value if that is a
  /// separate argument.
  StringLiteral Pattern;
  /// Flags as gfortran spells them; `\1` is the pattern's first group.
  StringLiteral Means;
};

} // namespace

/// The first translation that matches is used.
static constexpr Translation Translations[] = {
    // gfortran and Flang.
    {"(-f(fixed|free)-form|-f(no-)?default-.*|-f(real|integer)-[48]-.*)",
     R"(\1)"},
    {"-f(fixed|free)-line-length[-=](.*)", R"(-f\1-line-length-\2)"},
    {"(-cpp|-nocpp|-fno-openmp)", R"(\1)"},
    {"-fopenmp(=.*)?", "-fopenmp"},
    {"-xf77-cpp-input", "-cpp -ffixed-form"},
    {"-xf77", "-ffixed-form"},
    {"-x.*-cpp-input", "-cpp"},

    // Intel, some of whose flags NAG and NVIDIA have too.
    {"-fpp", "-cpp"},
    {"-nofpp|-no-cpp", "-nocpp"},
    {"-free(form)?|-FR|-nofixed", "-ffree-form"},
    {"-fixed(form)?|-FI|-nofree", "-ffixed-form"},
    {"-(72|80|132)", R"(-ffixed-line-length-\1)"},
    {"-extend[-_]source=?(72|80|132)", R"(-ffixed-line-length-\1)"},
    {"-extend[-_]source", "-ffixed-line-length-132"},
    {"-r4|-real[-_]size=?32", "-fno-default-real-8"},
    {"-r8|-autodouble|-real[-_]size=?64",
     "-fdefault-real-8 -fdefault-double-8"},
    {"-r16|-real[-_]size=?128", "-fdefault-real-16 -fdefault-double-8"},
    {"-double[-_]size=?128", "-fdefault-double-16"},
    {"-i2|-integer[-_]size=?16", "-fdefault-integer-2"},
    {"-i4|-integer[-_]size=?32", "-fno-default-integer-8"},
    {"-i8|-integer[-_]size=?64", "-fdefault-integer-8"},
    {"-(q|fi|x)?openmp", "-fopenmp"},
    {"-qno-openmp", "-fno-openmp"},

    // NVIDIA.
    {"-Mpreprocess", "-cpp"},
    {"-Mfree(form)?|-Mnofixed", "-ffree-form"},
    {"-Mnofree(form)?|-Mfixed", "-ffixed-form"},
    {"-Mextend", "-ffixed-line-length-132"},
    {"-Mr8", "-fdefault-real-8 -fdefault-double-8"},
    {"-Mnor8", "-fno-default-real-8"},
    {"-mp(=.*)?", "-fopenmp"},
    {"-nomp", "-fno-openmp"},
    {"-M?cuda(=.*)?|-xcuda|-qcuda", "-D_CUDA"},

    // Cray, whose -e and -d take several letters at once.
    {"-e[[:alnum:]]*[TZ][[:alnum:]]*", "-cpp"},
    {"-d[[:alnum:]]*T[[:alnum:]]*", "-nocpp"},
    {"-f(fixed|free)", R"(-f\1-form)"},
    {"-N(72|80|132|255|1023)", R"(-ffixed-line-length-\1)"},
    {"-sreal64", "-fdefault-real-8 -fdefault-double-8"},
    {"-sinteger64", "-fdefault-integer-8"},
    {"-s?default64", "-fdefault-real-8 -fdefault-double-8 -fdefault-integer-8"},
    {"-sreal32", "-fno-default-real-8"},
    {"-sinteger32", "-fno-default-integer-8"},
    {"-h(.*,)?omp(,.*)?", "-fopenmp"},
    {"-h(.*,)?noomp(,.*)?", "-fno-openmp"},

    // IBM.
    {"-qpreprocess|-qsuffix=(.*:)?cpp=.*", "-cpp"},
    {"-qnopreprocess", "-nocpp"},
    {"-qfree(=f90)?", "-ffree-form"},
    {"-qfixed", "-ffixed-form"},
    {"-qfixed=([0-9]+)", R"(-ffixed-form -ffixed-line-length-\1)"},
    {"-qrealsize=4", "-fno-default-real-8"},
    {"-qrealsize=8", "-fdefault-real-8"},
    {"-qintsize=([248])", R"(-fdefault-integer-\1)"},
    {"-qautodbl=dbl(pad)?4", "-freal-4-real-8"},
    {"-qautodbl=dbl(pad)?8", "-freal-8-real-16"},
    {"-qautodbl=dbl(pad)?", "-freal-4-real-8 -freal-8-real-16"},
    {"-qsmp=(.*:)?omp(:.*)?", "-fopenmp"},

    // Fujitsu.
    {"-C[cf]?pp", "-cpp"},
    {"-Free", "-ffree-form"},
    {"-Fixed", "-ffixed-form"},
    {"-Fwide", "-ffixed-line-length-255"},
    {"-CcdRR8", "-fdefault-real-8 -fdefault-double-8"},
    {"-CcdII8", "-fdefault-integer-8"},
    {"-Ccd4d8", "-fdefault-real-8 -fdefault-double-8 -fdefault-integer-8"},
    {"-CcR4R8|-Ad", "-freal-4-real-8"},
    {"-CcI4I8", "-finteger-4-integer-8"},
    {"-K(.*,)?(openmp|OMP)(,.*)?", "-fopenmp"},
    {"-K(.*,)?noopenmp(,.*)?", "-fno-openmp"},
};

/// Returns gfortran's spelling of a flag, or an empty string if the flag does
/// not matter.
static std::string translate(StringRef Flag) {
  static const std::vector<Regex> Patterns = [] {
    std::vector<Regex> All;
    for (const Translation &Each : Translations) {
      // Parentheses around the whole pattern would renumber its groups.
      bool HasGroups = Each.Means.contains('\\');
      All.emplace_back(
          (HasGroups ? "^" + Each.Pattern + "$" : "^(" + Each.Pattern + ")$")
              .str());
    }
    return All;
  }();
  // A database has the same few flags in thousands of commands.
  static StringMap<std::string> Known;
  auto [Entry, IsNew] = Known.try_emplace(Flag);
  for (auto [Each, Pattern] : zip_equal(Translations, Patterns))
    if (IsNew && Pattern.match(Flag))
      return Entry->second = Pattern.sub(Each.Means, Flag);
  return Entry->second;
}

/// Joins each flag with its value, and unwraps those for the preprocessor.
static std::vector<std::string> joinedFlags(ArrayRef<const char *> Words) {
  static const Regex TakesValue(
      "^-([DUINKdefhsx]|isystem|(real|double|integer)[-_]size)$");
  std::vector<std::string> Flags;
  while (!Words.empty()) {
    StringRef Flag = Words.consume_front();
    StringRef Next = Words.empty() ? "-" : Words.front();
    bool HasWidth = (Flag == "-extend-source" || Flag == "-extend_source") &&
                    all_of(Next, isDigit);
    if (Flag.consume_front("-WF,") || Flag.consume_front("-Wp,") ||
        Flag.consume_front("-Qoption,fpp,") ||
        Flag.consume_front("-Qoption,cpp,"))
      for (StringRef Each : split(Flag, ','))
        Flags.push_back(Each.str());
    else if (HasWidth || (!Next.starts_with("-") && TakesValue.match(Flag)))
      Flags.push_back((Flag + Words.consume_front()).str());
    else if (Flag.starts_with("-q")) // IBM's options ignore case.
      Flags.push_back(Flag.lower());
    else if (Flag.starts_with("-"))
      Flags.push_back(Flag.str());
  }
  return Flags;
}

static bool isGfortran(StringRef Compiler) {
  // CMake finds gfortran as `f95`, which is a link to it.
  std::string Linked =
      sys::path::is_absolute(Compiler) ? realPath(Compiler) : "";
  StringRef Name = sys::path::filename(Compiler);
  return Name.contains("gfortran") ||
         (Name.starts_with("mpif") && !Name.starts_with("mpifrt")) ||
         sys::path::filename(Linked).contains("gfortran");
}

/// IBM's commands for Fortran 90 and later take `.f` for free form.
static bool assumesFreeForm(StringRef Compiler, StringRef File) {
  static const Regex Name("^(mpi|bg)?xlf(9[05]|200[38])");
  return Name.match(sys::path::filename(Compiler)) &&
         sys::path::extension(File).equals_insensitive(".f");
}

/// Guesses whether the file goes through the preprocessor, for a command that
/// does not say. CMake's Ninja builds preprocess every file in a step of their
/// own, which the database does not show.
static bool isPreprocessed(StringRef File, StringRef Folder) {
  StringRef Extension = sys::path::extension(File);
  if (Extension == ".fpp" || any_of(Extension, isUpper) ||
      sys::fs::exists(Folder + "/CMakeFiles/rules.ninja"))
    return true;
  auto Text = MemoryBuffer::getFile(absolutePath(File, Folder));
  return Text && any_of(split((*Text)->getBuffer(), '\n'), [](StringRef Line) {
           Line = Line.ltrim();
           return Line.consume_front("#") && !Line.ltrim().empty() &&
                  isAlpha(Line.ltrim().front());
         });
}

std::vector<std::string> fortranFlags(ArrayRef<const char *> Words,
                                      StringRef Compiler, StringRef File,
                                      StringRef Folder) {
  std::vector<std::string> Kept;
  std::vector<std::string> Macros;
  if (isGfortran(Compiler))
    Macros.emplace_back("-D__GFORTRAN__");
  if (assumesFreeForm(Compiler, File))
    Kept.emplace_back("-ffree-form");
  // The front end reads CUDA Fortran if this macro is defined.
  if (sys::path::extension(File).equals_insensitive(".cuf"))
    Kept.emplace_back("-D_CUDA");
  std::optional<bool> Preprocesses;
  // Macros that the user gives without a compiler are meant to be used.
  if (Compiler.empty())
    Preprocesses = true;
  for (StringRef Flag : joinedFlags(Words)) {
    if (Flag.consume_front("-I") || Flag.consume_front("-isystem")) {
      Kept.push_back("-I" + realPath(Flag, Folder));
    } else if (Flag.starts_with("-D") || Flag.starts_with("-U")) {
      Macros.push_back(Flag.str());
    } else {
      std::string Meaning = translate(Flag);
      for (StringRef Each : split(Meaning, ' '))
        if (Each.ends_with("cpp"))
          Preprocesses = Each == "-cpp";
        else if (!Each.empty())
          Kept.push_back(Each.str());
    }
  }
  if (!Macros.empty() &&
      (Preprocesses ? *Preprocesses : isPreprocessed(File, Folder)))
    append_range(Kept, Macros);
  return Kept;
}

} // namespace mpitidy::tool
