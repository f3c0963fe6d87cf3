# shellcheck shell=bash
# Completion for bash. The program itself says what may come next.

_local_automata() {
  local current=$2 words=("${COMP_WORDS[@]:0:COMP_CWORD}") line
  COMPREPLY=()
  while IFS= read -r line; do
    case $line in
      :files) compopt -o default ;;
      :folders) compopt -o dirnames ;;
      *) COMPREPLY+=("$(printf %q "${line%%$'\t'*}")") ;;
    esac
  done < <(local-automata __complete "${words[@]}" "$current" 2>/dev/null)
}

complete -F _local_automata local-automata local-automata-server local-automata-web
