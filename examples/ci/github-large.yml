# For a large, old code: only the findings that a pull request adds, in four
# jobs. Each job's cache holds the whole project's index, so a job parses only
# what has changed. Set OWNER, main and the release as in github.yml.
name: mpi-tidy
on: pull_request

permissions:
  contents: read

jobs:
  lint:
    runs-on: ubuntu-latest
    container: debian:12
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - run: apt-get update && apt-get install -y git curl xz-utils cmake g++ make mpich libmpich-dev
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      # The container's user does not own the checkout.
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - uses: actions/cache@v4
        with:
          path: .mpi-tidy-cache
          key: mpi-tidy-${{ matrix.shard }}-${{ github.sha }}
          restore-keys: mpi-tidy-${{ matrix.shard }}-
      - run: cmake -B build -DCMAKE_EXPORT_COMPILE_COMMANDS=ON
      - uses: OWNER/mpi-tidy@main
        with:
          release: ${{ vars.MPI_TIDY_RELEASE }}
          release-sha256: ${{ vars.MPI_TIDY_RELEASE_SHA256 }}
          args: >-
            -p build --cache-dir=.mpi-tidy-cache --shard=${{ matrix.shard }}/4
            --since=${{ github.event.pull_request.base.sha }}
