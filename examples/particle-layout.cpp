// Gathers two particles from each process and prints their total mass.
// The fault: the offsets are added up by hand and miss the padding after 'id'.

#include <cstddef>
#include <iostream>
#include <mpi.h>
#include <vector>

struct Particle {
  int id;
  double mass;
  double position[3];
};

static MPI_Datatype particleType() {
  const int lengths[] = {1, 1, 3};
  const MPI_Aint offsets[] = {0, 4, 12};
  const MPI_Datatype types[] = {MPI_INT, MPI_DOUBLE, MPI_DOUBLE};
  MPI_Datatype type;
  MPI_Type_create_struct(3, lengths, offsets, types, &type);
  MPI_Type_commit(&type);
  return type;
}

int main(int argc, char **argv) {
  int rank, size;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);

  const int perRank = 2;
  std::vector<Particle> mine;
  for (int i = 0; i < perRank; i++) {
    int id = rank * perRank + i;
    mine.push_back({id, 0.5 * (id + 1), {0.0, 0.0, 0.1 * id}});
  }

  std::vector<Particle> all(rank == 0 ? perRank * size : 0);
  MPI_Datatype type = particleType();
  MPI_Gather(mine.data(), perRank, type, all.data(), perRank, type, 0,
             MPI_COMM_WORLD);
  MPI_Type_free(&type);

  if (rank == 0) {
    double mass = 0;
    for (const Particle &particle : all)
      mass += particle.mass;
    std::cout << all.size() << " particles of total mass " << mass
              << "; the last is at height " << all.back().position[2] << "\n";
  }
  MPI_Finalize();
}
