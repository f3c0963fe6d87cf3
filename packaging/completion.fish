# Completion for fish. The program itself says what may come next.

function __local_automata_choices
    set -l current (commandline --current-token --cut-at-cursor)
    for line in (local-automata __complete (commandline --tokenize --current-process --cut-at-cursor) "$current" 2>/dev/null)
        switch $line
            case :files
                __fish_complete_path "$current"
            case :folders
                __fish_complete_directories "$current"
            case '*'
                printf '%s\n' $line
        end
    end
end

for name in local-automata local-automata-server local-automata-web
    complete --command $name --erase
    complete --command $name --no-files --arguments '(__local_automata_choices)'
end
