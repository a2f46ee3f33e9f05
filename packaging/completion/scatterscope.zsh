#compdef scatterscope scatterscope-cli
# The program knows its own commands, options and steps, so this only asks it.
local -a found=(${(f)"$(scatterscope-cli __complete "${(@)words[1,CURRENT-1]}" "$PREFIX" 2>/dev/null)"})
if (($#found == 0)); then
  _files
elif [[ $found[1] == *:* ]]; then
  compadd -S '' -a found # A step may go on with another key.
else
  compadd -a found
fi
