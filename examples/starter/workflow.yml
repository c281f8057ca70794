name: relcheck
on: [push, pull_request]
permissions:
  contents: read
jobs:
  relcheck:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      # relcheck must be a dependency in package.json. With --no, npx fetches nothing by that name.
      - run: npm ci
      - run: npx --no relcheck verify --html relcheck-out/verify.html
      - run: npx --no relcheck equiv --html relcheck-out/equiv.html
        if: ${{ !cancelled() }}
      - uses: actions/upload-artifact@v4
        if: failure()
        with:
          name: relcheck-witnesses
          path: relcheck-out
