# Publishes the site. In the repository's settings, set Pages → Source to GitHub Actions first.
name: Pages

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read

concurrency: pages

jobs:
  build:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: actions/cache@v4
        with:
          path: |
            ~/.cache/skelseg
            ~/.cargo/registry
            target
          key: site-${{ hashFiles('Cargo.lock', 'Cargo.toml', 'scripts/setup.sh') }}
      - name: Build the site
        run: |
          source scripts/setup.sh
          set_up_build
          trunk build
      - uses: actions/upload-pages-artifact@v4
        with:
          path: dist

  deploy:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - id: deploy
        uses: actions/deploy-pages@v4
