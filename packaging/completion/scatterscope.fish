# The program knows its own commands, options and steps, so this only asks it.
function __scatterscope_complete
    set -l word (commandline --current-token --cut-at-cursor)
    scatterscope-cli __complete (commandline --tokenize --current-process --cut-at-cursor) "$word" 2>/dev/null
end
complete --command scatterscope --command scatterscope-cli --no-files \
    --condition '__scatterscope_complete | string length --quiet' --arguments '(__scatterscope_complete)'
