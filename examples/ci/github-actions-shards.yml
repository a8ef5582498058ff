name: explore in shards
on: pull_request

env:
  # The runner's `chromium` may not use its sandbox.
  EXPLORE_BROWSER: google-chrome
  EXPLORE_REPOSITORY: ${{ vars.EXPLORE_REPOSITORY }}

jobs:
  shard:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        index: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v4
      - run: cargo install --locked --git "$EXPLORE_REPOSITORY" explore
      - run: docker compose up --detach --wait

      # Exit code 1 is a finding, which is for the merge to report.
      - run: >-
          explore explore.yaml --url http://localhost:3000 --time-limit 5m
          --shard ${{ matrix.index }}/4 --output shard || test $? -eq 1
        env:
          EXPLORE_USERNAME: ${{ vars.TEST_USERNAME }}
          EXPLORE_PASSWORD: ${{ secrets.TEST_PASSWORD }}

      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: shard-${{ matrix.index }}
          path: shard

  merge:
    needs: shard
    if: always()
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - run: cargo install --locked --git "$EXPLORE_REPOSITORY" explore
      - uses: actions/download-artifact@v4
        with:
          pattern: shard-*
          path: shards
      - run: explore merge shards/* --only-new --junit output/junit.xml --summary "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: explore
          path: output
