# shellcheck shell=bash
# The program knows its own commands, options and steps, so this only asks it.
_scatterscope() {
  local cur words cword
  # shellcheck disable=SC2034 # _init_completion sets it.
  local prev
  _init_completion -n := || return
  mapfile -t COMPREPLY < <(scatterscope-cli __complete "${words[@]:0:cword}" "$cur" 2>/dev/null)
  if ((${#COMPREPLY[@]} == 0)); then
    _filedir
    return
  fi
  # A step may go on with another key.
  [[ ${COMPREPLY[0]} != *:* ]] || compopt -o nospace
  # Bash replaces only what follows the last colon or equals sign.
  COMPREPLY=("${COMPREPLY[@]#"${cur%"${cur##*["$COMP_WORDBREAKS"]}"}"}")
}
complete -F _scatterscope scatterscope scatterscope-cli
