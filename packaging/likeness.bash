# shellcheck shell=bash
# Completion for bash. The program answers from its own option tables.
_likeness() {
    local words=() offers word
    # Bash cuts --method=look at the sign.
    for word in "${COMP_WORDS[@]:1:COMP_CWORD}"; do
        [[ $word == = ]] || words+=("$word")
    done
    [[ ${COMP_WORDS[COMP_CWORD]} != = ]] || words+=('')
    mapfile -t offers < <("$1" --complete "${words[@]}" 2>/dev/null)
    if [[ ${offers[0]-} == files ]]; then
        compopt -o default
    else
        COMPREPLY=("${offers[@]%%$'\t'*}")
    fi
}
complete -F _likeness likeness
