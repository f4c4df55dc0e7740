# Completion for fish. The program answers from its own option tables.
function __likeness_offers
    set -l words (commandline --current-process --cut-at-cursor --tokenize)
    set -l typed (commandline --current-token --cut-at-cursor)
    set -l offers ($words[1] --complete $words[2..] "$typed" 2>/dev/null)
    if test "$offers[1]" = files
        __fish_complete_path "$typed"
    else
        string join \n -- $offers
    end
end
complete --command likeness --no-files --arguments '(__likeness_offers)'
