#include "lib/mpi/Constant.h"

#include "lib/mpi/ConstantValues.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringRef.h"

#include <algorithm>
#include <cassert>
#include <cstdint>
#include <initializer_list>
#include <vector>

using llvm::StringRef;

namespace mpitidy::mpi {
namespace {

class ConstantTable {
public:
  ConstantTable();

  [[nodiscard]] llvm::ArrayRef<Constant> all() const { return Entries; }
  [[nodiscard]] const Constant *named(StringRef Name) const {
    return at(ByName, Name);
  }
  [[nodiscard]] const Constant *forType(StringRef Type) const {
    return at(ByType, Type);
  }

private:
  struct Pair {
    StringRef Name, Value, Index;
  };

  [[nodiscard]] const Constant *at(const llvm::StringMap<unsigned> &Index,
                                   StringRef Key) const {
    const auto Found = Index.find(Key);
    return Found == Index.end() ? nullptr : &Entries[Found->second];
  }

  Constant &add(StringRef Name, Meaning Means = Meaning::Other,
                HandleKind Handle = HandleKind::None);
  void handles(HandleKind Kind, StringRef Null,
               std::initializer_list<StringRef> Others = {});
  void datatype(StringRef Name, Language Binding, Content Holds,
                std::int64_t Size, StringRef CType = "");
  void synonym(StringRef Name, StringRef Of);

  void addHandles();
  void addCDatatypes();
  void addFortranDatatypes();
  void addSpecialValues();
  void addFileConstants();
  void addErrorClasses();
  void addLimits();
  void addRetired();
  void addPairs();

