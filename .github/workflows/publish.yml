name: Publish

on:
  release:
    types: [published]

permissions:
  contents: read
  # npm signs the provenance statement with this job's identity.
  id-token: write

jobs:
  publish:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 26
      - run: test "v$(node -p 'require("./package.json").version')" = "$GITHUB_REF_NAME"
      - run: npm ci
      - run: npm run lint && npm run build && npm test
      # Provenance is refused unless package.json names the repository that it was built from.
      - run: npm pkg set repository.type=git "repository.url=git+$GITHUB_SERVER_URL/$GITHUB_REPOSITORY.git"
      # Needs this workflow to be the package's trusted publisher on npm; no token is stored.
      - run: npm publish --provenance --access public
