name: mpi-tidy
description: Finds wrong MPI calls without running the program, and annotates them.

inputs:
  args:
    description: Options and paths for mpi-tidy, split at white space.
    default: ''
  sarif-file:
    description: Also write the findings to this file, for code scanning.
    default: ''
  release:
    description: The URL of a release's archive, mpi-tidy-VERSION-linux-x86_64.tar.xz.
    default: ''
  release-sha256:
    description: That archive's checksum, from the release's SHA256SUMS.
    default: ''

runs:
  using: composite
  steps:
    - shell: bash
      # Through the environment, so that the shell never reads an input as code.
      env:
        ARGS: ${{ inputs.args }}
        SARIF_FILE: ${{ inputs.sarif-file }}
        RELEASE: ${{ inputs.release }}
        RELEASE_SHA256: ${{ inputs.release-sha256 }}
      run: |
        if [[ -n $RELEASE$RELEASE_SHA256 ]]; then
          tool=("$GITHUB_ACTION_PATH/scripts/launch"
            "--release=$RELEASE" "--release-sha256=$RELEASE_SHA256")
        else
          # Where mpi-tidy is not installed, scripts/run builds it.
          tool=("$(command -v mpi-tidy || echo "$GITHUB_ACTION_PATH/scripts/run")")
        fi
        read -ra args <<< "${ARGS//$'\n'/ }"
        status=0
        if [[ -n $SARIF_FILE ]]; then
          "${tool[@]}" --output-format=sarif -o "$SARIF_FILE" "${args[@]}" > /dev/null || status=$?
        fi
        # After the run above, this one finds its results in the cache.
        "${tool[@]}" --output-format=github "${args[@]}"
        exit "$status"
