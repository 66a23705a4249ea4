# Tab completion for mcpsh. In ~/.bashrc: source <(mcpsh completion bash)
_mcpsh() {
  local program=${1/#\~/$HOME} kind line
  type -P "$program" >/dev/null || program=mcpsh
  COMPREPLY=()
  {
    IFS= read -r kind
    while IFS= read -r line; do COMPREPLY+=("$line"); done
  } < <("$program" completion bash --line "${COMP_LINE:0:COMP_POINT}" "${2-}" 2>/dev/null </dev/null)
  # Paths are the default where there are no words. The bash of macOS has no compopt to turn that off.
  [[ $kind == files ]] || compopt +o default 2>/dev/null
  return 0
}
complete -o default -F _mcpsh mcpsh
