#define MPI_QUAD ((MPI_Datatype)1)
#define MPI_MAX_ERROR_STRING 8
int MPI_Teleport(MPI_Comm comm);
int MPI_Barrier(MPI_Comm comm, int tag);
int MPI_Comm_rank(MPI_Comm comm, int rank);
int MPI_Type_size(MPI_Datatype datatype, MPI_Count *size);
int MPI_Comm_free(MPI_Group *comm);
int MPI_Comm_size(MPI_Comm comm, const int *size);
int MPI_Wtime(void);
