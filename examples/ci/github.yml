# Save as .github/workflows/strength.yml in a robot's repository that has Qbot as the submodule `qbot`.
name: Strength
on: [pull_request]
permissions:
  contents: read
jobs:
  rumble:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with: {submodules: true}
      - uses: ./qbot
        with:
          robot: src/my/MyBot.java
          panel: samples
          min-aps: "80"
