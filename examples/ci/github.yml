# Save as .github/workflows/mpi-tidy.yml. Replace OWNER with the account that
# hosts mpi-tidy, and main with a tag or a commit. Set the variables
# MPI_TIDY_RELEASE and MPI_TIDY_RELEASE_SHA256 to the URL and the checksum of a
# release's archive; without them the action builds mpi-tidy.
name: mpi-tidy
on: [push, pull_request]

permissions:
  actions: read
  contents: read
  security-events: write

jobs:
  lint:
    runs-on: ubuntu-latest
    container: debian:12
    steps:
      - run: apt-get update && apt-get install -y git curl xz-utils cmake g++ make mpich libmpich-dev
      - uses: actions/checkout@v4
      - run: cmake -B build -DCMAKE_EXPORT_COMPILE_COMMANDS=ON
      - uses: OWNER/mpi-tidy@main
        with:
          release: ${{ vars.MPI_TIDY_RELEASE }}
          release-sha256: ${{ vars.MPI_TIDY_RELEASE_SHA256 }}
          args: -p build
          sarif-file: mpi-tidy.sarif
      - uses: github/codeql-action/upload-sarif@v4
        if: ${{ !cancelled() && hashFiles('mpi-tidy.sarif') != '' }}
        with:
          sarif_file: mpi-tidy.sarif
