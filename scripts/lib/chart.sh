#!/usr/bin/env bash
# Checks the Helm chart by what it renders, with no cluster.

# Always this version, since the checks read its messages.
need_helm() {
    local package=kubernetes-helm=4.2.0
    has helm && [[ $(helm version --short) == "v${package#*=}"* ]] && return
    from_conda_forge helm "$package" "Helm ${package#*=}"
}

# It gets a folder of its own, so that its dependencies change nothing in target/test/venv.
need_kubernetes_validate() {
    local folder=$PWD/target/test/kubernetes-validate list=tests/chart/validator.txt
    need_python
    cmp -s "$list" "$folder/installed.txt" && return
    say "installing into target/test/kubernetes-validate: what $list lists"
    rm -rf "$folder"
    pip install --quiet --disable-pip-version-check --no-warn-conflicts --target "$folder" --requirement "$list"
    cp "$list" "$folder/installed.txt"
}

# Reads manifests from standard input.
validate_manifests() {
    local folder=$PWD/target/test/kubernetes-validate
    PYTHONPATH=$folder python "$folder/bin/kubernetes-validate" --strict -
}

# render_chart VALUES [FLAG…], where VALUES names a file in tests/chart.
render_chart() { helm template daybit deploy/helm --values "tests/chart/$1.yaml" "${@:2}"; }

# chart_renders VALUES SETTINGS [LINE…]: the result is valid, and has each of these lines.
chart_renders() {
    local manifests report line
    manifests=$(render_chart "$1" --set "$2")
    report=$(validate_manifests <<<"$manifests" 2>&1) || fail "$1 with '$2' is not valid: $report"
    # It only warns of a kind for which it has no schema.
    [ "$(grep -c 'passed for resource' <<<"$report")" = "$(grep -c '^kind:' <<<"$manifests")" ] ||
        fail "$1 with '$2' was not all validated: $report"
    for line in "${@:3}"; do
        grep -qx " *$line" <<<"$manifests" || fail "$1 with '$2' lacks the line: $line"
    done
}

# chart_refuses VALUES SETTINGS REASON
chart_refuses() {
    local output
    if output=$(render_chart "$1" --set "$2" 2>&1); then
        fail "$1 with '$2' is not refused"
    fi
    [[ $output == *"$3"* ]] || fail "$1 with '$2' is refused, but not for '$3': $output"
}

check_chart_manifests() {
    local always=(
        'kind: StatefulSet' 'kind: PodDisruptionBudget' 'whenDeleted: Retain' 'enableServiceLinks: false'
        'readOnlyRootFilesystem: true' 'runAsNonRoot: true' 'value: /etc/daybit/admin-key'
    )
    chart_renders sqlite '' "${always[@]}" 'replicas: 1' 'value: /data/daybit.db' '- {name: data, mountPath: /data}' \
        'helm.sh/resource-policy: keep' 'statefulset.kubernetes.io/pod-name: daybit-0'
    chart_renders postgres '' "${always[@]}" 'replicas: 3' 'value: /etc/daybit/database' \
        'terminationGracePeriodSeconds: 125'
    chart_renders sqlite replicas=0,backups.enabled=false,drainSeconds=0 'replicas: 0' 'value: "0"'
    chart_renders postgres backups.existingClaim=mine,backups.accessMode=ReadWriteOnce 'claimName: "mine"'

    local misspelt report
    misspelt=$(render_chart sqlite | sed s/readOnlyRootFilesystem/readOnlyRootFileSystem/)
    if report=$(validate_manifests <<<"$misspelt" 2>&1) || [[ $report != *readOnlyRootFileSystem* ]]; then
        fail "the validator does not catch a misspelt field: $report"
    fi
}

check_chart_refusals() {
    chart_refuses sqlite image= 'set image'
    chart_refuses sqlite secret.name= 'the admin key'
    chart_refuses sqlite secret.adminKey= 'the admin key'
    chart_refuses sqlite replicas=2 'SQLite allows one replica'
    chart_refuses sqlite secret.database=database 'not read on SQLite'
    chart_refuses postgres secret.database= 'set secret.database'
    chart_refuses postgres secret.database=postgres://db/daybit /secret/database
    chart_refuses postgres backups.accessMode=ReadWriteOnce ReadWriteMany
    chart_refuses sqlite service.redisPort=8080 'must differ'
    chart_refuses sqlite replica=1 "'replica' not allowed"
    chart_refuses sqlite backups.kepp=1 "'kepp' not allowed"
    local variable
    for variable in DAYBIT_{TIMEZONE,ADMIN_KEY,DATABASE,NO_AUTH} PGPASSWORD; do
        chart_refuses sqlite "settings.$variable=x" "'$variable' not allowed"
    done
}

# daybit passes over a variable that it does not know, so a wrong name would go unnoticed.
check_chart_variables() {
    local variables variable flag
    variables=$(grep -rhoE 'DAYBIT_[A-Z0-9_]+' deploy/helm | sort -u)
    for variable in $variables; do
        flag=--$(tr 'A-Z_' 'a-z-' <<<"${variable#DAYBIT_}")
        grep -qE "\`($variable|$flag)[\` =]" docs/operations.md ||
            fail "the chart has $variable, which docs/operations.md does not know"
    done
}

check_chart() {
    local values
    need_helm
    need_kubernetes_validate
    for values in tests/chart/*.yaml; do
        helm lint --quiet --strict deploy/helm --values "$values"
    done
    check_chart_manifests
    check_chart_refusals
    check_chart_variables
}
