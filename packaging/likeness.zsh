#compdef likeness
# Completion for zsh. The program answers from its own option tables.
local -a offers
offers=(${(f)"$(${~words[1]} --complete "${(@Q)words[2,CURRENT]}" 2>/dev/null)"})
if [[ $offers[1] == files ]]; then
    compset -P '--*='
    _files
else
    offers=("${(@)${(@)offers//:/\\:}/$'\t'/:}")
    _describe likeness offers
fi
