name: total-recall
description: Annotate problems in agent rule files, such as dead references, mixed subjects and loading errors.

inputs:
  since:
    description: Check only what changed since this ref. Defaults to the pull request's base. Outside a pull request, every file is checked.
    default: ""
  strict:
    description: Fail on warnings too.
    default: "false"
  check:
    description: Also fail if a rule's entry in the committed store is stale or missing.
    default: "false"
  audit:
    description: Also ask Claude which instructions the change made untrue. This sends parts of the diff to Anthropic, and needs ANTHROPIC_API_KEY.
    default: "false"

runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v6
      with:
        python-version: "3.12"
        update-environment: false # The job's later steps keep their own Python.

    - id: install
      name: Install total-recall
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        # In a container this Python is not where it was built, and finds libpython only by this variable.
        export LD_LIBRARY_PATH="${PYTHON%/bin/*}/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
        "$PYTHON" -m venv "$RUNNER_TEMP/total-recall"
        "$RUNNER_TEMP/total-recall/bin/pip" install --quiet --disable-pip-version-check "$GITHUB_ACTION_PATH"
        # This file pins the model's revision.
        echo "model=$(git hash-object --stdin <"$GITHUB_ACTION_PATH/total_recall_hook/embedding/model.py")" >>"$GITHUB_OUTPUT"

    - uses: actions/cache@v5
      with:
        path: ${{ runner.temp }}/total-recall-model
        key: total-recall-model-${{ steps.install.outputs.model }}-${{ hashFiles('.total-recall.yaml') }}

    - id: lint
      name: Judge the rule files
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
        SINCE: ${{ inputs.since }}
        STRICT: ${{ inputs.strict }}
        CHECK: ${{ inputs.check }}
        AUDIT: ${{ inputs.audit }}
      run: |
        export LD_LIBRARY_PATH="${PYTHON%/bin/*}/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
        # In a container the checkout belongs to another user, and git refuses it.
        count="${GIT_CONFIG_COUNT:-0}"
        export "GIT_CONFIG_KEY_$count=safe.directory" "GIT_CONFIG_VALUE_$count=$PWD" GIT_CONFIG_COUNT=$((count + 1))
        export HF_HUB_CACHE="$RUNNER_TEMP/total-recall-model"
        tool="$RUNNER_TEMP/total-recall/bin/total-recall"
        since="${SINCE:-${GITHUB_BASE_REF:+origin/$GITHUB_BASE_REF}}"
        options=(--format github)
        if [ -n "$since" ]; then options+=("--since=$since"); fi
        if [ "$STRICT" = true ]; then options+=(--strict); fi
        audited=0
        if [ "$AUDIT" = true ] && [ -z "$since" ]; then
          echo "::notice::The audit was skipped, since there is no change to ask about. Set the input since."
        elif [ "$AUDIT" = true ]; then
          "$tool" audit "${options[@]}" || audited=$?
        fi
        "$tool" lint "${options[@]}"
        if [ "$CHECK" = true ]; then "$tool" check "${options[@]}"; fi
        exit "$audited"
