name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: write # to attach the packs

jobs:
  packs:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: python -m pip install -c .ci/constraints.txt .
      - name: Write the packs
        run: |
          mkdir dist
          for variant in wide steel; do
            for language in en de; do
              edgar pack -o "dist/edgar-$variant-$language.zip" --variant "$variant" --language "$language"
            done
          done
      - name: Attach them to the tag's release
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          gh release view "$GITHUB_REF_NAME" || gh release create "$GITHUB_REF_NAME" --verify-tag \
            --notes "Download one zip, unpack it, and open START-HERE.pdf. Take wide for a whole game, or steel for a spare dragon; en is English, de is German."
          gh release upload "$GITHUB_REF_NAME" dist/*.zip --clobber
