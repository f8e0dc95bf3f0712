# Add to .gitlab-ci.yml. The job's image needs mpi-tidy, CMake and your MPI.
# With `parallel: N`, the jobs divide the checks among them, and each keeps the
# whole project's index in its cache.
mpi-tidy:
  stage: test
  script:
    - cmake -B build -DCMAKE_EXPORT_COMPILE_COMMANDS=ON
    - >-
      mpi-tidy -p build --cache-dir=.mpi-tidy-cache
      --shard="${CI_NODE_INDEX:-1}/${CI_NODE_TOTAL:-1}"
      --output-format=gitlab -o code-quality.json
  cache:
    key: mpi-tidy-$CI_JOB_NAME_SLUG
    paths: [.mpi-tidy-cache]
    when: always
  artifacts:
    when: always
    reports:
      codequality: code-quality.json
