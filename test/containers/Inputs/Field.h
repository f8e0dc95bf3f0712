#include <Eigen/Core>
#include <mpi.h>

class Field {
public:
  explicit Field(int cells);
  void sendTooMuch();
  void sendAll();

private:
  int n;
  Eigen::VectorXd values;
};

Eigen::MatrixXd makeTable(int rows);
