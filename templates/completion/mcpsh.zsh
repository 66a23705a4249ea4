#compdef mcpsh
# Tab completion for mcpsh. In ~/.zshrc, after compinit: source <(mcpsh completion zsh)
_mcpsh() {
  local -a found
  local line="${(j: :)words[1,CURRENT-1]} $QIPREFIX$PREFIX"
  found=("${(@f)$(${(Q)~words[1]} completion zsh --line "$line" 2>/dev/null </dev/null)}")
  if [[ $found[1] == files ]]; then
    compset -P '--*='
    _files
  else
    compadd -- "${(@)found[2,-1]}"
  fi
}
# From a file named _mcpsh in $fpath, this text is itself the function.
if [[ $funcstack[1] == _mcpsh ]]; then _mcpsh "$@"; else compdef _mcpsh mcpsh; fi
