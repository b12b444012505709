name: Qbot rumble
description: Scores a Robocode robot against a panel, and fails below a threshold.
inputs:
  robot:
    description: A jar, a Java source, a folder of classes, or a Python brain.
    required: true
  min-aps:
    description: The job fails below this average percentage score.
    required: true
  panel:
    description: A panel file, or the built-in `samples`.
    default: samples
  robots:
    description: A folder with the panel's jars.
    default: ""
  seasons:
    description: Battles against each opponent.
    default: "1"
  rounds:
    description: Rounds in a battle.
    default: "35"
  artifact:
    description: The name under which the report and the JUnit file are published.
    default: qbot-rumble
outputs:
  aps:
    description: The average percentage score.
    value: ${{ steps.rumble.outputs.aps }}
runs:
  using: composite
  steps:
    - uses: actions/setup-java@v4
      with: {distribution: temurin, java-version: "17"}
    - uses: actions/setup-python@v5
      with: {python-version: "3.12"}
    - name: Install Qbot
      shell: bash
      run: |
        python -m venv "$RUNNER_TEMP/qbot"
        "$RUNNER_TEMP/qbot/bin/pip" install --quiet "$GITHUB_ACTION_PATH"
    - name: Rumble
      id: rumble
      shell: bash
      # Inputs pass through the environment, so that none is ever read as shell code.
      env:
        ROBOT: ${{ inputs.robot }}
        MIN_APS: ${{ inputs.min-aps }}
        PANEL: ${{ inputs.panel }}
        QBOT_ROBOTS: ${{ inputs.robots }}
        SEASONS: ${{ inputs.seasons }}
        ROUNDS: ${{ inputs.rounds }}
      run: |
        out=$RUNNER_TEMP/qbot-results
        rm -rf "$out" && mkdir "$out"
        status=0
        "$RUNNER_TEMP/qbot/bin/qbot" rumble --robot="$ROBOT" --panel="$PANEL" --min-aps="$MIN_APS" \
          --seasons="$SEASONS" --rounds="$ROUNDS" --report "$out/report.html" --junit "$out/junit.xml" \
          --markdown "$out/summary.md" --json >"$out/result.json" || status=$?
        if [ -f "$out/summary.md" ]; then
          tee -a "$GITHUB_STEP_SUMMARY" <"$out/summary.md"
          python -c 'import json, sys; print("aps=%s" % json.load(sys.stdin)["aps"])' <"$out/result.json" >>"$GITHUB_OUTPUT"
        fi
        exit $status
    - if: always()
      uses: actions/upload-artifact@v4
      with:
        name: ${{ inputs.artifact }}
        path: ${{ runner.temp }}/qbot-results
