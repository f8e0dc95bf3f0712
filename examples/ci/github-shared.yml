# For your own runners, if they share a folder and check out to the same path.
# Four jobs divide the work, and a last one reports from their cache. Set the
# variable MPI_TIDY_CACHE to that folder.
# Set OWNER, main and the release as in github.yml.
name: mpi-tidy
on: push

permissions:
  contents: read

jobs:
  lint:
    runs-on: self-hosted
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v4
      - run: cmake -B build -DCMAKE_EXPORT_COMPILE_COMMANDS=ON
      - uses: OWNER/mpi-tidy@main
        with:
          release: ${{ vars.MPI_TIDY_RELEASE }}
          release-sha256: ${{ vars.MPI_TIDY_RELEASE_SHA256 }}
          args: >-
            -p build --cache-dir=${{ vars.MPI_TIDY_CACHE }} --shard=${{ matrix.shard }}/4
            --exit-zero --output-format=text

  report:
    needs: lint
    if: ${{ !cancelled() }}
    runs-on: self-hosted
    steps:
      - uses: actions/checkout@v4
      - run: cmake -B build -DCMAKE_EXPORT_COMPILE_COMMANDS=ON
      - uses: OWNER/mpi-tidy@main
        with:
          release: ${{ vars.MPI_TIDY_RELEASE }}
          release-sha256: ${{ vars.MPI_TIDY_RELEASE_SHA256 }}
          args: -p build --cache-dir=${{ vars.MPI_TIDY_CACHE }}
