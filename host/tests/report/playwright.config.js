// `cargo test report::` makes the sessions, and runs this with their paths in SESSIONS.

const launchOptions = { executablePath: process.env.EXPLORE_BROWSER };

export default {
  workers: 1,
  timeout: 120_000,
  reporter: "line",
  outputDir: process.env.RESULTS,
  projects: [
    { name: "desktop", use: { launchOptions, viewport: { width: 1280, height: 720 } } },
    { name: "phone", use: { launchOptions, viewport: { width: 375, height: 667 }, isMobile: true, hasTouch: true } },
  ],
};
