#compdef local-automata local-automata-server local-automata-web
# Completion for zsh. The program itself says what may come next.

local line
local -a choices
for line in ${(f)"$(local-automata __complete "${(@Q)words[1,CURRENT-1]}" "$PREFIX" 2>/dev/null)"}; do
  case $line in
    :files) _files; return ;;
    :folders) _files -/; return ;;
    *) choices+=("${${line%%$'\t'*}//:/\\:}:${line#*$'\t'}") ;;
  esac
done
_describe local-automata choices
