name: compare
on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read
  pull-requests: write

env:
  # The runner's `chromium` may not use its sandbox.
  EXPLORE_BROWSER: google-chrome
  EXPLORE_USERNAME: ${{ vars.TEST_USERNAME }}
  EXPLORE_PASSWORD: ${{ secrets.TEST_PASSWORD }}

jobs:
  compare:
    runs-on: ubuntu-latest # has Chrome and Rust
    steps:
      - uses: actions/checkout@v4

      - name: Install explore
        run: cargo install --locked --git "$EXPLORE_REPOSITORY" explore
        env:
          EXPLORE_REPOSITORY: ${{ vars.EXPLORE_REPOSITORY }}

      # It must start with the same data every time.
      - name: Start the app
        run: docker compose up --detach --wait

      # A run with findings is still a base, so only exit codes above 1 fail this step.
      - name: Explore main
        if: github.event_name == 'push'
        run: explore explore.yaml --url http://localhost:3000 --time-limit 5m --output base || test $? = 1

      - uses: actions/cache/save@v4
        if: github.event_name == 'push'
        with:
          path: base
          key: explore-base-${{ github.sha }}

      - uses: actions/cache/restore@v4
        if: github.event_name == 'pull_request'
        with:
          path: base
          key: explore-base-${{ github.event.pull_request.base.sha }}
          restore-keys: explore-base-

      - name: Compare with main
        if: github.event_name == 'pull_request'
        run: >-
          explore compare explore.yaml --base base --url http://localhost:3000 --time-limit 10m
          --fail-on changes --summary comment.md

      - name: Comment
        if: always() && hashFiles('comment.md') != ''
        run: gh pr comment "$NUMBER" --body-file comment.md --edit-last --create-if-none
        env:
          GH_TOKEN: ${{ github.token }}
          NUMBER: ${{ github.event.pull_request.number }}

      - uses: actions/upload-artifact@v4
        if: always() && github.event_name == 'pull_request'
        with:
          name: explore
          path: output
