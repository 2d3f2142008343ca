name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  test:
    uses: ./.github/workflows/test.yml

  publish:
    needs: test
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    permissions:
      contents: write
      packages: write
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-java@v5
        with:
          distribution: temurin
          java-version: "25"
      - run: dev/maven >>"$GITHUB_PATH"
      - uses: azure/setup-helm@v4
        with:
          version: v4.2.0
      - name: Log in to the registry
        env:
          TOKEN: ${{ github.token }}
        run: |
          docker login ghcr.io --username "$GITHUB_ACTOR" --password-stdin <<<"$TOKEN"
          helm registry login ghcr.io --username "$GITHUB_ACTOR" --password-stdin <<<"$TOKEN"
      - name: Push the image and the chart
        run: dev/release "$GITHUB_REF_NAME" "ghcr.io/$GITHUB_REPOSITORY_OWNER" "$RUNNER_TEMP/release"
      - name: Publish the files
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          gh release create "$GITHUB_REF_NAME" "$RUNNER_TEMP"/release/files/* --verify-tag \
            --title "Lastcall ${GITHUB_REF_NAME#v}" --notes-file "$RUNNER_TEMP/release/notes.md" \
            --prerelease=${{ contains(github.ref_name, '-') }}
