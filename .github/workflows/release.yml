# A tag such as v1.2.3 builds, tests and publishes that release.
name: release
on:
  push:
    tags: ['v[0-9]*']

permissions:
  contents: read

jobs:
  build:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - name: Compare the tag with the version
        run: |
          source scripts/common.sh
          if [[ $GITHUB_REF_NAME != "v$(project_version)" ]]; then
            echo "::error::CMakeLists.txt has the version $(project_version)"
            exit 1
          fi
      - uses: mamba-org/setup-micromamba@v2
      - run: scripts/package
      - run: scripts/test-package
      - uses: actions/upload-artifact@v4
        with:
          name: release
          path: build/release

  publish:
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: release
      - run: gh release create "$GITHUB_REF_NAME" --verify-tag --notes-file SHA256SUMS ./*
        env:
          GH_REPO: ${{ github.repository }}
          GH_TOKEN: ${{ github.token }}
