# Completion of zeroword for fish. The program itself says what may come next.
function __zeroword_complete
    set -l words (commandline --current-process --tokenize --cut-at-cursor)
    set -l program (string replace --regex '^~/' "$HOME/" -- $words[1])
    set -l typed (commandline --current-token --cut-at-cursor)
    set -l flag (string match --regex -- '^--[^=]*=' "$typed")
    set -l path (string replace --regex -- '^--[^=]*=' '' "$typed")
    set -l line (commandline --current-process --cut-at-cursor | string collect)
    for word in ($program completion fish --line "$line" 2>/dev/null)
        switch $word
            case ':files*'
                printf '%s\n' "$flag"(__fish_complete_path "$path")
            case ':directories*'
                printf '%s\n' "$flag"(__fish_complete_directories "$path")
            case '*'
                printf '%s\n' $word
        end
    end
end
complete --command zeroword --no-files --arguments '(__zeroword_complete)'
