name: ruleslawyer
description: Checks what an edit to a game's rules does, against proofs/lock.json.
branding:
  icon: book-open
  color: orange

inputs:
  directory:
    description: The folder that holds spec/ and proofs/.
    default: .
  python-version:
    description: The Python that runs the checks, 3.11 or later.
    default: "3.12"
  time-limit:
    description: Seconds for each run, after which its answer is unknown. Empty for no limit.
    default: ""

outputs:
  markdown:
    description: The path of the outcome as Markdown. Empty if the checks could not run.
    value: ${{ steps.check.outputs.markdown }}
  sarif:
    description: The path of the outcome as SARIF. Empty if the checks could not run.
    value: ${{ steps.check.outputs.sarif }}

# Values reach the scripts through the environment only, so that none can become shell code.
runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v6
      with:
        python-version: ${{ inputs.python-version }}
        update-environment: false

    - id: install
      name: Install ruleslawyer
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        home=$(mktemp -d "$RUNNER_TEMP/ruleslawyer.XXXXXX")
        # `python -m` imports from the current folder, which must not be the code under review.
        cd "$home"
        "$PYTHON" -m venv venv
        venv/bin/python -m pip install --quiet --disable-pip-version-check "$GITHUB_ACTION_PATH"
        echo "home=$home" >> "$GITHUB_OUTPUT"

    - id: check
      name: Check the rules
      shell: bash
      env:
        TOOL: ${{ steps.install.outputs.home }}
        DIRECTORY: ${{ inputs.directory }}
        TIME_LIMIT: ${{ inputs.time-limit }}
      run: |
        cd -- "$DIRECTORY"
        out=$(mktemp -d "$TOOL/out.XXXXXX")
        status=0
        "$TOOL/venv/bin/ruleslawyer" ci ${TIME_LIMIT:+"--time-limit=$TIME_LIMIT"} \
          --markdown-file "$out/rules.md" --sarif-file "$out/rules.sarif" || status=$?
        if [ -f "$out/rules.sarif" ]; then
          cat "$out/rules.md" >> "$GITHUB_STEP_SUMMARY"
          printf '%s\n' "markdown=$out/rules.md" "sarif=$out/rules.sarif" >> "$GITHUB_OUTPUT"
        fi
        exit "$status"
