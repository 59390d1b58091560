# shellcheck shell=bash
# Completion for rdmaxref. Commands and options come from --help, and symbols from the index.

# Offers those lines of stdin that start with the word being typed.
_rdmaxref_offer() {
    local line
    while IFS= read -r line; do
        [[ $line != "$1"* ]] || COMPREPLY+=("$line")
    done
}

_rdmaxref() {
    local program=${COMP_WORDS[0]} word=${COMP_WORDS[COMP_CWORD]} option=${COMP_WORDS[COMP_CWORD - 1]}
    local overview commands command='' help db=() i
    COMPREPLY=()
    # Bash splits --option=value into three words.
    [[ $word != = ]] || word=''
    [[ $option != = ]] || option=${COMP_WORDS[COMP_CWORD - 2]}

    overview=$("$program" --help 2>/dev/null) || return
    commands=$(sed -n '/^Commands:/,/^$/s/^  \([a-z-]*\) .*/\1/p' <<<"$overview")
    for ((i = 1; i < COMP_CWORD; i++)); do
        case ${COMP_WORDS[i]} in
        --) return ;;
        --db)
            [[ ${COMP_WORDS[i + 1]} != = ]] || ((++i))
            db=(--db "${COMP_WORDS[++i]}")
            ;;
        *) [[ $command ]] || command=$(grep -xF -e "${COMP_WORDS[i]}" <<<"$commands") ;;
        esac
    done
    help=$overview
    [[ ! $command ]] || help=$("$program" "$command" --help)

    if [[ $option == --tree ]]; then
        _rdmaxref_offer "$word" < <("$program" "${db[@]}" status --json 2>/dev/null |
            sed -n 's/.*"tree": *"\([^"]*\)".*/\1/p')
    elif [[ $option == --rule || $option == --explain ]]; then
        _rdmaxref_offer "$word" < <("$program" lint --list-rules --json 2>/dev/null |
            sed -n 's/.*"rule": *"\([^"]*\)".*/\1/p')
    elif [[ $option == --scope ]]; then
        _rdmaxref_offer "$word" <<<$'rdma\ndrivers\nall'
    elif [[ $option == --color ]]; then
        _rdmaxref_offer "$word" <<<$'auto\nalways\nnever'
    elif [[ $option == -* && $help =~ \ "$option"(,\ --[a-z-]+)?\ [A-Z] ]]; then
        return # a file name, which is bash's default
    elif [[ $word == -* ]]; then
        _rdmaxref_offer "$word" < <(sed -n 's/^  \(-., \|    \)\(--[a-z-]*\).*/\2/p' <<<"$help")
    elif [[ ! $command ]]; then
        _rdmaxref_offer "$word" <<<"$commands"
    elif [[ $word && ${help%%$'\n'*} =~ SYMBOL|FUNCTION|STRUCT|ENUM|LOCK ]]; then
        _rdmaxref_offer "$word" < <("$program" "${db[@]}" search --json -- "$word*" 2>/dev/null |
            sed -n 's/.*"symbol": *"\([^"]*\)".*/\1/p' | sort -u)
    fi
}

complete -o default -F _rdmaxref rdmaxref
