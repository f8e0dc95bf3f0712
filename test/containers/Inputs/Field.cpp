#include "Field.h"

Field::Field(int cells) : n(cells) { values = Eigen::VectorXd::Zero(cells); }

Eigen::MatrixXd makeTable(int rows) {
  Eigen::MatrixXd table(rows, 3);
  return table;
}
