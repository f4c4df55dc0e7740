# shellcheck shell=bash

# run_stages 'ALL' [NAME...]: calls stage_NAME for each name given, or for all. A failure does not
# stop the others. Ends with a summary, and fails if any stage did.
run_stages() {
    local all=$1 names=("${@:2}") summary='' status=0 name start outcome
    ((${#names[@]})) || read -ra names <<<"$all"
    for name in "${names[@]}"; do
        if [[ " $all " != *" $name "* ]]; then
            echo "No stage '$name'. There are: $all" >&2
            return 2
        fi
    done
    for name in "${names[@]}"; do
        printf '\n== %s\n' "$name"
        start=$SECONDS outcome=ok
        "stage_$name" || outcome=FAILED status=1
        summary+=$(printf '\n%-10s %-6s %4d s' "$name" $outcome $((SECONDS - start)))
    done
    echo "$summary"
    return $status
}
