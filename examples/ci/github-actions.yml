name: explore
on: pull_request

env:
  # The runner's `chromium` may not use its sandbox.
  EXPLORE_BROWSER: google-chrome

jobs:
  explore:
    runs-on: ubuntu-latest # has Chrome and Rust
    steps:
      - uses: actions/checkout@v4

      - name: Install explore
        run: cargo install --locked --git "$EXPLORE_REPOSITORY" explore
        env:
          EXPLORE_REPOSITORY: ${{ vars.EXPLORE_REPOSITORY }}

      - name: Start the app
        run: docker compose up --detach --wait

      # With the index committed, only findings that are not in it fail the job.
      - name: Explore
        run: >-
          explore explore.yaml --url http://localhost:3000 --time-limit 5m
          --only-new --junit output/junit.xml --summary "$GITHUB_STEP_SUMMARY"
        env:
          EXPLORE_USERNAME: ${{ vars.TEST_USERNAME }}
          EXPLORE_PASSWORD: ${{ secrets.TEST_PASSWORD }}

      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: explore
          path: output
