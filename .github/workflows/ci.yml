name: CI

on:
  push:
    branches: [main]
  pull_request:
  schedule:
    - cron: "17 3 * * 1"

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    # The linters' settings and the peers' package names are those of this release.
    container: debian:12
    timeout-minutes: 120
    steps:
      # Without git the checkout is not a repository, and the tests of packaging are skipped.
      - name: Install git
        run: |
          apt-get -qq update
          apt-get -qq install --no-install-recommends ca-certificates git
          git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - uses: actions/checkout@v4
      - name: Check, with the slow rest once a week
        run: .ci/run ${{ github.event_name == 'schedule' && '--all' || '' }}