  std::vector<Constant> Entries;
  llvm::StringMap<unsigned> ByName;
  llvm::StringMap<unsigned> ByType;
};

} // namespace

ConstantTable::ConstantTable() {
  addHandles();
  addCDatatypes();
  addFortranDatatypes();
  addSpecialValues();
  addLimits();
  addRetired();
  addFileConstants();
  addErrorClasses();
  // Last, because pairs point into the table, which must have stopped growing.
  addPairs();
}

Constant &ConstantTable::add(StringRef Name, Meaning Means, HandleKind Handle) {
  const auto Place = static_cast<unsigned>(Entries.size());
  ByName[Name] = Place;
  return Entries.emplace_back(Constant{
      .Name = Name, .Handle = Handle, .Means = Means, .Identity = Place});
}

void ConstantTable::handles(HandleKind Kind, StringRef Null,
                            std::initializer_list<StringRef> Others) {
  add(Null, Meaning::Null, Kind);
  for (const StringRef Name : Others)
    add(Name, Meaning::Other, Kind);
}

void ConstantTable::datatype(StringRef Name, Language Binding, Content Holds,
                             std::int64_t Size, StringRef CType) {
  Constant &Datatype = add(Name, Meaning::Other, HandleKind::Datatype);
  Datatype.Holds = Holds;
  Datatype.Binding = Binding;
  Datatype.Size = Size;
  Datatype.Alignment = Holds == Content::Complex ? Size / 2 : Size;
  Datatype.CType = CType;
  if (!CType.empty())
    ByType[CType] = Datatype.Identity;
}

void ConstantTable::synonym(StringRef Name, StringRef Of) {
  Constant Copy = *named(Of);
  Copy.Name = Name;
  add(Name) = Copy;
}

void ConstantTable::addHandles() {
  handles(HandleKind::Comm, "MPI_COMM_NULL");
  add("MPI_COMM_WORLD", Meaning::CommWorld, HandleKind::Comm);
  add("MPI_COMM_SELF", Meaning::CommSelf, HandleKind::Comm);
  handles(HandleKind::Datatype, "MPI_DATATYPE_NULL");
  handles(HandleKind::Op, "MPI_OP_NULL",
          {"MPI_LXOR", "MPI_BAND", "MPI_BOR", "MPI_BXOR", "MPI_MINLOC",
           "MPI_MAXLOC"});
  add("MPI_REPLACE", Meaning::Replace, HandleKind::Op);
  add("MPI_NO_OP", Meaning::NoOp, HandleKind::Op);
  add("MPI_SUM", Meaning::Sum, HandleKind::Op);
  add("MPI_PROD", Meaning::Product, HandleKind::Op);
  add("MPI_MIN", Meaning::Minimum, HandleKind::Op);
  add("MPI_MAX", Meaning::Maximum, HandleKind::Op);
  add("MPI_LAND", Meaning::LogicalAnd, HandleKind::Op);
  add("MPI_LOR", Meaning::LogicalOr, HandleKind::Op);
  handles(HandleKind::Group, "MPI_GROUP_NULL", {"MPI_GROUP_EMPTY"});
  handles(HandleKind::Request, "MPI_REQUEST_NULL");
  handles(HandleKind::Window, "MPI_WIN_NULL");
  handles(HandleKind::File, "MPI_FILE_NULL");
  handles(HandleKind::Info, "MPI_INFO_NULL", {"MPI_INFO_ENV"});
  handles(HandleKind::Errhandler, "MPI_ERRHANDLER_NULL",
          {"MPI_ERRORS_ARE_FATAL", "MPI_ERRORS_ABORT"});
  add("MPI_ERRORS_RETURN", Meaning::ErrorsReturn, HandleKind::Errhandler);
  handles(HandleKind::Message, "MPI_MESSAGE_NULL", {"MPI_MESSAGE_NO_PROC"});
  handles(HandleKind::Session, "MPI_SESSION_NULL");
}

void ConstantTable::addCDatatypes() {
  using enum Content;
  using enum Language;
  datatype("MPI_BYTE", Any, Bytes, 1);
  datatype("MPI_PACKED", Any, Bytes, 1);
  datatype("MPI_AINT", Any, Signed, 8, "MPI_Aint");
  datatype("MPI_OFFSET", Any, Signed, 8, "MPI_Offset");
  datatype("MPI_COUNT", Any, Signed, 8, "MPI_Count");

  datatype("MPI_CHAR", C, Character, 1, "char");
  datatype("MPI_WCHAR", C, Character, 4, "wchar_t");
  datatype("MPI_SIGNED_CHAR", C, Signed, 1, "signed char");
  datatype("MPI_SHORT", C, Signed, 2, "short");
  datatype("MPI_INT", C, Signed, 4, "int");
  datatype("MPI_LONG", C, Signed, 8, "long");
  datatype("MPI_LONG_LONG", C, Signed, 8, "long long");
  synonym("MPI_LONG_LONG_INT", "MPI_LONG_LONG");
  datatype("MPI_UNSIGNED_CHAR", C, Unsigned, 1, "unsigned char");
  datatype("MPI_UNSIGNED_SHORT", C, Unsigned, 2, "unsigned short");
  datatype("MPI_UNSIGNED", C, Unsigned, 4, "unsigned int");
  datatype("MPI_UNSIGNED_LONG", C, Unsigned, 8, "unsigned long");
  datatype("MPI_UNSIGNED_LONG_LONG", C, Unsigned, 8, "unsigned long long");
  datatype("MPI_INT8_T", C, Signed, 1, "int8_t");
  datatype("MPI_INT16_T", C, Signed, 2, "int16_t");
  datatype("MPI_INT32_T", C, Signed, 4, "int32_t");
  datatype("MPI_INT64_T", C, Signed, 8, "int64_t");
  datatype("MPI_UINT8_T", C, Unsigned, 1, "uint8_t");
  datatype("MPI_UINT16_T", C, Unsigned, 2, "uint16_t");
  datatype("MPI_UINT32_T", C, Unsigned, 4, "uint32_t");
  datatype("MPI_UINT64_T", C, Unsigned, 8, "uint64_t");
  datatype("MPI_FLOAT", C, Real, 4, "float");
  datatype("MPI_DOUBLE", C, Real, 8, "double");
  datatype("MPI_LONG_DOUBLE", C, Real, 16, "long double");
  // Only MPICH has these, so they are never offered as the datatype of a type.
  datatype("MPIX_C_FLOAT16", C, Real, 2);
  datatype("MPIX_BFLOAT16", C, Real, 2);
  datatype("MPI_C_BOOL", C, Logical, 1, "_Bool");
  datatype("MPI_C_FLOAT_COMPLEX", C, Complex, 8, "_Complex float");
  synonym("MPI_C_COMPLEX", "MPI_C_FLOAT_COMPLEX");
  datatype("MPI_C_DOUBLE_COMPLEX", C, Complex, 16, "_Complex double");
  datatype("MPI_C_LONG_DOUBLE_COMPLEX", C, Complex, 32, "_Complex long double");

  datatype("MPI_CXX_BOOL", Cxx, Logical, 1, "bool");
  datatype("MPI_CXX_FLOAT_COMPLEX", Cxx, Complex, 8, "std::complex<float>");
  synonym("MPI_CXX_COMPLEX", "MPI_CXX_FLOAT_COMPLEX");
  datatype("MPI_CXX_DOUBLE_COMPLEX", Cxx, Complex, 16, "std::complex<double>");
  datatype("MPI_CXX_LONG_DOUBLE_COMPLEX", Cxx, Complex, 32,
           "std::complex<long double>");
}

void ConstantTable::addFortranDatatypes() {
  using enum Content;
  using enum Language;
  datatype("MPI_CHARACTER", Fortran, Character, 1);
  datatype("MPI_INTEGER", Fortran, Signed, 4);
  datatype("MPI_INTEGER1", Fortran, Signed, 1);
  datatype("MPI_INTEGER2", Fortran, Signed, 2);
  datatype("MPI_INTEGER4", Fortran, Signed, 4);
  datatype("MPI_INTEGER8", Fortran, Signed, 8);
  datatype("MPI_INTEGER16", Fortran, Signed, 16);
  datatype("MPI_LOGICAL", Fortran, Logical, 4);
  datatype("MPI_LOGICAL1", Fortran, Logical, 1);
  datatype("MPI_LOGICAL2", Fortran, Logical, 2);
  datatype("MPI_LOGICAL4", Fortran, Logical, 4);
  datatype("MPI_LOGICAL8", Fortran, Logical, 8);
  datatype("MPI_LOGICAL16", Fortran, Logical, 16);
  datatype("MPI_REAL", Fortran, Real, 4);
  datatype("MPI_DOUBLE_PRECISION", Fortran, Real, 8);
  datatype("MPI_REAL2", Fortran, Real, 2);
  datatype("MPI_REAL4", Fortran, Real, 4);
  datatype("MPI_REAL8", Fortran, Real, 8);
  datatype("MPI_REAL16", Fortran, Real, 16);
  datatype("MPI_COMPLEX", Fortran, Complex, 8);
  datatype("MPI_DOUBLE_COMPLEX", Fortran, Complex, 16);
  datatype("MPI_COMPLEX4", Fortran, Complex, 4);
  datatype("MPI_COMPLEX8", Fortran, Complex, 8);
  datatype("MPI_COMPLEX16", Fortran, Complex, 16);
  datatype("MPI_COMPLEX32", Fortran, Complex, 32);

  for (const auto &[Type, Name] : {std::pair("character", "MPI_CHARACTER"),
                                   {"integer(1)", "MPI_INTEGER1"},
                                   {"integer(2)", "MPI_INTEGER2"},
                                   {"integer(4)", "MPI_INTEGER"},
                                   {"integer(8)", "MPI_INTEGER8"},
                                   {"logical(4)", "MPI_LOGICAL"},
                                   {"real(4)", "MPI_REAL"},
                                   {"real(8)", "MPI_DOUBLE_PRECISION"},
                                   {"real(16)", "MPI_REAL16"},
                                   {"complex(4)", "MPI_COMPLEX"},
                                   {"complex(8)", "MPI_DOUBLE_COMPLEX"}})
    ByType[Type] = named(Name)->Identity;
}

void ConstantTable::addSpecialValues() {
  add("MPI_IN_PLACE", Meaning::InPlace);
  add("MPI_BOTTOM", Meaning::Bottom);
  for (const StringRef Name :
       {"MPI_STATUS_IGNORE", "MPI_STATUSES_IGNORE", "MPI_ERRCODES_IGNORE",
        "MPI_ARGV_NULL", "MPI_ARGVS_NULL", "MPI_UNWEIGHTED",
        "MPI_WEIGHTS_EMPTY", "MPI_BUFFER_AUTOMATIC"})
    add(Name, Meaning::Ignore);
  for (const StringRef Name :
       {"MPI_COMM_DUP_FN", "MPI_COMM_NULL_COPY_FN", "MPI_COMM_NULL_DELETE_FN",
        "MPI_TYPE_DUP_FN", "MPI_TYPE_NULL_COPY_FN", "MPI_TYPE_NULL_DELETE_FN",
        "MPI_WIN_DUP_FN", "MPI_WIN_NULL_COPY_FN", "MPI_WIN_NULL_DELETE_FN"})
    add(Name);
  add("MPI_PROC_NULL", Meaning::ProcNull);
  add("MPI_ANY_SOURCE", Meaning::AnySource);
  add("MPI_ANY_TAG", Meaning::AnyTag);
  add("MPI_ROOT", Meaning::Root);
  add("MPI_TAG_UB", Meaning::TagLimit);
  add("MPI_MODE_NOPRECEDE", Meaning::NoPrecede);
  add("MPI_MODE_NOSUCCEED", Meaning::NoSucceed);
  for (const StringRef Name :
       {"MPI_THREAD_SINGLE", "MPI_THREAD_FUNNELED", "MPI_THREAD_SERIALIZED"})
    add(Name);
  add("MPI_THREAD_MULTIPLE", Meaning::ThreadMultiple);
  add("MPI_UNDEFINED", Meaning::Undefined);
  add("MPI_COMM_TYPE_SHARED", Meaning::Other);
  add("MPI_ORDER_C", Meaning::OrderC);
  add("MPI_ORDER_FORTRAN", Meaning::OrderFortran);
  add("MPI_DISTRIBUTE_BLOCK", Meaning::DistributeBlock);
  add("MPI_DISTRIBUTE_CYCLIC", Meaning::DistributeCyclic);
  add("MPI_DISTRIBUTE_NONE", Meaning::DistributeNone);
  add("MPI_DISTRIBUTE_DFLT_DARG", Meaning::DistributeDefault);
}

void ConstantTable::addFileConstants() {
  add("MPI_MODE_RDONLY", Meaning::ReadOnly);
  add("MPI_MODE_WRONLY", Meaning::WriteOnly);
  add("MPI_MODE_RDWR", Meaning::ReadWrite);
  add("MPI_MODE_CREATE", Meaning::Create);
  add("MPI_MODE_EXCL", Meaning::Exclusive);
  add("MPI_MODE_APPEND", Meaning::Append);
  add("MPI_MODE_SEQUENTIAL", Meaning::Sequential);
  add("MPI_MODE_DELETE_ON_CLOSE");
  add("MPI_MODE_UNIQUE_OPEN");
  add("MPI_DISPLACEMENT_CURRENT", Meaning::DisplacementCurrent);
}

void ConstantTable::addErrorClasses() {
  // The standard has calls return the first two as they are, and the third is
  // a bound.
  constexpr StringRef Exact[] = {"MPI_ERR_IN_STATUS", "MPI_ERR_PENDING",
                                 "MPI_ERR_LASTCODE"};
  for (const ConstantValue &Each : constantValues())
    if (Each.Name.starts_with("MPI_ERR_") &&
        !llvm::is_contained(Exact, Each.Name))
      add(Each.Name, Meaning::ErrorClass);
}

void ConstantTable::addLimits() {
  add("MPI_MAX_DATAREP_STRING").SmallestValue = 128;
  add("MPI_MAX_ERROR_STRING").SmallestValue = 256;
  add("MPI_MAX_INFO_KEY").SmallestValue = 36;
  add("MPI_MAX_INFO_VAL").SmallestValue = 256;
  add("MPI_MAX_LIBRARY_VERSION_STRING").SmallestValue = 256;
  add("MPI_MAX_OBJECT_NAME").SmallestValue = 64;
  add("MPI_MAX_PORT_NAME").SmallestValue = 256;
  add("MPI_MAX_PROCESSOR_NAME").SmallestValue = 128;
  add("MPI_MAX_PSET_NAME_LEN").SmallestValue = 256;
  add("MPI_MAX_STRINGTAG_LEN").SmallestValue = 256;
}

void ConstantTable::addRetired() {
  const Retirement Marker{"2.0", "3.0", "MPI_Type_create_resized"};
  add("MPI_LB", Meaning::LowerBound, HandleKind::Datatype).Retired = Marker;
  add("MPI_UB", Meaning::UpperBound, HandleKind::Datatype).Retired = Marker;

  // Renaming these would often repeat a `case` label.
  add("MPI_COMBINER_HINDEXED_INTEGER").Retired = {"", "3.0",
                                                  "MPI_COMBINER_HINDEXED"};
  add("MPI_COMBINER_HVECTOR_INTEGER").Retired = {"", "3.0",
                                                 "MPI_COMBINER_HVECTOR"};
  add("MPI_COMBINER_STRUCT_INTEGER").Retired = {"", "3.0",
                                                "MPI_COMBINER_STRUCT"};

  add("MPI_DUP_FN").Retired = {"2.0", "", "MPI_COMM_DUP_FN", true};
  add("MPI_NULL_COPY_FN").Retired = {"2.0", "", "MPI_COMM_NULL_COPY_FN", true};
  add("MPI_NULL_DELETE_FN").Retired = {"2.0", "", "MPI_COMM_NULL_DELETE_FN",
                                       true};
}

void ConstantTable::addPairs() {
  const std::initializer_list<Pair> Pairs = {
      {"MPI_2INT", "MPI_INT", "MPI_INT"},
      {"MPI_SHORT_INT", "MPI_SHORT", "MPI_INT"},
      {"MPI_LONG_INT", "MPI_LONG", "MPI_INT"},
      {"MPI_FLOAT_INT", "MPI_FLOAT", "MPI_INT"},
      {"MPI_DOUBLE_INT", "MPI_DOUBLE", "MPI_INT"},
      {"MPI_LONG_DOUBLE_INT", "MPI_LONG_DOUBLE", "MPI_INT"},
      {"MPI_2INTEGER", "MPI_INTEGER", "MPI_INTEGER"},
      {"MPI_2REAL", "MPI_REAL", "MPI_REAL"},
      {"MPI_2DOUBLE_PRECISION", "MPI_DOUBLE_PRECISION", "MPI_DOUBLE_PRECISION"},
      {"MPI_2COMPLEX", "MPI_COMPLEX", "MPI_COMPLEX"},
      {"MPI_2DOUBLE_COMPLEX", "MPI_DOUBLE_COMPLEX", "MPI_DOUBLE_COMPLEX"},
  };
  Entries.reserve(Entries.size() + Pairs.size());
  for (const auto &[Name, Value, Index] : Pairs) {
    Constant &Both = add(Name, Meaning::Other, HandleKind::Datatype);
    Both.Holds = Content::Pair;
    Both.First = named(Value);
    Both.Second = named(Index);
    Both.Binding = Both.First->Binding;
    Both.Size = Both.First->Size + Both.Second->Size;
    Both.Alignment = std::max(Both.First->Alignment, Both.Second->Alignment);
  }
}

static const ConstantTable &table() {
  static const ConstantTable Table;
  return Table;
}

// The rows are in the order of `HandleKind`.
constexpr HandleType HandleTypes[] = {
    {HandleKind::Comm, "MPI_Comm", "communicator", "ompi_communicator_t"},
    {HandleKind::Datatype, "MPI_Datatype", "datatype", "ompi_datatype_t"},
    {HandleKind::Op, "MPI_Op", "reduction operation", "ompi_op_t"},
    {HandleKind::Group, "MPI_Group", "group", "ompi_group_t"},
    {HandleKind::Request, "MPI_Request", "request", "ompi_request_t"},
    {HandleKind::Window, "MPI_Win", "window", "ompi_win_t"},
    {HandleKind::File, "MPI_File", "file", "ompi_file_t"},
    {HandleKind::Info, "MPI_Info", "info object", "ompi_info_t"},
    {HandleKind::Errhandler, "MPI_Errhandler", "error handler",
     "ompi_errhandler_t", /*MustBeReleased=*/false},
    {HandleKind::Message, "MPI_Message", "message", "ompi_message_t",
     /*MustBeReleased=*/false},
    {HandleKind::Session, "MPI_Session", "session", "ompi_instance_t",
     /*MustBeReleased=*/false},
};

llvm::ArrayRef<HandleType> handleTypes() { return HandleTypes; }

const HandleType &handleType(HandleKind Kind) {
  assert(Kind != HandleKind::None && "only a handle has a handle type");
  const HandleType &Found = handleTypes()[static_cast<unsigned>(Kind) - 1];
  assert(Found.Kind == Kind && "the rows are in the order of the kinds");
  return Found;
}

StringRef describe(HandleKind Kind) {
  return Kind == HandleKind::None ? "value" : handleType(Kind).Noun;
}

llvm::ArrayRef<Constant> constants() { return table().all(); }

const Constant &pickleDatatype() {
  static const Constant Pickle{.Name = "MPI_PICKLE",
                               .Handle = HandleKind::Datatype,
                               .Identity =
                                   static_cast<unsigned>(constants().size()),
                               .Holds = Content::Signed,
                               .Binding = Language::Python,
                               .Size = 8,
                               .Alignment = 8};
  return Pickle;
}

const Constant *findConstant(StringRef Name) {
  return Name == pickleDatatype().Name ? &pickleDatatype()
                                       : table().named(Name);
}

const Constant *datatypeFor(StringRef TypeName) {
  if (const Constant *Datatype = table().forType(TypeName))
    return Datatype;
  // <cstdint> declares its names in `std` too.
  return TypeName.consume_front("std::") ? table().forType(TypeName) : nullptr;
}

} // namespace mpitidy::mpi
