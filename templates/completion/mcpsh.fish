# Tab completion for mcpsh. In ~/.config/fish/config.fish: mcpsh completion fish | source
function __mcpsh_complete
    set -l line (commandline --current-process --cut-at-cursor | string collect)
    set -l found (mcpsh completion fish --line "$line" 2>/dev/null </dev/null)
    if test "$found[1]" = files
        __fish_complete_path (commandline --current-token --cut-at-cursor | string replace -r '^--[^=]*=' '')
    else
        string join \n -- $found[2..]
    end
end
complete --command mcpsh --no-files --arguments '(__mcpsh_complete)'
