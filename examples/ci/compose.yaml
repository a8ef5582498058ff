# The browser in a container of its own: docker compose run explore
services:
  app:
    image: my-app
    networks:
      # Chromium opens a host called "app" only over HTTPS.
      default: { aliases: [app.test] }
  chromium:
    image: chromedp/headless-shell
    command: [--disable-background-networking, --disable-site-isolation-trials]
    shm_size: 1gb
  explore:
    # An image of yours, with explore in it.
    image: my-explore
    command: explore explore.yaml --url http://app.test:3000
    environment:
      EXPLORE_BROWSER_URL: http://chromium:9222
    volumes: [".:/work"]
    working_dir: /work
    depends_on: [app, chromium]
